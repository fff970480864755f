/* A supervisor for one program with one thread. It runs at physical addresses. */
#ifndef SUPERVISOR_H
#define SUPERVISOR_H

#include <securecells.h>

#include "riscv.h"

#define SUPERVISOR 0
#define EVERY_DIVISION (-1)

/* program.ld.S lists the image's own in this form. */
struct region {
	uintptr_t start, end, physical;
	long owner;
	long rights; /* With SC_PINNED. */
};

extern const struct region image_regions[], image_regions_end[];
extern char pool_start[];

/* The address space: cells.c, or with SC_MONOLITHIC, pages.c. What gives a bool can lack memory. */
bool space_init(void);
bool space_map(const struct region *region);
long space_add_division(void); /* With no rights yet. */
void space_share(long division, const struct region *region);
uintptr_t space_readable(long division, uintptr_t address); /* Its physical address, or 0. */
long space_rights(long division, uintptr_t address);
long space_offer(long division, uintptr_t address);
long space_audit(void);
void space_activate(void); /* Makes the changes so far take effect. */
void space_warm(uintptr_t start, uintptr_t end); /* Has the host cache what translates these. */
long space_caller(void);
void space_resume_as(long division);

/* memory.c */
void memory_init(void);
void *memory_reserve(size_t size);
void *memory_allocate(size_t size);
uint64_t layout_jitter(uint64_t limit);

/* program.c */
_Noreturn void supervisor_main(void);
long division_create(void);
uintptr_t cell_create(long owner, size_t size, long rights, uintptr_t physical); /* 0: new pages */

/* prepared.c */
uintptr_t cell_create_from(long owner, uintptr_t contents, size_t size, long rights);
long warm_cache(uintptr_t base, uintptr_t offsets, size_t count);

/* trap.c and entry.S */
void supervisor_trap(uint64_t *registers);
_Noreturn void enter_user(uint64_t argc, uintptr_t argv, uintptr_t stack);

/* firmware_calls.c */
long firmware_call(long extension, long function, uint64_t first, uint64_t second, uint64_t third);
_Noreturn void power_off(uint64_t code);
_Noreturn void fail(const char *why);

#endif
