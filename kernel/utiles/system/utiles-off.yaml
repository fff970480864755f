defaults: [utiles]
description: The µTiles kernel, with no right checked and tiles as plain memory
boot_args: utiles.enforce=0
boot_log_has: "utiles: not enforcing"
