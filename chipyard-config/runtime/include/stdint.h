/* GCC has all of it, but looks for a C library's first. */
#include <stdint-gcc.h>
