# @package _global_
# The systems and checks of HAKC. The experiment `hakc` adds to them.
defaults:
  - /system@systems.baseline: unchanged
  - /system@systems.hakc: hakc
  - /system@systems.hakc-logging: hakc-logging
  - /system@systems.hakc-tests-first: hakc-tests-first
  - /system@systems.counting-both: hakc
  - /checks/hakc
  - /check@checks.real-modules: hakc-traffic
  - _self_
  - override /kernel: hakc-base

description: Can a module in a compartment reach memory or code that its policy does not give it?

# One build serves hakc, hakc-logging and counting-both. No check needs the baseline.
systems:
  baseline: {modules: [ipv6, nf_tables, nft_counter, veth]}
  counting-both: {description: It counts each check, boot_args: hakc.count=1}
checks:
  # Counting closes every fast path, so that the runtime has to decide each check.
  real-modules: {command: sh traffic.sh 20, expect: {counting-both: allowed}}
