# @package _global_
defaults:
  - /system@systems.baseline: rocket
  - /system@systems.securecells: securecells
  - /system@systems.securecells-hardware: securecells-hardware
  - /workloads/securecells-instructions
  - /checks/securecells
  - /claims/securecells-instructions
  - _self_
  - override /target: verilator

description: What each SecureCells instruction costs on the RTL, and whether divisions stay apart
notes: >-
  Our switch and our firmware are our own designs, so a claim differs when we are faster too. The
  paper does not say how many divisions its INVAL and EXCL looked through.
notebook: ${folder:notebooks}/securecells.ipynb
systems:
  securecells-hardware: {baseline: securecells}
repeats: 1

# It has one size.
scales:
  paper: {}
