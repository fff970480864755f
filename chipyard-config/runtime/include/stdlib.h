/* The part of the C library's header that the runtime has. For memory, see sc_cell_create(). */
#ifndef STDLIB_H
#define STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

_Noreturn void exit(int status);
_Noreturn void abort(void);
long atol(const char *text);
int atoi(const char *text);

#endif
