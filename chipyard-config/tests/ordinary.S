/*
 * A supervisor that runs a test's code under Sv39, and then prints its registers, data and traps.
 * It owns s0 (the data), s1 (a page table), s2 (the trap log) and t6.
 */
#define LEAF 0xcf
#define DATA 0x10000000

	.option norelax
	.globl _start
_start:
	lla t6, trap
	csrw stvec, t6
	lla s2, traps
	lla s1, leaves
	lla t0, root
	li t1, 0x80000000 >> 2 | LEAF		/* A gigapage for everything, where it is. */
	sd t1, 16(t0)
	lla t2, middle
	srli t1, t2, 2
	ori t1, t1, 1
	sd t1, 0(t0)
	srli t1, s1, 2
	ori t1, t1, 1
	sd t1, 8 * (DATA >> 21)(t2)
	lla t1, data				/* 64 small pages, all over the same two. */
	srli t1, t1, 2
	ori t1, t1, LEAF
.set page, 0
.rept 64
	sd t1, 8 * page(s1)
	xori t1, t1, 1 << 10
.set page, page + 1
.endr
	srli t0, t0, 12
	li t1, 8 << 60
	or t0, t0, t1
	csrw satp, t0
	li s0, DATA
BODY
	lla t6, registers
.irp number, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27
	sd x\number, 8 * \number(t6)
	fsd f\number, 256 + 8 * \number(t6)
.endr
	frcsr t0
	sd t0, 0(t6)
	lla a1, data
	sub a0, s2, a1
	li a2, 0
	li a6, 0
	li a7, 0x4442434e
	ecall
	li a7, 8
	ecall

/* Whatever traps is four bytes long. */
	.balign 4
trap:
	csrr t6, scause
	sd t6, 0(s2)
	csrr t6, stval
	sd t6, 8(s2)
	csrr t6, sepc
	sd t6, 16(s2)
	addi s2, s2, 24
	addi t6, t6, 4
	csrw sepc, t6
	sret

	.balign 8192
root:	.space 4096
middle:	.space 4096
leaves:	.space 8192
data:	.space 8192
registers: .space 512
traps:
