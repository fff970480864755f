description: Rocket with SecureCells, but running the baseline's programs under Sv39
use: securecells
core: {variant: sv39}
