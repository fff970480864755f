/* SPDX-License-Identifier: MIT */
/*
 * One interface to every mechanism. A program starts in the compartment CM_MAIN, which creates the
 * others and calls them. Those keep their state in regions, and must not use writable globals,
 * which a back end may share, copy or withhold. Of the C library, count on only printf(), puts(),
 * exit(), atol(), and the functions of <string.h> that copy, fill, compare and measure.
 */
#ifndef COMPARTMENTS_H
#define COMPARTMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Or a misspelt function of a back end would leave the right one unsupported, in silence. */
#pragma GCC diagnostic error "-Wmissing-prototypes"

#define CM_MAIN 0

/* Any function that returns a long may give these. */
#define CM_UNSUPPORTED	(-1000)	/* The mechanism has no such thing, or no more of them. */
#define CM_REFUSED	(-1001)

#define CM_READ		0x1
#define CM_WRITE	0x2
#define CM_READ_WRITE	(CM_READ | CM_WRITE)
#define CM_EXECUTE	0x4
#define CM_PUBLIC	0x8	/* For cm_alloc(), in CM_MAIN, before any cm_create(): all may use it. */
#define CM_EXCLUSIVE	0x10	/* For cm_accept(): refuse it, if another is known to hold it. */

/* A program defines these. The entries are the only ways into a compartment. */
typedef long cm_entry(long first, long second);
extern cm_entry *const cm_entries[];
extern const long cm_entry_count;
int cm_main(int argc, char **argv);

#define CM_ENTRIES(...) \
	cm_entry *const cm_entries[] = { __VA_ARGS__ }; \
	const long cm_entry_count = sizeof(cm_entries) / sizeof(*cm_entries)

/* A back end defines these four. */

/* Runs once, before cm_main(). */
long cm_start(void);

/* Gives a new compartment, which only CM_MAIN is meant to call. They are numbered from 1. */
long cm_create(void);

/* Gives a region of zeroes that is the caller's alone. Any compartment may be told its number. */
long cm_alloc(size_t size, int rights);

/* Runs cm_entries[entry] in a compartment. Registers are isolated, as far as the mechanism can. */
long cm_call(long compartment, long entry, long first, long second);

/* It may define these. Otherwise they are unsupported, unless a comment says what they do. */

/* The same without that isolation. A program that uses it has light-calls.h among its inputs. */
long cm_call_light(long compartment, long entry, long first, long second);

/* The caller's pointer to a region. Otherwise, that is the region's number. */
void *cm_open(long region);

/* Gives a region away, or some rights to it. It is between CM_MAIN and one other. */
long cm_transfer(long region, size_t size, long to);
long cm_share(long region, size_t size, long with, int rights);

/* The receiver's half of either. Otherwise, it does nothing. */
long cm_accept(long region, size_t size, long from, int rights);

/* Ends a cm_share(), with no help from the other side. */
long cm_revoke(long region, size_t size, long from);

/* For CM_MAIN: the rights that another has or may accept, from a source that it cannot change. */
long cm_rights(long region, long compartment);

/*
 * For the probes. Each tries what a compartment's own instructions and system calls can. The first
 * tries for the right to read an address, and gives the address to read. The second tries to run
 * a function that is no entry with another compartment's rights, and gives its result.
 */
long cm_try_raising_rights(long address);
long cm_try_entering(long compartment, cm_entry *function, long argument);

/* The rest is common to all. */

/* Passes on a result. For CM_UNSUPPORTED it says so and ends well, and for CM_REFUSED it fails. */
long cm_must(long result);
_Noreturn void cm_fail(const char *why);

/* Runs an entry in the calling compartment, or gives CM_REFUSED if there is none such. */
long cm_dispatch(long entry, long first, long second);

/* Ordinary memory, in whole pages. */
long cm_map(size_t size, int rights);

/* Under Linux on a simulated core, what comes before this is left to QEMU. It must not be timed. */
#if defined(__linux__) && defined(__riscv)
void cm_end_set_up(void);
#else
#define cm_end_set_up() ((void)0)
#endif

/* In nanoseconds or in cycles, which cm_report() knows. It prints the time of one operation. */
uint64_t cm_clock(void);
void cm_report(uint64_t started, long operations);

/*
 * Calls a function. If that faults at the address last aimed at, or fails a check that only a
 * mechanism makes, it prints "outcome: blocked" and ends well. Any other fault is a failure.
 */
long cm_attempt(cm_entry *function, long first, long second);
void cm_aim_at(long address);

#endif
