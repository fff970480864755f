"""Makes a run from results that were measured elsewhere."""
