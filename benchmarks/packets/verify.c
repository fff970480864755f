/* What must leave the NAT, worked out a byte at a time from the RFCs' layouts. */
#include <string.h>

#include "packet.h"

#define HIGH_LOW(value) (uint8_t)((value) >> 8), (uint8_t)(value)

static void put_checksum(uint8_t *field, const uint8_t *bytes, size_t size, uint64_t sum)
{
	for (size_t offset = 0; offset < size; offset += 2)
		sum += bytes[offset] << 8 | bytes[offset + 1];
	sum = 0xffff - sum % 0xffff;
	field[0] = sum >> 8;
	field[1] = sum;
}

bool is_correct_output(const struct packet *packet, long number, size_t size)
{
	const uint8_t byte = 'a' + number % 26;
	uint8_t header[] = {
		0x45, 0, HIGH_LOW(28 + size), HIGH_LOW(number), 0, 0, 64, 17, 0, 0,
		192, 0, 2, 1 + number % 4, 10, 0, 0, 1 + number % 9,
		HIGH_LOW(5000), HIGH_LOW(8000 + number % 9), HIGH_LOW(8 + size), 0, 0,
	};

	put_checksum(header + 10, header, 20, 0);
	put_checksum(header + 26, header + 12, 16, 17 + 8 + size + byte * 0x0101 * (size / 2));
	for (size_t word = 0; word < size / 8; word++)
		if (packet->payload[word] != byte * 0x0101010101010101UL)
			return false;
	return !memcmp(&packet->version_and_length, header, sizeof(header));
}
