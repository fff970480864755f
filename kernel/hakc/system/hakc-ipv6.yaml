description: HAKC, enforcing on ipv6 alone. It needs the kernel hakc-base.
overlay: [../src, ../policies/ipv6, ../policies/test]
patches: [../patches, ../checks/planted-faults.patch]
config: [../hakc.config, ../test.config]
modules: [ipv6, nf_tables, nft_counter, veth]
boot_log_has: "hakc: enforcing"
counters: /proc/hakc
