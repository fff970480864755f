/* A bare machine-mode program around a test's code and table. It owns s0, s2, t5 and t6. */
#include <securecells/isa.h>

#define MPP (3 << 11)
#define MPRV (1 << 17)

.macro show register
	sd \register, (s0)
	addi s0, s0, 8
.endm

/* Goes on in another mode, as a division. */
.macro enter mode, division
	csrwi SC_CSR_USID, \division
	li t5, MPP
	csrc mstatus, t5
	li t5, \mode << 11
	csrs mstatus, t5
	lla t5, .Lentered\@
	csrw mepc, t5
	mret
.Lentered\@:
.endm

.macro user_load address
	li t5, MPP
	csrc mstatus, t5
	li a0, \address
	li a1, MPRV
	csrs mstatus, a1
	ld a0, (a0)
	csrc mstatus, a1
.endm

	.option norelax
	.option norvc
	.globl _start
_start:
	lla s0, shown
	lla t5, trap
	csrw mtvec, t5
	csrw medeleg, zero
	li t5, -1
	csrw pmpaddr0, t5
	csrw pmpaddr1, t5
	csrwi pmpcfg0, 0x1f
	li t5, SC_SATP_MODE << 60 | 0x80010
	csrw satp, t5
BODY
	lla t5, request
	lla t6, shown
	sub s0, s0, t6
	sd s0, 24(t5)
	sd t5, tohost, t6
1:	ld t5, fromhost
	beqz t5, 1b
	sd t5, tohost, t6
2:	j 2b

/* It goes on after the instruction, or after a failed fetch, at s2. */
trap:
	csrr t5, mcause
	show t5
	csrr t6, mtval
	show t6
	csrr t6, mepc
	addi t5, t5, -12
	bnez t5, 1f
	jr s2
1:	jr 4(t6)

	.balign 64
tohost:	.dword 0
fromhost: .dword 0
	.balign 64
request: .dword 64, 1, shown, 0
shown:

	.org 0x10000
	.byte CONTENTS
