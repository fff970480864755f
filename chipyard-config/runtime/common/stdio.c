/* It keeps nothing outside the stack, so every division can print. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "console.h"

struct output {
	char buffer[192];
	size_t used, total;
};

struct field {
	bool to_the_left;
	char padding;
	size_t width;
};

static void put(struct output *output, char character)
{
	if (output->used == sizeof(output->buffer)) {
		console_write(output->buffer, output->used);
		output->used = 0;
	}
	output->buffer[output->used++] = character;
	output->total++;
}

static void put_field(struct output *output, struct field field, const char *prefix,
		      const char *text, size_t size)
{
	size_t length = strlen(prefix) + size;

	for (; !field.to_the_left && field.padding == ' ' && length < field.width; length++)
		put(output, ' ');
	while (*prefix)
		put(output, *prefix++);
	for (; !field.to_the_left && length < field.width; length++)
		put(output, '0');
	while (size--)
		put(output, *text++);
	for (; length < field.width; length++)
		put(output, ' ');
}

static void put_number(struct output *output, struct field field, const char *prefix,
		       uint64_t value, unsigned int base)
{
	char digits[20], *end = digits + sizeof(digits), *first = end;

	do
		*--first = "0123456789abcdef"[value % base];
	while (value /= base);
	put_field(output, field, prefix, first, end - first);
}

/* Takes what follows a '%', and returns its last character. */
static const char *put_conversion(struct output *output, const char *start, va_list *arguments)
{
	struct field field = { .padding = ' ' };
	const char *next = start;
	bool wide = false;

	for (; *next == '-' || *next == '0'; next++)
		if (*next == '-')
			field.to_the_left = true;
		else
			field.padding = '0';
	for (; *next >= '0' && *next <= '9'; next++)
		field.width = 10 * field.width + (*next - '0');
	for (; *next == 'l' || *next == 'z'; next++)
		wide = true;

	if (*next == 'd' || *next == 'i') {
		long value = wide ? va_arg(*arguments, long) : va_arg(*arguments, int);

		put_number(output, field, value < 0 ? "-" : "",
			   value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
	} else if (*next == 'u' || *next == 'x') {
		uint64_t value = va_arg(*arguments, uint64_t);

		put_number(output, field, "", wide ? value : (uint32_t)value, *next == 'u' ? 10 : 16);
	} else if (*next == 'p') {
		put_number(output, field, "0x", va_arg(*arguments, uintptr_t), 16);
	} else if (*next == 's') {
		const char *text = va_arg(*arguments, const char *);

		put_field(output, field, "", text, strlen(text));
	} else if (*next == 'c') {
		put_field(output, field, "", &(char){ va_arg(*arguments, int) }, 1);
	} else {
		/* "%%", or one that we lack. That shows as written, and skips its argument. */
		put(output, '%');
		if (*next == '%')
			return next;
		(void)va_arg(*arguments, uint64_t);
		return start - 1;
	}
	return next;
}

int vprintf(const char *format, va_list arguments)
{
	struct output output;
	va_list rest;

	output.used = output.total = 0;
	va_copy(rest, arguments);
	for (; *format; format++)
		if (*format == '%')
			format = put_conversion(&output, format + 1, &rest);
		else
			put(&output, *format);
	va_end(rest);
	console_write(output.buffer, output.used);
	return output.total;
}

int printf(const char *format, ...)
{
	va_list arguments;
	int total;

	va_start(arguments, format);
	total = vprintf(format, arguments);
	va_end(arguments);
	return total;
}

int puts(const char *text)
{
	return printf("%s\n", text);
}

int putchar(int character)
{
	printf("%c", character);
	return (unsigned char)character;
}
