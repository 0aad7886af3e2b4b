# `make` builds the agent, and puts it where the Python package ships it from. Commit the result.
CROSS ?= m68k-linux-gnu-
PYTHON ?= ../.venv/bin/python
BUILD ?= build
APPLICATION ?= ../src/macwright/toolsets/classic/agent68k/application.bin

PORTABLE := agent.c $(sort $(wildcard protocol/*.c commands/*.c))
TOOLBOX := $(sort $(wildcard toolbox/*.c toolbox/*.s))
STAND_IN := $(wildcard ../tests/classic_agent/sanitized/*.c)
HEADERS := $(wildcard *.h */*.h)

STRICT := -std=c2x -I. -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Wvla -Werror
# A 68000 stops at a word at an odd address, and gcc makes those when it merges stores. Low memory starts
# at address 0, and A5 belongs to the system.
M68K := -m68000 -fno-store-merging -mpcrel -Os -flto -ffreestanding -nostdlib -fomit-frame-pointer -fno-strict-aliasing -ffixed-a5 \
	-fno-delete-null-pointer-checks --param=min-pagesize=0
LINK := -Wl,--script=toolbox/image.ld,--gc-sections,--emit-relocs,--build-id=none,--no-warn-rwx-segments,-z,noexecstack
# Any compiler may build this, and each has warnings of its own.
SANITIZED := -Wno-error -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.DELETE_ON_ERROR:

$(APPLICATION): $(BUILD)/image package.py
	$(PYTHON) package.py $< $@

$(BUILD)/image: $(BUILD)/image.elf
	$(CROSS)objcopy -O binary $< $@

$(BUILD)/image.elf: $(PORTABLE) $(TOOLBOX) $(HEADERS) toolbox/image.ld Makefile
	mkdir -p $(BUILD)
	$(CROSS)gcc $(STRICT) $(M68K) $(LINK) $(PORTABLE) $(TOOLBOX) -o $@
	@# Nothing relocates the image, so it must not hold an address, as a table of strings would.
	! $(CROSS)readelf --relocs $@ | grep R_68K_ | grep -v R_68K_PC

# The same protocol code for this computer, with the tests' stand-in in place of toolbox/.
$(BUILD)/sanitized: $(PORTABLE) $(STAND_IN) $(HEADERS) Makefile
	mkdir -p $(BUILD)
	$(CC) $(STRICT) $(SANITIZED) $(PORTABLE) $(STAND_IN) -o $@
