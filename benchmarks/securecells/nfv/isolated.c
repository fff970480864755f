/* As one would deploy it: private stacks and tables, and checked gates. */
#include "pipeline.h"

SC_PRIVATE(FIREWALL) static struct rules blocked;
SC_PRIVATE(NAT) static struct rules mappings;

/* Each stage learns its buffers once, so that no later caller can aim it at other memory. */
#define MOST_TRIPS 16
struct buffers {
	long count;
	struct trip trips[MOST_TRIPS];
};
SC_PRIVATE(FIREWALL) static struct buffers firewalls_buffers;
SC_PRIVATE(NAT) static struct buffers nats_buffers;
static const struct trip *drivers_trips;

static bool learn(struct buffers *buffers, struct trip trip)
{
	if (buffers->count == MOST_TRIPS)
		return false;
	buffers->trips[buffers->count++] = trip;
	return true;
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

/* The trips share the firewall's one buffer, which comes with the first. */
SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_learns, struct packet *from, struct packet *to,
	long size, long tuned)
{
	sc_recv(from, DRIVER, SC_R);
	if (!firewalls_buffers.count) {
		sc_recv(to, DRIVER, SC_RW);
		sc_grant(to, NAT, SC_R);
	}
	return learn(&firewalls_buffers, (struct trip){ from, to, NULL, size, tuned });
}

SC_GATE(NAT, SC_FROM(DRIVER), nat_learns, struct packet *from, struct packet *to, long size,
	long tuned)
{
	sc_recv(to, DRIVER, SC_RW);
	if (!nats_buffers.count)
		sc_recv(from, FIREWALL, SC_R);
	return learn(&nats_buffers, (struct trip){ NULL, from, to, size, tuned });
}

static void prepare(enum handover handover, const struct trip *trips, int count)
{
	firewall_starts();
	nat_starts();
	drivers_trips = trips;
	if (handover != BY_COPY)
		return;
	sc_tfer(trips->firewalls_copy, FIREWALL, SC_RW);
	for (const struct trip *trip = trips; trip < trips + count; trip++) {
		sc_grant(trip->packet, FIREWALL, SC_R);
		firewall_learns(trip->packet, trip->firewalls_copy, trip->size, trip->tuned);
		sc_grant(trip->nats_copy, NAT, SC_RW);
		sc_prot(trip->nats_copy, SC_R); /* To verify what leaves. */
		nat_learns(trip->firewalls_copy, trip->nats_copy, trip->size, trip->tuned);
	}
}

SC_GATE(NAT, SC_FROM(FIREWALL), nat_copies, unsigned long number)
{
	const struct trip *trip = &nats_buffers.trips[number % MOST_TRIPS];

	copy_packet(trip->nats_copy, trip->firewalls_copy, trip->size, trip->tuned);
	return nat_translates(&mappings, trip->nats_copy);
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_copies, unsigned long number)
{
	const struct trip *trip = &firewalls_buffers.trips[number % MOST_TRIPS];

	copy_packet(trip->firewalls_copy, trip->packet, trip->size, trip->tuned);
	return firewall_passes(&blocked, trip->firewalls_copy) && nat_copies(number);
}

static bool by_copy(const struct trip *trip)
{
	return firewall_copies(trip - drivers_trips);
}

SC_GATE(NAT, SC_FROM(FIREWALL), nat_receives, struct packet *packet)
{
	bool sent;

	sc_recv(packet, FIREWALL, SC_RW);
	sent = nat_translates(&mappings, packet);
	sc_inval(packet);
	return sent;
}

SC_GATE(FIREWALL, SC_FROM(DRIVER), firewall_receives, struct packet *packet)
{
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
