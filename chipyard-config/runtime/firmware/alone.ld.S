/* The firmware with no supervisor, for a program that brings its own. */
ENTRY(_start)
payload_start = 0x80200000;

SECTIONS
{
#include "sections.ld"
}
