# @package _global_
# The systems and checks of µTiles. The experiments `utiles` and `utiles-stress` add to them.
# One build serves the last three systems. No check needs the baseline, which has no tiles.
defaults:
  - /system@systems.baseline: unchanged
  - /system@systems.utiles: utiles
  - /system@systems.utiles-off: utiles-off
  - /system@systems.utiles-per-session: utiles-per-session
  - /checks/utiles
  - _self_
  - override /kernel: utiles-base

description: Can a thread reach a tile to which it has no right?
