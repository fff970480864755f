/* SPDX-License-Identifier: GPL-2.0-only */
/* HAKC's hooks in the allocators and the module loader. */
#ifndef _LINUX_HAKC_H
#define _LINUX_HAKC_H

#include <linux/elf.h>
#include <linux/mm.h>

struct module;

#ifdef CONFIG_HAKC
#include <asm/mte.h>

/* @address must be mapped. */
static inline unsigned int hakc_tag_at(unsigned long address)
{
	unsigned long tagged = 0;

	asm volatile(".arch_extension memtag\n"
		     "ldg %0, [%1]" : "+r"(tagged) : "r"(address));
	return tagged >> 56;
}

void hakc_release(const void *start, size_t size);
void hakc_align_sections(const struct elfhdr *header, struct elf_shdr *sections,
			 const char *names);
int hakc_load_module(struct module *mod, const struct elfhdr *header,
		     const struct elf_shdr *sections, const char *names);

static inline void hakc_free_object(const void *object, size_t size)
{
	if (system_supports_mte() && hakc_tag_at((unsigned long)object))
		hakc_release(object, size);
}

static inline void hakc_free_pages(struct page *page, unsigned int order)
{
	if (unlikely(test_bit(PG_mte_tagged, &page->flags)))
		hakc_release(page_address(page), PAGE_SIZE << order);
}
#else
static inline void hakc_free_object(const void *object, size_t size) { }
static inline void hakc_free_pages(struct page *page, unsigned int order) { }

static inline void hakc_align_sections(const struct elfhdr *header, struct elf_shdr *sections,
				       const char *names) { }

static inline int hakc_load_module(struct module *mod, const struct elfhdr *header,
				   const struct elf_shdr *sections, const char *names)
{
	return 0;
}
#endif

#endif
