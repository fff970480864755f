"""A result for people: in the terminal, as figures, and as one HTML page."""
