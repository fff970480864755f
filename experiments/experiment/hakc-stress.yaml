description: Five minutes of load on ipv6, nf_tables and veth, each in a compartment
kernel: hakc-base
systems: [hakc]
checks: {five-minutes: hakc-traffic}
