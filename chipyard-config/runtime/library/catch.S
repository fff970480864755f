/* sc_catch(), and where the supervisor sends a division that faults. */
#include "state.inc"

#define FAULT_RECORD KEPT_SIZE
#define OUTER_CATCHER (KEPT_SIZE + 8)
#define OUTER_STACK (KEPT_SIZE + 16)
#define OUTER_CALLEE (KEPT_SIZE + 24)
#define CATCH_FRAME (KEPT_SIZE + 40)

	.text
	.globl sc_catch
sc_catch:
	addi sp, sp, -CATCH_FRAME
	kept_registers sd
	find_state s0, t0
	ld t0, STATE_CATCHER(s0)
	ld t1, STATE_STACK(s0)
	ld t2, STATE_CALLEE(s0)
	sd a2, FAULT_RECORD(sp)
	sd t0, OUTER_CATCHER(sp)
	sd t1, OUTER_STACK(sp)
	sd t2, OUTER_CALLEE(sp)
	sd sp, STATE_CATCHER(s0)
	mv t1, a0
	mv a0, a1
	jalr t1
	li a0, 0
	j unwind

/* The cause, tval and pc are in a0 to a2. The stack pointer may be what went wrong. */
	.globl sc_fault_entry, sc_fault_entry_end
sc_fault_entry:
	find_state s0, t0
	ld sp, STATE_CATCHER(s0)
	bnez sp, 1f
	li a7, CALL_UNCAUGHT_FAULT
	ecall
1:	ld t0, FAULT_RECORD(sp)
	sd a0, 0(t0)
	sd a1, 8(t0)
	sd a2, 16(t0)
	li a0, 1
unwind:
	ld t0, OUTER_CATCHER(sp)
	ld t1, OUTER_STACK(sp)
	ld t2, OUTER_CALLEE(sp)
	sd t0, STATE_CATCHER(s0)
	sd t1, STATE_STACK(s0)
	sd t2, STATE_CALLEE(s0)
	kept_registers ld
	addi sp, sp, CATCH_FRAME
	ret
sc_fault_entry_end:
