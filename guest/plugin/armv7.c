// SPDX-License-Identifier: MIT
/* ARMv7, modelled on the Cortex-A15. */
#include <string.h>

#include "processor.h"

#define MODE_USER 0x10
#define STATE_THUMB (1 << 5)
#define TTBCR_LONG_DESCRIPTORS (1u << 31)

enum { FIRST_TABLE = 1, SECOND_LARGE_PAGE = 1 };
#define IS_SECTION (1 << 1)
#define SUPERSECTION (1 << 18)
#define SECTION_NOT_GLOBAL (1 << 17)
#define PAGE_NOT_GLOBAL (1 << 11)

struct pattern {
	uint32_t mask, bits;
	struct decoded decoded;
};

/* The first that fits an instruction's bits under its mask. Thumb has these alike. */
static const struct pattern of_coprocessor[] = {
	{ 0x0fff0fdf, 0x0e020f10, { .action = WRITES_SPACE } }, /* TTBR0 and TTBR1 */
	{ 0x0ff00fef, 0x0c400f02, { .action = WRITES_SPACE } }, /* The same, with 64 bits */
	{ 0x0fff0fff, 0x0e0d0f30, { .action = WRITES_SPACE } }, /* CONTEXTIDR, with the ASID */
	{ 0x0fff0f10, 0x0e080f10, { .action = FLUSHES } },
	{ 0x0fff0fff, 0x0e030f10, { DOMAIN_WRITES } },
	{ 0x0fff0fdf, 0x0e070f9a, { BARRIERS } }, /* dsb and dmb, as ARMv6 had them */
	{ 0x0fff0fff, 0x0e070f95, { BARRIERS } }, /* isb, likewise */
	{ 0x0fff0f10, 0x0e070f10, { NO_EVENT } }, /* Cleaning a cache */
	{ 0x0f100f10, 0x0e000f10, { CONTROL_WRITES } },
	{ 0 },
};

static const struct pattern of_arm[] = {
	{ 0xffffffff, 0xe13006e0, { .action = MARK } }, /* teq r0, r0, ror #13 */
	{ 0xffffffc0, 0xf57ff040, { BARRIERS } },       /* dsb, dmb, isb */
	{ 0xffffffff, 0xe320f014, { BARRIERS } },       /* csdb */
	{ 0x0f900ff0, 0x01800f90, { ATOMICS } },        /* strex: a pair counts once */
	{ 0 },
};

static const struct pattern of_thumb[] = {
	{ 0xffffffff, 0xea903f70, { .action = MARK } },
	{ 0xffffffc0, 0xf3bf8f40, { BARRIERS } },
	{ 0xffffffff, 0xf3af8014, { BARRIERS } },
	{ 0xfff00000, 0xe8400000, { ATOMICS } },
	{ 0xfff000c0, 0xe8c00040, { ATOMICS } },
	{ 0 },
};

static struct guest_register registers[] = {
	{ "r0" }, { "r1" }, { "r2" }, { "r3" }, { "r4" }, { "r5" }, { "r6" }, { "r7" },
	{ "r8" }, { "r9" }, { "r10" }, { "r11" }, { "r12" }, { "sp" }, { "lr" }, { "pc" },
};
static struct guest_register state = { "cpsr" }, ttbcr = { "TTBCR" };
static struct guest_register context = { "CONTEXTIDR_EL1" };
static struct guest_register ttbrs[ROOTS] = { { "TTBR0" }, { "TTBR1" } };

static bool is_thumb; /* The block that is being translated. */

static enum mode mode(void)
{
	uint64_t value = guest_register(&state);

	is_thumb = value & STATE_THUMB;
	return BITS(value, 4, 0) == MODE_USER ? USER : KERNEL;
}

static const struct pattern *fitting(const struct pattern *pattern, uint32_t word)
{
	while ((word & pattern->mask) != pattern->bits)
		pattern++;
	return pattern;
}

static struct decoded decode(const uint8_t *bytes, size_t size)
{
	const struct pattern *pattern;
	struct decoded found;
	uint32_t word;

	if (size != sizeof(word))
		return (struct decoded){ 0 };
	memcpy(&word, bytes, sizeof(word));
	if (is_thumb)
		word = word << 16 | word >> 16;
	pattern = fitting(is_thumb ? of_thumb : of_arm, word);
	if (!pattern->mask && word >> 28 != 0xf)
		pattern = fitting(of_coprocessor, word);
	found = pattern->decoded;
	found.operand = word;
	return found;
}

static void read_space(struct space *space)
{
	uint64_t values[ROOTS] = { guest_register(&ttbrs[0]), guest_register(&ttbrs[1]) };
	bool is_long;

	space->control = guest_register(&ttbcr);
	is_long = space->control & TTBCR_LONG_DESCRIPTORS;
	space->asid = BITS(is_long ? values[0] >> 48 : guest_register(&context), 7, 0);
	for (int i = 0; i < ROOTS; i++)
		space->roots[i] = values[i] & (is_long ? 0xffffffffe0 : 0xffffc000);
}

static struct translation walk_long(const struct space *space, uint64_t address)
{
	unsigned int upper_bits = 32 - BITS(space->control, 18, 16);
	bool is_upper = upper_bits < 32 && address >= (1ULL << 32) - (1ULL << upper_bits);

	return walk_long_descriptors(space->roots[is_upper], address, is_upper ? upper_bits : 32,
				     PAGE_SHIFT);
}

/* With short descriptors, Linux maps everything through TTBR0. */
static struct translation walk(const struct space *space, uint64_t address)
{
	uint32_t entry;

	if (space->control & TTBCR_LONG_DESCRIPTORS)
		return walk_long(space, address);
	entry = guest_load(space->roots[0] + 4 * BITS(address, 31, 20), 4);
	if (entry & IS_SECTION)
		return (struct translation){ entry, entry & SUPERSECTION ? 24 : 20,
					     !(entry & SECTION_NOT_GLOBAL) };
	if (!(entry & FIRST_TABLE))
		return UNMAPPED(address);
	entry = guest_load((entry & ~0x3ff) + 4 * BITS(address, 19, 12), 4);
	if (!(entry & 3))
		return UNMAPPED(address);
	return (struct translation){ entry, (entry & 3) == SECOND_LARGE_PAGE ? 16 : PAGE_SHIFT,
				     !(entry & PAGE_NOT_GLOBAL) };
}

static bool flush(uint64_t word)
{
	enum { ALL, BY_ADDRESS_AND_ASID, BY_ASID, BY_ADDRESS };
	const unsigned int inner_shareable = 3;
	unsigned int kind = BITS(word, 6, 5);
	uint64_t value = guest_register(&registers[BITS(word, 15, 12)]);
	unsigned int owner = kind == ALL || kind == BY_ADDRESS ? ANY_OWNER : BITS(value, 7, 0);
	bool is_broadcast = BITS(word, 3, 0) == inner_shareable;

	if (kind == ALL || kind == BY_ASID)
		flush_owner(owner, is_broadcast);
	else
		flush_page(value, owner, is_broadcast);
	return true;
}

const struct architecture armv7 = {
	.target = "arm",
	.model = {
		.code_tlb = { 32, 32 },
		.data_tlb = { 32, 32 },
		.second_tlb = { 512, 4 },
		.first_cache = { 32, 2 },
		.second_cache = { 1024, 16, .evicts_at_random = true },
		.has_asids = true,
	},
	.own_events = EVENT_BIT(DOMAIN_WRITES),
	.memory_start = 0x40000000,
	.address_mask = 0xffffffff,
	.pc = &registers[15],
	.registers = registers,
	.mark_registers = { 0, 1 },
	.mode = mode,
	.decode = decode,
	.read_space = read_space,
	.walk = walk,
	.flush = flush,
};
