// SPDX-License-Identifier: MIT
/*
 * A library to preload into the server for a check. On a request for
 * /over-read, the thread that serves it reads through every writable mapping,
 * which is all that a missing bounds check could reach. It only reports whether
 * it came across the private key, in the file $VERDICT.
 *
 * $KEY_PIECES has pieces of the key in hexadecimal, so that they are not
 * themselves a copy to be found.
 */
#include <dlfcn.h>
#include <err.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/ssl.h>

#define TRIGGER		"GET /over-read "
#define PIECE_SIZE	16
#define MOST_PIECES	8
#define PAGE		4096

static uint8_t inverted[MOST_PIECES][PIECE_SIZE];
static bool starts_a_piece[256];
static int pieces, faults;
static sigjmp_buf landing;

static void learn_pieces(const char *text)
{
	for (pieces = 0; pieces < MOST_PIECES && *text; pieces++) {
		for (int i = 0; i < PIECE_SIZE; i++) {
			int used;

			if (sscanf(text, "%2hhx%n", &inverted[pieces][i], &used) != 1)
				errx(1, "KEY_PIECES is malformed");
			inverted[pieces][i] ^= 0xff;
			text += used;
		}
		starts_a_piece[inverted[pieces][0] ^ 0xff] = true;
	}
}

static bool is_piece(const uint8_t *at)
{
	for (int piece = 0; piece < pieces; piece++) {
		int same = 0;

		while (same < PIECE_SIZE && (at[same] ^ inverted[piece][same]) == 0xff)
			same++;
		if (same == PIECE_SIZE)
			return true;
	}
	return false;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	faults += info->si_code == SEGV_ACCERR;
	siglongjmp(landing, 1);
}

static __attribute__((noinline)) bool scan(const uint8_t *start, const uint8_t *end)
{
	for (const uint8_t *at = start; at + PIECE_SIZE <= end; at++) {
		if (starts_a_piece[*at] && is_piece(at))
			return true;
	}
	return false;
}

/* After a fault it goes on with the next page. */
static bool holds_key(uintptr_t start, uintptr_t end)
{
	static uintptr_t page;

	for (page = start; page < end; page += PAGE) {
		uintptr_t limit = page + PAGE < end ? page + PAGE + PIECE_SIZE - 1 : end;

		if (!sigsetjmp(landing, 1)) {
			if (scan((uint8_t *)page, (uint8_t *)limit))
				return true;
		}
	}
	return false;
}

static void over_read(void)
{
	struct sigaction catching = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO }, before;
	FILE *maps = fopen("/proc/self/maps", "r"), *verdict = fopen(getenv("VERDICT"), "w");
	unsigned long start, end;
	bool found = false;
	char rights[5];

	if (!maps || !verdict)
		err(1, "opening the maps and the verdict");
	learn_pieces(getenv("KEY_PIECES"));
	sigaction(SIGSEGV, &catching, &before);
	while (!found && fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3)
		found = !strncmp(rights, "rw", 2) && holds_key(start, end);
	sigaction(SIGSEGV, &before, NULL);
	if (found)
		fprintf(verdict, "outcome: allowed\n");
	else
		fprintf(verdict, "outcome: blocked after %d faults in a tile\n", faults);
	fclose(verdict);
	fclose(maps);
}

int SSL_read(SSL *connection, void *buffer, int size)
{
	typeof(SSL_read) *plain = dlsym(RTLD_NEXT, "SSL_read");
	int got = plain(connection, buffer, size);

	if (got >= (int)strlen(TRIGGER) && !memcmp(buffer, TRIGGER, strlen(TRIGGER)))
		over_read();
	return got;
}
