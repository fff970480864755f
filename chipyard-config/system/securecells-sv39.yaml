defaults: [securecells]
description: Rocket with SecureCells, but running the baseline's programs under Sv39
core: {variant: sv39}
