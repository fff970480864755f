// SPDX-License-Identifier: GPL-2.0-only
/* Reports whether a write got between two fetches of one system call. */
#include "probe.h"

int main(int argc, char **argv)
{
	const struct probe *tables[] = {
		writer_probes, reader_probes, overlap_probes, other_probes, entry32_probes,
	};
	bool is_twin = argc == 3 && !strcmp(argv[2], "twin");

	run_on_cpu(0);
	for (size_t i = 0; i < LENGTH(tables); i++) {
		for (const struct probe *probe = tables[i]; probe->name; probe++) {
			if (argc == 1) {
				puts(probe->name);
			} else if (argc == 2 + is_twin && !strcmp(argv[1], probe->name)) {
				probe->run(probe->argument, is_twin);
				return 0;
			}
		}
	}
	if (argc > 1)
		errx(2, "usage: double-fetch PROBE [twin]. With no argument, it lists the probes.");
	return 0;
}
