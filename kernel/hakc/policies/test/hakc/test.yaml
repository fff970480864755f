# The modules of CONFIG_HAKC_TEST.
compartments:
  # The paper's Listings 2 and 3.
  hakc_reader:
    cliques:
      black: {rest: true, entry: true}
  hakc_writer:
    cliques:
      gold: {rest: true}
    calls: hakc_reader

  home:
    module: hakc_cliques
    cliques:
      home: {rest: true, symbols: [hakc_home_secret, hakc_home_hold, hakc_home_use], access: open, colour: 1}
      open: {symbols: [hakc_open_secret, hakc_open_peek], access: home}
      closed: {symbols: [hakc_closed_secret, hakc_closed_peek]}
    calls: peer
    signed: hakc_holder
  peer:
    module: hakc_cliques
    cliques:
      door:
        symbols: [hakc_door_secret, hakc_door_peek, door_kept, door_keep, door_use_kept, door_open_holder]
        entry: true
      inner: {symbols: [hakc_inner_secret, hakc_inner_peek]}
  # home may call neither of these. The first has its colour.
  alike:
    module: hakc_cliques
    cliques:
      all: {symbols: [hakc_alike_secret, hakc_alike_peek, hakc_alike_hold], entry: true, colour: 1}
  spare:
    module: hakc_cliques
    cliques:
      all: {symbols: [hakc_spare_secret, hakc_spare_peek], entry: true, colour: 2}

  many0: {module: hakc_many, cliques: {all: {rest: true}}}
  many1: {module: hakc_many, cliques: {all: {symbols: [table1, index1]}}}
  many2: {module: hakc_many, cliques: {all: {symbols: [table2, index2]}}}
  many3: {module: hakc_many, cliques: {all: {symbols: [table3, index3]}}}
  many4: {module: hakc_many, cliques: {all: {symbols: [table4, index4]}}}
  many5: {module: hakc_many, cliques: {all: {symbols: [table5, index5]}}}
  many6: {module: hakc_many, cliques: {all: {symbols: [table6, index6]}}}
  many7: {module: hakc_many, cliques: {all: {symbols: [table7, index7]}}}
  many8: {module: hakc_many, cliques: {all: {symbols: [table8, index8]}}}
  many9: {module: hakc_many, cliques: {all: {symbols: [table9, index9]}}}
  many10: {module: hakc_many, cliques: {all: {symbols: [table10, index10]}}}
  many11: {module: hakc_many, cliques: {all: {symbols: [table11, index11]}}}
  many12: {module: hakc_many, cliques: {all: {symbols: [table12, index12]}}}
  many13: {module: hakc_many, cliques: {all: {symbols: [table13, index13]}}}
  many14: {module: hakc_many, cliques: {all: {symbols: [table14, index14]}}}
  many15: {module: hakc_many, cliques: {all: {symbols: [table15, index15]}}}
  many16: {module: hakc_many, cliques: {all: {symbols: [table16, index16]}}}
  many17: {module: hakc_many, cliques: {all: {symbols: [table17, index17]}}}
  many18: {module: hakc_many, cliques: {all: {symbols: [table18, index18]}}}
  many19: {module: hakc_many, cliques: {all: {symbols: [table19, index19]}}}
