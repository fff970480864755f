/*
 * The domain that fetches a URL. It alone may open the file of -O, and its descriptor for that file
 * can only write. The buffer between the socket and the file is private.
 */
#include <capacity.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "exits.h"

#define DOWNLOAD_DOMAIN 1

/* The file must exist before it can be private. */
static FILE *download_domain_open(const char *name, bool appends)
{
	struct capac_path path = { name, CAPAC_OWNER(DOWNLOAD_DOMAIN) };
	int fd = open(name, O_WRONLY | O_CREAT | (appends ? 0 : O_TRUNC), 0666);
	FILE *stream = NULL;

	if (fd < 0 || close(fd) || capac_init(&(struct capac_config){ &path, 1 }))
		return NULL;
	capac_enter(DOWNLOAD_DOMAIN, 0);
	fd = open(name, O_WRONLY | O_APPEND);
	if (fd >= 0)
		fd = capac_limit_fd(fd, CAPAC_WRITE);
	if (fd >= 0)
		stream = fdopen(fd, "ab");
	/* Its buffer would be ambient. */
	if (stream)
		setvbuf(stream, NULL, _IONBF, 0);
	capac_exit();
	return stream;
}

static void download_domain_enter(void)
{
	static bool has_started;

	/* With no -O, nothing has started Capacity. */
	if (!has_started && capac_init(NULL) && errno != EALREADY) {
		perror("capac_init");
		exit(WGET_EXIT_GENERIC_ERROR);
	}
	has_started = true;
	capac_enter(DOWNLOAD_DOMAIN, 0);
}

static void download_domain_close(FILE **stream)
{
	if (!*stream || *stream == stdout)
		return;
	download_domain_enter();
	if (fclose(*stream) == EOF)
		inform_exit_status(CLOSEFAILED);
	capac_exit();
	*stream = NULL;
}
