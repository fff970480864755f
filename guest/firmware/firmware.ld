/* SPDX-License-Identifier: MIT */
ENTRY(_start)

SECTIONS
{
	. = 0x80000000;
	.text : { *(.text.start) *(.text .text.* .rodata .rodata.* .srodata*) }
	.breakpoint : ALIGN(4096) { *(.breakpoint) }
	.htif : ALIGN(4096) { *(.htif) }
	/* With what starts as zero, since a host does not promise to clear memory. */
	.data : ALIGN(4096) { *(.data .data.* .sdata* .sbss* .bss .bss.*) }
	/DISCARD/ : { *(.note.* .eh_frame .riscv.attributes) }
}
