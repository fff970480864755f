"""The checks, claims and failed workloads of a history: a row for each, on each machine."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.analysis.machines import Machine

_BAD = ("FAILED", "differs")


class Topic(NamedTuple):
    kind: str  # check, claim or workload
    name: str
    system: str


class Sighting(NamedTuple):
    """A topic's state in one run."""

    state: str
    machine: Machine
    is_on_hardware: bool


class Visit(NamedTuple):
    """What a row needs to know of a run."""

    commit: str | None
    machines: frozenset[Machine]


class Row(NamedTuple):
    topic: Topic
    machine: Machine | None  # None where it stands for them all.
    states: dict[int, str]  # By run.
    now: str  # Empty if the newest run of its machine lacks it.


class Places:
    """Where a state is followed: on its machine, or for a CI runner, on all of that model."""

    def __init__(self, visits: Sequence[Visit]) -> None:
        self.visits = visits
        self.run_counts = Counter(machine for visit in visits for machine in visit.machines)
        self.newest: dict[Machine, int] = {}
        for run, visit in enumerate(visits):
            for machine in visit.machines:
                self.newest[machine] = self.newest[self._pooled(machine)] = run

    def _pooled(self, machine: Machine) -> Machine:
        """A runner that is made for one job never comes back to mend what failed on it."""
        if machine.identity and self.run_counts[machine] == 1:
            return machine._replace(identity="one job's")
        return machine

    def rows(self, topic: Topic, sightings: dict[int, Sighting]) -> Iterator[Row]:
        by_place: defaultdict[Machine, dict[int, str]] = defaultdict(dict)
        bad_at: dict[tuple[Machine, str], Sighting] = {}
        for run, seen in sorted(sightings.items()):
            place = seen.machine if seen.is_on_hardware else self._pooled(seen.machine)
            commit, state = self.visits[run].commit, seen.state
            if commit and state in _BAD:
                bad_at[place, commit] = seen
            elif commit and (place, commit) in bad_at:
                # Another runner's success does not mend what failed at the same commit.
                earlier = bad_at[place, commit]
                state = state if earlier.machine == seen.machine else earlier.state
            by_place[place][run] = state
        rows = [
            Row(topic, place, states, states.get(self.newest[place], ""))
            for place, states in by_place.items()
        ]
        is_on_hardware = any(seen.is_on_hardware for seen in sightings.values())
        present = {row.now for row in rows} - {""}
        if is_on_hardware or len(present) > 1 or present & set(_BAD):
            yield from rows
        else:
            states = {run: state for row in rows for run, state in row.states.items()}
            yield Row(topic, None, states, states.get(len(self.visits) - 1, ""))
