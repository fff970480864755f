description: HAKC, enforcing on ipv6, nf_tables and veth. It needs the kernel hakc-base.
overlay:
  - ../../kernel/hakc/src
  - ../../kernel/hakc/policies/ipv6
  - ../../kernel/hakc/policies/others
  - ../../kernel/hakc/policies/test
patches: ../../kernel/hakc/patches
config: [../../kernel/hakc/hakc.config, ../../kernel/hakc/test.config]
modules: [ipv6, nf_tables, nft_counter, veth, hakc_outside, hakc_writer]
boot_log_has: "hakc: enforcing"
counters: /proc/hakc
