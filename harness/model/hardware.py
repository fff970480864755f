"""The machine that a time was taken on, and the one that a claim needs."""

from typing import Annotated

from pydantic import Field

from harness.model.fields import Record


class Hardware(Record):
    arch: str
    processors: int  # Those that a workload may use.
    hypervisors: int  # Between it and the metal: 1 in a guest, and 2 in a guest's guest.


class NeededMachine(Record):
    """What is left out may be anything."""

    arch: str | None = None
    """The machine must have this architecture: `x86_64`, `armv7l`, `aarch64` or `riscv64`."""

    processors: Annotated[int, Field(ge=1)] | None = None
    """A workload must have exactly this many processors to use, so on a larger machine, set
    `target.pin`. Each thread of a core counts as one."""

    bare_metal: bool = False
    """If this is true, a virtual machine will not do."""

    def unmet_by(self, found: Hardware | None) -> str | None:
        if not found:
            return "it needs a certain machine, and the run does not say what it had"
        if self.arch and self.arch != found.arch:
            return f"it needs {self.arch}, and this was {found.arch}"
        if self.bare_metal and found.hypervisors:
            return "it needs bare metal, and this was a virtual machine"
        if self.processors and self.processors != found.processors:
            return f"it needs {self.processors} processors, and this had {found.processors}"
        return None
