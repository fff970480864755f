# @package _global_
defaults:
  - /system@systems.baseline: rocket
  - /system@systems.copy: securecells
  - /system@systems.zero-copy: securecells
  - /system@systems.zero-copy-hardware: securecells-hardware
  - /system@systems.copy-isolated: securecells
  - /system@systems.zero-copy-isolated: securecells
  - /system@systems.zero-copy-hardware-isolated: securecells-hardware
  - /workloads/securecells-nfv
  - /claims/securecells-nfv
  - _self_
  - override /target: verilator

description: A driver, a firewall and a NAT in three divisions, passing packets by copy or by rights
notes: >-
  Each figure is the second pass over a ring of 16 packets, of which the firewall drops four. Every
  packet that leaves in the first pass is verified, and the last of the second, so all systems give
  the same ones.
notebook: ${folder:notebooks}/securecells.ipynb
systems:
  baseline: {env: {HANDOVER: pointer, STAGES: shared}}
  copy:
    {env: {HANDOVER: copy, STAGES: shared},
     description: "Packets are copied; stack and tables are shared, as published"}
  zero-copy:
    {env: {HANDOVER: transfer, STAGES: shared},
     description: "Rights are transferred; stack and tables are shared, as published"}
  zero-copy-hardware:
    {env: {HANDOVER: transfer, STAGES: shared},
     description: "As zero-copy, with the permission unit in place of the firmware"}
  copy-isolated:
    {env: {HANDOVER: copy, STAGES: isolated},
     description: "Packets are copied, through checked gates with private stacks and tables"}
  zero-copy-isolated:
    {env: {HANDOVER: transfer, STAGES: isolated},
     description: "Rights are transferred, through checked gates with private stacks and tables"}
  zero-copy-hardware-isolated:
    {env: {HANDOVER: transfer, STAGES: isolated},
     description: "As zero-copy-isolated, with the permission unit in place of the firmware"}
repeats: 1

# The published runs made the same two passes, over the same sizes.
scales:
  paper: {}
