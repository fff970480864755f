// SPDX-License-Identifier: MIT
/* Every trap that comes to machine mode, and the instructions that are emulated here. */
#include "firmware.h"

#define INTERRUPT(number) (1UL << 63 | (number))
#define REBOOT_INTERRUPT INTERRUPT(3) /* The device tree gives its register as a reset button. */
#define TIMER_INTERRUPT INTERRUPT(7)

#define RD(instruction) ((instruction) >> 7 & 31)
#define RS1(instruction) ((instruction) >> 15 & 31)
#define FUNCT3(instruction) ((instruction) >> 12 & 7)

#define WFI 0x10500073
#define IS_RDTIME(instruction) (((instruction) & 0xfffff07f) == MARK_CONTROL)
#define IS_SFENCE(instruction) (((instruction) & 0xfe007fff) == 0x12000073)
#define IS_ON_SATP(instruction) (((instruction) & 0xfff0007f) == 0x18000073 && FUNCT3(instruction))

#define SATP_MODE (15UL << 60)
#define SATP_ASID (0xffffUL << 44)

/* Does all that the hardware would have done, had the trap been delegated. */
void forward_trap(uint64_t cause, uint64_t value)
{
	uint64_t status = csr_read(mstatus), handler = csr_read(stvec) & ~3UL;
	uint64_t changed = status & ~(STATUS_MPP | STATUS_SPP | STATUS_SPIE | STATUS_SIE);

	if (status & STATUS_MPP && (!handler || csr_read(mepc) == handler))
		give_up("the kernel trapped with no handler to take it");
	changed |= status & STATUS_MPP ? STATUS_SPP : 0;
	changed |= status & STATUS_SIE ? STATUS_SPIE : 0;
	csr_write(scause, cause);
	csr_write(stval, value);
	csr_write(sepc, csr_read(mepc));
	csr_write(mepc, handler);
	csr_write(mstatus, changed | STATUS_MPP_SUPERVISOR);
}

/* Whatever the machine has, the kernel finds Sv39 and no ASIDs. Every core that we take has those. */
static void emulate_on_satp(uint32_t instruction)
{
	enum { WRITE = 1, SET, CLEAR, IMMEDIATE };
	unsigned int funct3 = FUNCT3(instruction);
	uint64_t old = csr_read(satp);
	uint64_t new = funct3 & IMMEDIATE ? RS1(instruction) : registers[RS1(instruction)];

	if (funct3 % IMMEDIATE == SET)
		new |= old;
	if (funct3 % IMMEDIATE == CLEAR)
		new = old & ~new;
	if ((new & SATP_MODE) == SATP_SV39 || !(new & SATP_MODE))
		csr_write(satp, new & ~SATP_ASID);
	registers[RD(instruction)] = old;
}

static bool emulate_for_kernel(uint32_t instruction)
{
	if (instruction == WFI)
		clock_skip_idle();
	else if (IS_SFENCE(instruction))
		asm volatile("sfence.vma");
	else if (IS_ON_SATP(instruction))
		emulate_on_satp(instruction);
	else
		return false;
	return true;
}

static void illegal_instruction(uint32_t instruction, bool is_kernels)
{
	if (instruction == MARK_CONTROL || instruction == MARK_BEGIN || instruction == MARK_END) {
		skip_instruction(4);
		steps_mark(instruction);
	} else if (IS_RDTIME(instruction)) {
		registers[RD(instruction)] = clock_now();
		skip_instruction(4);
	} else if (is_kernels && emulate_for_kernel(instruction)) {
		skip_instruction(4);
	} else {
		forward_trap(CAUSE_ILLEGAL_INSTRUCTION, instruction);
	}
}

void firmware_trap(void)
{
	uint64_t cause = csr_read(mcause), value = csr_read(mtval);
	uint64_t mode = csr_read(mstatus) & STATUS_MPP;

	if (mode == STATUS_MPP)
		give_up("the core lacks a register or a device that the firmware needs");
	if (!mode)
		csr_clear(mstatus, STATUS_TVM); /* A program runs, so the kernel has chosen. */

	if (cause == CAUSE_ILLEGAL_INSTRUCTION)
		illegal_instruction(value, mode);
	else if (cause == CAUSE_SUPERVISOR_ECALL)
		sbi_serve();
	else if (cause == TIMER_INTERRUPT)
		clock_interrupt();
	else if (cause == REBOOT_INTERRUPT)
		give_up("reboot");
	else if (cause == CAUSE_MISALIGNED_LOAD || cause == CAUSE_MISALIGNED_STORE)
		emulate_misaligned(cause, value);
	else
		forward_trap(cause, value);
}
