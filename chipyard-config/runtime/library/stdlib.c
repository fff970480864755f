#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv);

/* Where the supervisor starts the program. */
_Noreturn void sc_start(int argc, char **argv)
{
	exit(main(argc, argv));
}

_Noreturn void abort(void)
{
	puts("aborted");
	exit(EXIT_FAILURE);
}

long atol(const char *text)
{
	unsigned long value = 0;
	int negative;

	while (*text == ' ')
		text++;
	negative = *text == '-';
	for (text += negative || *text == '+'; *text >= '0' && *text <= '9'; text++)
		value = 10 * value + (*text - '0');
	return negative ? -value : value;
}

int atoi(const char *text)
{
	return atol(text);
}
