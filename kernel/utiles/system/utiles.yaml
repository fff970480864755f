description: µTiles, enforcing. It needs the kernel utiles-base.
overlay: ../src
patches: ../patches
config: ../utiles.config
boot_log_has: "utiles: enforcing"
env: {TILES: single}
counters: /proc/utiles
