/*
 * The machine-mode trap handler, and in it the seven permission instructions.
 *
 * They save only the registers that they use, and get their operands from the trap-assist CSRs.
 * Interrupts are off and a table serves one hart, so each is atomic. Each makes all its checks
 * before its first store, so one that fails changes nothing.
 *
 * PMP does not bind these accesses, and the supervisor can rewrite the table at any time. So no
 * address and no bound comes from the table: all come from the core's copy of its geometry, through
 * mtidivs and the table assists. The core has checked that such a table lies in the supervisor's
 * memory, and that usid and any slot it gives are within it.
 *
 * A CSR read is ready three cycles later, a table assist two, and a byte load three. The order of
 * the instructions hides those waits.
 */
#include <securecells/isa.h>

#include "riscv.h"

#define frame t6
#define address a0
#define operand a1		/* The value of rs2: rights, or a division. */
#define slot a2

#define DESCRIPTOR_FLAGS 15
#define FLAG_VALID 0x80
#define FLAG_PINNED 0x40
#define NO_OFFER (-16)		/* SC_NO_OFFER, as lw extends it. */

#define CUSTOM_0 0x0b
#define FUNCT7_AND_RD 0xfe000f80
#define HANDLER_SHIFT 9		/* Each funct3 has 512 bytes. */

.macro save numbers:vararg
.irp number, \numbers
	sd x\number, 8 * \number(frame)
.endr
.endm

.macro restore numbers:vararg
.irp number, \numbers
	ld x\number, 8 * \number(frame)
.endr
.endm

/* Goes back to the instruction after the emulated one. */
.macro resume
	csrr a0, mepc
	restore 11, 12, 13
	addi a0, a0, 4
	csrw mepc, a0
	restore 10, 14, 15, 16
	csrr frame, mscratch
	mret
.endm

/* Drops the cell from every TLB, under every division. */
.macro flush_and_resume
	sfence.vma address
	resume
.endm

/* The checks, under their names in the manual. */
.macro check_find_and_valid
	li a3, 1
	sccck slot, address, a3
	blez slot, absent_or_invalid
.endm

.macro check_bits rights
	andi a5, \rights, ~SC_RWX
	bnez a5, stray_bits_in_\rights
.endm

/*
 * Find, Valid, Range, Bits and Some, for GRANT, TFER and RECV. It leaves the rights in a6, and the
 * address of the caller's byte in a3.
 */
.macro check_offer_operands
	csrr address, SC_CSR_MTIRS1
	csrr operand, SC_CSR_MTIRS2
	csrr a6, SC_CSR_MTIIMM
	csrr a4, SC_CSR_MTIDIVS
	check_find_and_valid
	scpa a3, slot, zero
	beqz operand, invalid_division
	bgeu operand, a4, invalid_division
	check_bits a6
	beqz a6, no_rights_asked
.endm

.macro make_offer
	check_offer_operands
	lbu a4, (a3)
	scga slot, slot, zero
	slli operand, operand, SC_OFFER_TARGET_SHIFT
	and a5, a4, a6
	bne a5, a6, not_held_in_a6
	or operand, operand, a6
	sw operand, (slot)
.endm

/*
 * Sets up a walk over the cell's column, for the divisions 1 to M - 1. a4 and a5 point into the
 * permission and grant tables, t0 and t1 are their strides, and t2 is where a4 ends.
 */
.macro begin_column
	save 5, 6, 7
	csrr t2, SC_CSR_MTIDIVS
	li t0, -1
	li a5, 1
	scpa t0, slot, t0
	scpa a4, slot, a5
	scga a5, slot, a5
	scpa t2, slot, t2
	sub t0, a4, t0			/* From the supervisor's row to division 1's. */
	slli t1, t0, 2			/* An offer takes four bytes. */
.endm

.macro handler funct3
	.org handlers + (\funct3 << HANDLER_SHIFT)
.endm

	.text
	.option norelax			/* .org needs every size to be final. */
	.balign 64
	.globl trap_entry
trap_entry:
	csrw mscratch, frame
	lla frame, saved_registers
	save 10, 11, 12, 13
	csrr a0, mcause
	csrr a1, mstatus
	csrr a2, satp
	csrr a3, mtval
	save 14, 15, 16

	/* Is it an illegal custom-0 instruction, from user mode, with satp in mode 15? */
	addi a0, a0, -CAUSE_ILLEGAL_INSTRUCTION
	slli a1, a1, 62 - STATUS_MPP_SHIFT
	srli a1, a1, 62
	not a2, a2
	srli a2, a2, SATP_MODE_SHIFT
	xori a4, a3, CUSTOM_0
	andi a4, a4, 0x7f
	or a0, a0, a1
	or a2, a2, a4
	or a0, a0, a2
	bnez a0, other_trap

	slli a4, a3, 64 - 15
	srli a4, a4, 64 - 3
	slli a4, a4, HANDLER_SHIFT
1:	auipc a5, %pcrel_hi(handlers)
	add a4, a4, a5
	jalr zero, %pcrel_lo(1b)(a4)

other_trap:
	save 1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
	csrr a0, mscratch
	sd a0, 8 * 31(frame)
	lla sp, firmware_stack_end
	mv a0, frame
	call firmware_trap
	lla frame, saved_registers
	restore 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
	restore 24, 25, 26, 27, 28, 29, 30, 31
	mret

/* The exceptions. Each leaves its tval in a1, and goes on to the supervisor as any other trap. */
absent_or_invalid:
	li a1, SC_STATE_INVALID
	j absent_or_wrong_state
absent_or_valid:
	li a1, SC_STATE_VALID
absent_or_wrong_state:
	beqz slot, wrong_state
	mv a1, address
	li a0, SC_ILL_ADDR
	j raise
pinned:
	li a1, SC_STATE_PINNED
	j wrong_state
held_by_other:
	li a1, SC_STATE_HELD_BY_OTHER
	j 1f
offered_by_other:
	li a1, SC_STATE_OFFERED_BY_OTHER
1:	restore 5, 6, 7
wrong_state:
	li a0, SC_INV_CELL_STATE
	j raise

offer_is_for_another:
	csrr a1, SC_CSR_USID
	li a0, 1 << 32
	or a1, a1, a0
invalid_division:
	li a0, SC_INV_SDID
	j raise

stray_bits_in_a6:
	mv a1, a6
stray_bits_in_a1:
	andi a1, a1, 0xff
	j illegal_permission
no_rights_asked:
	li a1, SC_PERM_EMPTY
	j illegal_permission
not_offered:
	ori a1, a6, SC_PERM_NOT_OFFERED
	j illegal_permission
nothing_held:
	li a6, 0
not_held_in_a6:
	mv a1, a6
not_held_in_a1:
	ori a1, a1, SC_PERM_NOT_HELD
illegal_permission:
	li a0, SC_ILL_PERM
raise:
	csrw mcause, a0
	csrw mtval, a1
	j other_trap

/* Each is entered with the instruction in a3. */
	.balign 64
handlers:
	j other_trap			/* JALRS and ENTRY come here only when they are malformed. */
handler 1
	j other_trap

handler 2
	csrr address, SC_CSR_MTIRS1
	csrr operand, SC_CSR_MTIRS2
	li a4, FUNCT7_AND_RD - (1 << 32)
	and a4, a4, a3
	bnez a4, emulate_inval
emulate_reval:
	check_bits operand
	beqz operand, no_rights_asked
	sccck slot, address, zero
	li a6, -1
	blez slot, absent_or_valid
	scca a3, slot
	scpa a4, slot, a6
	scpa slot, slot, zero
	lbu a5, DESCRIPTOR_FLAGS(a3)
	lbu a6, (a4)
	ori operand, operand, SC_BYTE_NO_RIGHTS
	sb operand, (slot)
	ori a5, a5, FLAG_VALID
	sb a5, DESCRIPTOR_FLAGS(a3)
	ori a6, a6, SC_BYTE_VALID
	sb a6, (a4)
	flush_and_resume

emulate_inval:
	srli a3, a3, 20			/* funct7 and rs2 */
	slli a4, a4, 64 - 12		/* rd */
	addi a3, a3, -0x800
	or a3, a3, a4
	bnez a3, other_trap
	check_find_and_valid
	scpa a3, slot, zero
	scga a4, slot, zero
	scca a5, slot
	lbu a6, (a3)
	lw a4, (a4)
	lbu a5, DESCRIPTOR_FLAGS(a5)
	/* Or else any division could take a cell that only the supervisor holds. */
	or a4, a4, a6
	andi a4, a4, SC_RWX
	beqz a4, nothing_held
	andi a5, a5, FLAG_PINNED
	bnez a5, pinned
	begin_column
1:	lbu a1, (a4)
	lw a6, (a5)
	add a5, a5, t1
	beq a4, a3, 2f
	andi a1, a1, SC_RWX
	bnez a1, held_by_other
	addi a6, a6, -NO_OFFER
	bnez a6, offered_by_other
2:	add a4, a4, t0
	bltu a4, t2, 1b
	li a6, -1
	scca a4, slot
	scpa a5, slot, a6
	scga slot, slot, zero
	lbu t0, DESCRIPTOR_FLAGS(a4)
	lbu t1, (a5)
	li a1, SC_BYTE_NO_RIGHTS
	li a6, NO_OFFER
	sb a1, (a3)
	sw a6, (slot)
	andi t0, t0, ~FLAG_VALID
	sb t0, DESCRIPTOR_FLAGS(a4)
	andi t1, t1, ~SC_BYTE_VALID
	sb t1, (a5)
	restore 5, 6, 7
	flush_and_resume

handler 3
emulate_prot:
	csrr address, SC_CSR_MTIRS1
	csrr operand, SC_CSR_MTIRS2
	li a4, FUNCT7_AND_RD - (1 << 32)
	and a4, a4, a3
	bnez a4, other_trap
	check_find_and_valid
	scpa a3, slot, zero
	andi a5, operand, ~SC_RWX
	lbu a4, (a3)
	bnez a5, stray_bits_in_a1
	and a5, a4, operand
	bne a5, operand, not_held_in_a1
	andi a4, a4, ~SC_RWX
	or a4, a4, operand
	sb a4, (a3)
	flush_and_resume

handler 4
emulate_grant:
	make_offer
	resume				/* No TLB holds an offer. */

handler 5
emulate_tfer:
	make_offer
	andi a4, a4, ~SC_RWX
	sb a4, (a3)
	flush_and_resume

handler 6
emulate_recv:
	check_offer_operands
	scga slot, slot, operand
	csrr a5, SC_CSR_USID
	lwu a4, (slot)
	lbu operand, (a3)
	slli a5, a5, SC_OFFER_TARGET_SHIFT
	xor a5, a5, a4
	ori operand, operand, SC_BYTE_VALID
	or operand, operand, a6
	xor a4, a4, a6			/* What would be left of the offer. */
	srli a5, a5, SC_OFFER_TARGET_SHIFT
	bnez a5, offer_is_for_another
	and a5, a4, a6
	bnez a5, not_offered
	andi a5, a4, SC_RWX
	bnez a5, 1f
	li a4, NO_OFFER
1:	sw a4, (slot)
	sb operand, (a3)
	flush_and_resume

handler 7
emulate_excl:
	csrr address, SC_CSR_MTIRS1
	csrr operand, SC_CSR_MTIRS2
	srli a3, a3, 25
	bnez a3, other_trap
	check_find_and_valid
	scpa a3, slot, zero
	andi a5, operand, ~SC_RWX
	lbu a4, (a3)
	bnez a5, stray_bits_in_a1
	beqz operand, no_rights_asked
	and a5, a4, operand
	bne a5, operand, not_held_in_a1
	begin_column
	li a6, 0			/* Every offer, and every right but the caller's. */
1:	lbu a0, (a4)
	lw a2, (a5)
	add a5, a5, t1
	beq a4, a3, 2f
	or a6, a6, a0
2:	add a4, a4, t0
	or a6, a6, a2
	bltu a4, t2, 1b
	and a6, a6, operand
	seqz a6, a6
	restore 5, 6, 7
	csrw SC_CSR_MTIRDVAL, a6
	resume

	.bss
	.balign 64
saved_registers:
	.space 8 * 32
