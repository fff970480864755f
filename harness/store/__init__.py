"""The run directory, whose format `docs/run-format.md` describes."""
