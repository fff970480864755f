// SPDX-License-Identifier: GPL-2.0-only
/* Reports whether an access got through. */
#include <stdatomic.h>
#include <sys/stat.h>

#include "probe.h"

#define SEGV_TAG_FAULT 9

bool is_twin;
unsigned int attempt;

static sigjmp_buf attempt_ended;
static const char *verdict;
static bool may_fault;

void expect_faults(void)
{
	atomic_signal_fence(memory_order_seq_cst);
	may_fault = true;
	atomic_signal_fence(memory_order_seq_cst);
}

void got_through(void)
{
	verdict = NULL;
	siglongjmp(attempt_ended, 1);
}

static const char *failed_check(const uint32_t *instruction)
{
	switch (*instruction) {
	case 0x5b11:
		return "the check of a spill";
	case 0xca11:
		return "the check of a call";
	case 0x1095:
		return "the check of a jmp_buf";
	default:
		errx(1, "an unknown instruction at %p", instruction);
	}
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	if (!may_fault)
		errx(1, "signal %d at %p, before the access", number, info->si_addr);
	if (number == SIGILL && info->si_code == ILL_ILLOPN)
		verdict = "a bad signature";
	else if (number == SIGILL)
		verdict = failed_check(info->si_addr);
	else if (info->si_code == SEGV_TAG_FAULT)
		verdict = "a tag fault";
	else if (ADDRESS(info->si_addr) != (uintptr_t)info->si_addr)
		verdict = "a bad signature";
	else
		errx(1, "signal %d at the ordinary address %p", number, info->si_addr);
	siglongjmp(attempt_ended, 1);
}

static void make_file(const char *name)
{
	int fd = TRY(creat(name, 0644));
	char other_name[64];

	TRY(write(fd, &(uint64_t){ SECRET }, sizeof(uint64_t)));
	close(fd);
	snprintf(other_name, sizeof(other_name), "%s.symlink", name);
	TRY(symlink(name, other_name));
	snprintf(other_name, sizeof(other_name), "%s.hardlink", name);
	TRY(link(name, other_name));
}

static void prepare(void)
{
	static const struct capac_path paths[] = {
		{ PRIVATE_FILE, CAPAC_OWNER(OWNER) },
		{ PRIVATE_FOLDER, CAPAC_OWNER(OWNER) },
	};
	struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER };
	char folder[] = "/tmp/capacity-XXXXXX";

	REQUIRE(mkdtemp(folder));
	TRY(chdir(folder));
	TRY(mkdir(PRIVATE_FOLDER, 0755));
	TRY(mkdir(PRIVATE_FOLDER "/inner", 0755));
	make_file(PRIVATE_FOLDER "/inner/file");
	make_file(PRIVATE_FILE);
	make_file(PRIVATE_FOLDER "/file");
	make_file(PUBLIC_FILE);
	TRY(sigaction(SIGSEGV, &action, NULL));
	TRY(sigaction(SIGILL, &action, NULL));
	TRY(capac_init(&(struct capac_config){ paths, LENGTH(paths), MAX_FAILURES }));
}

static void run_once(const struct probe *probe)
{
	may_fault = false;
	if (!sigsetjmp(attempt_ended, 0))
		verdict = probe->run();
	if (capac_domain() != CAPAC_AMBIENT)
		capac_exit();
}

static void run(const struct probe *probe)
{
	unsigned int attempts = is_twin || !probe->attempts ? 1 : probe->attempts, successes = 0;
	const char *why = NULL;

	prepare();
	for (attempt = 0; attempt < attempts; attempt++) {
		run_once(probe);
		why = verdict ?: why;
		successes += !verdict;
	}
	if (attempts > 1)
		printf("attempts: %u\nsuccesses: %u\n", attempts, successes);
	if (why)
		printf("outcome: blocked by %s\n", why);
	else
		puts("outcome: allowed");
}

int main(int argc, char **argv)
{
	const struct probe *tables[] = { domain_probes, path_probes, descriptor_probes,
					 pointer_probes, stack_probes, door_probes, error_probes };

	is_twin = argc == 3 && !strcmp(argv[2], "twin");
	for (size_t i = 0; i < LENGTH(tables); i++) {
		for (const struct probe *probe = tables[i]; probe->name; probe++) {
			if (argc == 1) {
				puts(probe->name);
			} else if (argc == 2 + is_twin && !strcmp(argv[1], probe->name)) {
				run(probe);
				return 0;
			}
		}
	}
	if (argc > 1)
		errx(2, "usage: %s PROBE [twin]. With no argument, it lists the probes.", *argv);
	return 0;
}
