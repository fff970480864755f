// SPDX-License-Identifier: MIT
/* Loads and stores that are not aligned. Linux promises them to programs, and Rocket traps. */
#include "firmware.h"

struct access {
	unsigned int size; /* 0 for an instruction that is not emulated, such as an atomic one. */
	unsigned int reg;
	bool is_float, is_unsigned;
};

/*
 * Runs one load or store with the rights of the code that trapped, and gives whether it faulted.
 * mcause and mtval then say how. A fault overwrites mepc and mstatus, so both are put back.
 */
#define FAULTS(instruction, value, address, more_status) ({			\
	uint64_t status_ = csr_read(mstatus), pc_ = csr_read(mepc);		\
	uint64_t vector_, failed_;						\
										\
	asm volatile("lla %[vector], 1f\n"					\
		     "csrrw %[vector], mtvec, %[vector]\n"			\
		     "li %[failed], 1\n"					\
		     "csrs mstatus, %[rights]\n"				\
		     instruction " %[data], 0(%[place])\n"			\
		     "li %[failed], 0\n"					\
		     ".balign 4\n"						\
		     "1: csrw mstatus, %[status]\n"				\
		     "csrw mtvec, %[vector]\n"					\
		     : [vector] "=&r"(vector_), [failed] "=&r"(failed_), [data] "+&r"(value) \
		     : [place] "r"(address), [status] "r"(status_),		\
		       [rights] "r"(STATUS_MPRV | (more_status))		\
		     : "memory");						\
	csr_write(mepc, pc_);							\
	failed_;								\
})

static struct access decode(uint32_t instruction)
{
	enum { LOAD = 0x03, LOAD_FLOAT = 0x07, STORE = 0x23, STORE_FLOAT = 0x27 };
	unsigned int opcode = instruction & 0x7f, width = instruction >> 12 & 7;
	bool is_load = opcode == LOAD || opcode == LOAD_FLOAT;

	if (!is_load && opcode != STORE && opcode != STORE_FLOAT)
		return (struct access){ 0 };
	return (struct access){
		.size = 1 << (width & 3),
		.reg = instruction >> (is_load ? 7 : 20) & 31,
		.is_float = opcode == LOAD_FLOAT || opcode == STORE_FLOAT,
		.is_unsigned = width & 4,
	};
}

static struct access decode_compressed(uint32_t instruction, bool is_store)
{
	enum { FLOAT = 1, WORD };
	unsigned int kind = instruction >> 13 & 3, is_on_stack = instruction & 2;
	unsigned int any_register = instruction >> (is_store ? 2 : 7) & 31;

	if (!kind)
		return (struct access){ 0 };
	return (struct access){
		.size = kind == WORD ? 4 : 8,
		.reg = is_on_stack ? any_register : 8 + (instruction >> 2 & 7),
		.is_float = kind == FLOAT,
	};
}

static bool move(uint64_t *reg, struct access access, uint64_t address, bool is_store)
{
	unsigned int unused_bits = 64 - 8 * access.size;
	uint64_t value = 0;

	for (unsigned int i = 0; i < access.size; i++) {
		uint64_t byte = *reg >> 8 * i & 0xff;

		if (is_store ? FAULTS("sb", byte, address + i, 0) : FAULTS("lbu", byte, address + i, 0))
			return false;
		value |= byte << 8 * i;
	}
	if (is_store)
		return true;
	if (access.is_float && unused_bits)
		*reg = value | ~(UINT64_MAX >> unused_bits); /* A single is boxed in a NaN. */
	else
		*reg = access.is_unsigned ? value : (uint64_t)((int64_t)(value << unused_bits) >> unused_bits);
	return true;
}

void emulate_misaligned(uint64_t cause, uint64_t address)
{
	bool is_store = cause == CAUSE_MISALIGNED_STORE, is_compressed;
	uint64_t pc = csr_read(mepc), low = 0, high = 0, floats[33];
	struct access access;

	/* If its page has just gone, running the instruction again brings it back. */
	if (FAULTS("lhu", low, pc, STATUS_MXR))
		return;
	is_compressed = (low & 3) != 3;
	if (!is_compressed && FAULTS("lhu", high, pc + 2, STATUS_MXR))
		return;
	access = is_compressed ? decode_compressed(low, is_store) : decode(high << 16 | low);
	if (!access.size) {
		forward_trap(cause, address);
		return;
	}

	if (access.is_float)
		save_floats(floats);
	if (!move(&(access.is_float ? floats : registers)[access.reg], access, address, is_store)) {
		forward_trap(csr_read(mcause), csr_read(mtval));
		return;
	}
	if (access.is_float && !is_store)
		restore_floats(floats);
	skip_instruction(is_compressed ? 2 : 4);
}
