// SPDX-License-Identifier: GPL-2.0-only
/* Midas: the boot argument, and what it means for each system call. */
#define pr_fmt(fmt) "midas: " fmt

#include <linux/cache.h>
#include <linux/init.h>
#include <linux/midas.h>
#include <linux/printk.h>
#include <linux/string.h>
#include <asm/unistd.h>
#ifdef CONFIG_IA32_EMULATION
#include <asm/unistd_32_ia32.h>
#endif

#define MIDAS_ALL_READS	(MIDAS_READS | MIDAS_PAYLOAD)

/**
 * struct midas_mode - The policy for each kind of call.
 * @name: As the boot argument gives it.
 * @usual: For any call that is not named here.
 * @write: For write(), writev(), pwrite64() and pwritev2().
 * @pwritev: The paper's list leaves this one out.
 */
struct midas_mode {
	const char *name;
	u8 usual;
	u8 write;
	u8 pwritev;
};

static const struct midas_mode midas_modes[] __initconst = {
	{
		.name = "hybrid",
		.usual = MIDAS_ALL_READS | MIDAS_CACHE,
		.write = MIDAS_READS | MIDAS_CACHE,
		.pwritev = MIDAS_READS | MIDAS_CACHE,
	}, {
		.name = "pages",
		.usual = MIDAS_ALL_READS,
		.pwritev = MIDAS_ALL_READS,
	}, {
		.name = "pages,write",
		.usual = MIDAS_ALL_READS,
		.write = MIDAS_ALL_READS,
		.pwritev = MIDAS_ALL_READS,
	}, {
		.name = "off",
	},
};

/* The first is the default. */
static int midas_chosen_mode __initdata;

u8 midas_policy_64[NR_syscalls] __ro_after_init;
#ifdef CONFIG_IA32_EMULATION
u8 midas_policy_32[IA32_NR_syscalls] __ro_after_init;

#define midas_set_32(call, policy)	(midas_policy_32[__NR_ia32_##call] = (policy))
#else
#define midas_set_32(call, policy)
#endif

#define midas_set(call, policy)				\
do {							\
	midas_policy_64[__NR_##call] = (policy);	\
	midas_set_32(call, policy);			\
} while (0)

static int __init midas_choose_mode(char *name)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(midas_modes); i++) {
		if (!strcmp(name, midas_modes[i].name)) {
			midas_chosen_mode = i;
			return 1;
		}
	}
	pr_err("unknown mode '%s'; use 'hybrid', 'pages', 'pages,write' or 'off'\n", name);
	return 1;
}
__setup("midas=", midas_choose_mode);

static int __init midas_policy_init(void)
{
	const struct midas_mode *mode = &midas_modes[midas_chosen_mode];

	memset(midas_policy_64, mode->usual, sizeof(midas_policy_64));
#ifdef CONFIG_IA32_EMULATION
	memset(midas_policy_32, mode->usual, sizeof(midas_policy_32));
#endif

	/* These must see what other threads write. A restart may be a futex's. */
	midas_set(futex, 0);
	midas_set_32(futex_time64, 0);
	midas_set(restart_syscall, 0);
	/* One call runs many requests, and their buffers are reused meanwhile. */
	midas_set(io_uring_enter, 0);

	/* These replace the address space. */
	midas_set(execve, 0);
	midas_set(execveat, 0);

	/* These read their data once, and are exempt for speed. */
	midas_set(write, mode->write);
	midas_set(writev, mode->write);
	midas_set(pwrite64, mode->write);
	midas_set(pwritev2, mode->write);
	midas_set(pwritev, mode->pwritev);

	pr_info("the mode is '%s'\n", mode->name);
	return 0;
}
early_initcall(midas_policy_init);
