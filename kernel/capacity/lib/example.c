// SPDX-License-Identifier: MIT
/* Keeps a key in a domain, from its file to its last use. */
#include <capacity.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CRYPTO		1
#define KEY_FILE	"/tmp/example.key"
#define KEY_SIZE	4

struct cipher {
	DOM_PRIV unsigned char *key;
};

static void load_key(struct cipher *cipher)
{
	int fd = open(KEY_FILE, O_RDONLY);

	cipher->key = capac_malloc(KEY_SIZE);
	if (fd < 0 || !cipher->key || read(fd, cipher->key, KEY_SIZE) != KEY_SIZE)
		err(1, KEY_FILE);
	close(fd);
}

DOM_PRIV_FUNC static void scramble(const struct cipher *cipher, char *text)
{
	unsigned char stream[KEY_SIZE];

	memcpy(stream, cipher->key, KEY_SIZE);
	for (size_t i = 0; text[i]; i++)
		text[i] ^= stream[i % KEY_SIZE];
}

int main(void)
{
	const struct capac_path key = { KEY_FILE, CAPAC_OWNER(CRYPTO) };
	static struct cipher cipher;
	char text[] = "capacity";
	int fd = creat(KEY_FILE, 0600);

	if (fd < 0 || write(fd, "\1\2\3\4", KEY_SIZE) != KEY_SIZE || close(fd))
		err(1, KEY_FILE);
	if (capac_init(&(struct capac_config){ .paths = &key, .path_count = 1 }))
		err(1, "capac_init");

	capac_enter(CRYPTO, 0);
	load_key(&cipher);
	scramble(&cipher, text);
	capac_free(cipher.key);
	capac_exit();

	printf("Scrambled: %s\n", text);
	printf("Opening the key from outside: %s\n", open(KEY_FILE, O_RDONLY) < 0 ? strerror(errno) : "worked");
}
