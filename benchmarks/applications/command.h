/* SPDX-License-Identifier: MIT */
#ifndef COMMAND_H
#define COMMAND_H

#include "bench.h"

/* Returns the command's exit status, as a shell gives it. */
static inline int run_command(char **argv)
{
	pid_t child = TRY(fork());
	int status;

	if (!child) {
		execvp(argv[0], argv);
		err(127, "%s", argv[0]);
	}
	TRY(waitpid(child, &status, 0));
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

#endif
