# make [BUILD=folder] [CC=compiler] [CFLAGS=flags] builds $(BUILD)/hone. docs/building.md describes the other targets.

BUILD ?= build
PREFIX ?= /usr/local

# A compiler runs for milliseconds, so the dynamic loader would be a large share of its time: the default build is static.
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 $(if $(filter cc gcc %-gcc gcc-%,$(notdir $(lastword $(CC)))),-flto=auto) -fno-pie
LDFLAGS ?= -static
endif
HONE_CPPFLAGS := -std=c11 -D_GNU_SOURCE -Isrc
HONE_CFLAGS := -Wall -Wextra -Werror -pthread

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
OBJECTS := $(SOURCES:src/%.c=$(BUILD)/objects/%.o)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/objects/driver/main.o,$(OBJECTS))
HEADERS := $(patsubst headers/%,$(BUILD)/include/%,$(wildcard headers/*.h headers/*/*.h))

COMPILE = $(CC) $(HONE_CPPFLAGS) $(CPPFLAGS) $(HONE_CFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(HONE_CFLAGS) $(CFLAGS) $(LDFLAGS)

.PHONY: all library lint clean
.DELETE_ON_ERROR:

all: $(BUILD)/libhone.a $(BUILD)/hone

$(BUILD)/hone: $(OBJECTS) | $(HEADERS)
	$(LINK) -o $@ $^

library: $(BUILD)/libhone.a

# Unit tests are compiled with the recorded command and linked with this archive.
$(BUILD)/libhone.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) rcT $@ $^
	@echo '$(LINK) $(HONE_CPPFLAGS)' > $(BUILD)/compile-command

$(BUILD)/objects/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# hone looks for its headers in include/ beside its executable.
$(BUILD)/include/%.h: headers/%.h
	@mkdir -p $(@D)
	@cp $< $@

lint:
	@tools/need lint
	tools/lint $(FILES)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
