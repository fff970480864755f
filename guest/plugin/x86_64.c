// SPDX-License-Identifier: MIT
/* x86-64, modelled on AMD's Zen 2. Like QEMU's processors, that has no PCID. */
#include <string.h>

#include "processor.h"

#define FRAME_MASK 0x000ffffffffff000ULL
#define PRESENT (1 << 0)
#define LARGE (1 << 7)
#define GLOBAL_PAGE (1 << 8)
#define CR4_GLOBAL_PAGES (1 << 7)
#define CR4_FIVE_LEVELS (1 << 12)

/* A flush's operand is its register, one of these, and above them its displacement. */
#define FLUSH_PAGE (1 << 4)
#define FLUSH_BY_CR4 (1 << 5)

static struct guest_register registers[] = {
	{ "rax" }, { "rcx" }, { "rdx" }, { "rbx" }, { "rsp" }, { "rbp" }, { "rsi" }, { "rdi" },
	{ "r8" }, { "r9" }, { "r10" }, { "r11" }, { "r12" }, { "r13" }, { "r14" }, { "r15" },
};
static struct guest_register pc = { "rip" }, cs = { "cs" }, cr3 = { "cr3" }, cr4 = { "cr4" };

static enum mode mode(void)
{
	return (guest_register(&cs) & 3) == 3 ? USER : KERNEL;
}

/* Compilers give it a register and a displacement. Any other form is taken to drop all pages. */
static struct decoded decode_invlpg(const uint8_t *modrm, unsigned int rex)
{
	unsigned int mod = *modrm >> 6, base = *modrm & 7;
	const uint8_t *next = modrm + 1;
	int32_t displacement = 0;

	if (base == 4 && (*next++ != 0x24 || rex & 2))
		return (struct decoded){ .action = FLUSHES };
	if (base == 5 && mod == 0)
		return (struct decoded){ .action = FLUSHES };
	if (mod == 1)
		displacement = (int8_t)*next;
	if (mod == 2)
		memcpy(&displacement, next, sizeof(displacement));
	base |= (rex & 1) << 3;
	return (struct decoded){ NO_EVENT, FLUSHES, (uint64_t)displacement << 32 | FLUSH_PAGE | base };
}

/* @bytes follow the escape 0x0f. */
static struct decoded decode_escaped(const uint8_t *bytes, unsigned int rex)
{
	unsigned int opcode = bytes[0], modrm = bytes[1], field = BITS(modrm, 5, 3);
	bool names_register = modrm >= 0xc0;

	if (opcode == 0x22 && field == 3)
		return (struct decoded){ .action = WRITES_SPACE };
	if (opcode == 0x22 && field == 4)
		return (struct decoded){ CONTROL_WRITES, FLUSHES,
					 FLUSH_BY_CR4 | (rex & 1) << 3 | (modrm & 7) };
	if (opcode == 0x01 && field == 7 && !names_register)
		return decode_invlpg(&bytes[1], rex);
	if (opcode == 0x01 && modrm == 0xef) /* wrpkru */
		return (struct decoded){ KEY_WRITES };
	/* Another control register, wrmsr, clac and stac. */
	if (opcode == 0x22 || opcode == 0x30 || (opcode == 0x01 && (modrm | 1) == 0xcb))
		return (struct decoded){ CONTROL_WRITES };
	/* lfence, mfence and sfence; and verw, which clears the processor's buffers. */
	if ((opcode == 0xae && modrm >= 0xe8) || (opcode == 0x00 && field == 5))
		return (struct decoded){ BARRIERS };
	return (struct decoded){ 0 };
}

static struct decoded decode(const uint8_t *bytes, size_t size)
{
	static const uint8_t mark[] = { 0x0f, 0x1f, 0x80, 'm', 'a', 'r', 'k' };
	static const uint8_t prefixes[] = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3 };
	const uint8_t *next = bytes;
	unsigned int rex = 0;

	if (size == sizeof(mark) && !memcmp(bytes, mark, size))
		return (struct decoded){ .action = MARK };
	while (memchr(prefixes, *next, sizeof(prefixes)))
		next++;
	if (*next == 0xf0) /* lock */
		return (struct decoded){ ATOMICS };
	if (*next >> 4 == 4 && next + 1 < bytes + size)
		rex = *next++;
	if ((*next | 1) == 0x87 && next[1] < 0xc0) /* An exchange with memory locks by itself. */
		return (struct decoded){ ATOMICS };
	return *next == 0x0f ? decode_escaped(next + 1, rex) : (struct decoded){ 0 };
}

static void read_space(struct space *space)
{
	space->roots[0] = guest_register(&cr3) & FRAME_MASK;
	if (!space->control)
		space->control = guest_register(&cr4) & CR4_FIVE_LEVELS ? 48 : 39;
}

static struct translation walk(const struct space *space, uint64_t address)
{
	uint64_t table = space->roots[0];

	for (unsigned int shift = space->control;; shift -= 9) {
		uint64_t entry = guest_load(table + 8 * BITS(address, shift + 8, shift), 8);

		if (!(entry & PRESENT))
			return UNMAPPED(address);
		table = entry & FRAME_MASK;
		if (shift == PAGE_SHIFT || entry & LARGE)
			return (struct translation){ table, shift, entry & GLOBAL_PAGE };
	}
}

static bool flush(uint64_t operand)
{
	uint64_t value = guest_register(&registers[operand & 15]);

	/* Linux drops the global pages by turning them off and on again. */
	if (operand & FLUSH_BY_CR4 && !(guest_register(&cr4) & ~value & CR4_GLOBAL_PAGES))
		return false;
	if (operand & FLUSH_PAGE)
		flush_page(value + (int32_t)(operand >> 32), ANY_OWNER, false);
	else
		flush_owner(ANY_OWNER, false);
	return true;
}

const struct architecture x86_64 = {
	.target = "x86_64",
	.model = {
		.code_tlb = { 64, 64 },
		.data_tlb = { 64, 64 },
		.second_tlb = { 2048, 16 },
		.second_code_tlb = { 512, 8 },
		.first_cache = { 32, 8 },
		.second_cache = { 512, 8 },
	},
	.own_events = EVENT_BIT(KEY_WRITES),
	.address_mask = -1,
	.pc = &pc,
	.registers = registers,
	.mark_registers = { 7, 6 },
	.mode = mode,
	.decode = decode,
	.read_space = read_space,
	.walk = walk,
	.flush = flush,
};
