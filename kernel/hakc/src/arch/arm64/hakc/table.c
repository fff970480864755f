// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the table of linux/hakc_table.h, and the tags that repeat it. */
#include <linux/memblock.h>
#include <linux/sizes.h>
#include <asm/fixmap.h>
#include <asm/sections.h>

#include "table.h"

static_assert(VA_BITS == HAKC_ADDRESS_BITS && ARCH_SLAB_MINALIGN == HAKC_GRANULE);
static_assert(sizeof(union hakc_page) == sizeof(u32));

u16 *hakc_linear_entries __ro_after_init;
union hakc_page *hakc_pages __ro_after_init;
unsigned long hakc_memory_start __ro_after_init, hakc_memory_size __ro_after_init;

static bool is_between(unsigned long address, const char *start, const char *end)
{
	return address - (unsigned long)start < end - start;
}

/* Unlike a walk of the page tables, asking the processor is safe for any address and context. */
static __always_inline unsigned long ask_processor(unsigned long address, bool is_write)
{
	unsigned long flags, result;

	raw_local_irq_save(flags);
	if (is_write)
		asm volatile("at s1e1w, %0" : : "r"(address));
	else
		asm volatile("at s1e1r, %0" : : "r"(address));
	isb();
	result = read_sysreg_par();
	raw_local_irq_restore(flags);
	return result;
}

unsigned long hakc_translate(unsigned long address)
{
	unsigned long result, linear;

	/* What lay between these two has been freed. */
	if (is_between(address, _stext, __init_begin) || is_between(address, __init_end, _end))
		return __phys_to_virt(__kimg_to_phys(address));
	if (address < PAGE_END)
		return 0;
	result = ask_processor(address, false);
	if (result & SYS_PAR_EL1_F)
		return 0;
	linear = (result & PTE_ADDR_MASK) - PHYS_OFFSET + PAGE_OFFSET + offset_in_page(address);
	return hakc_is_linear(linear) ? linear : 0;
}

#define PAINT(bytes, stores)								\
	do {										\
		asm volatile(".arch_extension memtag\n" stores				\
			     : : [entry] "r"(entry), [four] "r"(four), [at] "r"(start),	\
				 [tag] "r"(tag), [size] "i"(bytes) : "memory");		\
		entry += (bytes) / HAKC_GRANULE;					\
		start += (bytes);							\
	} while (0)

#define BY_128_BYTES									\
	".set .Ldone, 0\n"								\
	".rept %[size] / 128\n"								\
	"stp %[four], %[four], [%[entry], #.Ldone / 8]\n"				\
	".irp more, 0, 32, 64, 96\n"							\
	"st2g %[tag], [%[at], #.Ldone + \\more]\n"					\
	".endr\n"									\
	".set .Ldone, .Ldone + 128\n"							\
	".endr"

/* Each packet comes here several times, so each bit of the size has its own unrolled stores. */
void hakc_paint_granules(unsigned long start, unsigned long size, u16 *entry, unsigned int value,
			 unsigned long tag)
{
	u64 four = value * 0x0001000100010001UL;

	for (; size >= SZ_1K; size -= SZ_1K)
		PAINT(SZ_1K, BY_128_BYTES);
	if (size & 512)
		PAINT(512, BY_128_BYTES);
	if (size & 256)
		PAINT(256, BY_128_BYTES);
	if (size & 128)
		PAINT(128, BY_128_BYTES);
	if (size & 64)
		PAINT(64, "str %[four], [%[entry]]; st2g %[tag], [%[at]]; st2g %[tag], [%[at], #32]");
	if (size & 32)
		PAINT(32, "str %w[four], [%[entry]]; st2g %[tag], [%[at]]");
	if (size & 16)
		PAINT(16, "strh %w[four], [%[entry]]; stg %[tag], [%[at]]");
}

static bool is_constant(unsigned long linear)
{
	return ask_processor(linear, true) & SYS_PAR_EL1_F;
}

/* A tag can be set only through a writable address, which code and constants otherwise lack. */
static arch_spinlock_t window_lock = __ARCH_SPIN_LOCK_UNLOCKED;

static unsigned long open_window(unsigned long linear, unsigned long *flags)
{
	*flags = arch_local_irq_save();
	arch_spin_lock(&window_lock);
	linear = set_fixmap_offset(FIX_HAKC, __lm_to_phys(linear));
	isb();
	return linear;
}

static void close_window(unsigned long flags)
{
	clear_fixmap(FIX_HAKC);
	arch_spin_unlock(&window_lock);
	arch_local_irq_restore(flags);
}

void hakc_paint_in_page(unsigned long linear, unsigned long size, unsigned int entry,
			unsigned long colour)
{
	unsigned long flags;

	if (entry)
		WRITE_ONCE(hakc_page_at(linear)->is_painted, true);
	if (!hakc_can_colour())
		return;
	if (!is_constant(linear))
		return hakc_paint_heap(linear, size, entry, colour);
	hakc_paint_granules(open_window(linear, &flags), size, hakc_linear_entry(linear), entry,
			    colour << HAKC_COLOUR_SHIFT);
	close_window(flags);
}

void hakc_paint(unsigned long start, unsigned long size, unsigned int entry, unsigned int colour)
{
	unsigned long end = round_up(start + size, HAKC_GRANULE), next, linear;

	for (start = round_down(start, HAKC_GRANULE); start < end; start = next) {
		next = min(end, PAGE_ALIGN(start + 1));
		linear = hakc_linear(start);
		if (linear)
			hakc_paint_in_page(linear, next - start, entry, colour);
	}
}

bool hakc_can_colour(void)
{
	return system_supports_mte() && system_supports_address_auth();
}

/* The allocators' hooks read the table from their first call. */
void __init hakc_reserve_table(void)
{
	unsigned long page_count, i;
	phys_addr_t start, end;
	u16 *entries;
	u64 range;

	hakc_memory_start = __phys_to_virt(memblock_start_of_DRAM() & PAGE_MASK);
	hakc_memory_size = PAGE_ALIGN(memblock_end_of_DRAM()) - (memblock_start_of_DRAM() & PAGE_MASK);
	page_count = hakc_memory_size >> PAGE_SHIFT;
	entries = memblock_alloc(hakc_memory_size / HAKC_GRANULE * sizeof(*entries), PAGE_SIZE);
	hakc_pages = memblock_alloc(page_count * sizeof(*hakc_pages), PAGE_SIZE);
	if (!entries || !hakc_pages)
		panic("hakc: no memory for the table");
	hakc_linear_entries = entries - (hakc_memory_start - PAGE_OFFSET) / HAKC_GRANULE;

	for (i = 0; i < page_count; i++)
		hakc_pages[i].use = HAKC_ABSENT;
	for_each_mem_range(range, &start, &end)
		for (; start < end; start += PAGE_SIZE)
			hakc_page_at(__phys_to_virt(start))->use = HAKC_ORDINARY;
}

static void __init give_kernels_colour(unsigned long page)
{
	unsigned long step = 4UL << (read_sysreg_s(SYS_GMID_EL1) & GENMASK(3, 0)), offset;

	static_assert(HAKC_KERNEL_COLOUR == 0xf);
	for (offset = 0; offset < PAGE_SIZE; offset += step)
		asm volatile(".arch_extension memtag\n"
			     "stgm %0, [%1]" : : "r"(~0UL), "r"(page + offset) : "memory");
}

/* After a reset the tags are unknown, and any of them might be a clique's colour. */
static int __init clear_tags(void)
{
	unsigned long page, flags;

	if (!system_supports_mte())
		return 0;
	for (page = hakc_memory_start; hakc_is_linear(page); page += PAGE_SIZE) {
		if (hakc_page_at(page)->use == HAKC_ABSENT)
			continue;
		if (is_constant(page)) {
			give_kernels_colour(open_window(page, &flags));
			close_window(flags);
		} else {
			give_kernels_colour(page);
		}
	}
	return 0;
}
core_initcall(clear_tags);
