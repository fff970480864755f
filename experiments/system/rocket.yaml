description: Rocket with Sv39, running each program as one division
core: {simulator: rocket-simulator, firmware: securecells-runtime, variant: sv39}
