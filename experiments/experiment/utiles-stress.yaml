# @package _global_
defaults:
  - /experiment/utiles-checks
  - _self_

description: The checks of µTiles under lockdep, with five minutes of random accesses
kernel: {config: ["${folder:utiles}/common.config", "${folder:utiles}/checks/debug.config"]}
systems:
  utiles: {env: {SECONDS_OF_STRESS: 300}}
