#include <stdint.h>
#include <string.h>

typedef uint64_t __attribute__((may_alias)) word;

static int is_aligned(const void *address)
{
	return (uintptr_t)address % sizeof(word) == 0;
}

/* Low to high, so memmove() can use it too. */
static void copy_up(unsigned char *to, const unsigned char *from, size_t size)
{
	size_t done = 0;

	if (is_aligned(to) && is_aligned(from))
		for (; size - done >= sizeof(word); done += sizeof(word))
			*(word *)(to + done) = *(const word *)(from + done);
	for (; done < size; done++)
		to[done] = from[done];
}

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
	copy_up(to, from, size);
	return to;
}

void *memmove(void *to, const void *from, size_t size)
{
	if ((uintptr_t)to - (uintptr_t)from >= size)
		copy_up(to, from, size);
	else
		while (size--)
			((char *)to)[size] = ((const char *)from)[size];
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	unsigned char *bytes = to;
	size_t done = 0;

	if (is_aligned(to))
		for (; size - done >= sizeof(word); done += sizeof(word))
			*(word *)(bytes + done) = (unsigned char)byte * 0x0101010101010101;
	for (; done < size; done++)
		bytes[done] = byte;
	return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
	for (const unsigned char *l = left, *r = right; size--; l++, r++)
		if (*l != *r)
			return *l - *r;
	return 0;
}

size_t strlen(const char *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}

int strcmp(const char *left, const char *right)
{
	while (*left && *left == *right)
		left++, right++;
	return (unsigned char)*left - (unsigned char)*right;
}

char *strcpy(char *restrict to, const char *restrict from)
{
	return memcpy(to, from, strlen(from) + 1);
}
