"""How far a kernel's cycles move when its code merely lies elsewhere."""

from harness.store.manifest import SystemRecord

# Two patches to getppid moved 21 other tests by up to 2.7%, through the branch predictor and the
# instruction cache. No seed moves a kernel's code, so repetitions would agree on that.
FACTOR = 1.03


def code_of(system: SystemRecord) -> str | None:
    """What tells its kernel from any other, if it is Linux on a simulated core."""
    return system.facts.get("image hash") if system.fidelity == "cycle-accurate" else None


def between(one: str | None, other: str | None) -> float:
    return FACTOR if one and other and one != other else 1


def could_hide(factor: float) -> str:
    return f"the kernels' code lies differently, which alone can move cycles by {factor - 1:.0%}"
