/* System calls, timer interrupts, and the delivery of faults. */
#include <stdio.h>

#include "abi.h"
#include "console.h"
#include "sbi.h"
#include "supervisor.h"

/* An interrupt takes several hundred cycles, so a shorter period would starve the program. */
#define SHORTEST_PERIOD 1000

extern char sc_fault_entry[], sc_fault_entry_end[];

static long timer_period, timer_interrupts;

static _Noreturn void die(const char *who, long division, uint64_t cause, uint64_t value,
			  uint64_t pc)
{
	printf("supervisor: unexpected trap in %s %ld: %s (%lu) at pc 0x%lx, tval 0x%lx\n", who,
	       division, sc_cause_name(cause), cause, pc, value);
	power_off(EXIT_UNEXPECTED_TRAP);
}

static void arm_timer(void)
{
	firmware_call(SBI_TIMER, 0, timer_period ? csr_read(time) + timer_period : -1UL, 0, 0);
	csr_set(sie, 1 << SUPERVISOR_TIMER);
}

static long set_timer(long period)
{
	if (period && period < SHORTEST_PERIOD)
		return -1;
	timer_period = period;
	arm_timer();
	return 0;
}

/* With the caller's rights, or else printing would read any memory on its behalf. */
static long write(long caller, uintptr_t text, size_t size)
{
	while (size) {
		uintptr_t physical = space_readable(caller, text);
		size_t part = PAGE_SIZE - text % PAGE_SIZE;

		if (!physical)
			return -1;
		part = part < size ? part : size;
		console_write((const char *)physical, part);
		text += part;
		size -= part;
	}
	return 0;
}

static long after_change(long result)
{
	space_activate();
	return result;
}

static long system_call(long caller, uint64_t number, const uint64_t *argument)
{
	if (number >= CALL_DIVISION_CREATE && number <= CALL_TIMER && caller != SC_MAIN)
		return -1;
	switch (number) {
	case CALL_EXIT:
		power_off(argument[0]);
	case CALL_WRITE:
		return write(caller, argument[0], argument[1]);
	case CALL_UNCAUGHT_FAULT:
		die("division", caller, argument[0], argument[1], argument[2]);
	case CALL_CELL_CREATE:
		return after_change((long)cell_create(caller, argument[0], argument[1], 0) ?: -1);
	case CALL_CELL_CREATE_FROM:
		return after_change(
			(long)cell_create_from(caller, argument[0], argument[1], argument[2]) ?: -1);
	case CALL_WARM_CACHE:
		return warm_cache(argument[0], argument[1], argument[2]);
	case CALL_TIMER_INTERRUPTS:
		return timer_interrupts;
	case CALL_DIVISION_CREATE:
		return after_change(division_create());
	case CALL_RIGHTS:
		return space_rights(argument[0], argument[1]);
	case CALL_OFFER:
		return space_offer(argument[0], argument[1]);
	case CALL_AUDIT:
		return space_audit();
	case CALL_TIMER:
		return set_timer(argument[0]);
	default:
		return -1;
	}
}

void supervisor_trap(uint64_t *registers)
{
	uint64_t cause = csr_read(scause), value = csr_read(stval), pc = csr_read(sepc);

	if (csr_read(sstatus) & STATUS_SPP) {
		die("the supervisor, division", SUPERVISOR, cause, value, pc);
	} else if (cause == (CAUSE_INTERRUPT | SUPERVISOR_TIMER)) {
		timer_interrupts++;
		arm_timer();
	} else if (cause == CAUSE_USER_ECALL) {
		registers[A0] = system_call(space_caller(), registers[A7], registers + A0);
		csr_write(sepc, pc + 4);
	} else if (pc >= (uintptr_t)sc_fault_entry && pc < (uintptr_t)sc_fault_entry_end) {
		die("the fault handler of division", space_caller(), cause, value, pc);
	} else {
		/* To the division that faulted, and to no other. */
		registers[A0] = cause;
		registers[A1] = value;
		registers[A2] = pc;
		csr_write(sepc, sc_fault_entry);
	}
}
