description: A simulator in your Chipyard, here or over ssh; set target.checkout
kind: chipyard
