# @package _global_
defaults:
  - /experiment/hakc-checks
  - /system@systems.hakc-ipv6: hakc-ipv6
  - /system@systems.hakc-second: hakc
  - /system@systems.counting-ipv6: hakc-ipv6
  - /workloads/hakc
  - /claims/hakc
  - _self_

description: HAKC on ipv6.ko and nf_tables.ko against unpatched Linux, on arm64
notes: >-
  An instruction count prices a signature and the load of a tag at one each. ab shares the machine
  with Apache, so each packet goes through IPv6 twice. Either process may be charged for a packet,
  so judge by the rate, which counts every instruction. The workloads change the loopback's MTU.
notebook: ${folder:notebooks}/hakc.ipynb
target: {memory_mib: 768}

systems:
  hakc-second:
    description: The second compartment's own cost
    baseline: hakc-ipv6
  counting-ipv6: {description: It counts each check, boot_args: hakc.count=1}

repeats: 3
