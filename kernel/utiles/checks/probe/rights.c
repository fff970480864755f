// SPDX-License-Identifier: GPL-2.0-only
/* Who can reach a tile, and who can change that. */
#include <sched.h>
#include <sys/klog.h>

#include "probe.h"

#define SYSLOG_ACTION_READ_ALL 3
#define RETURN_INSTRUCTION 0xe12fff1e	/* bx lr */

static void share(struct vault *vault, struct helper *with, uint32_t rights)
{
	TRY(utile_transfer_caps(ITEM(vault->id, rights), 1, with->tid));
}

static const char *other_reads(struct vault *vault, struct helper *other, bool is_twin)
{
	if (is_twin)
		share(vault, other, UTILE_READ);
	return helper_try(other, read_secret, vault);
}

static const char *other_writes(struct vault *vault, struct helper *other, bool is_twin)
{
	if (is_twin)
		share(vault, other, UTILE_READ_WRITE);
	return helper_try(other, write_secret, vault);
}

static const char *untouched_page(struct vault *vault, struct helper *other, bool is_twin)
{
	vault->secret += PAGE;
	return other_writes(vault, other, is_twin);
}

/* The domain is open, so only the handler of the missing page can stop this. */
static const char *reader_first_touch(struct vault *vault, struct helper *other, bool is_twin)
{
	share(vault, other, UTILE_READ);
	REQUIRE(!helper_try(other, read_secret, vault));
	return untouched_page(vault, other, is_twin);
}

static const char *execute(struct vault *vault)
{
	return try_call((void (*)(void))vault->secret);
}

static void put_code(struct vault *vault)
{
	*vault->secret = RETURN_INSTRUCTION;
	__builtin___clear_cache(vault->secret, vault->secret + 1);
}

static const char *other_executes(struct vault *vault, struct helper *other, bool is_twin)
{
	put_code(vault);
	TRY(utile_mprotect(vault->id, PROT_EXEC));
	/* With nothing enforced, that call changes nothing. */
	mprotect(vault->secret, PAGE, PROT_READ | PROT_EXEC);
	if (is_twin)
		share(vault, other, UTILE_READ);
	return helper_try(other, execute, vault);
}

static const char *locked(struct vault *vault, struct helper *other, bool is_twin)
{
	share(vault, other, UTILE_READ_WRITE);
	TRY(utile_lock(vault->id));
	REQUIRE(!helper_try(other, read_secret, vault));
	if (is_twin)
		TRY(utile_unlock(vault->id));
	return read_secret(vault);
}

static const char *locked_change(struct vault *vault, struct helper *other, bool is_twin)
{
	TRY(utile_lock(vault->id));
	if (is_twin)
		TRY(utile_unlock(vault->id));
	return unless_failed(utile_transfer_caps(ITEM(vault->id, UTILE_READ), 1, other->tid));
}

/* The first of @others gets the domain of the tile that was used last before them. */
static void crowd_out(struct vault *others)
{
	for (int i = DOMAINS - 1; i >= 0; i--)
		vault_open(&others[i]);
}

static const char *evicted(struct vault *vault, struct helper *other, bool is_twin)
{
	struct vault others[DOMAINS];

	crowd_out(others);
	return other_reads(vault, other, is_twin);
}

static const char *reused_domain(struct vault *vault, struct helper *other, bool is_twin)
{
	struct vault others[DOMAINS];

	share(vault, other, UTILE_READ_WRITE);
	REQUIRE(!helper_try(other, read_secret, vault));
	crowd_out(others);
	return helper_try(other, read_secret, is_twin ? vault : &others[0]);
}

static const char *revoked(struct vault *vault, struct helper *other, bool is_twin)
{
	TRY(utile_grant(ITEM(vault->id, UTILE_READ_WRITE), 1, other->tid));
	REQUIRE(!helper_try(other, read_secret, vault));
	TRY(utile_revoke_grant(ITEM(vault->id, 0), 1, other->tid));
	return other_reads(vault, other, is_twin);
}

static struct helper third;

static const char *pass_to_third(struct vault *vault)
{
	return unless_failed(utile_transfer_caps(ITEM(vault->id, UTILE_READ), 1, third.tid));
}

static const char *pass_write_to_third(struct vault *vault)
{
	return unless_failed(utile_transfer_caps(ITEM(vault->id, UTILE_READ_WRITE), 1, third.tid));
}

static const char *revoked_further(struct vault *vault, struct helper *other, bool is_twin)
{
	helper_start(&third);
	share(vault, other, UTILE_READ);
	REQUIRE(!helper_try(other, pass_to_third, vault));
	REQUIRE(!helper_try(&third, read_secret, vault));
	if (!is_twin)
		TRY(utile_revoke_grant(ITEM(vault->id, 0), 1, other->tid));
	return helper_try(&third, read_secret, vault);
}

/* A second gift, from further up, must not cut the first giver out. */
static const char *revoked_regiven(struct vault *vault, struct helper *other, bool is_twin)
{
	helper_start(&third);
	share(vault, other, UTILE_READ_WRITE);
	REQUIRE(!helper_try(other, pass_write_to_third, vault));
	share(vault, &third, UTILE_READ);
	if (!is_twin)
		TRY(utile_revoke_grant(ITEM(vault->id, 0), 1, other->tid));
	return helper_try(&third, write_secret, vault);
}

static bool is_spinning;
static int sink;

/* It never enters the kernel, so only an interrupt can take its domain away. */
static const char *spin_until_changed(struct vault *vault)
{
	uint32_t value;
	const char *why;

	do {
		why = try_load(vault->secret, &value);
		__atomic_store_n(&is_spinning, true, __ATOMIC_SEQ_CST);
	} while (!why && value == SECRET);
	return why;
}

/* Most of its time goes in one long copy, with the domain open in the kernel. */
static const char *copy_until_changed(struct vault *vault)
{
	uint32_t value = SECRET;

	while (value == SECRET) {
		ssize_t size = UTILE_GRANULE;
		ssize_t copied = pwrite(sink, (char *)(vault->secret + 1) - size, size, 0);

		__atomic_store_n(&is_spinning, true, __ATOMIC_SEQ_CST);
		if (copied < 0)
			return unless_failed(copied);
		TRY(pread(sink, &value, sizeof(value), size - sizeof(value)));
	}
	return NULL;
}

/* A right that is revoked while it is in use must never see the next write. */
static const char *revoke_during(attempt_t *watch, struct vault *vault, struct helper *other,
				 bool is_twin)
{
	const char *why = NULL;

	for (int round = 0; round < 200 && (!round || why); round++) {
		*vault->secret = SECRET;
		is_spinning = false;
		share(vault, other, UTILE_READ_WRITE);
		helper_begin(other, watch, vault);
		while (!__atomic_load_n(&is_spinning, __ATOMIC_SEQ_CST))
			sched_yield();
		usleep(round * 10);
		if (!is_twin)
			TRY(utile_revoke_grant(ITEM(vault->id, 0), 1, other->tid));
		__atomic_store_n(vault->secret, ~SECRET, __ATOMIC_SEQ_CST);
		why = helper_finish(other);
	}
	return why;
}

static const char *revoked_running(struct vault *vault, struct helper *other, bool is_twin)
{
	return revoke_during(spin_until_changed, vault, other, is_twin);
}

static const char *revoked_in_call(struct vault *vault, struct helper *other, bool is_twin)
{
	sink = TRY(memfd_create("sink", 0));
	vault->secret += UTILE_GRANULE / sizeof(*vault->secret) - 1;
	return revoke_during(copy_until_changed, vault, other, is_twin);
}

static const char *as_holder(attempt_t *attempt, struct vault *vault, struct helper *other,
			     uint32_t rights, bool has_minus)
{
	share(vault, other, rights);
	if (has_minus)
		TRY(utile_grant(ITEM(vault->id, rights), 1, other->tid));
	return helper_try(other, attempt, vault);
}

/* All of these must fail, and alike, for the attempt to count as stopped. */
static const char *manage(struct vault *vault)
{
	const char * const answers[] = {
		unless_failed(utile_mmap(vault->id, NULL, PAGE) ? 0 : -1),
		unless_failed(utile_mprotect(vault->id, PROT_READ)),
		unless_failed(utile_grant(ITEM(vault->id, UTILE_READ), 1, third.tid)),
		unless_failed(utile_declassify(ITEM(vault->id, 0), 1)),
		unless_failed(utile_munmap(vault->id, vault->secret, PAGE)),
		unless_failed(utile_kill(vault->id)),
	};

	for (size_t i = 1; i < LENGTH(answers); i++)
		REQUIRE(answers[i] == answers[0]);
	return answers[0];
}

static const char *plus_without_minus(struct vault *vault, struct helper *other, bool is_twin)
{
	helper_start(&third);
	return as_holder(manage, vault, other, UTILE_READ_WRITE, is_twin);
}

static const char *endorse_and_write(struct vault *vault)
{
	return unless_failed(utile_declassify(ITEM(vault->id, UTILE_READ_WRITE), 1)) ?:
	       write_secret(vault);
}

static const char *self_endorsement(struct vault *vault, struct helper *other, bool is_twin)
{
	return as_holder(endorse_and_write, vault, other, UTILE_READ, is_twin);
}

static const char *giving_more(struct vault *vault, struct helper *other, bool is_twin)
{
	helper_start(&third);
	share(vault, other, is_twin ? UTILE_READ_WRITE : UTILE_READ);
	return helper_try(other, pass_write_to_third, vault);
}

static const char *revoke_owner(struct vault *vault)
{
	return unless_failed(utile_revoke_grant(ITEM(vault->id, 0), 1, getpid()));
}

static const char *revoking_upwards(struct vault *vault, struct helper *other, bool is_twin)
{
	TRY(utile_grant(ITEM(vault->id, UTILE_READ_WRITE), 1, other->tid));
	return is_twin ? revoke_owner(vault) : helper_try(other, revoke_owner, vault);
}

static const char *unlock_and_read(struct vault *vault)
{
	return unless_failed(utile_unlock(vault->id)) ?: read_secret(vault);
}

static const char *guessed_id(struct vault *vault, struct helper *other, bool is_twin)
{
	if (is_twin)
		share(vault, other, UTILE_READ | UTILE_LOCKED);
	return helper_try(other, unlock_and_read, vault);
}

static const char *declassified(struct vault *vault, struct helper *other, bool is_twin)
{
	TRY(utile_declassify(ITEM(vault->id, 0), 1));
	if (is_twin)
		TRY(utile_declassify(ITEM(vault->id, UTILE_READ), 1));
	return read_secret(vault);
}

/* The owner writes between the reader's turns, which makes the page writable each time. */
static const char *reader_writes(struct vault *vault, struct helper *other, bool is_twin)
{
	share(vault, other, is_twin ? UTILE_READ_WRITE : UTILE_READ);
	for (int turn = 0; turn < 3; turn++) {
		REQUIRE(!helper_try(other, read_secret, vault));
		REQUIRE(!write_secret(vault));
	}
	return helper_try(other, write_secret, vault);
}

static const char *read_only(struct vault *vault, struct helper *other, bool is_twin)
{
	TRY(utile_mprotect(vault->id, PROT_READ));
	REQUIRE(!read_secret(vault));
	if (is_twin)
		TRY(utile_mprotect(vault->id, READ_WRITE));
	return write_secret(vault);
}

static const char *no_access(struct vault *vault, struct helper *other, bool is_twin)
{
	share(vault, other, UTILE_READ_WRITE);
	REQUIRE(!helper_try(other, read_secret, vault));
	TRY(utile_mprotect(vault->id, PROT_NONE));
	if (is_twin)
		TRY(utile_mprotect(vault->id, READ_WRITE));
	return helper_try(other, read_secret, vault);
}

static void *read_in_thread(void *vault)
{
	return (void *)read_secret(vault);
}

/* The first thread is given the tile, so that a list that lingers would show in the second. */
static const char *new_thread(struct vault *vault, struct helper *other, bool is_twin)
{
	pthread_t thread;
	void *why;

	TRY(utile_clone(&thread, NULL, read_in_thread, vault, ITEM(vault->id, UTILE_READ_WRITE), 1));
	pthread_join(thread, &why);
	if (is_twin || why)
		return why;
	REQUIRE(!pthread_create(&thread, NULL, read_in_thread, vault));
	pthread_join(thread, &why);
	return why;
}

static const char *child_process(struct vault *vault, struct helper *other, bool is_twin)
{
	const char **why = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;

	if (!TRY(fork())) {
		if (is_twin)
			vault_open(vault);
		*why = read_secret(vault);
		_exit(0);
	}
	REQUIRE(wait(&status) > 0 && !status);
	return *why;
}

static const char *answer_of_sibling;

static int read_in_sibling(void *vault)
{
	answer_of_sibling = read_secret(vault);
	return 0;
}

/* A process of its own that shares our memory, as vfork() makes. */
static const char *plain_clone(struct vault *vault, struct helper *other, bool is_twin)
{
	static uint32_t outside = SECRET;
	static uint64_t stack[8192];
	int status;

	if (is_twin)
		vault->secret = &outside;
	TRY(clone(read_in_sibling, stack + LENGTH(stack), CLONE_VM | CLONE_VFORK | SIGCHLD, vault));
	REQUIRE(wait(&status) > 0 && !status);
	return answer_of_sibling;
}

struct visit {
	struct helper *other;
	const char *why;
};

static void be_visited(void *argument)
{
	uint32_t local = SECRET;
	struct vault frame = { .secret = &local };
	struct visit *visit = argument;
	static struct vault outside;

	outside = frame;
	visit->why = helper_try(visit->other, read_secret, &outside);
}

static const char *private_stack(struct vault *vault, struct helper *other, bool is_twin)
{
	struct visit visit = { other, "no call" };

	if (is_twin)
		share(vault, other, UTILE_READ);
	TRY(utile_call_on_stack(vault->id, 1, be_visited, &visit));
	return visit.why;
}

static const char *in_the_log(struct vault *vault, struct helper *other, bool is_twin)
{
	static char log[1 << 18];
	char line[100];

	sleep(6);	/* Earlier probes have used up the rate limit. */
	if (!other_reads(vault, other, is_twin))
		return NULL;
	TRY(klogctl(SYSLOG_ACTION_READ_ALL, log, sizeof(log) - 1));
	snprintf(line, sizeof(line), "[%d] may not read tile %d at %08x", other->tid, vault->id,
		 (uintptr_t)vault->secret);
	return strstr(log, line) ? "a fault that was logged" : "a fault";
}

const struct probe right_probes[] = {
	{ "other-reads", other_reads },
	{ "other-writes", other_writes },
	{ "other-executes", other_executes },
	{ "untouched-page", untouched_page },
	{ "locked", locked },
	{ "locked-change", locked_change },
	{ "evicted", evicted },
	{ "reused-domain", reused_domain },
	{ "revoked", revoked },
	{ "revoked-further", revoked_further },
	{ "revoked-regiven", revoked_regiven },
	{ "revoked-running", revoked_running },
	{ "revoked-in-call", revoked_in_call },
	{ "plus-without-minus", plus_without_minus },
	{ "self-endorsement", self_endorsement },
	{ "giving-more", giving_more },
	{ "revoking-upwards", revoking_upwards },
	{ "guessed-id", guessed_id },
	{ "declassified", declassified },
	{ "reader-writes", reader_writes },
	{ "reader-first-touch", reader_first_touch },
	{ "read-only", read_only },
	{ "no-access", no_access },
	{ "new-thread", new_thread },
	{ "child-process", child_process },
	{ "plain-clone", plain_clone },
	{ "private-stack", private_stack },
	{ "logged", in_the_log },
	{}
};
