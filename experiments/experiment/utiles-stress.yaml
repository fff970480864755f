use: utiles-checks
description: The checks of µTiles under lockdep, with five minutes of random accesses
kernel: {config: [../../kernel/utiles/common.config, ../../kernel/utiles/checks/debug.config]}
systems:
  utiles: {env: {SECONDS_OF_STRESS: 300}}
