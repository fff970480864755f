description: FireSim in your Chipyard, on FPGAs or in metasimulation; set target.checkout
kind: firesim
