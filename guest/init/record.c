// SPDX-License-Identifier: MIT
/*
 * Records travel through the kernel's log. So they need no driver but the
 * console's, never mix with a kernel message in one line, and stay in order
 * with an oops.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "init.h"

/* The kernel takes lines of somewhat under 1,024 bytes. */
#define LINE_SIZE 900
#define BYTES_PER_LINE 600

static int log_fd = STDERR_FILENO;

void record_open(void)
{
	int fd = open("/dev/kmsg", O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		fail("/dev/kmsg");
	log_fd = fd;
}

void record(const char *format, ...)
{
	/* The user facility at the highest level, which no setting hides. */
	char line[LINE_SIZE] = "<8>@harness ";
	size_t used = strlen(line);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line + used, sizeof(line) - used - 1, format, arguments);
	va_end(arguments);
	strcat(line, "\n");
	if (write(log_fd, line, strlen(line)) < 0)
		_exit(1);
}

static void base64(char *out, const unsigned char *in, size_t size)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t i = 0; i < size; i += 3) {
		size_t left = size - i;
		uint32_t bits = in[i] << 16 | (left > 1 ? in[i + 1] << 8 : 0) |
				(left > 2 ? in[i + 2] : 0);

		for (size_t j = 0; j < 4; j++)
			*out++ = j <= left ? digits[bits >> (18 - 6 * j) & 63] : '=';
	}
	*out = '\0';
}

void record_bytes(const char *kind, const char *data, size_t size)
{
	char text[BYTES_PER_LINE / 3 * 4 + 1];

	for (size_t done = 0; done < size; done += BYTES_PER_LINE) {
		size_t left = size - done;

		base64(text, (const unsigned char *)data + done,
		       left < BYTES_PER_LINE ? left : BYTES_PER_LINE);
		record("%s %s", kind, text);
	}
}

void fail(const char *what)
{
	record("fatal %s: %s", what, strerror(errno));
	_exit(1);
}
