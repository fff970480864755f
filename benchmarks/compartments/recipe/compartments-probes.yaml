defaults: [compartments-program]
description: The yardstick's probes
name: probes
inputs: ../probes
