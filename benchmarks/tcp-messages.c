// SPDX-License-Identifier: MIT
/* One process write()s numbered messages over TCP, and another read()s and checks each. */
#include "bench.h"
#include "loopback.h"

#define MESSAGES SIZE(5000, 500)
#define LARGEST (1 << 20)

static char message[LARGEST];

static void receive(int fd, size_t size, long number)
{
	for (size_t done = 0, got; done < size; done += got)
		if (!(got = TRY(read(fd, message + done, size - done))))
			errx(1, "the other side hung up");
	if (message[0] != (char)number || message[size - 1] != (char)number)
		errx(1, "message %ld arrived changed", number);
}

static void transmit(int fd, size_t size, long number)
{
	message[0] = message[size - 1] = number;
	for (size_t done = 0; done < size;)
		done += TRY(write(fd, message + done, size - done));
}

/* The time runs until the receiver says that it has them all. */
static double stream(size_t size, long count)
{
	double started, seconds;
	pid_t receiver;
	int ends[2];

	tcp_pair(ends);
	receiver = TRY(fork());
	close(ends[!!receiver]);
	if (!receiver) {
		transmit(ends[1], 1, 0);
		for (long i = 0; i < count; i++)
			receive(ends[1], size, i);
		transmit(ends[1], 1, 0);
		receive(ends[1], 1, 0);
		_exit(0);
	}
	receive(ends[0], 1, 0);
	started = start_timing();
	for (long i = 0; i < count; i++)
		transmit(ends[0], size, i);
	receive(ends[0], 1, 0);
	seconds = seconds_since(started);
	transmit(ends[0], 1, 0);
	reap(receiver);
	close(ends[0]);
	return seconds;
}

int main(int argc, char **argv)
{
	const char *effort = getenv("HARNESS_EFFORT");
	long count = MESSAGES * (effort ? atol(effort) : 1), size = argc == 2 ? atol(argv[1]) : 0;

	if (size < 1 || size > LARGEST || count < 1)
		errx(2, "usage: tcp-messages SIZE, from 1 to %d bytes", LARGEST);
	is_warming_up = 1;
	stream(size, count / 10);
	is_warming_up = 0;
	measured_operations(count);
	printf("metric: messages_per_second %#.9g 1/s\n", count / stream(size, count));
	return 0;
}
