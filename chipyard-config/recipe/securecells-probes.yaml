defaults: [securecells-program]
description: The probes for SecureCells
name: securecells-probes
inputs: ../checks
