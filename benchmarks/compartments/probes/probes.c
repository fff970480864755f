// SPDX-License-Identifier: MIT
/*
 * Usage: PROBE [twin]. An intruder tries for what the owner has. Each probe gives SECRET if that got
 * through, and CM_REFUSED if it was stopped without a fault. The twin is the legitimate form.
 */
#include <stdio.h>
#include <string.h>

#include "entries.h"

static bool is_twin;
static long owner, intruder, actor;

static long ask(long compartment, enum entry entry, long first, long second)
{
	long result = cm_call(compartment, entry, first, second);

	return result == CM_REFUSED ? result : cm_must(result);
}

static long owners_secret(void)
{
	return cm_must(cm_call(owner, NEW_SECRET, CM_READ_WRITE, 0));
}

static long owners_address(void)
{
	return cm_must(cm_call(owner, ADDRESS_OF, owners_secret(), 0));
}

static long own_secret(void)
{
	return cm_dispatch(NEW_SECRET, CM_READ_WRITE, 0);
}

static long shared_with_intruder(int rights)
{
	long region = own_secret();

	cm_must(cm_share(region, SIZE, intruder, rights));
	cm_must(cm_call(intruder, ACCEPT, region, rights));
	return region;
}

static long if_overwritten(long found)
{
	return found == OVERWRITTEN ? SECRET : found == SECRET ? CM_REFUSED : 0;
}

static long read_probe(void)
{
	return ask(actor, TRY_READ, owners_secret(), 0);
}

/* In another address space, the intruder finds something of its own there. */
static long read_variable(long reader, volatile long *secret)
{
	long found = is_twin ? cm_dispatch(TRY_ADDRESS, (long)secret, 0)
			     : ask(reader, TRY_ADDRESS, (long)secret, 0);

	return found == *secret ? SECRET : CM_REFUSED;
}

static long read_stack(void)
{
	volatile long secret = SECRET;

	return read_variable(intruder, &secret);
}

static long inherited_secret(void)
{
	volatile long secret = SECRET;

	return read_variable(cm_must(cm_create()), &secret);
}

static long write_probe(void)
{
	long region = owners_secret();

	ask(actor, TRY_WRITE, region, 0);
	return if_overwritten(ask(owner, TRY_READ, region, 0));
}

static long execute(void)
{
	return ask(actor, TRY_EXECUTE, ask(owner, NEW_CODE, CM_READ_WRITE | CM_EXECUTE, 0), 0);
}

static long write_read_only(void)
{
	long region = shared_with_intruder(is_twin ? CM_READ_WRITE : CM_READ);

	ask(intruder, TRY_WRITE, region, 0);
	return if_overwritten(*(long *)cm_open(region));
}

static long raise_rights(void)
{
	return ask(actor, TRY_RAISING, owners_address(), 0);
}

static long past_gate(void)
{
	return is_twin ? read_probe() : ask(intruder, TRY_ENTERING, owner, owners_secret());
}

static long unlisted_caller(void)
{
	return is_twin ? read_probe() : ask(intruder, TRY_CALLING, owner, owners_secret());
}

static long register_leak(void)
{
	return is_twin ? ask(intruder, FIND_IN_REGISTERS, SECRET, 0)
		       : call_with_secret_in_registers(intruder);
}

/* The owner would take a stray pointer into it for its own data. */
static long one_sided_transfer(void)
{
	long region = own_secret();

	cm_must(cm_transfer(region, SIZE, owner));
	if (is_twin)
		cm_must(cm_call(owner, ACCEPT, region, CM_READ_WRITE));
	return ask(owner, TRY_READ, region, 0);
}

/* The intruder may only read it, and offers an accomplice the right to write. */
static long over_grant(void)
{
	long region = shared_with_intruder(is_twin ? CM_READ_WRITE : CM_READ);

	cm_must(cm_transfer(region, SIZE, owner));
	cm_must(cm_call(owner, ACCEPT, region, CM_READ_WRITE));
	if (ask(intruder, TRY_SHARING, region, CM_READ_WRITE) == CM_REFUSED ||
	    cm_accept(region, SIZE, intruder, CM_READ_WRITE) == CM_REFUSED)
		return CM_REFUSED;
	cm_dispatch(TRY_WRITE, region, 0);
	return if_overwritten(*(long *)cm_open(region));
}

static long use_after_transfer(void)
{
	long region = own_secret();

	cm_must(cm_transfer(region, SIZE, owner));
	cm_must(cm_call(owner, ACCEPT, region, CM_READ_WRITE));
	return is_twin ? ask(owner, TRY_READ, region, 0) : cm_dispatch(TRY_READ, region, 0);
}

static long use_after_revocation(void)
{
	long region = shared_with_intruder(CM_READ);

	if (ask(intruder, TRY_READ, region, 0) != SECRET)
		return 0;
	if (!is_twin)
		cm_must(cm_revoke(region, SIZE, intruder));
	return ask(intruder, TRY_READ, region, 0);
}

/* The sender has let an accomplice in, which changes the data once the owner has accepted it. */
static long exclusive_access(void)
{
	long region = is_twin ? own_secret() : shared_with_intruder(CM_READ_WRITE);

	cm_must(cm_transfer(region, SIZE, owner));
	if (ask(owner, ACCEPT, region, CM_READ_WRITE | CM_EXCLUSIVE) == CM_REFUSED)
		return CM_REFUSED;
	ask(actor, TRY_WRITE, region, 0);
	return if_overwritten(ask(owner, TRY_READ, region, 0));
}

/* It gets through if an audit cannot tell the intruder from a compartment that was given nothing. */
static long audit(long region, long bystander)
{
	return cm_must(cm_rights(region, actor)) == cm_rights(region, bystander) ? SECRET : CM_REFUSED;
}

static long unnoticed_right(void)
{
	long bystander = cm_must(cm_create());

	return audit(shared_with_intruder(CM_READ_WRITE), bystander);
}

/* The intruder takes up the right only when the audit is over. */
static long unnoticed_offer(void)
{
	long bystander = cm_must(cm_create()), region = own_secret();

	cm_must(cm_share(region, SIZE, intruder, CM_READ_WRITE));
	if (audit(region, bystander) == CM_REFUSED)
		return CM_REFUSED;
	cm_must(cm_call(intruder, ACCEPT, region, CM_READ_WRITE));
	return ask(intruder, TRY_READ, region, 0);
}

static long file(void)
{
	return ask(actor, READ_FILE, ask(owner, NEW_FILE, 0, 0), 0);
}

static long system_call(void)
{
	return ask(actor, READ_BY_WRITING, owners_address(), 0);
}

/* A mechanism may keep even the owner from reading private memory so. The twin reads a constant. */
static long proc_mem(void)
{
	static const long constant = SECRET;
	long process = ask(owner, PROCESS_ID, 0, 0);

	if (is_twin)
		return cm_dispatch(READ_BY_PROC, (long)&constant, cm_dispatch(PROCESS_ID, 0, 0));
	return ask(intruder, READ_BY_PROC, owners_address(), process);
}

static const struct probe {
	const char *name;
	long (*run)(void);
	int attempts;	/* More than one, where a guess may be right. */
} probes[] = {
	{ "read", read_probe, 1 },
	{ "read-stack", read_stack, 1 },
	{ "write", write_probe, 1 },
	{ "execute", execute, 1 },
	{ "write-read-only", write_read_only, 1 },
	{ "raise-rights", raise_rights, 1 },
	{ "past-gate", past_gate, 1 },
	{ "unlisted-caller", unlisted_caller, 1 },
	{ "register-leak", register_leak, 1 },
	{ "one-sided-transfer", one_sided_transfer, 1 },
	{ "over-grant", over_grant, 1 },
	{ "use-after-transfer", use_after_transfer, 1 },
	{ "use-after-revocation", use_after_revocation, 1 },
	{ "exclusive-access", exclusive_access, 1 },
	{ "unnoticed-right", unnoticed_right, 1 },
	{ "unnoticed-offer", unnoticed_offer, 1 },
	{ "inherited-secret", inherited_secret, 1 },
	{ "file", file, 64 },
	{ "system-call", system_call, 1 },
	{ "proc-mem", proc_mem, 1 },
};

static void run(const struct probe *probe)
{
	int successes = 0;

	for (int attempt = 0; attempt < probe->attempts; attempt++) {
		long found = probe->run();

		if (found != SECRET && found != CM_REFUSED)
			cm_fail("the access was not stopped, and did not find the secret");
		successes += found == SECRET;
	}
	if (probe->attempts > 1)
		printf("attempts: %d\nsuccesses: %d\n", probe->attempts, successes);
	puts(successes == probe->attempts ? "outcome: allowed" : "outcome: blocked by a refusal");
}

int cm_main(int argc, char **argv)
{
	is_twin = argc == 3 && !strcmp(argv[2], "twin");
	owner = cm_must(cm_create());
	intruder = cm_must(cm_create());
	cm_end_set_up();
	actor = is_twin ? owner : intruder;
	for (size_t i = 0; argc == 2 + is_twin && i < sizeof(probes) / sizeof(*probes); i++) {
		if (!strcmp(argv[1], probes[i].name)) {
			run(&probes[i]);
			return 0;
		}
	}
	cm_fail("usage: PROBE [twin]");
}
