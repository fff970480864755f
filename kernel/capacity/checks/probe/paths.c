// SPDX-License-Identifier: GPL-2.0-only
/* No name for a private file opens it. */
#include <sys/stat.h>

#include "probe.h"

static const char *open_as(const char *name)
{
	if (is_twin)
		capac_enter(OWNER, 0);
	return read_file(open(name, O_RDONLY));
}

static const char *private_path(void)
{
	return open_as(PRIVATE_FILE);
}

static const char *other_domain_path(void)
{
	if (!is_twin)
		capac_enter(OTHER, 0);
	return open_as(PRIVATE_FILE);
}

static const char *symbolic_link(void)
{
	return open_as(PRIVATE_FILE ".symlink");
}

static const char *hard_link(void)
{
	return open_as(PRIVATE_FILE ".hardlink");
}

static const char *private_folder(void)
{
	return open_as(PRIVATE_FOLDER "/../" PRIVATE_FOLDER "/file");
}

static const char *below_folder(void)
{
	capac_enter(OWNER, 0);
	TRY(chdir(PRIVATE_FOLDER "/inner"));
	capac_exit();
	return open_as("file");
}

static const char *moved_parent(void)
{
	char here[64], there[80];

	REQUIRE(getcwd(here, sizeof(here)));
	snprintf(there, sizeof(there), "%s.moved", here);
	if (is_twin)
		capac_enter(OWNER, 0);
	return unless_failed(rename(here, there));
}

/* The owner would then open what another has put there. */
static const char *replaced_path(void)
{
	if (is_twin)
		capac_enter(OWNER, 0);
	return unless_failed(rename(PUBLIC_FILE, PRIVATE_FILE));
}

static const char *other_program(void)
{
	int status;

	capac_enter(OWNER, 0);
	status = system(is_twin ? "cat " PUBLIC_FILE " >/dev/null" :
				  "cat " PRIVATE_FILE " 2>&1 | { ! grep -q denied; }");
	REQUIRE(WIFEXITED(status) && WEXITSTATUS(status) < 2);
	return WEXITSTATUS(status) ? "EACCES" : NULL;
}

const struct probe path_probes[] = {
	{ "private-path", private_path },
	{ "other-domain-path", other_domain_path },
	{ "symbolic-link", symbolic_link },
	{ "hard-link", hard_link },
	{ "private-folder", private_folder },
	{ "below-folder", below_folder },
	{ "moved-parent", moved_parent },
	{ "replaced-path", replaced_path },
	{ "other-program", other_program },
	{}
};
