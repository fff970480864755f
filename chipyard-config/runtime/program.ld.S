/* One image with the firmware, the supervisor and a program. Each user section becomes a cell. */
#include <securecells/isa.h>

#define PINNED 0x100
#define SUPERVISOR 0
#define MAIN 1
#define EVERY_DIVISION -1

#define EACH_DIVISION(what) what(2) what(3) what(4) what(5) what(6) what(7) what(8) what(9) \
	what(10) what(11) what(12) what(13) what(14) what(15)

/* A `struct region`. All are pinned, or a lone holder could come back with more rights. */
#define REGION(name, owner, rights) QUAD(name##_start) QUAD(name##_end) QUAD(name##_start) \
	QUAD(owner) QUAD(rights | PINNED)
#define DIVISION_REGIONS(n) REGION(code_##n, n, SC_RX) REGION(data_##n, n, SC_RW)

#define CELL(name, ...) name##_start = .; .name : { __VA_ARGS__ } . = ALIGN(4096); name##_end = .;
#define DIVISION_CELLS(n) CELL(code_##n, *(.sc_code_##n)) CELL(data_##n, *(.sc_data_##n))

ENTRY(_start)
payload_start = supervisor_start;

SECTIONS
{
	/DISCARD/ : { *(.eh_frame .note.*) }

#include "firmware/sections.ld"

	CELL(supervisor_text,
		*supervisor*.o(.text .text.* .rodata .rodata.* .srodata*)
		. = ALIGN(8);
		image_regions = .;
		REGION(supervisor_text, SUPERVISOR, SC_RX)
		REGION(supervisor_data, SUPERVISOR, SC_RW)
		REGION(code_shared, EVERY_DIVISION, SC_RX)
		REGION(constants, EVERY_DIVISION, SC_R)
		REGION(data_shared, EVERY_DIVISION, SC_RW)
		EACH_DIVISION(DIVISION_REGIONS)
		REGION(data_main, MAIN, SC_RW)
		image_regions_end = .;
		gate_divisions = .;
		*(.sc_divisions)
		gate_divisions_end = .;)
	CELL(supervisor_data, *supervisor*.o(.data .data.* .bss .bss.*))

	/* Constants stay out of the code, where one could read as an ENTRY. */
	CELL(code_shared, *(.text .text.*))
	CELL(constants, *(.rodata .rodata.* .srodata .srodata.*))
	CELL(data_shared, *(.sc_shared))
	EACH_DIVISION(DIVISION_CELLS)
	CELL(data_main, *(.data .data.* .sdata .sdata.* .sc_data_1) *(.sbss .sbss.* .bss .bss.* COMMON))

	/* In no cell until the program asks for one. */
	prepared_start = .;
	.prepared : { *(.sc_prepared) }
	. = ALIGN(4096);
	prepared_end = .;

	.unplaced : { *(.sc_code_* .sc_data_*) }
	/* The linker would put any other in some cell of its own choosing. */
	.unsupported : { INPUT_SECTION_FLAGS(SHF_ALLOC) *(*) }
	pool_start = ALIGN(2M);
}

ASSERT(SIZEOF(.unplaced) == 0,
       "SC_PRIVATE and SC_CODE take a number from 2 to 15, or a macro for one, and not an enum")
ASSERT(SIZEOF(.unsupported) == 0,
       "the runtime has no place for constructors, thread-local variables or sections of your own")
