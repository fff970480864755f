#ifndef CONSOLE_H
#define CONSOLE_H

#include <stddef.h>

/* What printf() needs. The firmware, the supervisor and the library each have their own. */
void console_write(const char *text, size_t size);

#endif
