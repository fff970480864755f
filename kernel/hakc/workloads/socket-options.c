// SPDX-License-Identifier: MIT
/* Usage: socket-options INTERFACE. Reaches the parts of IPv6 that no common tool does. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/icmp6.h>
#include <netinet/ip6.h>
#include <unistd.h>

#define TRY(call) ({ long result_ = (call); if (result_ < 0) err(1, "%s", #call); result_; })
#define SET(fd, option, value) TRY(setsockopt(fd, IPPROTO_IPV6, option, &(value), sizeof(value)))

static unsigned int interface;

static struct sockaddr_in6 address(const char *text)
{
	struct sockaddr_in6 made = { .sin6_family = AF_INET6, .sin6_scope_id = interface };

	inet_pton(AF_INET6, text, &made.sin6_addr);
	return made;
}

static void send_to(int fd, const void *message, size_t size, const char *text, int port)
{
	struct sockaddr_in6 to = address(text);

	to.sin6_port = htons(port);
	TRY(sendto(fd, message, size, 0, (struct sockaddr *)&to, sizeof(to)));
}

static void join_groups(int fd)
{
	const char *sources[] = { "fd01::7", "fd01::8", "fd01::9" };
	struct ipv6_mreq anycast = { address("fd01::aa").sin6_addr, interface };
	struct group_source_req request = { .gsr_interface = interface };

	*(struct sockaddr_in6 *)&request.gsr_group = address("ff3e::1234");
	for (int i = 0; i < 3; i++) {
		*(struct sockaddr_in6 *)&request.gsr_source = address(sources[i]);
		SET(fd, MCAST_JOIN_SOURCE_GROUP, request);
	}
	SET(fd, MCAST_LEAVE_SOURCE_GROUP, request);
	SET(fd, IPV6_JOIN_ANYCAST, anycast);
}

static void send_extension_headers(int fd)
{
	const unsigned char padding[8] = { 0, 0, IP6OPT_PADN, 4 }, large[3000] = { 0 };

	SET(fd, IPV6_HOPOPTS, padding);
	SET(fd, IPV6_DSTOPTS, padding);
	SET(fd, IPV6_MULTICAST_IF, interface);
	send_to(fd, large, sizeof(large), "ff02::1", 7);
}

static void send_control_messages(void)
{
	struct {
		struct nd_router_advert header;
		struct nd_opt_prefix_info prefix;
	} advert = {
		{ .nd_ra_type = ND_ROUTER_ADVERT, .nd_ra_router_lifetime = htons(2) },
		{ ND_OPT_PREFIX_INFORMATION, 4, 64, ND_OPT_PI_FLAG_ONLINK | ND_OPT_PI_FLAG_AUTO, htonl(2),
		  htonl(1), 0, address("fd09::").sin6_addr },
	};
	struct {
		struct icmp6_hdr header;
		struct ip6_hdr quoted;
		struct icmp6_hdr echo;
	} too_big = {
		{ .icmp6_type = ICMP6_PACKET_TOO_BIG, .icmp6_mtu = htonl(1300) },
		{ .ip6_flow = htonl(6 << 28), .ip6_nxt = IPPROTO_ICMPV6,
		  .ip6_src = address("fd01::1").sin6_addr, .ip6_dst = address("fd01::77").sin6_addr },
		{ .icmp6_type = ICMP6_ECHO_REQUEST },
	};
	int fd = TRY(socket(AF_INET6, SOCK_RAW, IPPROTO_ICMPV6)), most_hops = 255;

	SET(fd, IPV6_MULTICAST_HOPS, most_hops);
	send_to(fd, &advert, sizeof(advert), "ff02::1", 0);
	send_to(fd, &too_big, sizeof(too_big), "fd01::1", 0);
}

int main(int argc, char **argv)
{
	const char *tables[] = { "/proc/net/mcfilter6", "/proc/net/igmp6", "/proc/net/anycast6" };
	int fd = TRY(socket(AF_INET6, SOCK_DGRAM, 0));
	char text[4096];

	if (argc != 2 || !(interface = if_nametoindex(argv[1])))
		errx(2, "usage: socket-options INTERFACE");
	join_groups(fd);
	send_extension_headers(fd);
	send_control_messages();
	/* For the reports of the groups, which a timer sends. */
	usleep(100000);
	for (int i = 0; i < 3; i++)
		TRY(read(TRY(open(tables[i], O_RDONLY)), text, sizeof(text)));
	return 0;
}
