/* SPDX-License-Identifier: MIT */
/*
 * Machine-mode firmware for Linux on one simulated core. It makes QEMU and the RTL look the same to
 * the kernel, so that a guest can boot on the one and go on with the other.
 */
#ifndef FIRMWARE_H
#define FIRMWARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "marks.h"

#define STATUS_SIE (1UL << 1)
#define STATUS_SPIE (1UL << 5)
#define STATUS_SPP (1UL << 8)
#define STATUS_MPP (3UL << 11)
#define STATUS_MPP_SUPERVISOR (1UL << 11)
#define STATUS_FS (3UL << 13)
#define STATUS_MPRV (1UL << 17)
#define STATUS_MXR (1UL << 19)
#define STATUS_TVM (1UL << 20)
#define STATUS_TW (1UL << 21)

#define SUPERVISOR_SOFTWARE (1UL << 1)
#define MACHINE_SOFTWARE (1UL << 3)
#define SUPERVISOR_TIMER (1UL << 5)
#define MACHINE_TIMER (1UL << 7)
#define SUPERVISOR_INTERRUPTS (SUPERVISOR_SOFTWARE | SUPERVISOR_TIMER | 1UL << 9)

enum {
	CAUSE_FETCH_ACCESS = 1,
	CAUSE_ILLEGAL_INSTRUCTION,
	CAUSE_MISALIGNED_LOAD = 4,
	CAUSE_MISALIGNED_STORE = 6,
	CAUSE_SUPERVISOR_ECALL = 9,
};

#define SATP_SV39 (8UL << 60)
#define NEVER UINT64_MAX

#define csr_read(csr) ({							\
	uint64_t value_;							\
	asm volatile("csrr %0, " #csr : "=r"(value_) : : "memory");		\
	value_;									\
})
#define csr_do(how, csr, value) asm volatile(how " " #csr ", %0" : : "r"((uint64_t)(value)) : "memory")
#define csr_write(csr, value) csr_do("csrw", csr, value)
#define csr_set(csr, bits) csr_do("csrs", csr, bits)
#define csr_clear(csr, bits) csr_do("csrc", csr, bits)

/* The harness writes these into the boot binary. */
struct settings {
	uint64_t kernel; /* With none, the firmware only sees whether the core could run one. */
	uint64_t device_tree;
	uint64_t is_emulated; /* QEMU runs it, and the host takes the states that it saves. */
	uint64_t step_limit;  /* Cycles. */
	uint64_t long_limit;  /* For the boot, between steps, and for a step in QEMU. */
};

extern struct settings settings;

/* entry.S. The registers are those of the code that trapped. */
enum { A0 = 10, A1, A2, A3, A4, A5, A6, A7 };

extern uint64_t registers[32];
void save_floats(uint64_t *floats);
void restore_floats(const uint64_t *floats);
void state_is_saved(void);

/* host.c */
void host_put_kernels(char byte);
void host_put(const char *text);
void host_put_number(uint64_t number);
void host_presume_warm_cache(void);
_Noreturn void host_exit(bool has_failed);
_Noreturn void give_up(const char *why);

/* clock.c */
void clock_start(uint64_t time);
uint64_t clock_now(void);
void clock_set_timer(uint64_t time);
void clock_set_limit(uint64_t cycles);
void clock_run_down(void);
void clock_interrupt(void);
void clock_skip_idle(void);

/* steps.c */
void steps_start(void);
void steps_mark(uint32_t instruction);

/* state.c */
extern bool is_restored;
void state_save(void);
bool state_restore(void);

/* sbi.c, misaligned.c and trap.c */
void sbi_serve(void);
void emulate_misaligned(uint64_t cause, uint64_t address);
void forward_trap(uint64_t cause, uint64_t value);

static inline void skip_instruction(unsigned int size)
{
	csr_write(mepc, csr_read(mepc) + size);
}

#endif
