/* As one would deploy it: private stacks and tables, and checked gates. */
#include "pipeline.h"

SC_PRIVATE(FIREWALL) static struct rules blocked;
SC_PRIVATE(NAT) static struct rules mappings;

#define MOST_PACKETS 16
SC_PRIVATE(FIREWALL) static struct packet *drivers_packets[MOST_PACKETS];
SC_PRIVATE(FIREWALL) static struct trip firewalls_trip;
SC_PRIVATE(NAT) static struct trip nats_trip;
static const struct trip *drivers_trips;

/*
 * A stage keeps a pointer only after RECV has shown that its caller held that cell. The image's own
 * cells touch each other, so it refuses those: past the end of any other lies a gap, which faults.
 */
static bool is_in_image(const struct packet *packet)
{
	extern const char pool_start[];

	return (uintptr_t)packet < (uintptr_t)pool_start;
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_starts, void)
{
	firewall_init(&blocked);
	return 0;
}

SC_GATE(NAT, SC_FROM(DRIVER), nat_starts, void)
{
	nat_init(&mappings);
	return 0;
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_takes, struct packet *copy, long size, long tuned)
{
	if (is_in_image(copy))
		return false;
	sc_recv(copy, DRIVER, SC_RW);
	sc_grant(copy, NAT, SC_R);
	firewalls_trip = (struct trip){ NULL, copy, NULL, size, tuned };
	return true;
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_learns, struct packet *packet, unsigned long number)
{
	if (is_in_image(packet))
		return false;
	sc_recv(packet, DRIVER, SC_R);
	drivers_packets[number % MOST_PACKETS] = packet;
	return true;
}

SC_GATE(NAT, SC_FROM(DRIVER), nat_takes, struct packet *from, struct packet *to, long size,
	long tuned)
{
	if (is_in_image(from) || is_in_image(to))
		return false;
	sc_recv(from, FIREWALL, SC_R);
	sc_recv(to, DRIVER, SC_RW);
	nats_trip = (struct trip){ NULL, from, to, size, tuned };
	return true;
}

static void prepare(enum handover handover, const struct trip *trips, int count)
{
	firewall_starts();
	nat_starts();
	drivers_trips = trips;
	if (handover != BY_COPY)
		return;
	sc_tfer(trips->firewalls_copy, FIREWALL, SC_RW);
	firewall_takes(trips->firewalls_copy, trips->size, trips->tuned);
	sc_grant(trips->nats_copy, NAT, SC_RW);
	sc_prot(trips->nats_copy, SC_R); /* To verify what leaves. */
	nat_takes(trips->firewalls_copy, trips->nats_copy, trips->size, trips->tuned);
	for (int number = 0; number < count; number++) {
		sc_grant(trips[number].packet, FIREWALL, SC_R);
		firewall_learns(trips[number].packet, number);
	}
}

SC_GATE(NAT, SC_FROM(FIREWALL), nat_copies, void)
{
	const struct trip *trip = &nats_trip;

	copy_packet(trip->nats_copy, trip->firewalls_copy, trip->size, trip->tuned);
	return nat_translates(&mappings, trip->nats_copy);
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_copies, unsigned long number)
{
	const struct trip *trip = &firewalls_trip;

	copy_packet(trip->firewalls_copy, drivers_packets[number % MOST_PACKETS], trip->size,
		    trip->tuned);
	return firewall_passes(&blocked, trip->firewalls_copy) && nat_copies();
}

static bool by_copy(const struct trip *trip)
{
	return firewall_copies(trip - drivers_trips);
}

SC_GATE(NAT, SC_FROM(FIREWALL), nat_receives, struct packet *packet)
{
	bool sent;

	if (is_in_image(packet))
		return false;
	sc_recv(packet, FIREWALL, SC_RW);
	sent = nat_translates(&mappings, packet);
	sc_inval(packet);
	return sent;
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_receives, struct packet *packet)
{
	if (is_in_image(packet))
		return false;
	sc_recv(packet, DRIVER, SC_RW);
	if (!firewall_passes(&blocked, packet)) {
		sc_inval(packet);
		return false;
	}
	sc_tfer(packet, NAT, SC_RW);
	return nat_receives(packet);
}

static bool by_transfer(const struct trip *trip)
{
	sc_tfer(trip->packet, FIREWALL, SC_RW);
	return firewall_receives(trip->packet);
}

const struct pipeline pipeline = { prepare, { NULL, by_copy, by_transfer } };
