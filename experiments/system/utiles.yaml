description: µTiles, enforcing. It needs the kernel utiles-base.
overlay: ../../kernel/utiles/src
patches: ../../kernel/utiles/patches
config: ../../kernel/utiles/utiles.config
boot_log_has: "utiles: enforcing"
env: {TILES: single}
counters: /proc/utiles
