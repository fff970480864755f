# @package _global_
defaults:
  - /experiment/utiles-checks
  - /workload@workloads.syscalls: syscalls
  - /workload@workloads.osbench: osbench
  - /workloads/utiles
  - /workload@workloads.apache-tls: apache-tls
  - /workload@workloads.leveldb: leveldb
  - /claims/utiles
  - _self_

description: µTiles against unpatched Linux and unchanged programs, on ARMv7
notes: >-
  An instruction count prices a write to the DACR and a TLB flush at one each. On hardware an eviction
  also empties the process's TLB, and mprotect a part of it.
notebook: ${folder:notebooks}/utiles.ipynb

workloads:
  syscalls: {systems: &measured [baseline, utiles]}
  osbench: {systems: *measured}
  apache-tls: {systems: [baseline, utiles, utiles-per-session]}
  leveldb: {systems: *measured}
repeats: 3

scales:
  paper:
    workloads:
      leveldb: {params: {records: 400000}}
      apache-tls: {params: {requests: 512}}
