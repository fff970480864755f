// SPDX-License-Identifier: MIT
#include "tlb.h"

struct tlb_entry tlb_entries[MOST_PROCESSORS * MOST_ENTRIES];
uint64_t tlb_uses;

struct tlb tlb_new(struct tlb_size size, struct generations *generations)
{
	static unsigned int taken;
	struct tlb tlb = { &tlb_entries[taken], size, generations };

	tlb.set_mask = size.entries ? size.entries / size.ways - 1 : 0;
	taken += size.entries;
	return tlb;
}

static uint64_t generation_of(const struct generations *generations, unsigned int owner)
{
	uint64_t own = generations->of_owner[owner];

	return own > generations->oldest ? own : generations->oldest;
}

static bool is_live(const struct tlb *tlb, const struct tlb_entry *entry)
{
	return entry->sectors && entry->generation == generation_of(tlb->generations, entry->owner);
}

static uint64_t tag_of(const struct tlb *tlb, uint64_t address, unsigned int shift)
{
	return address >> shift >> tlb->size.sector_shift;
}

static unsigned int sector_of(const struct tlb *tlb, uint64_t address, unsigned int shift)
{
	return 1u << ((address >> shift) & ((1u << tlb->size.sector_shift) - 1));
}

static struct tlb_entry *set_of(const struct tlb *tlb, uint64_t tag)
{
	return &tlb->entries[(tag & tlb->set_mask) * tlb->size.ways];
}

static uint64_t latest_use(const struct tlb_entry *entries, unsigned int count)
{
	uint64_t latest = 0;

	for (unsigned int i = 0; i < count; i++)
		if (entries[i].last_use > latest)
			latest = entries[i].last_use;
	return latest;
}

/* Each bit of the tree points away from the half that was used last. */
static struct tlb_entry *victim_by_tree(struct tlb_entry *entries, unsigned int count)
{
	for (unsigned int half = count / 2; half; half /= 2)
		if (latest_use(entries, half) > latest_use(entries + half, half))
			entries += half;
	return entries;
}

static struct tlb_entry *victim_in(const struct tlb *tlb, struct tlb_entry *set)
{
	struct tlb_entry *victim = set;

	for (struct tlb_entry *entry = set; entry < set + tlb->size.ways; entry++) {
		if (!is_live(tlb, entry))
			return entry;
		if (entry->last_use < victim->last_use)
			victim = entry;
	}
	return tlb->size.is_tree ? victim_by_tree(set, tlb->size.ways) : victim;
}

bool tlb_use(struct tlb *tlb, struct page page, struct tlb_entry **found)
{
	uint64_t generation = generation_of(tlb->generations, page.owner);
	uint64_t tag = tag_of(tlb, page.address, page.shift);
	unsigned int sector = sector_of(tlb, page.address, page.shift);
	struct tlb_entry *set = set_of(tlb, tag), *end = set + tlb->size.ways, *entry;
	bool is_hit;

	for (entry = set; entry < end; entry++)
		if (entry->tag == tag && entry->generation == generation &&
		    entry->owner == page.owner && entry->shift == page.shift)
			break;
	if (entry == end) {
		entry = victim_in(tlb, set);
		tlb->losers |= entry->watchers;
		*entry = (struct tlb_entry){ tag, generation, 0, page.owner, page.shift };
		tlb->shifts |= 1ULL << page.shift;
	}
	is_hit = entry->sectors & sector;
	entry->sectors |= sector;
	entry->last_use = ++tlb_uses;
	*found = entry;
	return is_hit;
}

void tlb_drop(struct tlb *tlb, uint64_t address, unsigned int owner)
{
	for (uint64_t shifts = tlb->shifts; shifts; shifts &= shifts - 1) {
		unsigned int shift = __builtin_ctzll(shifts);
		uint64_t tag = tag_of(tlb, address, shift);
		struct tlb_entry *set = set_of(tlb, tag);

		for (struct tlb_entry *entry = set; entry < set + tlb->size.ways; entry++) {
			if (entry->tag != tag || entry->shift != shift)
				continue;
			if (owner == ANY_OWNER || entry->owner == owner || entry->owner == GLOBAL) {
				entry->sectors &= ~sector_of(tlb, address, shift);
				tlb->losers |= entry->watchers;
			}
		}
	}
}

void tlb_drop_all(struct generations *generations, unsigned int owner)
{
	if (owner == ANY_OWNER)
		generations->oldest = ++generations->latest;
	else
		generations->of_owner[owner] = ++generations->latest;
}
