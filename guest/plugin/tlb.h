/* SPDX-License-Identifier: MIT */
/* One level of TLB. It holds pages of any size, and evicts the least recently used. */
#ifndef TLB_H
#define TLB_H

#include <stdbool.h>
#include <stdint.h>

#define PAGE_SHIFT 12
/* A page's owner is its ASID, or this. */
#define GLOBAL 0x10000
#define ANY_OWNER (GLOBAL + 1)

struct tlb_size {
	unsigned int entries, ways;
	unsigned int sector_shift; /* An entry holds 1 << sector_shift neighbouring small pages. */
	bool is_tree;              /* It only approximates the least recently used, by a tree of bits. */
};

struct page {
	uint64_t address;
	unsigned int shift;
	unsigned int owner;
};

/*
 * Dropping pages only starts a new generation, since a kernel may do that at each system call.
 * An entry lives while its generation is its owner's.
 */
struct generations {
	uint64_t of_owner[GLOBAL + 1];
	uint64_t oldest, latest;
};

struct tlb_entry {
	uint64_t tag, generation, last_use;
	uint32_t owner;
	uint16_t shift, sectors;
	uint64_t watchers; /* Bits of its user's choice. */
};

struct tlb {
	struct tlb_entry *entries;
	struct tlb_size size;
	struct generations *generations;
	unsigned int set_mask;
	uint64_t shifts; /* A bit for each size of page that it has held. */
	uint64_t losers; /* It gathers the watchers of each entry that loses a page. */
};

#define MOST_PROCESSORS 256
#define MOST_ENTRIES 4096 /* In all the TLBs of one processor. */

extern struct tlb_entry tlb_entries[MOST_PROCESSORS * MOST_ENTRIES];
extern uint64_t tlb_uses;

struct tlb tlb_new(struct tlb_size size, struct generations *generations);
/* Returns whether it had the page, which is in @entry afterwards. */
bool tlb_use(struct tlb *tlb, struct page page, struct tlb_entry **entry);
/* Drops whatever page holds @address, if it is global or @owner's. */
void tlb_drop(struct tlb *tlb, uint64_t address, unsigned int owner);
/* Drops all the pages of @owner, in each TLB that shares @generations. */
void tlb_drop_all(struct generations *generations, unsigned int owner);

#endif
