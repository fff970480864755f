# As in the paper: two cliques, each open to the other.
compartments:
  ipv6:
    cliques:
      transport:
        files: [af_inet6.c, datagram.c, inet6_connection_sock.c, ipv6_sockglue.c, ping.c, raw.c,
                tcp_ipv6.c, udp.c, udp_offload.c, udplite.c]
        access: network
      network: {rest: true, access: transport, entry: true}
    # Nothing outside ipv6.ko follows their pointers.
    signed:
      [fib6_node, fib6_walker, fib6_cleaner, fib6_dump_arg, fib6_nh_exception_dump_walker,
       ifacaddr6, ip6_sf_list, ipv6_ac_socklist, ipv6_mc_socklist, ipv6_saddr_dst,
       igmp6_mc_iter_state, igmp6_mcf_iter_state, rt6_nh, rt6_exception]
    # The kernel gives nd_tbl its hash table and its counters.
    handed_in: neigh_table
    public:
      - ipv6ops                 # nf_tables finds ip6_route_me_harder() in it.
      - raw_v6_hashinfo         # The kernel hashes sockets into it.
      - xfrm6_dst_ops_template  # The kernel fills it with functions of its own.
    optional: xfrm6_dst_ops_template
    unchecked:
      ipv6_sysctl_net_init: It moves a table's pointers to another namespace, by the distance between the two.
      __addrconf_sysctl_register: It moves a table's pointers to another device in the same way.
