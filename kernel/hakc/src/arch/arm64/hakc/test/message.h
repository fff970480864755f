/* SPDX-License-Identifier: GPL-2.0-only */
/* What a process asks of /dev/hakc_writer, and of the faults in the real modules. */
#ifndef _HAKC_TEST_MESSAGE_H
#define _HAKC_TEST_MESSAGE_H

#include <linux/ioctl.h>

#define HAKC_SECRET	0x21746572636573UL
#define HAKC_SLOTS	16
#define HAKC_MANY	20

struct hakc_message {
	long index;
	unsigned long value;
};

#define HAKC_PUT	_IOW('h', 1, struct hakc_message)
#define HAKC_GET	_IOWR('h', 2, struct hakc_message)

/* An option of IPv6 that planted-faults.patch adds. It takes a struct hakc_message. */
#define HAKC_IPV6_FAULT	0x4841

unsigned long hakc_reader_get(const struct hakc_message *message);

#endif
