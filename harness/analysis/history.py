"""Many runs in the order of their commits: a line for each figure, check and claim."""

import datetime
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from harness.analysis import placement
from harness.analysis.change_points import Step, steps
from harness.analysis.costs import Figure, Measurement
from harness.analysis.machines import Machine, machine_of
from harness.analysis.result import Result
from harness.analysis.rounding import rounding_factor
from harness.analysis.states import Places, Row, Sighting, Topic, Visit
from harness.analysis.statistics import standard_error, widened
from harness.model.events import EVENTS, MODELLED_ERROR
from harness.model.sample import point_label
from harness.store.manifest import Manifest
from harness.store.outline import Outline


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
    host: Machine | None  # None where the figure does not depend on it.


class Line:
    """Arrays, since there may be millions of points. A run is given by its place in the history."""

    def __init__(self, is_headline: bool, stored_unit: str) -> None:
        self.stored_unit = stored_unit  # Of its metric, though a cost's line is of ratios.
        self.is_headline = is_headline
        self.floor = 0.0  # For an event. No change below it matters.
        self.runs, self.values = array("l"), array("d")
        self.factors = array("d")  # From a value to its interval's end.
        self.errors, self.resolutions = array("d"), array("d")

    def add(self, run: int, figure: Figure, value: float, rounding: float, step: float) -> None:
        factor = error = 0.0
        if figure.interval:
            factor = figure.interval[1] / value
            error = standard_error(widened(figure.interval, 1 / rounding), figure.n)
        self.runs.append(run)
        self.values.append(value)
        self.factors.append(factor)
        self.errors.append(error)
        self.resolutions.append(step)


def order(manifest: Manifest) -> tuple[float, int, str]:
    """A run that knows no commit stands where it was started."""
    if manifest.revision:
        return manifest.revision.committed, manifest.revision.depth, manifest.started
    try:
        return datetime.datetime.fromisoformat(manifest.started).timestamp(), 0, manifest.started
    except ValueError:
        return 0, 0, manifest.started


def title(manifest: Manifest) -> str:
    """Runs of another size, or at another effort, have a history of their own."""
    words = [manifest.experiment.name]
    for key in ("suite", "scale", "effort"):
        value = getattr(manifest.experiment, key)
        if value and value != Outline.model_fields[key].default:
            words.append(f"{key}={value}")
    return " ".join(words)


def _sightings(manifest: Manifest, result: Result) -> Iterator[tuple[Topic, Sighting]]:
    def on(system: str, state: str) -> Sighting:
        record = manifest.systems.get(system)
        is_on_hardware = bool(record and record.fidelity == "hardware")
        return Sighting(state, machine_of(manifest, system).key, is_on_hardware)

    for check in result.checks:
        machine = machine_of(manifest, check.system, check.name).key
        seen = Sighting("ok" if check.ok else "FAILED", machine, check.fidelity == "hardware")
        yield Topic("check", check.name, check.system), seen
    for claim in result.claims:
        system = manifest.experiment.claims[claim.id].system
        yield Topic("claim", claim.id, ""), on(system, claim.verdict)
    for failure in result.failures:
        name = point_label(failure.workload, failure.params)
        yield Topic("workload", name, failure.system), on(failure.system, "FAILED")


def _least_step(m: Measurement, manifest: Manifest) -> float:
    """A change of this size may be none."""
    record = manifest.systems[m.system]
    if m.is_event:
        moves = EVENTS[m.metric].is_miss and "image hash" in record.facts
        return placement.misses_at_most(m.value, m.negligible) - m.value if moves else m.negligible
    if m.is_estimate:
        return m.value * (MODELLED_ERROR - 1)
    moves = bool(m.can_have_cost and placement.code_of(record))
    return max(m.resolution, m.value * (placement.FACTOR - 1) * moves)


class History:
    """Of one experiment. Its runs are added in their `order`."""

    def __init__(self) -> None:
        self.lines: dict[Subject, Line] = {}
        self.visits: list[Visit] = []
        self.sightings: dict[Topic, dict[int, Sighting]] = {}

    def add(self, manifest: Manifest, result: Result) -> None:
        run = len(self.visits)
        machines = {name: machine_of(manifest, name).key for name in manifest.experiment.systems}

        def line_of(figure: Figure, against: str) -> Line:
            what = (figure.system, figure.point, figure.metric)
            kind = ("ratio", "lower") if against else (figure.unit, figure.better)
            where = (figure.fidelity, manifest.systems[figure.system].machine)
            host = machines.get(figure.system) if figure.fidelity == "hardware" else None
            subject = Subject(*what, *kind, *where, against, host)
            if subject not in self.lines:
                self.lines[subject] = Line(figure.headline, figure.unit)
            return self.lines[subject]

        # Survivors give no point. Their workload's row shows the failure.
        for m in result.measurements:
            if m.fidelity != "emulated" and not m.lost and not m.flaw:
                rounding = rounding_factor(m.value, m.resolution) if m.interval else 1
                line = line_of(m, "")
                # The least, so that one run with more work hides no step among the others.
                line.floor = min(line.floor or m.negligible, m.negligible)
                line.add(run, m, m.value, rounding, _least_step(m, manifest))
        for c in result.comparisons:
            if not c.lost and not (c.is_event and c.only_explains):
                line_of(c, c.baseline).add(run, c, c.cost, c.rounding, c.cost * (c.rounding - 1))
        used = set(machines.values())
        for topic, seen in _sightings(manifest, result):
            self.sightings.setdefault(topic, {})[run] = seen
            used.add(seen.machine)
        commit = manifest.revision.commit if manifest.revision else None
        self.visits.append(Visit(commit, frozenset(used)))

    def with_steps(self, least_percent: float) -> Iterator[tuple[Subject, Line, list[Step]]]:
        """A counter has no direction, and so no change for the worse."""
        for subject, line in self.lines.items():
            found = []
            if subject.better != "neither":
                values = [max(v, line.floor) for v in line.values] if line.floor else line.values
                found = steps(values, line.errors, least_percent, line.resolutions)
            yield subject, line, found

    def rows(self) -> Iterator[Row]:
        places = Places(self.visits)
        for topic, sightings in self.sightings.items():
            yield from places.rows(topic, sightings)
