"""Which machine a system ran on, as far as a run can tell."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from harness.store.manifest import Manifest


class Machine(NamedTuple):
    processors: str
    memory: str
    identity: str  # Empty if the run has none. It may be a host's name, so it is never shown.
    software: str  # Its kernel and its operating system, which change over a machine's life.

    @property
    def description(self) -> str:
        return ", ".join(filter(None, (self.processors, self.memory)))

    @property
    def key(self) -> "Machine":
        """Equal for the runs of one machine. With no identity, its software stands in."""
        return self._replace(software="") if self.identity else self

    def is_surely_not(self, other: "Machine") -> bool:
        if self.description != other.description:
            return True
        return bool(self.identity and other.identity) and self.identity != other.identity

    def is_taken_for(self, other: "Machine") -> bool:
        if self.is_surely_not(other):
            return False
        return bool(self.identity and other.identity) or self.software == other.software


def machine_of(manifest: Manifest, system: str, check: str = "") -> Machine:
    """The one that `ssh` reached, or else the one that ran the harness."""
    target = manifest.experiment.target_of(system, check)
    for name, record in (manifest.systems | manifest.check_systems).items():
        if name.partition(" for ")[0] == system and record.target == target.get("kind") == "ssh":
            processors = f"{record.facts.get('processors', '?')} × {record.machine}"
            memory, name = record.facts.get("memory", ""), str(target.get("host") or "")
            # Its kernel may be the thing compared, so that is no part of its software.
            return Machine(processors, memory, name, record.facts.get("operating system", ""))
    host = defaultdict(str, manifest.host)
    software = ", ".join(filter(None, (host["operating system"], host["kernel"])))
    return Machine(host["processor"], host["memory"], host["identity"], software)


def labels(machines: Iterable[Machine]) -> dict[Machine, str]:
    """A number and a description for each, in their order. A lone machine needs none."""
    distinct = list(dict.fromkeys(machines))
    if len(distinct) == 1:
        return {distinct[0]: ""}
    return {
        one: f"machine {number} ({'; '.join(filter(None, (one.description, one.software)))})"
        for number, one in enumerate(distinct, 1)
    }
