#include "riscv.h"

#define ALL_BUT_SP 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, \
	24, 25, 26, 27, 28, 29, 30, 31
#define FRAME_SIZE (8 * 32)

	.text
	.globl supervisor_start
supervisor_start:
	lla t0, trap_entry
	csrw stvec, t0
	lla sp, stack_end
	tail supervisor_main

/* A trap in the supervisor is fatal, so urid and uxid need no saving. */
	.balign 4
trap_entry:
	csrw sscratch, sp
	lla sp, stack_end - FRAME_SIZE
.irp number, ALL_BUT_SP
	sd x\number, 8 * \number(sp)
.endr
	csrr t0, sscratch
	sd t0, 8 * 2(sp)
	mv a0, sp
	call supervisor_trap
.irp number, ALL_BUT_SP
	ld x\number, 8 * \number(sp)
.endr
	ld sp, 8 * 2(sp)
	sret

	.globl enter_user
enter_user:
	mv sp, a2
.irp number, ALL_BUT_SP
.if \number != 10 && \number != 11
	li x\number, 0
.endif
.endr
	sret

	.bss
	.balign 16
	.space 4096
stack_end:
