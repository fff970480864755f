/*
 * What the simulator's build runs to learn which signals change together: calls, branches, loads,
 * stores, traps, TLB and cache misses, and a little of the rest. It runs under Sv39 and under
 * cells, where the core has them. It sets only the simulator's speed, and never a cycle count.
 */
	.equ ROUNDS, 12
	.equ MEMORY, 0x80000000
	.equ DATA, 0x80100000
	.equ LEAF, 0xdf
	.equ SV39, 8
	.equ CELLS, 15

	.option norelax
	.globl _start
_start:
	lla t0, trap
	csrw mtvec, t0
	csrw medeleg, zero
	csrwi 0x7c1, 0				/* Rocket's features are all on. */
	li t0, MEMORY >> 3 | 0xfff		/* Two regions, as the firmware has. */
	csrw pmpaddr0, t0
	li t0, -1
	csrw pmpaddr1, t0
	li t0, 0x1f18
	csrw pmpcfg0, t0
	li t0, 1 << 13
	csrw mstatus, t0
	li s0, DATA
	li s1, 0x9e3779b97f4a7c15
	li sp, DATA - 64
	li s4, SV39
	lla s5, root
	call run
	li s4, CELLS
	lla s5, cells
	call run
	li t0, 1
	sd t0, tohost, t1
1:	j 1b

/* Runs the rounds in user mode, with translation mode s4 and table s5, if there is such a mode. */
run:
	csrw satp, zero
	slli t0, s4, 60
	srli t1, s5, 12
	or t0, t0, t1
	csrw satp, t0
	csrr t0, satp
	bnez t0, 1f
	ret
1:	sfence.vma
	mv s6, ra
	li s2, ROUNDS
	lla t0, round
	csrw mepc, t0
	mret

round:
	li s3, 12
1:	slli t0, s1, 13
	xor s1, s1, t0
	srli t0, s1, 7
	xor s1, s1, t0
	slli t0, s1, 17
	xor s1, s1, t0
	li t0, 0x1f8
	andi t1, s3, 7
	bnez t1, 2f
	li t0, 0x7fff8				/* Now and then, far away. */
2:	and a0, s1, t0
	add a0, a0, s0
	call mix
	addi s3, s3, -1
	bnez s3, 1b
	amoadd.d t0, s1, (s0)
	mul a2, s1, a1
	andi t0, s2, 7
	bnez t0, 3f
	srli t0, s1, 44
	divu a2, t0, s2
	fcvt.d.l f0, s1
	fmadd.d f1, f0, f0, f0
	fdiv.s f2, f1, f0
	fsd f1, 8(s0)
	flt.d t0, f1, f0
3:	addi s2, s2, -1
	ecall
	j round

	.balign 1024
mix:
	addi sp, sp, -16
	sd ra, 8(sp)
	sd s3, 0(sp)
	li s3, 3
1:	ld a1, (a0)
	lbu a2, 9(a0)
	add a1, a1, s1
	addw a2, a2, s3
	sd a1, (a0)
	andi a3, a1, 0x30
	beqz a3, 2f
	sraiw a4, a1, 5
	or a2, a2, a4
	sw a2, 16(a0)
2:	addi a0, a0, 8
	addi s3, s3, -1
	bgtz s3, 1b
	ld s3, 0(sp)
	ld ra, 8(sp)
	addi sp, sp, 16
	ret

	.balign 4
trap:
	csrr t0, mcause
	addi t0, t0, -8
	bnez t0, fail
	bnez s2, 1f
	jr s6
1:	.irp number, 1, 3, 4, 10, 11, 12, 13, 14
	sd x\number, -8 * \number(sp)
	.endr
	andi t0, s2, 3
	bnez t0, 2f
	sfence.vma s0
2:	csrr t0, mepc
	addi t0, t0, 4
	csrw mepc, t0
	.irp number, 1, 3, 4, 10, 11, 12, 13, 14
	ld x\number, -8 * \number(sp)
	.endr
	mret
fail:
	li t0, 3
	sd t0, tohost, t1
1:	j 1b

	.balign 64
tohost:	.dword 0

/* Both tables map the first 2 MiB of memory where they are. */
	.org 0x1000
root:	.dword 0, 0, (MEMORY + 0x2000) >> 2 | 1
	.org 0x2000
	.dword (MEMORY + 0x3000) >> 2 | 1
	.org 0x3000
.set page, MEMORY >> 12
.rept 512
	.dword page << 10 | LEAF
.set page, page + 1
.endr

/* One division, and four cells of 128 pages. */
cells:	.word 1, 1, 1, 5
.set page, MEMORY >> 12
.rept 4
	.dword page | (page + 127) << 36, page << 8 | 1 << 63
.set page, page + 128
.endr
	.org cells + 1024
	.fill 64, 1, 0xcf
