compartments:
  veth:
    cliques:
      all: {rest: true}
    signed: [veth_priv, veth_rq]
