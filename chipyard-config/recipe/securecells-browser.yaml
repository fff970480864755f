defaults: [securecells-program]
description: Our browser, with its probes
name: browser
inputs: ../workloads/browser
