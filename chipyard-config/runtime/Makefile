# firmware.elf is the firmware alone. runtime.tar holds securecells-cc and all that it links.
CROSS_COMPILE ?= riscv64-unknown-elf-
CC := $(CROSS_COMPILE)gcc

# Programs are built with these too. No register holds a global pointer, which a caller could set.
FLAGS := -march=rv64imac -mabi=lp64 -misa-spec=2.2 -mcmodel=medany -msmall-data-limit=0 -O2 -g \
	-Wall -Wextra -ftrack-macro-expansion=0 -static -nostdlib -Wl,-n,--no-warn-rwx-segments
# Without the last, GCC would turn the loop in memset() into a call of memset().
OWN_FLAGS := $(FLAGS) -Werror -Iinclude -Icommon -fdebug-prefix-map=$(CURDIR)=runtime \
	-ffreestanding -fno-tree-loop-distribute-patterns

HEADERS := $(wildcard */*.h */*/*.h */*.inc)
COMMON := $(wildcard common/*.c)
FIRMWARE := $(wildcard firmware/*.c) firmware/start.S firmware/trap_entry.S
SUPERVISOR := $(addprefix supervisor/,entry.S firmware_calls.c memory.c prepared.c program.c trap.c)
LIBRARY := $(wildcard library/*.c library/*.S) $(COMMON)
PACKED := securecells-cc scan_entries.py include flags program.ld firmware.o \
	supervisor-cells.o supervisor-pages.o library-cells.a library-pages.a

.PHONY: all
all: firmware.elf runtime.tar

# Each level gets its own printf() and the like, so all but its entry points become local.
define link-level
$(CC) $(OWN_FLAGS) -r -o $@ $(filter %.c %.S,$^)
$(CROSS_COMPILE)objcopy $(addprefix --keep-global-symbol=,$(1)) $@
endef

firmware.o: $(FIRMWARE) $(COMMON) $(HEADERS)
	$(call link-level,_start tohost fromhost)

supervisor-cells.o: supervisor/cells.c supervisor/audit.c
supervisor-pages.o: supervisor/pages.c
supervisor-cells.o supervisor-pages.o: $(SUPERVISOR) $(COMMON) $(HEADERS)
	$(call link-level,supervisor_start)

library-cells.a: $(LIBRARY:%=%.cells.o)
library-pages.a: $(LIBRARY:%=%.pages.o)
library-cells.a library-pages.a:
	$(CROSS_COMPILE)ar rcsD $@ $^

%.cells.o: % $(HEADERS)
	$(CC) $(OWN_FLAGS) -c -o $@ $<

%.pages.o: % $(HEADERS)
	$(CC) $(OWN_FLAGS) -DSC_MONOLITHIC -c -o $@ $<

%.ld: %.ld.S firmware/sections.ld $(HEADERS)
	$(CC) -E -P -x c -Iinclude -o $@ $<

firmware.elf: firmware/alone.ld firmware.o
	$(CC) $(FLAGS) -T $^ -o $@

flags: Makefile
	echo $(FLAGS) >$@

runtime.tar: $(PACKED)
	tar -cf $@ --transform 's,^,runtime/,' --sort=name --mtime=@0 --owner=0 --group=0 $^
