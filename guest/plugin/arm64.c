// SPDX-License-Identifier: MIT
/* arm64, modelled on Arm's Neoverse N2, which has signed pointers and memory tags. */
#include <string.h>

#include "processor.h"

#define TABLE_MASK 0x0000fffffffffffeULL
#define FRAME_MASK 0x0000fffffffff000ULL
#define VALID (1 << 0)
#define NOT_BLOCK (1 << 1)
#define NOT_GLOBAL (1 << 11)
#define TCR_ASID_IN_TTBR1 (1 << 22)
#define ZERO_REGISTER 31

/* The first that fits an instruction's bits under its mask. */
static const struct {
	uint32_t mask, bits;
	struct decoded decoded;
} patterns[] = {
	{ 0xffffffff, 0xd28d6e5f, { .action = MARK } },          /* movz xzr, #0x6b72 */
	{ 0xffffffc0, 0xd5182000, { .action = WRITES_SPACE } },  /* msr ttbr0_el1, ttbr1_el1 */
	{ 0xfffff000, 0xd5088000, { .action = FLUSHES } },       /* tlbi */
	{ 0xffffffe0, 0xd50b7420, { .action = ZEROES_LINE } },   /* dc zva */
	{ 0xffffffe0, 0xd50b7480, { TAG_WRITES, ZEROES_LINE } }, /* dc gzva */
	{ 0xffffffe0, 0xd50b7460, { TAG_WRITES } },              /* dc gva */
	{ 0xffffff80, 0xd5182100, { KEY_WRITES } },              /* msr apia..., apib... */
	{ 0xfffffe80, 0xd5182200, { KEY_WRITES } },              /* msr apda..., apdb..., apga... */
	{ 0xffffffc0, 0xd51b4400, { NO_EVENT } },                /* msr fpcr, fpsr */
	{ 0xfff00000, 0xd5100000, { CONTROL_WRITES } },          /* msr, from a register */
	{ 0xfff8f01f, 0xd500401f, { CONTROL_WRITES } },          /* msr, of a field of PSTATE */
	{ 0xfffff09f, 0xd503309f, { BARRIERS } },                /* dsb, dmb, isb, sb */
	{ 0xffffffff, 0xd503229f, { BARRIERS } },                /* csdb */
	{ 0xffffff9f, 0xd503211f, { POINTER_SIGNS } },           /* pacia1716, pacib1716 */
	{ 0xffffff9f, 0xd503231f, { POINTER_SIGNS } },           /* paciasp and its like */
	{ 0xffffd000, 0xdac10000, { POINTER_SIGNS } },           /* pacia and its like */
	{ 0xffe0fc00, 0x9ac03000, { POINTER_SIGNS } },           /* pacga */
	{ 0xffffff9f, 0xd503219f, { POINTER_AUTHENTICATIONS } }, /* autia1716, autib1716 */
	{ 0xffffff9f, 0xd503239f, { POINTER_AUTHENTICATIONS } }, /* autiasp and its like */
	{ 0xffffd000, 0xdac11000, { POINTER_AUTHENTICATIONS } }, /* autia and its like */
	{ 0xfe1ff800, 0xd61f0800, { POINTER_AUTHENTICATIONS } }, /* braa, blraa, retaa, eretaa */
	{ 0xff200400, 0xf8200400, { POINTER_AUTHENTICATIONS } }, /* ldraa, ldrab */
	{ 0xff600c00, 0xd9600000, { TAG_READS } },               /* ldg, ldgm */
	{ 0xff200000, 0xd9200000, { TAG_WRITES } },              /* stg, stzg, st2g, stz2g, stgm */
	{ 0xfe400000, 0x68000000, { TAG_WRITES } },              /* stgp */
	{ 0x3fa00000, 0x08a00000, { ATOMICS } },                 /* cas */
	{ 0xbfa00000, 0x08200000, { ATOMICS } },                 /* casp */
	{ 0x3fc00000, 0x08000000, { ATOMICS } },                 /* stxr, stxp: a pair counts once */
	{ 0x3ffffc00, 0x38bfc000, { NO_EVENT } },                /* ldapr */
	{ 0x3f200c00, 0x38200000, { ATOMICS } },                 /* ldadd, swp and their like */
};

static struct guest_register registers[] = {
	{ "x0" }, { "x1" }, { "x2" }, { "x3" }, { "x4" }, { "x5" }, { "x6" }, { "x7" },
	{ "x8" }, { "x9" }, { "x10" }, { "x11" }, { "x12" }, { "x13" }, { "x14" }, { "x15" },
	{ "x16" }, { "x17" }, { "x18" }, { "x19" }, { "x20" }, { "x21" }, { "x22" }, { "x23" },
	{ "x24" }, { "x25" }, { "x26" }, { "x27" }, { "x28" }, { "x29" }, { "x30" }, { "sp" },
};
static struct guest_register pc = { "pc" }, state = { "cpsr" }, tcr = { "TCR_EL1" };
static struct guest_register ttbrs[ROOTS] = { { "TTBR0_EL1" }, { "TTBR1_EL1" } };

static enum mode mode(void)
{
	return BITS(guest_register(&state), 3, 2) ? KERNEL : USER;
}

static struct decoded decode(const uint8_t *bytes, size_t)
{
	struct decoded found = { 0 };
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	for (size_t i = 0; i < LENGTH(patterns); i++) {
		if ((word & patterns[i].mask) == patterns[i].bits) {
			found = patterns[i].decoded;
			break;
		}
	}
	found.operand = found.action == FLUSHES ? word : BITS(word, 4, 0);
	/* A load, a store or a dc. */
	found.may_use_tags = (word & 0x0a000000) == 0x08000000 || (word & 0xfffff000) == 0xd50b7000;
	return found;
}

static void read_space(struct space *space)
{
	uint64_t values[ROOTS] = { guest_register(&ttbrs[0]), guest_register(&ttbrs[1]) };

	space->control = guest_register(&tcr);
	space->asid = values[!!(space->control & TCR_ASID_IN_TTBR1)] >> 48;
	for (int i = 0; i < ROOTS; i++)
		space->roots[i] = values[i] & TABLE_MASK;
}

struct translation walk_long_descriptors(uint64_t table, uint64_t address, unsigned int bits,
					 unsigned int page_shift)
{
	unsigned int stride = page_shift - 3;
	unsigned int shift = page_shift + (bits - page_shift - 1) / stride * stride;

	for (;; bits = shift, shift -= stride) {
		uint64_t entry = guest_load(table + 8 * BITS(address, bits - 1, shift), 8);

		if (!(entry & VALID))
			return UNMAPPED(address);
		table = entry & FRAME_MASK;
		if (shift == page_shift || !(entry & NOT_BLOCK))
			return (struct translation){ table, shift, !(entry & NOT_GLOBAL) };
	}
}

static unsigned int page_shift_of(uint64_t control, bool is_upper)
{
	static const unsigned int shifts[2][4] = { { 12, 16, 14, 12 }, { 12, 14, 12, 16 } };

	return shifts[is_upper][BITS(control >> 16 * is_upper, 15, 14)];
}

static struct translation walk(const struct space *space, uint64_t address)
{
	bool is_upper = BITS(address, 55, 55);
	unsigned int bits = 64 - BITS(space->control >> 16 * is_upper, 5, 0);

	return walk_long_descriptors(space->roots[is_upper], address, bits,
				     page_shift_of(space->control, is_upper));
}

static void flush_range(uint64_t value, unsigned int owner, bool is_broadcast)
{
	unsigned int shift = 10 + 2 * BITS(value, 47, 46);
	uint64_t pages = (BITS(value, 43, 39) + 1) << (5 * BITS(value, 45, 44) + 1);
	int64_t first = (int64_t)(value << 27) >> 27;

	for (uint64_t page = 0; page < pages; page++)
		flush_page((first + page) << shift, owner, is_broadcast);
}

static bool flush(uint64_t word)
{
	/* By CRm, a bit for each group of operations. Those with an odd op2 take an address. */
	const unsigned int ranges = 1 << 2 | 1 << 5 | 1 << 6, local = 1 << 6 | 1 << 7;
	unsigned int group = 1 << BITS(word, 11, 8), op2 = BITS(word, 7, 5), number = BITS(word, 4, 0);
	uint64_t value = number == ZERO_REGISTER ? 0 : guest_register(&registers[number]);
	bool has_asid = op2 == 1 || op2 == 2 || op2 == 5, is_broadcast = !(group & local);
	unsigned int owner = has_asid ? value >> 48 : ANY_OWNER;

	if (!(op2 & 1))
		flush_owner(owner, is_broadcast);
	else if (group & ranges)
		flush_range(value, owner, is_broadcast);
	else
		flush_page(value << PAGE_SHIFT, owner, is_broadcast);
	return true;
}

const struct architecture arm64 = {
	.target = "aarch64",
	.model = {
		.code_tlb = { 48, 48 },
		.data_tlb = { 44, 44 },
		.second_tlb = { 1280, 5 },
		.first_cache = { 64, 4 },
		.second_cache = { 1024, 8 },
		.has_asids = true,
	},
	.own_events = EVENT_BIT(KEY_WRITES) | EVENT_BIT(POINTER_SIGNS) |
		      EVENT_BIT(POINTER_AUTHENTICATIONS) | EVENT_BIT(TAG_READS) | EVENT_BIT(TAG_WRITES),
	.memory_start = 0x40000000,
	.address_mask = (1ULL << 56) - 1, /* The top byte is a tag. */
	.pc = &pc,
	.registers = registers,
	.mark_registers = { 0, 1 },
	.mode = mode,
	.decode = decode,
	.read_space = read_space,
	.walk = walk,
	.flush = flush,
};
