defaults: [hakc]
description: The HAKC kernel, logging each violation and letting it through
boot_args: hakc.enforce=0
boot_log_has: "hakc: only logging"
