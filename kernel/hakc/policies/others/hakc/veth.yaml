compartments:
  veth:
    cliques:
      all: {rest: true}
    signed: [veth_priv, veth_rq]
    # nf_tables reads a device's kind and its operations.
    public: [veth_link_ops, veth_netdev_ops]
