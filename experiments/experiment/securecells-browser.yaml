# @package _global_
defaults:
  - /system@systems.baseline: rocket
  - /system@systems.securecells: securecells
  - /checks/securecells-browser
  - _self_
  - override /target: verilator

description: Can a web app with no bounds checks reach the rest of the browser?

# It has one size.
scales:
  paper: {}
