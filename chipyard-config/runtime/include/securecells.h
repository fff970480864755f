/* The library for SecureCells programs. docs/securecells-programming.md is its manual. */
#ifndef SECURECELLS_H
#define SECURECELLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <securecells/gate.h>
#include <securecells/instructions.h>

/* The division that runs main(), and alone holds the ordinary variables. */
#define SC_MAIN 1

#define SC_TEXT(number) #number
/* A variable or a function for one division alone. The number is 2 to 15, or a macro for one. */
#define SC_PRIVATE(division) __attribute__((section(".sc_data_" SC_TEXT(division))))
#define SC_CODE(division) __attribute__((noinline, section(".sc_code_" SC_TEXT(division))))
/* A variable that every division can read and write. */
#define SC_SHARED __attribute__((section(".sc_shared")))

/* With a cell's rights: it can never be invalidated, and so never come back with more. */
#define SC_PINNED 0x100

/* Zeroed whole pages that the caller alone holds, or NULL. */
void *sc_cell_create(size_t size, long rights);

/* Data that is loaded with the program but is in no cell, so it costs no cycles until it is used. */
#define SC_PREPARED __attribute__((section(".sc_prepared"), aligned(4096)))

/*
 * A cell whose pages are those of the prepared data at `contents`, or NULL. So that no page is in
 * two cells, `contents` must start a page that lies above all those taken before.
 */
void *sc_cell_create_from(const void *contents, size_t size, long rights);

/*
 * Leaves the simulator's last-level cache as if each `base + offset` had been read in turn, and
 * then the page tables of the cells made from prepared data. `base` is in prepared data, and the
 * offsets are in the part above those cells. Gives 0, or -1 if not, or under any other host.
 */
long sc_warm_cache(const void *base, const uint32_t *offsets, size_t count);

/* The faults of a function, in the division that runs it. */
#define SC_FETCH_FAULT 12
#define SC_LOAD_FAULT 13
#define SC_STORE_FAULT 15
#define SC_REFUSED 64 /* A gate turned the call away. The value is the division that did. */

struct sc_fault {
	uint64_t cause, value, pc;
};

/* Calls function(argument). If that faults, it is abandoned, and this fills `fault` and is true. */
bool sc_catch(void (*function)(void *), void *argument, struct sc_fault *fault);
const char *sc_cause_name(uint64_t cause);

/* These are for SC_MAIN, and give -1 to any other division. */
long sc_division_create(void); /* The next unused number. */
long sc_rights(long division, const volatile void *cell);
long sc_offer(long division, const volatile void *cell); /* Its entry in the grant table. */
long sc_audit(void); /* Prints each right that breaks isolation, and gives their number. */
long sc_timer(long period); /* Interrupts every `period` ticks of mtime: 1000 or more, or 0. */

long sc_timer_interrupts(void);

#define SC_COUNTER(name, csr) \
	static inline uint64_t name(void) \
	{ \
		uint64_t count; \
		__asm__ volatile("csrr %0, " csr : "=r"(count) : : "memory"); \
		return count; \
	}
SC_COUNTER(sc_cycles, "cycle")
SC_COUNTER(sc_instructions, "instret")
SC_COUNTER(sc_first_level_tlb_misses, "hpmcounter3")
SC_COUNTER(sc_second_level_tlb_misses, "hpmcounter4")

#endif
