# The modules of CONFIG_HAKC_TEST. All but the first share the colours from 12 up, which takes a
# slower check, and leave the others for cliques that have one alone.
compartments:
  hakc_driver:
    cliques:
      all: {rest: true}
  hakc_slow_driver:
    cliques:
      all: {rest: true, colour: 12}

  # The paper's Listings 2 and 3.
  hakc_reader:
    cliques:
      black: {rest: true, entry: true, colour: 13}
  hakc_writer:
    cliques:
      gold: {rest: true, colour: 14}
    calls: hakc_reader

  home:
    module: hakc_cliques
    cliques:
      home: {rest: true, symbols: [hakc_home_secret, hakc_home_hold, hakc_home_use], access: open, colour: 12}
      open: {symbols: [hakc_open_secret, hakc_open_peek], access: home, colour: 13}
      closed: {symbols: [hakc_closed_secret, hakc_closed_peek], colour: 14}
    calls: peer
    signed: hakc_holder
  peer:
    module: hakc_cliques
    cliques:
      door:
        symbols: [hakc_door_secret, hakc_door_peek, door_kept, door_keep, door_use_kept, door_open_holder,
                  door_replace]
        entry: true
        colour: 14
      inner: {symbols: [hakc_inner_secret, hakc_inner_peek], colour: 13}
  # home may call neither of these. The first has its colour.
  alike:
    module: hakc_cliques
    cliques:
      all: {symbols: [hakc_alike_secret, hakc_alike_peek, hakc_alike_hold], entry: true, colour: 12}
  spare:
    module: hakc_cliques
    cliques:
      all: {symbols: [hakc_spare_secret, hakc_spare_peek], entry: true, colour: 13}

  many0: {module: hakc_many, cliques: {all: {rest: true, colour: 12}}}
  many1: {module: hakc_many, cliques: {all: {symbols: [table1, index1], colour: 13}}}
  many2: {module: hakc_many, cliques: {all: {symbols: [table2, index2], colour: 14}}}
  many3: {module: hakc_many, cliques: {all: {symbols: [table3, index3], colour: 12}}}
  many4: {module: hakc_many, cliques: {all: {symbols: [table4, index4], colour: 13}}}
  many5: {module: hakc_many, cliques: {all: {symbols: [table5, index5], colour: 14}}}
  many6: {module: hakc_many, cliques: {all: {symbols: [table6, index6], colour: 12}}}
  many7: {module: hakc_many, cliques: {all: {symbols: [table7, index7], colour: 13}}}
  many8: {module: hakc_many, cliques: {all: {symbols: [table8, index8], colour: 14}}}
  many9: {module: hakc_many, cliques: {all: {symbols: [table9, index9], colour: 12}}}
  many10: {module: hakc_many, cliques: {all: {symbols: [table10, index10], colour: 13}}}
  many11: {module: hakc_many, cliques: {all: {symbols: [table11, index11], colour: 14}}}
  many12: {module: hakc_many, cliques: {all: {symbols: [table12, index12], colour: 12}}}
  many13: {module: hakc_many, cliques: {all: {symbols: [table13, index13], colour: 13}}}
  many14: {module: hakc_many, cliques: {all: {symbols: [table14, index14], colour: 14}}}
  many15: {module: hakc_many, cliques: {all: {symbols: [table15, index15], colour: 12}}}
  many16: {module: hakc_many, cliques: {all: {symbols: [table16, index16], colour: 13}}}
  many17: {module: hakc_many, cliques: {all: {symbols: [table17, index17], colour: 14}}}
  many18: {module: hakc_many, cliques: {all: {symbols: [table18, index18], colour: 12}}}
  many19: {module: hakc_many, cliques: {all: {symbols: [table19, index19], colour: 13}}}
