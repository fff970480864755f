// SPDX-License-Identifier: MIT
#include <string.h>

#include "processor.h"

#define ONE_EPOCH (1ULL << (64 - PAGE_SHIFT))
/* A recent page watches its TLB's entry, by a bit that it shares with a few others. */
#define WATCHERS 64

static struct {
	void *qemus;
	struct processor *ours;
} processors[MOST_PROCESSORS];
static int processor_count;

static void start_side(struct processor *cpu, struct side *side, struct tlb_size tlb,
		       struct tlb *second_tlb)
{
	const struct model *model = &architecture->model;

	side->first_tlb = tlb_new(tlb, &cpu->generations);
	side->superpage_tlb = tlb_new(model->superpage_tlb, &cpu->generations);
	side->second_tlb = second_tlb;
	side->epoch = ONE_EPOCH;
	side->cache = cache_new(model->first_cache);
}

static struct processor *processor_new(void)
{
	const struct model *model = &architecture->model;
	struct processor *cpu = calloc(1, sizeof(*cpu));
	bool is_split = model->second_code_tlb.entries;

	cpu->second_tlbs[0] = tlb_new(model->second_tlb, &cpu->generations);
	cpu->second_tlbs[1] = tlb_new(model->second_code_tlb, &cpu->generations);
	cpu->second_cache = cache_new(model->second_cache);
	start_side(cpu, &cpu->data, model->data_tlb, &cpu->second_tlbs[0]);
	start_side(cpu, &cpu->code, model->code_tlb, &cpu->second_tlbs[is_split]);
	cpu->is_space_stale = true;
	return cpu;
}

struct processor *processor_find(void)
{
	for (int i = 0; i < processor_count; i++)
		if (processors[i].qemus == current_cpu)
			return processors[i].ours;
	processors[processor_count].qemus = current_cpu;
	return processors[processor_count++].ours = processor_new();
}

void processors_start_step(void)
{
	if (!architecture->model.starts_warm)
		return;
	for (int i = 0; i < processor_count; i++)
		cache_empty(&processors[i].ours->second_cache);
}

static void forget_all_pages(struct processor *cpu)
{
	cpu->code.epoch += ONE_EPOCH;
	if (!cpu->code.epoch) {
		memset(cpu->code.recent, 0, sizeof(cpu->code.recent));
		memset(cpu->data.recent, 0, sizeof(cpu->data.recent));
		cpu->code.epoch = ONE_EPOCH;
	}
	cpu->data.epoch = cpu->code.epoch;
}

static void forget_lost_pages(struct side *side)
{
	uint64_t losers = side->first_tlb.losers | side->superpage_tlb.losers;

	for (; losers; losers &= losers - 1)
		for (int i = __builtin_ctzll(losers); i < RECENT_PAGES; i += WATCHERS)
			side->recent[i].key = 0;
	side->first_tlb.losers = side->superpage_tlb.losers = 0;
}

/* Arm's kernels pass through a table that maps nothing, on the way to the next process's. */
static bool maps_anything(uint64_t root)
{
	for (uint64_t offset = 0; offset < 1 << PAGE_SHIFT; offset += 8)
		if (guest_load(root + offset, 8))
			return true;
	return false;
}

void processor_follow_space(struct processor *cpu)
{
	bool has_switched = false;

	architecture->read_space(&cpu->space);
	for (int i = 0; i < ROOTS; i++) {
		uint64_t root = cpu->space.roots[i];

		if (root != cpu->last_roots[i] && maps_anything(root)) {
			cpu->last_roots[i] = root;
			has_switched = true;
		}
	}
	counts[ADDRESS_SPACE_SWITCHES] += has_switched;
	if (!architecture->model.has_asids) {
		tlb_drop_all(&cpu->generations, 0);
		counts[TLB_FLUSHES] += !has_switched;
	}
	forget_all_pages(cpu);
	cpu->is_space_stale = false;
}

static struct tlb_entry *use_tlbs(struct side *side, struct page page)
{
	bool is_apart = page.shift > PAGE_SHIFT && side->superpage_tlb.size.entries;
	struct tlb_entry *first, *second;

	if (tlb_use(is_apart ? &side->superpage_tlb : &side->first_tlb, page, &first))
		return first;
	counts[TLB_MISSES]++;
	if (is_apart || !tlb_use(side->second_tlb, page, &second))
		counts[PAGE_WALKS]++;
	return first;
}

struct recent_page *processor_translate(struct processor *cpu, struct side *side, uint64_t key,
					uint64_t address)
{
	struct recent_page *recent = &side->recent[key % RECENT_PAGES];
	struct translation found = architecture->walk(&cpu->space, address);
	struct page page = { address & architecture->address_mask, found.shift,
			     found.is_global ? GLOBAL : cpu->space.asid };
	uint64_t within = address & ((1ULL << found.shift) - 1);
	uint64_t small_page = (found.frame >> found.shift << found.shift | within) >> PAGE_SHIFT;
	struct tlb_entry *entry = use_tlbs(side, page);

	forget_lost_pages(side);
	entry->watchers |= 1ULL << key % WATCHERS;
	recent->entry = entry - tlb_entries;
	recent->key = key | side->epoch;
	recent->first_line = small_page << (PAGE_SHIFT - LINE_SHIFT);
	return recent;
}

void processor_use_line_slowly(struct processor *cpu, struct side *side, uint32_t line)
{
	side->latest_lines[line & side->cache.set_mask] = line;
	if (cache_use(&side->cache, line))
		return;
	counts[CACHE_MISSES]++;

	bool is_presumed = architecture->model.starts_warm && cache_has_room(&cpu->second_cache, line);

	counts[L2_MISSES] += !cache_use(&cpu->second_cache, line) && !is_presumed;
}

static bool is_reached(int processor, bool is_broadcast)
{
	return is_broadcast || processors[processor].qemus == current_cpu;
}

void flush_owner(unsigned int owner, bool is_broadcast)
{
	for (int i = 0; i < processor_count; i++) {
		if (is_reached(i, is_broadcast)) {
			tlb_drop_all(&processors[i].ours->generations, owner);
			forget_all_pages(processors[i].ours);
		}
	}
}

void flush_page(uint64_t address, unsigned int owner, bool is_broadcast)
{
	for (int i = 0; i < processor_count; i++) {
		struct processor *cpu = processors[i].ours;
		struct tlb *tlbs[] = {
			&cpu->code.first_tlb, &cpu->code.superpage_tlb, &cpu->second_tlbs[0],
			&cpu->data.first_tlb, &cpu->data.superpage_tlb, &cpu->second_tlbs[1],
		};

		for (size_t n = 0; n < LENGTH(tlbs) && is_reached(i, is_broadcast); n++)
			tlb_drop(tlbs[n], address & architecture->address_mask, owner);
		forget_lost_pages(&cpu->code);
		forget_lost_pages(&cpu->data);
	}
}
