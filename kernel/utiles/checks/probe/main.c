// SPDX-License-Identifier: GPL-2.0-only
/* Reports whether an access to a tile got through. */
#include "probe.h"

static void run(const struct probe *probe, bool is_twin)
{
	static struct helper other;
	struct vault vault;
	const char *why;

	catch_faults();
	vault_open(&vault);
	helper_start(&other);
	run_on_cpu(0, 0);
	run_on_cpu(other.tid, 1);
	why = probe->run(&vault, &other, is_twin);
	if (why)
		printf("outcome: blocked by %s\n", why);
	else
		puts("outcome: allowed");
}

int main(int argc, char **argv)
{
	const struct probe *tables[] = { right_probes, door_probes, error_probes };
	bool is_twin = argc == 3 && !strcmp(argv[2], "twin");

	for (size_t i = 0; i < LENGTH(tables); i++) {
		for (const struct probe *probe = tables[i]; probe->name; probe++) {
			if (argc == 1) {
				puts(probe->name);
			} else if (argc == 2 + is_twin && !strcmp(argv[1], probe->name)) {
				run(probe, is_twin);
				return 0;
			}
		}
	}
	if (argc > 1)
		errx(2, "usage: tile-probe PROBE [twin]. With no argument, it lists the probes.");
	return 0;
}
