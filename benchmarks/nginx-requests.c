// SPDX-License-Identifier: MIT
/*
 * Asks the server at $PORT for /payload, one request at a time on one connection. Unlike wrk, it
 * can be brief on a simulated core. On one CPU, whatever time it does not use is the server's.
 */
#include <netinet/in.h>
#include <sys/socket.h>

#include "bench.h"

#define LARGEST (1 << 20)

static const char request[] = "GET /payload HTTP/1.1\r\nHost: guest\r\n\r\n";
static char reply[LARGEST + 4096];

static int connect_to_server(int port)
{
	struct sockaddr_in address = { AF_INET, htons(port), { htonl(INADDR_LOOPBACK) }, { 0 } };
	int fd = TRY(socket(AF_INET, SOCK_STREAM, 0));

	TRY(connect(fd, (struct sockaddr *)&address, sizeof(address)));
	return fd;
}

/* Every reply has the first one's length, so only that one's header is searched for its end. */
static void ask(int fd, size_t payload)
{
	static size_t length;
	size_t done = 0, got;

	TRY(write(fd, request, sizeof(request) - 1));
	while (!length || done < length) {
		if (!(got = TRY(read(fd, reply + done, sizeof(reply) - 1 - done))))
			errx(1, "the server hung up");
		done += got;
		if (!length && strstr(reply, "\r\n\r\n"))
			length = strstr(reply, "\r\n\r\n") + 4 - reply + payload;
	}
	if (done != length || memcmp(reply, "HTTP/1.1 200 ", 13))
		errx(1, "the server's reply is wrong: %.40s", reply);
}

static double seconds_on(clockid_t clock)
{
	struct timespec time;

	TRY(clock_gettime(clock, &time));
	return time.tv_sec + time.tv_nsec * 1e-9;
}

static double seconds_of_others(void)
{
	return now() - seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

int main(int argc, char **argv)
{
	const char *effort = getenv("HARNESS_EFFORT"), *port = getenv("PORT");
	long count = SIZE(1000, 24) * (effort ? atol(effort) : 1);
	long payload = argc == 2 ? atol(argv[1]) : -1, first_counted = count / 10, i = 0;
	double started, others_started, elapsed, others;
	int fd;

	if (payload < 0 || payload > LARGEST || count < 1 || !port)
		errx(2, "usage: PORT=N nginx-requests SIZE, up to %d bytes", LARGEST);
	fd = connect_to_server(atoi(port));
	if (is_simulated()) {
		for (long end = brief_begin(SET_UP, count); i < end; i++)
			ask(fd, payload);
		first_counted = brief_begin(WARM_UP, count);
	}
	for (; i < first_counted; i++)
		ask(fd, payload);

	others_started = seconds_of_others();
	started = start_timing();
	if (is_simulated())
		brief_begin(COUNTED, count);
	for (; i < count; i++)
		ask(fd, payload);
	if (is_simulated())
		brief_end();
	elapsed = seconds_since(started);
	others = seconds_of_others() - others_started;

	measured_operations(count - first_counted);
	printf("metric: server_seconds_per_request %#.9g s\n", others / (count - first_counted));
	if (is_simulated())
		brief_report(count);
	else
		printf("metric: seconds_per_op %#.9g s\n", elapsed / (count - first_counted));
	return 0;
}
