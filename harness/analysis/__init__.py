"""From a stored run to costs, means, claims and warnings. `docs/method.md` gives the reasons."""
