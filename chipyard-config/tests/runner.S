/*
 * The supervisor under a script; script.py appends the script and its data. It logs each trap and
 * steps over the instruction. `ebreak` asks for the service in t3, from either mode.
 *
 * It owns s0 (the log's end), s2 (where a jump goes on), s3 (the number 1), and t3 to t6.
 */
#include <securecells/isa.h>

#define SBI_TIMER 0x54494d45
#define SBI_CONSOLE 0x4442434e
#define SBI_SHUTDOWN 8
#define SPP 0x100
#define MXR 0x80000
#define BREAKPOINT 3
#define RECORD 40

	.option norelax
	.option norvc
	.globl _start
_start:
	lla t4, trap
	csrw stvec, t4
	li t4, 1 << 5
	csrw sie, t4
	lla t4, table
	srli t4, t4, 12
	li t5, SC_SATP_MODE << 60
	or t4, t4, t5
	csrw satp, t4
	lla s0, log
	li s3, 1
	j script

.macro record to, kind
	sd \kind, 0(\to)
	csrr t4, stval
	sd t4, 8(\to)
	csrr t4, sepc
	sd t4, 16(\to)
	csrr t4, SC_CSR_URID
	sd t4, 24(\to)
	csrr t4, SC_CSR_UXID
	sd t4, 32(\to)
	addi \to, \to, RECORD
.endm

.macro write from, to
	sub a0, \to, \from
	mv a1, \from
	li a2, 0
	li a6, 0
	li a7, SBI_CONSOLE
	ecall
.endm

.macro set_timer
	li a6, 0
	li a7, SBI_TIMER
	ecall
.endm

.macro scratch access
	lla t6, saved
	\access a0, 0(t6)
	\access a1, 8(t6)
	\access a6, 16(t6)
	\access a7, 24(t6)
.endm

	.balign 4
trap:
	csrr t5, scause
	bltz t5, interrupt
	li t4, BREAKPOINT
	beq t5, t4, service
	record s0, t5
	/* After a failed fetch, there is no instruction to step over. */
	addi t4, t5, -1
	beqz t4, 1f
	addi t4, t5, -12
	bnez t4, step_over
1:	csrw sepc, s2
	sret
service:
	jr t3
step_over:
	csrr t4, sepc
	addi t4, t4, 4
	csrw sepc, t4
	sret

/* The next comes after a random time below `longest_period`, or never if that is 0. */
interrupt:
	scratch sd
	ld a0, interrupts_end
	record a0, t5
	sd a0, interrupts_end, t4
	li a0, -1
	ld t5, longest_period
	beqz t5, 1f
	rdtime a0
	li t4, 0x9e3779b1
	mul t4, t4, a0
	srli t4, t4, 16
	remu t4, t4, t5
	add a0, a0, t4
	addi a0, a0, 400
1:	set_timer
	scratch ld
	sret

become:					/* a0: usid, a1: urid, a2: SPP and MXR */
	csrw SC_CSR_URID, a0
	csrw SC_CSR_UXID, a1
	li t4, SPP | MXR | 0x20
	csrc sstatus, t4
	csrs sstatus, a2
	j step_over

flush:
	sfence.vma
	j step_over

interrupt_after:			/* a0: the delay, a1: whether to flush too */
	mv t5, a1
	rdtime t4
	add a0, a0, t4
	set_timer
	bnez t5, flush
	j step_over

snapshot:
	li t4, -2
	sd t4, 0(s0)
	addi s0, s0, RECORD
	lla t5, log
	write t5, s0
	mv s0, t5
	lla t5, table
	lla t4, table_end
	write t5, t4
	j step_over

finish:
	lla t5, interrupts
	ld t4, interrupts_end
	write t5, t4
	li a7, SBI_SHUTDOWN
	ecall

	.org 0x800
script:
