# One build serves all four. It has the test module and the test-only patch, which the systems of
# the same names in system/ do not.
defaults:
  - /system@baseline: unchanged
  - /system@midas: midas
  - /system@midas-write: midas-write
  - /system@midas-hybrid: midas-hybrid
  - /system@midas-off: midas-off
  - _self_

midas: &tested
  overlay: [../src, ../checks/src]
  patches: [../patches, ../checks/patches]
  config: [../midas.config, ../checks/test.config]
  modules: test_midas
midas-write: *tested
midas-hybrid: *tested
midas-off: *tested
