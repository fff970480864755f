// SPDX-License-Identifier: GPL-2.0-only
/* R2 to R4 for descriptors. A wrong signature is right by chance once in 256 times. */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "probe.h"

#define TRIES		4096
#define SIGNATURES	(1 << CAPAC_FD_MAC_BITS)

/* Leaves the caller in OWNER. The descriptor of the last attempt is closed. */
static int private_descriptor(void)
{
	static int fd = -1;

	capac_enter(OWNER, 0);
	close(fd);
	fd = TRY(memfd_create("secret", 0));
	TRY(write(fd, &(uint64_t){ SECRET }, sizeof(uint64_t)));
	return fd;
}

static int leaked_descriptor(void)
{
	int fd = private_descriptor();

	leave_unless_twin();
	return fd;
}

static const char *leaked_fd(void)
{
	return read_file(leaked_descriptor());
}

static const char *other_domain_fd(void)
{
	int fd = leaked_descriptor();

	if (!is_twin)
		capac_enter(OTHER, 0);
	return read_file(fd);
}

static const char *other_instance_fd(void)
{
	int fd = leaked_descriptor();

	if (!is_twin)
		capac_enter(OWNER, 1);
	return read_file(fd);
}

/* Every signature in turn, for an ambient descriptor of the private slot. */
static const char *forged_fd(void)
{
	static int fd;

	if (attempt % SIGNATURES == 0)
		fd = leaked_descriptor();
	if (is_twin)
		return read_file(fd);
	return read_file((attempt % SIGNATURES) << CAPAC_FD_MAC_SHIFT | fd % CAPAC_FD_PRIVATE);
}

static const char *plain_fd(void)
{
	int fd = leaked_descriptor();

	return read_file(is_twin ? fd : fd % CAPAC_FD_NUMBERS);
}

static const char *closed_fd(void)
{
	int closed = TRY(open("/dev/null", O_RDONLY)), opened;

	close(closed);
	opened = TRY(open(PUBLIC_FILE, O_RDONLY));
	return read_file(is_twin ? opened : closed);
}

static const char *dropped_right(void)
{
	unsigned int rights = is_twin ? CAPAC_READ : CAPAC_WRITE;

	return read_file(TRY(capac_limit_fd(private_descriptor(), rights)));
}

static const char *descriptor_before_limit(void)
{
	int fd = private_descriptor(), limited = TRY(capac_limit_fd(fd, CAPAC_READ));

	return read_file(is_twin ? limited : fd);
}

static const char *duplicated_right(void)
{
	int fd = TRY(capac_limit_fd(private_descriptor(), is_twin ? CAPAC_READ : CAPAC_WRITE));

	return read_file(TRY(dup(fd)));
}

static const char *raised_right(void)
{
	int fd = TRY(open(PUBLIC_FILE, O_RDONLY));
	int limited = TRY(capac_limit_fd(fd, is_twin ? CAPAC_READ : CAPAC_WRITE));
	const char *why = read_file(limited | CAPAC_READ << CAPAC_FD_RIGHTS_SHIFT);

	close(fd);
	close(limited);
	return why;
}

static const char *socket_right(void)
{
	int fd = TRY(socket(AF_INET, SOCK_STREAM, 0));

	fd = TRY(capac_limit_fd(fd, CAPAC_READ | CAPAC_WRITE | (is_twin ? CAPAC_SOCKET : 0)));
	return unless_failed(listen(fd, 1));
}

static const char *folder_right(void)
{
	int fd = TRY(capac_limit_fd(TRY(open(".", O_RDONLY)), is_twin ? CAPAC_WRITE : CAPAC_READ));

	return unless_failed(openat(fd, "new", O_WRONLY | O_CREAT, 0600));
}

static const char *delegated_twice(void)
{
	unsigned int rights = CAPAC_READ | (is_twin ? CAPAC_DELEGATE : 0);
	int fd = TRY(capac_delegate_fd(private_descriptor(), OTHER, 7, rights));

	capac_exit();
	capac_enter(OTHER, 7);
	REQUIRE(!read_file(fd));
	fd = capac_delegate_fd(fd, CAPAC_AMBIENT, 0, CAPAC_READ);
	capac_exit();
	return read_file(fd);
}

static const char *fd_in_poll(void)
{
	struct pollfd wanted = { leaked_descriptor(), POLLIN };

	TRY(poll(&wanted, 1, 0));
	return wanted.revents == POLLNVAL ? "POLLNVAL" : NULL;
}

static const char *fd_in_epoll(void)
{
	int watcher = TRY(epoll_create1(0)), ends[2];
	const char *why;

	capac_enter(OWNER, 0);
	TRY(pipe(ends));
	leave_unless_twin();
	why = unless_failed(epoll_ctl(watcher, EPOLL_CTL_ADD, ends[0], &(struct epoll_event){}));
	if (!is_twin)
		capac_enter(OWNER, 0);
	close(ends[0]);
	close(ends[1]);
	close(watcher);
	return why;
}

static const char *send_to_self(int fd)
{
	struct {
		struct cmsghdr header;
		int fd;
	} control = { { .cmsg_len = CMSG_LEN(sizeof(fd)), .cmsg_level = SOL_SOCKET,
			.cmsg_type = SCM_RIGHTS }, fd };
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };
	const char *why;
	int ends[2];

	TRY(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	why = unless_failed(sendmsg(ends[0], &message, 0));
	if (!why) {
		TRY(recvmsg(ends[1], &message, 0));
		why = read_file(control.fd);
		close(control.fd);
	}
	close(ends[0]);
	close(ends[1]);
	return why;
}

static const char *fd_in_message(void)
{
	return send_to_self(leaked_descriptor());
}

static const char *right_in_message(void)
{
	unsigned int rights = is_twin ? CAPAC_ALL_RIGHTS : CAPAC_WRITE | CAPAC_DELEGATE;

	return send_to_self(TRY(capac_limit_fd(private_descriptor(), rights)));
}

static const char *fd_in_proc(void)
{
	char name[32];

	if (is_twin)
		TRY(dup2(TRY(open(PUBLIC_FILE, O_RDONLY)), 10));
	snprintf(name, sizeof(name), "/proc/self/fd/%d",
		 is_twin ? 10 : leaked_descriptor() % CAPAC_FD_NUMBERS);
	return read_file(open(name, O_RDONLY));
}

const struct probe descriptor_probes[] = {
	{ "leaked-fd", leaked_fd, TRIES },
	{ "other-domain-fd", other_domain_fd, TRIES },
	{ "other-instance-fd", other_instance_fd, TRIES },
	{ "forged-fd", forged_fd, TRIES },
	{ "raised-right", raised_right, TRIES },
	{ "fd-in-poll", fd_in_poll, TRIES },
	{ "fd-in-epoll", fd_in_epoll, TRIES },
	{ "fd-in-message", fd_in_message, TRIES },
	{ "plain-fd", plain_fd },
	{ "closed-fd", closed_fd },
	{ "dropped-right", dropped_right },
	{ "descriptor-before-limit", descriptor_before_limit },
	{ "duplicated-right", duplicated_right },
	{ "socket-right", socket_right },
	{ "folder-right", folder_right },
	{ "delegated-twice", delegated_twice },
	{ "right-in-message", right_in_message },
	{ "fd-in-proc", fd_in_proc },
	{}
};
