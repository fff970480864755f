/* Usage: probe NAME [twin] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

struct run {
	const struct probe *probe;
	bool twin;
	const char *obstacle;
};

void require(bool condition, const char *what)
{
	if (condition)
		return;
	printf("error: %s\n", what);
	exit(EXIT_FAILURE);
}

static const struct probe *find(const char *name)
{
	const struct probe *const lists[] = { memory_probes, switch_probes, transfer_probes };

	for (size_t list = 0; list < sizeof(lists) / sizeof(*lists); list++)
		for (const struct probe *probe = lists[list]; probe->name; probe++)
			if (!strcmp(probe->name, name))
				return probe;
	return NULL;
}

static void attempt(void *argument)
{
	struct run *run = argument;

	run->obstacle = run->probe->attempt(run->twin);
}

int main(int argc, char **argv)
{
	struct run run = { argc > 1 ? find(argv[1]) : NULL, argc > 2, NULL };
	struct sc_fault fault;

	require(run.probe, "there is no such probe");
	if (sc_catch(attempt, &run, &fault))
		printf("outcome: blocked %s, tval 0x%lx\n", sc_cause_name(fault.cause), fault.value);
	else if (run.obstacle)
		printf("outcome: blocked %s\n", run.obstacle);
	else
		puts("outcome: allowed");
	return 0;
}
