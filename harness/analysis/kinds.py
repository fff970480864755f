"""The kinds of measurement, in words that need no glossary."""

_WORDS = {
    "hardware": "times on hardware",
    "instruction-count": "instruction counts",
    "cycle-accurate": "cycles of the RTL",
    "emulated": "times under plain emulation",
    "static": "sizes",
    "modelled": "modelled figures",
    "unknown": "figures of unknown origin",
}


def in_words(fidelity: str) -> str:
    """A stored claim may name a kind that only a later release has."""
    return _WORDS.get(fidelity, f"figures of the kind {fidelity}")
