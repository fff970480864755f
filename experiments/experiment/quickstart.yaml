description: Debian's prebuilt kernel, with and without its run-time hardening
notes: >-
  Page-table isolation adds a few instructions to each entry to the kernel, but its real price is
  in TLB misses, and zeroing also evicts cache lines. An instruction count sees neither, so read
  it as the extra work done and measure the time on hardware.
target: qemu
kernel: debian-cloud
systems:
  baseline: runtime-hardening-off
  hardened: runtime-hardening-on
workloads: [osbench, nginx]
repeats: {min: 5, max: 8, within: 2}
