/* A `struct prepared`, in the section of SC_PREPARED. */
	.section .sc_prepared, "aw"
	.balign 4096
	.globl prepared
prepared:
	.incbin "prepared.bin"
