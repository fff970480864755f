/* The part of the C library's header that the runtime has. */
#ifndef STDIO_H
#define STDIO_H

#include <stdarg.h>
#include <stddef.h>

/* Every conversion but %n and those of floating point. */
int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
int vprintf(const char *format, va_list arguments);
int puts(const char *text);
int putchar(int character);

#endif
