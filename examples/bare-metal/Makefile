# `make run` boots the program on an emulated Cortex-M3; `make run CPU=cortex-m4` uses the Cortex-M4 and its floats.
HONE ?= hone
CPU ?= cortex-m3
CFLAGS ?= -O2 -Wall

BOARD_cortex-m3 := mps2-an385
BOARD_cortex-m4 := mps2-an386
FLOAT_ABI_cortex-m3 := soft
FLOAT_ABI_cortex-m4 := hard

$(CPU).elf: start.c main.c start.h board.ld
	$(HONE) --target=arm-none-eabi -mcpu=$(CPU) -mfloat-abi=$(FLOAT_ABI_$(CPU)) -ffreestanding $(CFLAGS) \
	    -nostdlib -T board.ld start.c main.c -lgcc -o $@

.PHONY: run
run: $(CPU).elf
	qemu-system-arm -machine $(BOARD_$(CPU)) -display none -monitor none -serial none -semihosting -kernel $<
