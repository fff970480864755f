/* UDP over IPv4, and the three network functions. Header fields are in network order. */
#ifndef PACKET_H
#define PACKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IP_HEADER_SIZE 20
#define UDP_HEADER_SIZE 8
#define VERSION_AND_LENGTH 0x45
#define PROTOCOL_UDP 17

struct packet {
	uint32_t headroom; /* It aligns the payload. */
	uint8_t version_and_length, service;
	uint16_t total_length, identification, fragment;
	uint8_t time_to_live, protocol;
	uint16_t ip_checksum;
	uint32_t source, destination;
	uint16_t source_port, destination_port, udp_length, udp_checksum;
	uint64_t payload[];
};

#define NETWORK16(value) ((uint16_t)((value) << 8 | (uint16_t)(value) >> 8))
#define ADDRESS(a, b, c, d) ((uint32_t)(d) << 24 | (c) << 16 | (b) << 8 | (a))

/* The published traffic: four sources, of which one is blocked, and nine ports. */
#define SOURCE_OF(number) ADDRESS(192, 0, 2, 1 + (number) % 4)
#define BLOCKED_SOURCE SOURCE_OF(3)
#define FIRST_PORT 10000
#define PORTS 9
#define PUBLIC_ADDRESS ADDRESS(198, 51, 100, 1)
#define INNER_ADDRESS(port) ADDRESS(10, 0, 0, 1 + (port) - FIRST_PORT)
#define INNER_PORT(port) ((port) - FIRST_PORT + 8000)

/* A hash table with open addressing. No key is 0. */
#define BUCKETS 32
struct rules {
	struct rule {
		uint32_t key, address;
		uint16_t port;
	} buckets[BUCKETS];
};

void generate(struct packet *packet, long number, size_t size, bool tuned);
void copy_packet(struct packet *to, const struct packet *from, size_t size, bool tuned);
void firewall_init(struct rules *blocked);
bool firewall_passes(const struct rules *blocked, const struct packet *packet);
void nat_init(struct rules *mappings);
bool nat_translates(const struct rules *mappings, struct packet *packet);

/* It shares no code with the rest. */
bool is_correct_output(const struct packet *packet, long number, size_t size);

#endif
