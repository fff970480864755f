defaults: [midas]
description: The Midas kernel with its protection turned off
boot_args: midas=off
boot_log_has: "midas: the mode is 'off'"
