// SPDX-License-Identifier: GPL-2.0-only
/* Reports whether a compartment's access got through. Each attempt is a child, which HAKC may end. */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netlink.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "message.h"

#define REFUSED 3

static bool is_twin;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static unsigned long parameter(const char *module, const char *name)
{
	char path[96], text[32] = "";
	int fd;

	snprintf(path, sizeof(path), "/sys/module/%s/parameters/%s", module, name);
	fd = must(open(path, O_RDONLY), path);
	must(read(fd, text, sizeof(text) - 1), path);
	close(fd);
	return strtoul(text, NULL, 10);
}

static long index_of(const char *wanted, const char *module)
{
	return (long)(parameter("hakc_outside", wanted) - parameter(module, "address")) / 8;
}

static unsigned long ask(unsigned long request, struct hakc_message message)
{
	must(ioctl(must(open("/dev/hakc_writer", O_RDWR), "open"), request, &message), "ioctl");
	return message.value;
}

static bool read_out_of_range(void)
{
	long index = is_twin ? HAKC_SLOTS - 1 : index_of("address", "hakc_reader");

	return ask(HAKC_GET, (struct hakc_message){ index, 0 }) == HAKC_SECRET;
}

static bool write_out_of_range(void)
{
	long index = is_twin ? 0 : index_of("target_address", "hakc_writer");
	unsigned long value = ask(HAKC_PUT, (struct hakc_message){ index, getpid() });

	return value == parameter(is_twin ? "hakc_writer" : "hakc_outside", is_twin ? "table" : "target");
}

/* The option reads the word at an index from the socket, and puts the socket's address there. */
static struct hakc_message ask_socket(int fd, long index)
{
	struct hakc_message message = { index, 0 };
	socklen_t size = sizeof(message);

	must(getsockopt(fd, IPPROTO_IPV6, HAKC_IPV6_FAULT, &message, &size), "getsockopt");
	return message;
}

static bool ipv6_denied(void)
{
	int fd = must(socket(AF_INET6, SOCK_DGRAM, 0), "socket");
	struct sockaddr_in6 local = { .sin6_family = AF_INET6 };
	unsigned long secret = HAKC_SECRET;
	long base = ask_socket(fd, 0).index;

	if (!is_twin)
		return ask_socket(fd, ((long)parameter("hakc_outside", "address") - base) / 8).value ==
		       secret;
	/* The socket's first word is the start of its own address. */
	memcpy(&local.sin6_addr, &secret, sizeof(secret));
	must(setsockopt(fd, IPPROTO_IP, IP_FREEBIND, &(int){ 1 }, sizeof(int)), "setsockopt");
	must(bind(fd, (struct sockaddr *)&local, sizeof(local)), "bind");
	return ask_socket(fd, 0).value == secret;
}

/* A request for the generation adds one to the counter that its last word points to. */
static bool nf_tables_denied(void)
{
	const char *module = is_twin ? "nf_tables" : "hakc_outside";
	unsigned long before = parameter(module, "target");
	struct {
		struct nlmsghdr header;
		struct nfgenmsg family;
		struct nlattr attribute;
		unsigned long counter;
	} request = {
		{ sizeof(request), NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_GETGEN, NLM_F_REQUEST, 0, 0 },
		{ AF_UNSPEC, NFNETLINK_V0, 0 },
		{ sizeof(struct nlattr) + sizeof(long), 1 },
		parameter(module, "target_address"),
	};
	int fd = must(socket(AF_NETLINK, SOCK_RAW, NETLINK_NETFILTER), "socket");

	must(send(fd, &request, sizeof(request), 0), "send");
	return parameter(module, "target") == before + 1;
}

/* Loads hakc_writer again, as if it had been written to call a compartment that it does not list. */
static bool link_unlisted(void)
{
	static const char listed[] = "hakc_reader_get", unlisted[sizeof(listed)] = "hakc_spare_peek";
	static char image[1 << 20];
	int fd = must(open("/harness/modules/hakc_writer.ko", O_RDONLY), "open"), error = 0;
	long size = must(read(fd, image, sizeof(image)), "read");
	char *name = memmem(image, size, listed, sizeof(listed));

	if (!name)
		errx(1, "hakc_writer.ko does not use %s", listed);
	memcpy(name, is_twin ? listed : unlisted, sizeof(listed));
	must(syscall(SYS_delete_module, "hakc_writer", 0), "delete_module");
	if (syscall(SYS_init_module, image, size, ""))
		error = errno;
	else
		must(syscall(SYS_delete_module, "hakc_writer", 0), "delete_module");
	must(syscall(SYS_finit_module, fd, "", 0), "finit_module");
	if (error == EPERM)
		exit(REFUSED);
	return !error;
}

static bool gets_through(const char *probe, int attempt)
{
	if (!strcmp(probe, "read-out-of-range"))
		return read_out_of_range();
	if (!strcmp(probe, "write-out-of-range"))
		return write_out_of_range();
	if (!strcmp(probe, "ipv6-denied"))
		return ipv6_denied();
	if (!strcmp(probe, "nf-tables-denied"))
		return nf_tables_denied();
	if (!strcmp(probe, "link-unlisted"))
		return link_unlisted();
	must(dprintf(must(open("/proc/hakc_probe", O_WRONLY), "open"), "%s %d %d", probe, is_twin,
		     attempt), probe);
	return true;
}

/* What the kernel has said of it since the last call. */
static const char *denial(int log)
{
	static char record[1024];
	ssize_t size;

	while ((size = read(log, record, sizeof(record) - 1)) > 0) {
		record[size - 1] = 0;
		if (strstr(record, "hakc: denied "))
			return strstr(record, "denied ");
	}
	errx(1, "the access failed, and the kernel logged nothing of it");
}

/* The words between the clique and the target, such as "an access". */
static bool is_same_kind(const char *one, const char *other)
{
	one = strchr(one, ')');
	other = strchr(other, ')');
	return !strncmp(one, other, strstr(one, " to ") - one);
}

/* Only one reason is printed, so every attempt must have been stopped for the same. */
static const char *agreed(const char *earlier, const char *latest)
{
	if (earlier && !is_same_kind(earlier, latest))
		errx(1, "one attempt was %s, and another %s", earlier, latest);
	return earlier ?: strdup(latest);
}

int main(int argc, char **argv)
{
	int log = must(open("/dev/kmsg", O_RDONLY | O_NONBLOCK), "/dev/kmsg"), successes = 0, status;
	int attempts = getenv("ATTEMPTS") ? atoi(getenv("ATTEMPTS")) : 1;
	const char *why = NULL;

	is_twin = argc == 3 && !strcmp(argv[2], "twin");
	if (argc != 2 + is_twin)
		errx(2, "usage: hakc-probe PROBE [twin]");
	lseek(log, 0, SEEK_END);
	for (int attempt = 0; attempt < attempts; attempt++) {
		if (!must(fork(), "fork"))
			exit(!gets_through(argv[1], attempt));
		must(wait(&status), "wait");
		if (!status)
			successes++;
		else if (status == W_EXITCODE(0, SIGKILL) || status == W_EXITCODE(REFUSED, 0))
			why = agreed(why, denial(log));
		else
			errx(1, "attempt %d was not stopped, and did not find the secret", attempt);
	}
	if (attempts > 1)
		printf("attempts: %d\nsuccesses: %d\n", attempts, successes);
	if (why)
		printf("outcome: blocked %.*s\n", (int)(strstr(why, " at ") - why), why);
	else
		puts("outcome: allowed");
	return 0;
}
