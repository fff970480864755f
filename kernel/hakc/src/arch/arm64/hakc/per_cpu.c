// SPDX-License-Identifier: GPL-2.0-only
/* Per-CPU objects. Each has a copy for every processor, and all of them change hands together. */
#include <linux/export.h>
#include <linux/kallsyms.h>
#include <linux/percpu.h>
#include <asm/sections.h>

#include "../../../mm/percpu-internal.h"
#include "colours.h"
#include "counters.h"
#include "objects.h"

/* @address is in the chunk's first unit. The bits of a live allocation do not change. */
static bool find_in_chunk(const struct pcpu_chunk *chunk, unsigned long address,
			  struct hakc_object *found)
{
	unsigned long offset, bit, first, end;

	if (!chunk)
		return false;
	offset = address - (unsigned long)chunk->base_addr;
	end = chunk->nr_pages * PAGE_SIZE;
	bit = offset / PCPU_MIN_ALLOC_SIZE;
	if (offset < chunk->start_offset || offset >= end - chunk->end_offset ||
	    !test_bit(bit, chunk->alloc_map))
		return false;
	first = find_last_bit(chunk->bound_map, bit + 1);
	end = find_next_bit(chunk->bound_map, end / PCPU_MIN_ALLOC_SIZE + 1, bit + 1);
	found->start = (unsigned long)chunk->base_addr + first * PCPU_MIN_ALLOC_SIZE;
	found->size = (end - first) * PCPU_MIN_ALLOC_SIZE;
	return true;
}

static bool find_variable(unsigned long address, struct hakc_object *found)
{
	unsigned long place = address - (unsigned long)pcpu_base_addr, offset;

	if (place >= __per_cpu_end - __per_cpu_start ||
	    !kallsyms_lookup_size_offset((unsigned long)__per_cpu_start + place, &found->size, &offset))
		return false;
	found->start = address - offset;
	return true;
}

static bool find_in_first_unit(unsigned long address, unsigned long copy, struct hakc_object *found)
{
	/* Only the first chunks are in the linear map. The pages of any other name it. */
	if (!hakc_is_linear(copy))
		return find_in_chunk((void *)virt_to_page((void *)hakc_linear(copy))->index, address,
				     found);
	return find_variable(address, found) || find_in_chunk(pcpu_first_chunk, address, found) ||
	       find_in_chunk(pcpu_reserved_chunk, address, found);
}

bool hakc_find_per_cpu(unsigned long address, struct hakc_object *found, unsigned long *pointer)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		if (!find_in_first_unit(address - pcpu_unit_offsets[cpu], address, found))
			continue;
		found->start += pcpu_unit_offsets[cpu];
		found->kind = HAKC_PER_CPU_COPY;
		*pointer = found->start - per_cpu_offset(cpu);
		return true;
	}
	return false;
}

static void colour_copies(unsigned long pointer, unsigned long owner)
{
	struct hakc_object object;
	int cpu;

	if (!pointer || !hakc_find_per_cpu(pointer + per_cpu_offset(0), &object, &pointer))
		return;
	for_each_possible_cpu(cpu)
		hakc_colour(pointer + per_cpu_offset(cpu), object.size, owner);
}

void __hakc_adopt_per_cpu(unsigned long allocation, const struct hakc_clique *self)
{
	hakc_count(HAKC_ALLOCATIONS);
	colour_copies(allocation, self->signing_token);
}
EXPORT_SYMBOL(__hakc_adopt_per_cpu);

void hakc_reset_per_cpu(void __percpu *pointer)
{
	colour_copies((__force unsigned long)pointer, 0);
}

void hakc_per_cpu_page(struct page *page)
{
	hakc_page_at((unsigned long)page_address(page))->use = HAKC_FOR_PER_CPU;
}

static int __init mark_first_chunks(void)
{
	void *end = pcpu_first_chunk->base_addr + pcpu_first_chunk->nr_pages * PAGE_SIZE, *address;
	int cpu;

	for_each_possible_cpu(cpu)
		for (address = pcpu_base_addr; address < end; address += PAGE_SIZE)
			hakc_per_cpu_page(virt_to_page(address + pcpu_unit_offsets[cpu]));
	return 0;
}
core_initcall(mark_first_chunks);
