defaults: [midas]
description: Midas with a cache for small reads, and snapshots for large ones
boot_args: midas=hybrid
boot_log_has: "midas: the mode is 'hybrid'"
