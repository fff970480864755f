description: HAKC, enforcing on the test modules alone, so that they get the quickest colours. It needs the kernel hakc-base.
overlay: [../src, ../policies/test]
patches: [../patches, ../checks/planted-faults.patch]
config: [../hakc.config, ../test.config]
modules: hakc_outside
boot_log_has: "hakc: enforcing"
