# @package _global_
defaults:
  - /system@systems.hakc: hakc
  - /system@systems.hakc-lockdep: hakc
  - /check@checks.half-an-hour: hakc-selftests
  - _self_
  - override /kernel: hakc-base

description: Half an hour of load and Linux's selftests on the three compartments, with and without lockdep

systems:
  hakc:
    modules: &modules
      [ipv6, nf_tables, veth, bridge, esp6, geneve, ip6_gre, ip6_tunnel, ip6_vti, nf_conntrack_ftp,
       nf_conntrack_netlink, nf_flow_table_inet, nf_flow_table_ipv4, nf_flow_table_ipv6, nf_log_ipv4,
       nf_log_ipv6, nf_nat_ftp, nfnetlink_queue, nft_chain_nat, nft_counter, nft_ct, nft_flow_offload,
       nft_log, nft_masq, nft_nat, nft_numgen, nft_objref, nft_queue, nft_redir, vrf, vxlan]
  hakc-lockdep:
    description: The same under lockdep, with preemption and a random layout
    config: ["${folder:hakc}/hakc.config", "${folder:hakc}/test.config", "${folder:hakc}/checks/lockdep.config"]
    modules: *modules
    env: {LOCKDEP: 1}
checks:
  half-an-hour:
    kernel_config: ${folder:hakc}/checks/selftests.config
    expect: {hakc: allowed, hakc-lockdep: allowed}
