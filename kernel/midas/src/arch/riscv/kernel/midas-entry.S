/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: the beginning and the end of a system call, as macros for entry.S. */
#include <asm/asm.h>
#include <asm/asm-offsets.h>

/* Loads or stores the start of current->midas. May clobber t1. */
.macro midas_header op, reg
.if TASK_MIDAS < 2048
	\op \reg, TASK_MIDAS(tp)
.else
	lui t1, %hi(TASK_MIDAS)
	add t1, t1, tp
	\op \reg, %lo(TASK_MIDAS)(t1)
.endif
.endm

/* a7 holds a valid call's number. Clobbers t0 to t2. */
.macro midas_begin_call
#ifdef CONFIG_MIDAS
	/* The policy and the count are interleaved, so that neither waits for its load. */
	REG_L t2, TASK_TI_MIDAS_CALLS(tp)
	la t0, midas_policy_64
	add t0, t0, a7
	lbu t0, 0(t0)
	addi t2, t2, 1
	REG_S t2, TASK_TI_MIDAS_CALLS(tp)
	midas_header sw, t0
#endif
.endm

/* The call's result must be in its pt_regs. Clobbers what a C function may. */
.macro midas_end_call
#ifdef CONFIG_MIDAS
	midas_header lw, t0
	andi t0, t0, TASK_MIDAS_HAS_EXTRAS
	bnez t0, midas_end_call_slowly
.Lmidas_released:
	midas_header sw, zero

	/* Out of line, so that the usual case takes no branch. */
	.subsection 1
midas_end_call_slowly:
	call midas_release_extras
	j .Lmidas_released
	.previous
#endif
.endm
