// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where an object starts and ends. A pointer's type cannot say, since the kernel passes a struct
 * sock for a TCP socket and puts a driver's data behind a struct net_device. So this asks the
 * allocators, in ways that take none of their locks.
 */
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <asm/sections.h>

#include "objects.h"

static bool report(struct hakc_object *found, unsigned long start, unsigned long end, int kind)
{
	*found = (struct hakc_object) { start, end - start, kind };
	return true;
}

/* kallsyms guesses sizes from the next symbol, and gets them wrong in a module's data. */
static bool find_in_module(const struct module *mod, unsigned long address,
			   struct hakc_object *found)
{
	const struct mod_kallsyms *all = rcu_dereference_sched(mod->kallsyms);
	const struct elf64_sym *symbol;

	for (symbol = all->symtab; symbol < all->symtab + all->num_symtab; symbol++)
		if (address - symbol->st_value < symbol->st_size)
			return report(found, symbol->st_value, symbol->st_value + symbol->st_size,
				      HAKC_SYMBOL);
	/* What has no symbol is a string. */
	return report(found, address,
		      address + strnlen((char *)address, PAGE_ALIGN(address + 1) - address - 1) + 1,
		      HAKC_SYMBOL);
}

static bool find_symbol_at(unsigned long address, struct hakc_object *found)
{
	unsigned long size, offset;
	const struct module *mod;
	bool is_found;

	/* Each function that can be called through a pointer starts in a granule of its own. */
	if (core_kernel_text(address) || is_module_text_address(address))
		return report(found, address, address + 1, HAKC_SYMBOL);
	if (memory_contains(_text, _end, (void *)address, 1))
		return kallsyms_lookup_size_offset(address, &size, &offset) &&
		       report(found, address - offset, address - offset + size, HAKC_SYMBOL);
	preempt_disable();
	mod = __module_address(address);
	is_found = mod && find_in_module(mod, address, found);
	preempt_enable();
	return is_found;
}

static bool report_pages(struct hakc_object *found, unsigned long start, unsigned long end)
{
	bool is_stack = hakc_page_at(hakc_linear(start))->use == HAKC_FOR_STACK;

	return report(found, start, end, is_stack ? HAKC_STACK : HAKC_IN_PAGES);
}

static bool find_pages(unsigned long address, struct hakc_object *found)
{
	struct page *head = virt_to_head_page((void *)address);
	unsigned long start = (unsigned long)page_address(head), end = start + page_size(head);

	while (hakc_page_at(start)->continues && hakc_is_linear(start - 1))
		start -= PAGE_SIZE;
	while (hakc_is_linear(end) && hakc_page_at(end)->continues)
		end += PAGE_SIZE;
	return report_pages(found, start, end);
}

/* vmalloc() leaves a page unmapped after each area. */
static bool find_mapped_area(unsigned long address, struct hakc_object *found)
{
	unsigned long start = address & PAGE_MASK, end = start + PAGE_SIZE;

	while (hakc_translate(start - PAGE_SIZE))
		start -= PAGE_SIZE;
	while (hakc_translate(end))
		end += PAGE_SIZE;
	return report_pages(found, start, end);
}

unsigned long hakc_described_at(unsigned long address)
{
	unsigned long index = (address - VMEMMAP_START) / sizeof(struct page);
	unsigned long linear = PAGE_OFFSET + index * PAGE_SIZE;

	return address >= VMEMMAP_START && hakc_is_linear(linear) ? linear : 0;
}

bool hakc_find_object(unsigned long address, struct hakc_object *found)
{
	unsigned long linear = hakc_linear(address), pointer;

	if (!linear || hakc_page_at(linear)->use == HAKC_ABSENT)
		return false;
	if (hakc_page_at(linear)->use == HAKC_FOR_PER_CPU)
		return hakc_find_per_cpu(address, found, &pointer);
	if (hakc_slab_at(address))
		return hakc_find_in_slab(address, found);
	if (address == linear)
		return find_pages(address, found);
	if (hakc_described_at(address)) {
		address = (unsigned long)virt_to_page((void *)hakc_described_at(address));
		return report(found, address, address + sizeof(struct page), HAKC_DESCRIPTOR);
	}
	if (memory_contains(_text, _end, (void *)address, 1) || is_module_address(address))
		return find_symbol_at(address, found);
	return is_vmalloc_addr((void *)address) && find_mapped_area(address, found);
}
