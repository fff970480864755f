"""Many runs in the order of their commits: a line for each figure, check and claim."""

import datetime
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.analysis.change_points import Step, steps
from harness.analysis.costs import Figure
from harness.analysis.result import Result
from harness.analysis.statistics import Interval, standard_error
from harness.model.experiment import DEFAULT_SCALE, DEFAULT_SUITE
from harness.model.workload import point_label
from harness.store.manifest import Manifest


class Subject(NamedTuple):
    """Runs share a line only if all of this agrees. A cost's `against` is its baseline."""

    system: str
    point: str
    metric: str
    unit: str
    better: str
    fidelity: str
    machine: str
    against: str


@dataclass
class Line:
    """Arrays, since there may be millions of points. A run is given by its place in the history."""

    is_headline: bool
    runs: "array[int]" = field(default_factory=lambda: array("l"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    factors: "array[float]" = field(default_factory=lambda: array("d"))  # Value to interval's end.
    errors: "array[float]" = field(default_factory=lambda: array("d"))


def order(manifest: Manifest) -> tuple[float, int, str]:
    """A run that knows no commit stands where it was started."""
    if revision := manifest.revision:
        return revision.committed, revision.depth, manifest.started
    try:
        return datetime.datetime.fromisoformat(manifest.started).timestamp(), 0, manifest.started
    except ValueError:
        return 0, 0, manifest.started


def title(manifest: Manifest) -> str:
    """Runs of another size, or at another effort, have a history of their own."""
    experiment = manifest.experiment
    variants = {
        "suite": experiment.suite != DEFAULT_SUITE and experiment.suite,
        "scale": experiment.scale != DEFAULT_SCALE and experiment.scale,
        "effort": experiment.effort,
    }
    return " ".join([experiment.name, *(f"{k}={value}" for k, value in variants.items() if value)])


class History:
    """Of one experiment. Runs may be added in any order, and are sorted at the end."""

    def __init__(self) -> None:
        self.orders: list[tuple[float, int, str]] = []
        self.lines: dict[Subject, Line] = {}
        self.states: dict[tuple[str, str, str], dict[int, str]] = {}  # By kind, name and system.

    def add(self, manifest: Manifest, result: Result) -> None:
        run = len(self.orders)
        self.orders.append(order(manifest))

        def note(figure: Figure, value: float, interval: Interval | None, against: str) -> None:
            kind = ("ratio", "lower") if against else (figure.unit, figure.better)
            where = (figure.fidelity, manifest.systems[figure.system].machine)
            point = point_label(figure.workload, figure.params)
            subject = Subject(figure.system, point, figure.metric, *kind, *where, against)
            if not (line := self.lines.get(subject)):
                line = self.lines[subject] = Line(figure.headline)
            line.runs.append(run)
            line.values.append(value)
            line.factors.append(interval[1] / value if interval else 0)
            line.errors.append(standard_error(interval, figure.n) if interval else 0)

        for m in result.measurements:
            if m.fidelity != "emulated":
                note(m, m.value, m.interval, "")
        for c in result.comparisons:
            note(c, c.cost, c.interval, c.baseline)
        for check in result.checks:
            state = "ok" if check.ok else "FAILED"
            self.states.setdefault(("check", check.name, check.system), {})[run] = state
        for claim in result.claims:
            self.states.setdefault(("claim", claim.id, ""), {})[run] = claim.verdict
        for failure in result.failures:
            name = point_label(failure.workload, failure.params)
            self.states.setdefault(("workload", name, failure.system), {})[run] = "FAILED"

    def sort(self) -> list[int]:
        """Returns the runs' former places, in their new order."""
        former = sorted(range(len(self.orders)), key=self.orders.__getitem__)
        place = {old: new for new, old in enumerate(former)}
        self.orders.sort()
        for line in self.lines.values():
            runs = [place[run] for run in line.runs]
            moved = sorted(range(len(runs)), key=runs.__getitem__)
            line.runs = array("l", sorted(runs))
            for column in (line.values, line.factors, line.errors):
                column[:] = array("d", [column[n] for n in moved])
        self.states = {
            key: {place[run]: state for run, state in states.items()}
            for key, states in self.states.items()
        }
        return former

    def with_steps(self, least_percent: float) -> Iterator[tuple[Subject, Line, list[Step]]]:
        """A counter has no direction, and so no change for the worse."""
        for subject, line in self.lines.items():
            has_direction = subject.better != "neither"
            found = steps(line.values, line.errors, least_percent) if has_direction else []
            yield subject, line, found
