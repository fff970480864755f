# @package _global_
defaults:
  - /system@systems.hakc: hakc
  - /check@checks.five-minutes: hakc-traffic
  - _self_
  - override /kernel: hakc-base

description: Five minutes of load on ipv6, nf_tables and veth, each in a compartment
