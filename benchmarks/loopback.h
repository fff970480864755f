/* SPDX-License-Identifier: MIT */
/* Sockets that are connected to each other over the loopback interface. */
#ifndef LOOPBACK_H
#define LOOPBACK_H

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "bench.h"

static inline int loopback_socket(int type)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, { 0 } };
	int fd = TRY(socket(AF_INET, type, 0));

	TRY(bind(fd, (struct sockaddr *)&address, sizeof(address)));
	return fd;
}

static inline void connect_to(int fd, int peer)
{
	struct sockaddr_in address;
	socklen_t size = sizeof(address);

	TRY(getsockname(peer, (struct sockaddr *)&address, &size));
	TRY(connect(fd, (struct sockaddr *)&address, size));
}

/* Each write is sent at once. */
static inline void tcp_pair(int ends[2])
{
	int listener = loopback_socket(SOCK_STREAM), on = 1;

	TRY(listen(listener, 1));
	ends[0] = loopback_socket(SOCK_STREAM);
	connect_to(ends[0], listener);
	ends[1] = TRY(accept(listener, NULL, NULL));
	for (int i = 0; i < 2; i++)
		TRY(setsockopt(ends[i], IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)));
	close(listener);
}

#endif
