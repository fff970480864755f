// SPDX-License-Identifier: MIT
/* The marks of measured.h, for a script. Starting this takes about a million instructions. */
#include <err.h>
#include <string.h>

#include "measured.h"

int main(int argc, char **argv)
{
	char *end = NULL;
	long count = argc == 3 ? strtol(argv[2], &end, 10) : 0;

	if (argc == 2 && !strcmp(argv[1], "begin"))
		measured_begin();
	else if (argc == 2 && !strcmp(argv[1], "end"))
		measured_end();
	else if (argc == 2 && !strcmp(argv[1], "subtract"))
		measured_subtract();
	else if (count > 0 && !*end && !strcmp(argv[1], "operations"))
		measured_operations(count);
	else
		errx(2, "usage: measured begin | end | subtract | operations COUNT, which is above 0");
	return 0;
}
