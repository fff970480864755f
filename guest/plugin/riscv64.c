// SPDX-License-Identifier: MIT
/*
 * RISC-V, modelled on our Rocket core. That has no ASIDs, so Linux there drops every page at each
 * switch, the global ones too.
 */
#include <string.h>

#include "processor.h"

#define MARK_INSTRUCTION 0x6d654013 /* xori zero, a0, 0x6d6 */

enum { OPCODE_FENCE = 0x0f, OPCODE_ATOMIC = 0x2f, OPCODE_SYSTEM = 0x73 };
enum { CSR_FIRST_NOT_FLOAT = 0x004, CSR_SATP = 0x180, CSR_TIME = 0xc01 };
enum { FUNCTION_SFENCE = 0x09, FUNCTION_LOAD_RESERVED = 0x02, FUNCTION_CSR_WRITE = 1 };
enum { MODE_SV39 = 8 };

#define VALID (1 << 0)
#define READ_WRITE_EXECUTE (7 << 1)

static struct guest_register registers[] = {
	{ "zero" }, { "ra" }, { "sp" }, { "gp" }, { "tp" }, { "t0" }, { "t1" }, { "t2" },
	{ "fp" }, { "s1" }, { "a0" }, { "a1" }, { "a2" }, { "a3" }, { "a4" }, { "a5" },
	{ "a6" }, { "a7" }, { "s2" }, { "s3" }, { "s4" }, { "s5" }, { "s6" }, { "s7" },
	{ "s8" }, { "s9" }, { "s10" }, { "s11" }, { "t3" }, { "t4" }, { "t5" }, { "t6" },
};
static struct guest_register pc = { "pc" }, privilege = { "priv" }, satp = { "satp" };

static enum mode mode(void)
{
	static const enum mode modes[] = { USER, KERNEL, KERNEL, FIRMWARE };

	return modes[guest_register(&privilege) & 3];
}

static struct decoded decode_system(uint32_t word)
{
	unsigned int function = BITS(word, 13, 12), source = BITS(word, 19, 15), csr = word >> 20;
	bool writes = function == FUNCTION_CSR_WRITE || (function && source);

	if (!function && word >> 25 == FUNCTION_SFENCE)
		return (struct decoded){ NO_EVENT, FLUSHES, source };
	if (writes && csr == CSR_SATP)
		return (struct decoded){ .action = WRITES_SPACE };
	if (writes && csr >= CSR_FIRST_NOT_FLOAT)
		return (struct decoded){ CONTROL_WRITES };
	return (struct decoded){ function && csr == CSR_TIME ? CLOCK_READS : NO_EVENT };
}

static struct decoded decode(const uint8_t *bytes, size_t)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	if (word == MARK_INSTRUCTION)
		return (struct decoded){ .action = MARK };
	switch (BITS(word, 6, 0)) {
	case OPCODE_FENCE:
		return (struct decoded){ BARRIERS };
	case OPCODE_ATOMIC: /* A reserved pair counts once, at its store. */
		return (struct decoded){ word >> 27 == FUNCTION_LOAD_RESERVED ? NO_EVENT : ATOMICS };
	case OPCODE_SYSTEM:
		return decode_system(word);
	}
	return (struct decoded){ 0 };
}

static void read_space(struct space *space)
{
	uint64_t value = guest_register(&satp);

	space->roots[0] = BITS(value, 43, 0) << PAGE_SHIFT;
	space->control = value >> 60;
}

static struct translation walk(const struct space *space, uint64_t address)
{
	uint64_t table = space->roots[0];

	if (space->control < MODE_SV39)
		return UNMAPPED(address);
	for (int shift = 30 + 9 * (space->control - MODE_SV39); shift >= PAGE_SHIFT; shift -= 9) {
		uint64_t entry = guest_load(table + 8 * BITS(address, shift + 8, shift), 8);

		if (!(entry & VALID))
			break;
		table = BITS(entry, 53, 10) << PAGE_SHIFT;
		if (entry & READ_WRITE_EXECUTE)
			return (struct translation){ table, shift, false };
	}
	return UNMAPPED(address);
}

static bool flush(uint64_t address_register)
{
	if (address_register)
		flush_page(guest_register(&registers[address_register]), ANY_OWNER, false);
	else
		flush_owner(ANY_OWNER, false);
	return true;
}

const struct architecture riscv64 = {
	.target = "riscv64",
	.model = {
		.code_tlb = { 8, 8, .sector_shift = 2, .is_tree = true },
		.data_tlb = { 8, 8, .sector_shift = 2, .is_tree = true },
		.superpage_tlb = { 4, 4, .is_tree = true },
		.second_tlb = { 1024, 4, .is_tree = true },
		.first_cache = { 32, 8, .evicts_at_random = true },
		.second_cache = { 16384, 16 },
		.starts_warm = true,
	},
	.own_events = EVENT_BIT(CLOCK_READS),
	.memory_start = 0x80000000,
	.address_mask = -1,
	.pc = &pc,
	.registers = registers,
	.mark_registers = { 10, 11 },
	.mode = mode,
	.decode = decode,
	.read_space = read_space,
	.walk = walk,
	.flush = flush,
};
