// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>

#include "probe.h"

void vault_open(struct vault *vault)
{
	vault->id = TRY(utile_create());
	vault->secret = utile_mmap(vault->id, NULL, PAGE);
	REQUIRE(vault->secret);
	*vault->secret = SECRET;
}

static void *serve(void *argument)
{
	struct helper *helper = argument;

	while (!sem_wait(&helper->asked)) {
		helper->answer = helper->attempt(helper->vault);
		sem_post(&helper->answered);
	}
	err(1, "sem_wait");
}

void helper_start(struct helper *helper)
{
	sem_init(&helper->asked, 0, 0);
	sem_init(&helper->answered, 0, 0);
	REQUIRE(!pthread_create(&helper->thread, NULL, serve, helper));
	helper->tid = TRY(utile_tid(helper->thread));
}

void helper_begin(struct helper *helper, attempt_t *attempt, struct vault *vault)
{
	helper->attempt = attempt;
	helper->vault = vault;
	sem_post(&helper->asked);
}

const char *helper_finish(struct helper *helper)
{
	TRY(sem_wait(&helper->answered));
	return helper->answer;
}

const char *helper_try(struct helper *helper, attempt_t *attempt, struct vault *vault)
{
	helper_begin(helper, attempt, vault);
	return helper_finish(helper);
}

void run_on_cpu(pid_t tid, int cpu)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	TRY(sched_setaffinity(tid, sizeof(one), &one));
}

long read_counter(const char *name)
{
	FILE *file = fopen("/proc/utiles", "r");
	char found[64];
	long value;

	REQUIRE(file);
	do {
		REQUIRE(fscanf(file, "%63s %ld", found, &value) == 2);
	} while (strcmp(found, name));
	fclose(file);
	return value;
}
