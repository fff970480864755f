/* SPDX-License-Identifier: MIT */
/* What the plug-in must know of an architecture. Each has a file of its own. */
#ifndef ARCHITECTURE_H
#define ARCHITECTURE_H

#include "cache.h"
#include "events.h"
#include "guest.h"
#include "tlb.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define BITS(value, high, low) (((value) >> (low)) & ((2ULL << ((high) - (low))) - 1))
#define ROOTS 2

enum mode { KERNEL, USER, FIRMWARE /* It runs with no translation. */ };

/* The sizes of a real processor. docs/events.md has the same. */
struct model {
	struct tlb_size code_tlb, data_tlb;
	struct tlb_size superpage_tlb; /* If it has this, no other TLB holds a large page. */
	struct tlb_size second_tlb, second_code_tlb; /* Without the latter, code shares the former. */
	struct cache_size first_cache, second_cache;
	/*
	 * Its second cache would still hold pages from the boot, by chance. So in each step, a line's
	 * first use is a hit until that cache is full, as in the simulator of the RTL.
	 */
	bool starts_warm;
	bool has_asids; /* Or else each write of the root drops all pages but the global ones. */
};

struct space {
	uint64_t roots[ROOTS];
	uint64_t control; /* Whatever else `walk` needs. */
	unsigned int asid;
};

struct translation {
	uint64_t frame; /* Any physical address in the page. */
	unsigned int shift;
	bool is_global;
};

/* A page that QEMU still reaches, though its table no longer maps it. */
#define UNMAPPED(address) ((struct translation){ address, PAGE_SHIFT, false })

enum action {
	NO_ACTION,
	MARK,
	WRITES_SPACE, /* It changes what `read_space` gives, and QEMU ends its block there. */
	FLUSHES,
	ZEROES_LINE, /* QEMU does not report its store. The operand is its address's register. */
};

struct decoded {
	enum event event;
	enum action action;
	uint64_t operand;
	bool may_use_tags;
};

struct architecture {
	const char *target; /* QEMU's name for it. */
	struct model model;
	unsigned int own_events;
	uint64_t memory_start;
	uint64_t address_mask; /* The bits that tell two pages apart. */
	struct guest_register *pc;
	struct guest_register *registers; /* The general ones, by number. */
	unsigned int mark_registers[2];

	/* These two are called as a block is translated, which QEMU does for each mode apart. */
	enum mode (*mode)(void);
	struct decoded (*decode)(const uint8_t *bytes, size_t size);

	void (*read_space)(struct space *space);
	struct translation (*walk)(const struct space *space, uint64_t address);
	/* Before an instruction that FLUSHES. Returns whether it does. */
	bool (*flush)(uint64_t operand);
};

extern const struct architecture x86_64, armv7, arm64, riscv64, *architecture;

/* arm64.c: ARMv7's large physical addresses have the same tables. */
struct translation walk_long_descriptors(uint64_t table, uint64_t address, unsigned int bits,
					 unsigned int page_shift);

#endif
