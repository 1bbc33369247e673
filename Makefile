# make [BUILD=folder] [CC=compiler] [CFLAGS=flags] builds $(BUILD)/hone. docs/building.md describes the other targets.

BUILD ?= build
PREFIX ?= /usr/local
COMMA := ,

IS_GCC := $(filter cc gcc %-gcc gcc-%,$(notdir $(lastword $(CC))))
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

# A compiler runs for milliseconds, so the dynamic loader would be a large share of its time: the default build is static.
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 $(if $(IS_GCC),-flto=auto)
LDFLAGS ?= -static
endif
HONE_CPPFLAGS := -std=c11 -D_GNU_SOURCE -Isrc -Iinclude
# A newer compiler's new warnings should not stop a user, so only the project's own checks set WERROR=-Werror.
HONE_CFLAGS := -Wall -Wextra $(WERROR) -pthread

SOURCES := $(sort $(filter-out src/lto/plugin/%,$(wildcard src/*/*.c src/*/*/*.c)))
OBJECTS := $(SOURCES:src/%.c=$(BUILD)/objects/%.o)
objects_in = $(filter $(addprefix $(BUILD)/objects/,$(1)),$(OBJECTS))
COMMAND_OBJECTS := $(call objects_in,driver/main.o driver/allocator.o driver/signals.o driver/run.o driver/explain.o \
    driver/measure.o explain/%)
# These call dlopen, which a static program must not.
LIBRARY_OBJECTS := $(call objects_in,library/% loader/image/%)
RUNNER_OBJECTS := $(call objects_in,runner/% loader/% support/%)
COMPILER_OBJECTS := $(filter-out $(COMMAND_OBJECTS) $(LIBRARY_OBJECTS) $(call objects_in,runner/%),$(OBJECTS))
HEADER_NAMES := $(patsubst headers/%,%,$(wildcard headers/*.h headers/*/*.h))
HEADERS := $(HEADER_NAMES:%=$(BUILD)/include/%)
PAGE := $(addprefix $(BUILD)/page.,html css js)

VERSION := $(shell sed -n 's/.*define HONE_VERSION "\(.*\)"/\1/p' src/support/options.h)
SONAME := libhone.so.0
ARCHIVERS := $(BUILD)/gcc-ar-12.2 $(BUILD)/gcc-ranlib-12.2
EXAMPLES := $(BUILD)/brainfuck $(BUILD)/expression

# Each source is compiled once, for the command and the libraries alike.
COMPILE = $(CC) $(HONE_CPPFLAGS) $(CPPFLAGS) $(HONE_CFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP
LINK = $(CC) $(HONE_CFLAGS) $(CFLAGS) $(LDFLAGS)
LINK_DYNAMIC = $(filter-out -static -static-pie,$(LINK))
# Joins objects into one of machine code. clang would put a sanitizer's whole runtime into it.
JOIN = $(CC) -fPIC -r -nostdlib $(if $(IS_GCC),$(CFLAGS) $(if $(filter -flto%,$(CFLAGS)),-flinker-output=nolto-rel),\
    $(filter-out -fsanitize=%,$(CFLAGS)))

.PHONY: all library test-library bench-running demo test lint bench fuzz fuzz-input scaling abi packages install uninstall deb clean
.DELETE_ON_ERROR:

all: $(BUILD)/hone library $(EXAMPLES)

$(BUILD)/hone: $(COMMAND_OBJECTS) $(BUILD)/compiler.o | $(HEADERS) $(PAGE) $(BUILD)/hone-lto.so $(BUILD)/hone-run $(ARCHIVERS)
	$(LINK) -o $@ $^

# All that the command and the libraries share, so that link-time optimization is done once. Unit tests are compiled
# with the recorded command and linked with it.
$(BUILD)/compiler.o: $(COMPILER_OBJECTS)
	$(JOIN) -o $@ $^
	@echo '$(LINK) $(HONE_CPPFLAGS)' > $(BUILD)/compile-command

# At a fixed address, because gdb reads the list of loaded code before it has relocated a new executable.
$(BUILD)/hone-run: $(RUNNER_OBJECTS)
	$(LINK_DYNAMIC) -no-pie -o $@ $^

# The linker loads this, so it takes none of the flags that would make it static or give it a sanitizer.
$(BUILD)/hone-lto.so: $(wildcard src/lto/plugin/*) src/lto/container.c src/lto/container.h src/lto/protocol.h
	@mkdir -p $(@D)
	$(CC) $(HONE_CPPFLAGS) $(CPPFLAGS) $(HONE_CFLAGS) -O2 -fPIC -fvisibility=hidden -shared \
	    $(filter -Wl$(COMMA)% -m%,$(CFLAGS) $(LDFLAGS)) -o $@ $(filter %.c,$^)

# CMake takes hone for gcc 12.2, and will not use -flto unless it finds these. The plain tools do the job.
$(ARCHIVERS): $(BUILD)/gcc-%-12.2:
	@mkdir -p $(@D)
	@printf '#!/bin/sh\nexec %s "$$@"\n' $* > $@
	@chmod +x $@

library: $(BUILD)/libhone.a $(BUILD)/libhone.so

# One object in which only the names of hone.h are global.
$(BUILD)/libhone.o: $(BUILD)/compiler.o $(LIBRARY_OBJECTS) $(BUILD)/headers.o
	$(JOIN) -o $@ $^
	$(OBJCOPY) --wildcard --keep-global-symbol='hone_*' $@

$(BUILD)/libhone.a: $(BUILD)/libhone.o
	@rm -f $@
	$(AR) rc $@ $^

$(BUILD)/libhone.so: $(BUILD)/libhone.o
	$(LINK_DYNAMIC) -shared -Wl,-soname,$(SONAME) -o $(BUILD)/$(SONAME) $^
	ln -sf $(SONAME) $@

$(BUILD)/headers.o: $(HEADER_NAMES:%=headers/%) tools/embed-headers src/support/options.h
	@mkdir -p $(@D)
	tools/embed-headers headers $(HEADER_NAMES) > $(BUILD)/headers.c
	$(COMPILE) -c -o $@ $(BUILD)/headers.c

$(EXAMPLES): $(BUILD)/%: examples/%.c include/hone.h $(BUILD)/libhone.a
	$(LINK_DYNAMIC) -Iinclude -o $@ $< $(BUILD)/libhone.a

$(BUILD)/objects/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# hone looks for its headers in include/ beside its executable.
$(BUILD)/include/%.h: headers/%.h
	@mkdir -p $(@D)
	@cp $< $@

$(PAGE): $(BUILD)/%: src/explain/page/%
	@install -D -m 644 $< $@

# $(call prepare,GROUPS) installs what the target needs before hone is built, since that may be the compiler itself.
define prepare
@tools/need build $(1)
+@$(MAKE) --no-print-directory all
endef

demo:
	$(call prepare)
	$(BUILD)/hone -O2 -Wall examples/mandelbrot.c -o $(BUILD)/mandelbrot
	$(BUILD)/mandelbrot
	$(BUILD)/hone --explain examples/explain.c
	$(BUILD)/hone --explain=$(BUILD)/report.html examples/explain.c
	@echo "Open $(BUILD)/report.html for the assembly, the passes and the graphs."

# The tests run with three builds of hone: the usual one, one that hone compiled, and one under the sanitizers.
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
test:
	$(call prepare,test)
	@rm -rf $(BUILD)/self $(BUILD)/aarch64
	@$(MAKE) -s BUILD=$(BUILD)/self CC=$(BUILD)/hone CFLAGS=-O2
	@$(MAKE) -s BUILD=$(BUILD)/sanitized CFLAGS='-Og -g1 $(SANITIZE)'
	tests/run --cc $(BUILD)/hone --cc $(BUILD)/self/hone --cc $(BUILD)/sanitized/hone
	tests/run --cc $(BUILD)/hone --run --levels=-O0,-O2 tests/programs
	tests/run --cc $(BUILD)/hone --target aarch64-linux-gnu tests/programs
	@$(MAKE) -s BUILD=$(BUILD)/aarch64 CC='$(BUILD)/hone --target=aarch64-linux-gnu' CFLAGS=-O2 $(BUILD)/aarch64/hone-run
	tests/run --cc $(BUILD)/hone --target aarch64-linux-gnu --runner $(BUILD)/aarch64/hone-run --levels=-O2 tests/programs
	tests/run --cc $(BUILD)/hone --target i686-linux-gnu --levels=-O0,-O2,-Os tests/programs
	tests/run --cc $(BUILD)/hone --target arm-linux-gnueabihf --levels=-O0,-O2 tests/programs
	tests/run --cc $(BUILD)/hone --target arm-linux-gnueabi '--levels=-Os -marm' tests/programs

# libhone under ThreadSanitizer, and over many rounds.
test-library:
	$(call prepare,test)
	@$(MAKE) -s BUILD=$(BUILD)/threads CFLAGS='-O1 -g1 -fsanitize=thread'
	tests/run --cc $(BUILD)/threads/hone tests/scripts/library/interface.sh
	ROUNDS=100000 tests/run --cc $(BUILD)/hone tests/scripts/library/memory.sh

lint:
	@tools/need lint
	tools/lint $(FILES)

bench:
	$(call prepare,bench)
	bench/yardstick "gcc -O2" "$(BUILD)/hone -O2"
	bench/yardstick --programs bench/untuned.toml "gcc -O2" "$(BUILD)/hone -O2"
	bench/yardstick --reuse "gcc -O2" "$(BUILD)/hone -O1"
	bench/yardstick --programs bench/features.toml "gcc -O2" "$(BUILD)/hone -O2"
	bench/yardstick "clang-19 -O2" "$(BUILD)/hone -O2"
	bench/yardstick --without kissfft "gcc -O3 -march=x86-64-v3" "$(BUILD)/hone -O3 -march=x86-64-v3"
	bench/yardstick --no-run "gcc -O2 -g" "$(BUILD)/hone -O2 -g"
	bench/yardstick --runs 5 "gcc -O2 -flto" "$(BUILD)/hone -O2" "$(BUILD)/hone -O2 -flto"
	bench/yardstick --no-run "gcc -Os" "$(BUILD)/hone -Os"
	bench/yardstick --without zstd tcc "$(BUILD)/hone -O0"
	bench/interfaces --cc $(BUILD)/hone

bench-running:
	$(call prepare,bench bench-running)
	bench/running --build $(BUILD)

SEEDS ?= 1-200
fuzz:
	$(call prepare,fuzz)
	tests/kernels --cc $(BUILD)/hone --keep $(BUILD)/fuzz $(SEEDS)
	cd $(BUILD)/fuzz && HONE=$(abspath $(BUILD))/hone $(CURDIR)/tests/scripts/random_vector_loops.py $(SEEDS)
	tests/fuzz --cc $(BUILD)/hone --keep $(BUILD)/fuzz $(SEEDS)

# KINDS narrows it, and SECONDS replaces each kind's own time.
# The pointer check is left out for calling the end of an empty array, null plus zero, an overflow.
FUZZ_FLAGS := -O1 -g1 $(SANITIZE) -fno-sanitize=pointer-overflow -fsanitize=fuzzer-no-link -Wno-missing-field-initializers
fuzz-input:
	$(call prepare,fuzz-input)
	@$(MAKE) -s BUILD=$(BUILD)/fuzz-input CC=clang-19 CFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzz-input/fuzzer
	tests/fuzz-input $(BUILD)/fuzz-input $(KINDS) $(SECONDS:%=--seconds=%)

$(BUILD)/fuzzer: tests/input/fuzzer.c $(COMPILER_OBJECTS) | $(BUILD)/hone
	$(LINK) $(HONE_CPPFLAGS) -fsanitize=fuzzer -Wl,--wrap=open,--wrap=internal_error -o $@ $^

scaling:
	$(call prepare,scaling)
	tests/scaling --cc $(BUILD)/hone
	for target in aarch64 arm i686; do tests/scaling --cc $(BUILD)/hone --levels=-O2 --target $$target || exit; done

abi:
	$(call prepare,test)
	tests/abi --cc $(BUILD)/hone --levels=-O0,-O1,-O2 $(SEEDS)

packages:
	$(call prepare,packages)
	tests/packages/compare --cc $(BUILD)/hone $(PACKAGES)

HOME_FOLDER = $(DESTDIR)$(PREFIX)/lib/hone
PROGRAM_FOLDER = $(DESTDIR)$(PREFIX)/bin
LIBRARY_FOLDER = $(DESTDIR)$(PREFIX)/lib
LIBRARY_HEADER = $(DESTDIR)$(PREFIX)/include/hone.h
MANUAL = $(DESTDIR)$(PREFIX)/share/man/man1/hone.1
COMPLETION = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/hone

install: $(BUILD)/hone library
	install -D $(BUILD)/hone "$(PROGRAM_FOLDER)/hone"
	for triple in $$($(BUILD)/hone -print-targets); do ln -sf hone "$(PROGRAM_FOLDER)/$$triple-hone" || exit; done
	for name in $(HEADER_NAMES); do install -D -m 644 headers/$$name "$(HOME_FOLDER)/include/$$name" || exit; done
	install $(ARCHIVERS) "$(PROGRAM_FOLDER)"
	install -D -m 644 $(BUILD)/hone-lto.so "$(HOME_FOLDER)/hone-lto.so"
	install -m 644 $(PAGE) "$(HOME_FOLDER)"
	install -D $(BUILD)/hone-run "$(HOME_FOLDER)/hone-run"
	install -D -m 644 include/hone.h "$(LIBRARY_HEADER)"
	install -m 644 $(BUILD)/libhone.a $(BUILD)/$(SONAME) "$(LIBRARY_FOLDER)"
	ln -sf $(SONAME) "$(LIBRARY_FOLDER)/libhone.so"
	install -D -m 644 packaging/hone.pc.in "$(LIBRARY_FOLDER)/pkgconfig/hone.pc"
	sed -i 's/@VERSION@/$(VERSION)/' "$(LIBRARY_FOLDER)/pkgconfig/hone.pc"
	install -D -m 644 packaging/hone.1 "$(MANUAL)"
	install -D -m 644 packaging/completion.bash "$(COMPLETION)"

uninstall:
	rm -f $(foreach name,$(notdir $(ARCHIVERS)),"$(PROGRAM_FOLDER)/$(name)")
	rm -f "$(PROGRAM_FOLDER)/hone" "$(PROGRAM_FOLDER)"/*-*-*-hone "$(MANUAL)" "$(COMPLETION)"
	rm -f "$(LIBRARY_HEADER)" "$(LIBRARY_FOLDER)"/libhone.* "$(LIBRARY_FOLDER)/pkgconfig/hone.pc"
	rm -rf "$(HOME_FOLDER)"

deb:
	$(call prepare,deb)
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr
	packaging/make-deb $(BUILD)/deb $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
