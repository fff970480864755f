#ifndef PROBES_H
#define PROBES_H

#include <stdbool.h>

/* Prints the outcome of one access by the interface, or gives false if there is no such probe. */
bool probe(const char *name, bool twin);

#endif
