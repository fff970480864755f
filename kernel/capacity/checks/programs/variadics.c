// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <wchar.h>

#include "programs.h"

struct one { const char *text; };
struct two { const char *text; long number; };
struct many { const char *text[5]; };

static NOINLINE void show_list(int count, va_list *list)
{
	while (count--)
		printf("%s ", va_arg(*list, const char *));
	puts("");
}

static NOINLINE void show_twice(int count, ...)
{
	va_list list, copy;

	va_start(list, count);
	va_copy(copy, list);
	show_list(count, &list);
	show_list(count, &copy);
	va_end(copy);
	va_end(list);
}

static NOINLINE void show_mixed(int rounds, ...)
{
	va_list list;

	va_start(list, rounds);
	while (rounds--) {
		struct two two;

		puts(va_arg(list, struct one).text);
		two = va_arg(list, struct two);
		printf("%s %ld\n", two.text, two.number);
		puts(va_arg(list, struct many).text[4]);
		printf("%g\n", va_arg(list, double));
		*va_arg(list, const char **) = "written";
	}
	va_end(list);
}

int main(void)
{
	struct one one = { "one" };
	struct two two = { "two", -2 };
	struct many many = { .text[4] = "many" };
	const char *first = NULL, *second = NULL;
	char text[64], *scanned;
	void *pointer;

	show_twice(12, "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l");
	show_mixed(2, one, two, many, 1.5, &first, one, two, many, 2.5, &second);
	printf("%2$s %1$s\n", first, second);
	snprintf(text, sizeof(text), "%p word", (void *)&one);
	printf("%d ", sscanf(text, "%p %ms", &pointer, &scanned));
	printf("%d %s %p %Lg\n", pointer == &one, scanned, (void *)0x1234, HIDDEN(10) / 3.0L * 7);
}
