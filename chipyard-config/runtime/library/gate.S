/*
 * Calls between divisions, after section 3.4.3 of the thesis.
 *
 * Every division can execute this code, so each ENTRY here is an entrance to all of them. After
 * one, only usid and urid can be believed. The rest comes from the division's private cell.
 */
#include "state.inc"

#define CAUSE_REFUSED 64	/* SC_REFUSED */

	.text
	.globl sc_call

#ifdef SC_MONOLITHIC

sc_call:
	jr a6

#else

.macro clear registers:vararg
.irp register, \registers
	li \register, 0
.endr
.endm

#define OUTER_STACK KEPT_SIZE
#define OUTER_CALLEE (KEPT_SIZE + 8)
#define CALL_FRAME (KEPT_SIZE + 24)

/* The caller's side, with the gate in a6 and its division in a7. */
sc_call:
	find_state t0, t1
	addi sp, sp, -CALL_FRAME
	ld t1, STATE_STACK(t0)
	ld t2, STATE_CALLEE(t0)
	kept_registers sd
	sd t1, OUTER_STACK(sp)
	sd t2, OUTER_CALLEE(sp)
	sd sp, STATE_STACK(t0)
	sd a7, STATE_CALLEE(t0)
	clear ra, sp, gp, tp, t0, t1, t2, t3, t4, t5, t6
	clear s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
	jalrs zero, a6, a7

/* Only the division that was called last may return. */
	.balign 4
	.globl sc_return
sc_return:
	entry
	csrr t1, SC_CSR_URID
	find_state t0, t2
	ld t2, STATE_CALLEE(t0)
	bne t1, t2, sc_refuse
	ld sp, STATE_STACK(t0)
	ld t1, OUTER_STACK(sp)
	ld t2, OUTER_CALLEE(sp)
	kept_registers ld
	sd t1, STATE_STACK(t0)
	sd t2, STATE_CALLEE(t0)
	addi sp, sp, CALL_FRAME
	ret

/*
 * The callee's side, once the gate has checked usid and urid. The caller is in t1 and the body in
 * t2. The body keeps the s registers, so they leave as the caller set them.
 */
	.globl sc_serve
sc_serve:
	find_state s0, t0
	mv s1, t1
	ld sp, STATE_STACK(s0)
	/* A fault in the body must not unwind to a sc_catch() from before another division's call. */
	ld s2, STATE_CATCHER(s0)
	sd zero, STATE_CATCHER(s0)
	jalr t2
	sd s2, STATE_CATCHER(s0)
	clear ra, sp, gp, tp, s0, s2, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7
	lla t0, sc_return
	jalrs zero, t0, s1

/* Sends the division in t1 back, having touched nothing. */
	.globl sc_refuse
sc_refuse:
	li t2, 0
	lla t0, refused
	jalrs zero, t0, t1

/* It is a fault of the caller's. One that awaited no such answer has nowhere to go on from. */
	.balign 4
refused:
	entry
	csrr a1, SC_CSR_URID
	find_state t0, t1
	li a0, CAUSE_REFUSED
	lla a2, refused
	ld t1, STATE_CALLEE(t0)
	bne t1, a1, 1f
	ld t1, STATE_STACK(t0)
	ld a2, KEPT_SIZE - 8(t1)	/* Where the call would have returned. */
	j sc_fault_entry
1:	li a7, CALL_UNCAUGHT_FAULT
	ecall

#endif
