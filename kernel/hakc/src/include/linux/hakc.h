/* SPDX-License-Identifier: GPL-2.0-only */
/* HAKC's hooks in the allocators, the fault handler and the module loader. */
#ifndef _LINUX_HAKC_H
#define _LINUX_HAKC_H

#include <linux/elf.h>
#include <linux/mm.h>
#include <linux/slab.h>

struct module;

#ifdef CONFIG_HAKC
#include <linux/hakc_table.h>

void hakc_reserve_table(void);

/*
 * Memory is the kernel's alone again when it is freed. It is reset once more as it is allocated,
 * since a dangling pointer in one of the kernel's objects may have had it granted in between.
 */
void hakc_release_object(const void *object, size_t size);
void hakc_reset_pages(struct page *page, unsigned int order);
void hakc_new_pages(struct page *page, unsigned int order, gfp_t flags);
void hakc_reset_per_cpu(void __percpu *pointer);
void hakc_per_cpu_page(struct page *page);
void hakc_new_stack(void *stack);

/* Whatever colours a part of a slab's object also sets its first entry. */
static inline void hakc_reset_object(const void *object, size_t size)
{
	if (READ_ONCE(*hakc_linear_entry((unsigned long)object)))
		hakc_release_object(object, size);
}

/* @size bytes of raw data, with a struct skb_shared_info behind them. */
void hakc_make_packet(void *buffer, size_t size);
void hakc_new_large_packet(void *buffer);

/* For what kmalloc() has just returned. */
static inline void hakc_new_packet(void *buffer, size_t size)
{
	if (likely(size <= KMALLOC_MAX_CACHE_SIZE))
		*hakc_linear_entry((unsigned long)buffer) = HAKC_NEW_PACKET;
	else
		hakc_new_large_packet(buffer);
}

/* For an object that the kernel is to put in @keeper, which may be a compartment's memory. */
void hakc_hand_to_owner(const void *keeper, const void *object);

/* For an abort in the kernel. Returns whether it was HAKC's, and has been dealt with. */
bool hakc_handle_abort(unsigned long address, unsigned int syndrome, struct pt_regs *regs);

void hakc_align_sections(const struct elfhdr *header, struct elf_shdr *sections,
			 const char *names);
int hakc_load_module(struct module *mod, const struct elfhdr *header,
		     const struct elf_shdr *sections, const char *names);
#else
static inline void hakc_reserve_table(void) { }
static inline void hakc_reset_object(const void *object, size_t size) { }
static inline void hakc_reset_pages(struct page *page, unsigned int order) { }
static inline void hakc_new_pages(struct page *page, unsigned int order, gfp_t flags) { }
static inline void hakc_reset_per_cpu(void __percpu *pointer) { }
static inline void hakc_per_cpu_page(struct page *page) { }
static inline void hakc_new_stack(void *stack) { }
static inline void hakc_make_packet(void *buffer, size_t size) { }
static inline void hakc_new_packet(void *buffer, size_t size) { }
static inline void hakc_hand_to_owner(const void *keeper, const void *object) { }

static inline bool hakc_handle_abort(unsigned long address, unsigned int syndrome,
				     struct pt_regs *regs)
{
	return false;
}

static inline void hakc_align_sections(const struct elfhdr *header, struct elf_shdr *sections,
				       const char *names) { }

static inline int hakc_load_module(struct module *mod, const struct elfhdr *header,
				   const struct elf_shdr *sections, const char *names)
{
	return 0;
}
#endif

#endif
