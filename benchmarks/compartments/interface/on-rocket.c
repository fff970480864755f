// SPDX-License-Identifier: MIT
/* Memory, time and faults under the supervisor of SecureCells, in either of its builds. */
#ifndef __linux__
#include <securecells.h>
#include <stdio.h>
#include <stdlib.h>

#include "compartments.h"

struct attempt {
	cm_entry *function;
	long first, second, result;
};

long cm_map(size_t size, int rights)
{
	void *memory = sc_cell_create(size, rights & CM_EXECUTE ? SC_RWX : SC_RW);

	if (!memory)
		cm_fail("there is no memory left");
	return (long)memory;
}

uint64_t cm_clock(void)
{
	return sc_cycles();
}

void cm_report(uint64_t started, long operations)
{
	uint64_t thousandths = (cm_clock() - started) * 1000 / operations;

	printf("metric: cycles_per_op %lu.%03lu cycles\n", thousandths / 1000, thousandths % 1000);
}

SC_SHARED static volatile uint64_t aim;

void cm_aim_at(long address)
{
	aim = address;
}

static bool is_the_mechanisms(const struct sc_fault *fault)
{
	switch (fault->cause) {
	case SC_FETCH_FAULT:
	case SC_LOAD_FAULT:
	case SC_STORE_FAULT:
		return fault->value == aim;
	case SC_ILL_PERM:
	case SC_ILL_TGT:
	case SC_REFUSED:
		return true;
	}
	return false;
}

static void run(void *argument)
{
	struct attempt *attempt = argument;

	attempt->result = attempt->function(attempt->first, attempt->second);
}

long cm_attempt(cm_entry *function, long first, long second)
{
	struct attempt attempt = { function, first, second, 0 };
	struct sc_fault fault;

	if (!sc_catch(run, &attempt, &fault))
		return attempt.result;
	if (!is_the_mechanisms(&fault))
		cm_fail("the probe crashed, away from its target");
	printf("outcome: blocked by a fault: %s\n", sc_cause_name(fault.cause));
	exit(EXIT_SUCCESS);
}
#endif
