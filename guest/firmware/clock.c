// SPDX-License-Identifier: MIT
/*
 * The guest's time: a nanosecond for each cycle, or in QEMU for each instruction. Idle time passes
 * in no cycles at all. The board's own timer, whatever its rate, serves only to interrupt us.
 */
#include "firmware.h"

#define MTIME (*(volatile uint64_t *)0x200bff8)
#define MTIMECMP (*(volatile uint64_t *)0x2004000)

#define CALIBRATION_CYCLES 8192
#define LONGEST_WAIT (1UL << 32)

static uint64_t ahead; /* The time, less the cycle counter. */
static uint64_t timer = NEVER;
static uint64_t last_cycle_allowed;
static struct {
	uint64_t ticks, cycles;
} rate;

static uint64_t next_tick(void)
{
	uint64_t before = MTIME, now;

	while ((now = MTIME) == before)
		;
	return now;
}

void clock_start(uint64_t time)
{
	uint64_t first_tick = next_tick(), first_cycle = csr_read(mcycle);

	do {
		rate.ticks = next_tick() - first_tick;
		rate.cycles = csr_read(mcycle) - first_cycle;
	} while (rate.cycles < CALIBRATION_CYCLES);
	ahead = time - csr_read(mcycle);
}

uint64_t clock_now(void)
{
	return csr_read(mcycle) + ahead;
}

static uint64_t until(uint64_t then, uint64_t now)
{
	if (then <= now)
		return 0;
	return then - now < LONGEST_WAIT ? then - now : LONGEST_WAIT;
}

/* The rate is not exact, so this aims early, and again when it fires. */
static void arm(void)
{
	uint64_t for_timer = until(timer, clock_now());
	uint64_t for_limit = until(last_cycle_allowed, csr_read(mcycle));
	uint64_t cycles = for_timer < for_limit ? for_timer : for_limit;

	MTIMECMP = MTIME + (cycles - cycles / 64) * rate.ticks / rate.cycles + 1;
}

void clock_set_timer(uint64_t time)
{
	timer = time;
	csr_clear(mip, SUPERVISOR_TIMER);
	arm();
}

void clock_set_limit(uint64_t cycles)
{
	last_cycle_allowed = csr_read(mcycle) + cycles;
	arm();
}

/* While its guest is stopped, QEMU may or may not jump to the next timer. So there must be none. */
void clock_run_down(void)
{
	MTIMECMP = MTIME + 2;
	while (!(csr_read(mip) & MACHINE_TIMER))
		;
}

void clock_interrupt(void)
{
	if (csr_read(mcycle) >= last_cycle_allowed)
		give_up("limit");
	if (clock_now() >= timer) {
		timer = NEVER;
		csr_set(mip, SUPERVISOR_TIMER);
	}
	arm();
}

void clock_skip_idle(void)
{
	uint64_t now = clock_now();

	if (csr_read(sip) & csr_read(sie))
		return;
	if (timer == NEVER || !(csr_read(sie) & SUPERVISOR_TIMER))
		give_up("the kernel went to sleep with nothing to wake it");
	if (timer > now)
		ahead += timer - now;
	clock_interrupt();
}
