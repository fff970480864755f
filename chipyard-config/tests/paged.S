/*
 * A supervisor that runs a test's code under Sv39, and prints what it shows. Its small pages are
 * numbered from PAGES, and each maps to one of two frames, which hold 1 and 2. It owns s0 and t4 to t6.
 */
#define LEAF 0xcf
#define GLOBAL 0x20
#define PAGES 0x10000000
#define TABLES 16

.macro show register
	sd \register, (s0)
	addi s0, s0, 8
.endm

.macro map page, frame, flags=0
	lla t5, frame\frame
	srli t5, t5, 2
	ori t5, t5, LEAF | \flags
	sd t5, leaves + 8 * \page, t6
.endm

.macro fence_page page
	li t5, PAGES + (\page << 12)
	sfence.vma t5
.endm

/* Shows the page's frame, and whether the second-level TLB missed. */
.macro load page
	li t5, PAGES + (\page << 12)
	csrr t4, hpmcounter4
	ld t5, (t5)
	show t5
	fence
	csrr t6, hpmcounter4
	sub t6, t6, t4
	show t6
.endm

	.option norelax
	.globl _start
_start:
	lla s0, shown
	lla t0, root
	li t1, 0x80000000 >> 2 | LEAF		/* A gigapage for everything, where it is. */
	sd t1, 16(t0)
	lla t2, middle
	srli t1, t2, 2
	ori t1, t1, 1
	sd t1, 0(t0)
.set table, 0
.rept TABLES
	lla t1, leaves + 4096 * table
	srli t1, t1, 2
	ori t1, t1, 1
	sd t1, 8 * ((PAGES >> 21) + table)(t2)
.set table, table + 1
.endr
	srli t0, t0, 12
	li t1, 8 << 60
	or t0, t0, t1
	csrw satp, t0
BODY
	lla a1, shown
	sub a0, s0, a1
	li a2, 0
	li a6, 0
	li a7, 0x4442434e
	ecall
	li a7, 8
	ecall

	.balign 4096
frame1:	.dword 1
	.balign 4096
frame2:	.dword 2
	.balign 4096
root:	.space 4096
middle:	.space 4096
leaves:	.space 4096 * TABLES
shown:
