// target: x86_64
// flags: -O2 -mgeneral-regs-only
void use(void);

// Firmware may run with SSE turned off.
// function: called_by_firmware
// check: %rsi
// check-not: xmm
__attribute__((ms_abi)) void called_by_firmware(void) {
    use();
}
