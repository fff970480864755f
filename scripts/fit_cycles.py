"""Fits Rocket's cycles to QEMU's events, and prints the error on all that the fit did not see.

Usage: fit_cycles.py [RTL_RUN COUNTED_RUN]...   (default: the reference runs)

Each pair is of one experiment, on verilator and on qemu. The fit sees every second point of the
first pair, on its first two systems.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from harness.analysis.result import analyse
from harness.store.reader import Run
from harness.targets.qemu import estimate

REFERENCE = Path(__file__).parent.parent / "results/reference"
PAIRS = ("midas-cycles", "midas-cycles-counted", "cycles-patches", "cycles-patches-counted")
GOAL = 0.1


class Case(NamedTuple):
    point: str
    system: str
    cycles: float
    events: dict[str, float]


class Cost(NamedTuple):
    variant: Case
    baseline: Case

    def ratio(self, prices: Mapping[str, float]) -> float:
        """Of the modelled cost to the RTL's."""
        variant, baseline = (estimate.cycles(case.events, prices) for case in self)
        return variant / baseline / (self.variant.cycles / self.baseline.cycles)

    def error(self, prices: Mapping[str, float]) -> float:
        return abs(self.ratio(prices) - 1)


def cases(on_rtl: Path, counted: Path) -> list[Case]:
    events: dict[tuple[str, str], dict[str, float]] = {}
    for m in analyse(Run(counted)).measurements:
        events.setdefault((m.point, m.system), {})[m.metric] = m.value
    return [
        Case(m.point, m.system, m.value, events[m.point, m.system])
        for m in analyse(Run(on_rtl)).measurements
        if m.metric == "cycles_per_op"
    ]


def costs(found: Sequence[Case]) -> Iterator[Cost]:
    baselines = {case.point: case for case in found if case.system == found[0].system}
    return (Cost(case, baselines[case.point]) for case in found if case.system != found[0].system)


def fit(seen: Sequence[Case]) -> dict[str, float]:
    """Least squares of the relative error, with no price below zero."""
    # None of these workloads misses the second cache, so that price is given.
    names = [name for name in estimate.ROCKET_PRICES if name != "l2_misses"]
    shares = np.array([[case.events[name] / case.cycles for name in names] for case in seen])
    prices = nnls(shares, np.ones(len(seen)))[0]
    fitted = {name: float(f"{price:.3g}") for name, price in zip(names, prices, strict=True)}
    return {**estimate.ROCKET_PRICES, **fitted}


def study(runs: Sequence[Path]) -> tuple[dict[str, float], dict[str, list[Cost]]]:
    """The prices, and the costs by how far they are from what the fit saw."""
    first, *others = map(cases, runs[::2], runs[1::2])
    points = list(dict.fromkeys(case.point for case in first))[::2]
    systems = list(dict.fromkeys(case.system for case in first))[:2]
    seen = [case for case in first if case.point in points and case.system in systems]
    same_patch = [cost for cost in costs(first) if cost.variant.system in systems]
    return fit(seen), {
        "In the fit": [cost for cost in same_patch if cost.variant in seen],
        "The other workloads": [cost for cost in same_patch if cost.variant not in seen],
        "Other modes of that patch": [cost for cost in costs(first) if cost not in same_patch],
        "Other patches": [cost for found in others for cost in costs(found)],
    }


def table(prices: Mapping[str, float], groups: Mapping[str, Sequence[Cost]]) -> Iterator[str]:
    for name, members in groups.items():
        cells = [name, str(len(members))]
        for own in (prices, {"instructions": 1}):
            errors = [cost.error(own) for cost in members] or [0]
            within = sum(error <= GOAL for error in errors)
            cells += [f"{median(errors):.1%}", f"{max(errors):.1%}", str(within)]
        yield f"| {' | '.join(cells)} |"


def main(arguments: Sequence[str]) -> None:
    if len(arguments) % 2:
        sys.exit(__doc__)
    prices, groups = study([*map(Path, arguments)] or [REFERENCE / name for name in PAIRS])
    print(prices, *table(prices, groups), sep="\n")
    for cost in (cost for members in groups.values() for cost in members):
        if cost.error(prices) > GOAL:
            print(f"{cost.variant.point} on {cost.variant.system}: {cost.error(prices):.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
