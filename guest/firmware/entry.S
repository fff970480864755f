/* SPDX-License-Identifier: MIT */
#define ALL_BUT_SP 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31

	.section .text.start, "ax"
	.globl _start
_start:
	csrr t0, mhartid
	bnez t0, park
	lla sp, registers
	csrw mscratch, sp
	lla t0, trap_entry
	csrw mtvec, t0
	call firmware_start
	j leave
park:
	wfi
	j park

	.balign 64
trap_entry:
	csrrw sp, mscratch, sp
.irp number, ALL_BUT_SP
	sd x\number, 8 * \number(sp)
.endr
	csrrw t0, mscratch, sp
	sd t0, 16(sp)
	sd zero, 0(sp)		/* An emulated instruction may have written it. */
	call firmware_trap
leave:
.irp number, ALL_BUT_SP
	ld x\number, 8 * \number(sp)
.endr
	ld sp, 16(sp)
	mret

/* Each takes 33 words, of which the last is fcsr. */
	.globl save_floats, restore_floats
save_floats:
.irp number, 0,2,ALL_BUT_SP
	fsd f\number, 8 * \number(a0)
.endr
	frcsr t0
	sd t0, 8 * 32(a0)
	ret

restore_floats:
.irp number, 0,2,ALL_BUT_SP
	fld f\number, 8 * \number(a0)
.endr
	ld t0, 8 * 32(a0)
	fscsr t0
	ret

/* The host has a breakpoint here. Alone on its page, it does not slow the rest down in QEMU. */
	.section .breakpoint, "ax"
	.globl state_is_saved
state_is_saved:
	ret

/* The stack grows down from the registers. */
	.data
	.balign 64
	.space 2048
	.globl registers
registers:
	.space 8 * 32
