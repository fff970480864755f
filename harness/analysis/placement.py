"""How far a kernel's cycles move when its code merely lies elsewhere."""

from harness.store.manifest import SystemRecord

# Two patches to getppid moved 21 other tests by up to 2.7%, through the branch predictor and the
# instruction cache. No seed moves a kernel's code, so repetitions would agree on that.
FACTOR = 1.03
# Misses move much further. Where hot lines come to share a set of the cache, unused code has added
# 12 floors of them, and multiplied them by 11.
MISS_FACTOR, MISS_FLOORS = 1.25, 20


def code_of(system: SystemRecord) -> str | None:
    """What tells its kernel from any other, if it is Linux on a simulated core."""
    return system.facts.get("image hash") if system.fidelity == "cycle-accurate" else None


def between(one: str | None, other: str | None, factor: float = FACTOR) -> float:
    return factor if one and other and one != other else 1


def misses_at_most(count: float, floor: float) -> float:
    """What that many can become in another kernel that does the same."""
    return count * MISS_FACTOR + floor * MISS_FLOORS


def could_hide(factor: float) -> str:
    return f"the kernels' code lies differently, which alone can move cycles by {factor - 1:.0%}"
