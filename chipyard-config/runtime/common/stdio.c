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

/* All that stands between a '%' and its conversion. */
struct field {
	bool to_the_left, zero_padded, prefixed;
	const char *plus;
	long width, precision, bits;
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

static void put_field(struct output *output, const struct field *field, const char *prefix,
		      long zeros, const char *text, long size)
{
	long gap = field->width - (long)strlen(prefix) - zeros - size;

	for (; !field->to_the_left && gap > 0; gap--)
		put(output, ' ');
	while (*prefix)
		put(output, *prefix++);
	while (zeros--)
		put(output, '0');
	while (size--)
		put(output, *text++);
	for (; gap > 0; gap--)
		put(output, ' ');
}

static void put_number(struct output *output, const struct field *field, const char *prefix,
		       uint64_t value, const char *alphabet)
{
	char digits[22], *end = digits + sizeof(digits), *first = end;
	long least = field->precision < 0 ? 1 : field->precision, base = strlen(alphabet);

	for (; value; value /= base)
		*--first = alphabet[value % base];
	if (field->zero_padded && !field->to_the_left && field->precision < 0 &&
	    field->width > (long)strlen(prefix))
		least = field->width - strlen(prefix);
	put_field(output, field, prefix, least > end - first ? least - (end - first) : 0, first,
		  end - first);
}

static long read_count(const char **next, va_list *arguments)
{
	long count = 0;

	if (**next == '*') {
		++*next;
		return va_arg(*arguments, int);
	}
	for (; **next >= '0' && **next <= '9'; ++*next)
		count = 10 * count + (**next - '0');
	return count;
}

static struct field read_field(const char **next, va_list *arguments)
{
	struct field field = { .plus = "", .precision = -1, .bits = 32 };

	for (;; ++*next)
		if (**next == '-')
			field.to_the_left = true;
		else if (**next == '0')
			field.zero_padded = true;
		else if (**next == '#')
			field.prefixed = true;
		else if (**next == '+' || **next == ' ')
			field.plus = **next == '+' || *field.plus == '+' ? "+" : " ";
		else
			break;
	field.width = read_count(next, arguments);
	if (field.width < 0) {
		field.to_the_left = true;
		field.width = -field.width;
	}
	if (**next == '.') {
		++*next;
		field.precision = read_count(next, arguments);
	}
	for (; **next == 'h'; ++*next)
		field.bits /= 2;
	for (; **next == 'l' || **next == 'z' || **next == 'j' || **next == 't'; ++*next)
		field.bits = 64;
	return field;
}

/* Takes what follows a '%', and returns its last character. */
static const char *put_conversion(struct output *output, const char *start, va_list *arguments)
{
	const char *next = start;
	const struct field field = read_field(&next, arguments);
	const int unused_bits = 64 - field.bits;
	/* Every argument, a double too, takes one register or one doubleword of the stack. */
	const uint64_t whole = *next == '%' ? 0 : va_arg(*arguments, uint64_t);
	const uint64_t value = whole << unused_bits >> unused_bits;
	const int64_t signed_value = (int64_t)(whole << unused_bits) >> unused_bits;
	const bool prefixed = field.prefixed && value;
	const char *text = (const char *)whole;
	long size = 0;

	switch (*next) {
	case 'd':
	case 'i':
		put_number(output, &field, signed_value < 0 ? "-" : field.plus,
			   signed_value < 0 ? -(uint64_t)signed_value : value, "0123456789");
		break;
	case 'u':
		put_number(output, &field, "", value, "0123456789");
		break;
	case 'o':
		put_number(output, &field, prefixed ? "0" : "", value, "01234567");
		break;
	case 'x':
		put_number(output, &field, prefixed ? "0x" : "", value, "0123456789abcdef");
		break;
	case 'X':
		put_number(output, &field, prefixed ? "0X" : "", value, "0123456789ABCDEF");
		break;
	case 'p':
		put_number(output, &field, "0x", whole, "0123456789abcdef");
		break;
	case 's':
		while (size != field.precision && text[size])
			size++;
		put_field(output, &field, "", 0, text, size);
		break;
	case 'c':
		put_field(output, &field, "", 0, &(char){ whole }, 1);
		break;
	case '%':
		put(output, '%');
		break;
	default: /* Floating point shows as it was written. */
		put(output, '%');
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
