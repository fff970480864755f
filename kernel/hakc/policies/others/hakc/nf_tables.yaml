compartments:
  nf_tables:
    cliques:
      all: {rest: true}
    # A chain of the type `route` calls ip6_route_me_harder(). It needs ipv6.yaml.
    calls: ipv6
    # Each is declared in a .c file, where no other module can see it.
    signed:
      [nft_jumpstack, nft_lookup, nft_dynset, nft_rules_old, nft_expr_info, nft_rule_dump_ctx,
       nft_set_dump_args, nft_set_dump_ctx, nft_obj_filter, nft_chain_hook, nft_rhash_cmp_arg]
