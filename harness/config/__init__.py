"""Files and overrides in, a validated experiment out. The only package that imports Hydra."""
