/* The driver's generator, the firewall and the NAT. They know nothing of divisions. */
#include "packet.h"

typedef uint16_t __attribute__((may_alias)) half;
typedef uint64_t __attribute__((may_alias)) word;

static uint16_t folded(uint64_t sum)
{
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return sum;
}

static uint16_t ip_header_sum(const struct packet *packet)
{
	const half *halves = (const half *)&packet->version_and_length;
	uint64_t sum = 0;

	for (int number = 0; number < IP_HEADER_SIZE / 2; number++)
		sum += halves[number];
	return folded(sum);
}

/* In UDP, 0 means that there is no checksum. */
static uint16_t udp_checksum(uint64_t sum)
{
	return (uint16_t)~folded(sum) ?: 0xffff;
}

/* The payload is one byte repeated, so its checksum takes no pass over it. */
void generate(struct packet *packet, long number, size_t size, bool tuned)
{
	const uint8_t byte = 'a' + number % 26;
	const uint16_t length = NETWORK16(UDP_HEADER_SIZE + size);

	*packet = (struct packet){
		.version_and_length = VERSION_AND_LENGTH,
		.total_length = NETWORK16(IP_HEADER_SIZE + UDP_HEADER_SIZE + size),
		.identification = NETWORK16(number),
		.time_to_live = 64,
		.protocol = PROTOCOL_UDP,
		.source = SOURCE_OF(number),
		.destination = PUBLIC_ADDRESS,
		.source_port = NETWORK16(5000),
		.destination_port = NETWORK16(FIRST_PORT + number % PORTS),
		.udp_length = length,
	};
	packet->ip_checksum = ~ip_header_sum(packet);
	packet->udp_checksum = udp_checksum((uint64_t)packet->source + packet->destination +
					    NETWORK16(PROTOCOL_UDP) + 2 * length + packet->source_port +
					    packet->destination_port + byte * 0x0101 * (size / 2));
	if (tuned) {
		for (volatile word *next = packet->payload, *end = next + size / 8; next < end; next += 8)
#pragma GCC unroll 8
			for (int offset = 0; offset < 8; offset++)
				next[offset] = byte * 0x0101010101010101UL;
	} else {
		for (size_t offset = 0; offset < size; offset++)
			((volatile uint8_t *)packet->payload)[offset] = byte;
	}
}

/* As published, a word at a time. Tuned, four loads are in flight before their stores. */
void copy_packet(struct packet *to, const struct packet *from, size_t size, bool tuned)
{
	const volatile word *source = (const word *)from, *end = source + (sizeof(*from) + size) / 8;
	volatile word *target = (word *)to;

	for (; tuned && source < end; source += 4, target += 4) {
		word a = source[0], b = source[1], c = source[2], d = source[3];

		target[0] = a;
		target[1] = b;
		target[2] = c;
		target[3] = d;
	}
	while (source < end)
		*target++ = *source++;
}

/* The bucket that holds the key, or else where it would go. */
static size_t bucket_for(const struct rules *rules, uint32_t key)
{
	size_t bucket = key * 0x9e3779b1u / (UINT32_MAX / BUCKETS + 1);

	while (rules->buckets[bucket].key && rules->buckets[bucket].key != key)
		bucket = (bucket + 1) % BUCKETS;
	return bucket;
}

static void add_rule(struct rules *rules, struct rule rule)
{
	rules->buckets[bucket_for(rules, rule.key)] = rule;
}

void firewall_init(struct rules *blocked)
{
	add_rule(blocked, (struct rule){ .key = BLOCKED_SOURCE });
	add_rule(blocked, (struct rule){ .key = ADDRESS(203, 0, 113, 7) });
	add_rule(blocked, (struct rule){ .key = ADDRESS(203, 0, 113, 8) });
}

bool firewall_passes(const struct rules *blocked, const struct packet *packet)
{
	return packet->version_and_length == VERSION_AND_LENGTH && ip_header_sum(packet) == 0xffff &&
	       !blocked->buckets[bucket_for(blocked, packet->source)].key;
}

void nat_init(struct rules *mappings)
{
	for (int port = FIRST_PORT; port < FIRST_PORT + PORTS; port++)
		add_rule(mappings, (struct rule){
			NETWORK16(port), INNER_ADDRESS(port), NETWORK16(INNER_PORT(port)) });
}

/* It adjusts both checksums by what changes, as in RFC 1624. */
bool nat_translates(const struct rules *mappings, struct packet *packet)
{
	const struct rule *rule = &mappings->buckets[bucket_for(mappings, packet->destination_port)];
	const uint64_t change = (uint64_t)~packet->destination + rule->address;

	if (packet->protocol != PROTOCOL_UDP || !rule->key)
		return false;
	packet->ip_checksum = ~folded((uint16_t)~packet->ip_checksum + change);
	packet->udp_checksum = udp_checksum((uint16_t)~packet->udp_checksum + change +
					    (uint16_t)~packet->destination_port + rule->port);
	packet->destination = rule->address;
	packet->destination_port = rule->port;
	return true;
}
