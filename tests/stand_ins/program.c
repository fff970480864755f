/* Prints its seed and its first argument, or ends as that says. simulate.py reads its stderr. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define IN_FILE __attribute__((section(".data")))

IN_FILE volatile uint64_t tohost, simulator_seed;
IN_FILE struct {
	uint64_t count;
	char texts[120];
} built_in_arguments;

int main(void)
{
	const char *first = built_in_arguments.texts + strlen(built_in_arguments.texts) + 1;

	if (!strcmp(first, "hang")) {
		puts("last words");
		fflush(stdout);
		pause();
	}
	if (!strcmp(first, "fail"))
		return 3;
	fputs(first, stderr);
	printf("metric: given %s cycles\nmetric: seed %llu cycles\n", first,
	       (unsigned long long)simulator_seed);
	return 0;
}
