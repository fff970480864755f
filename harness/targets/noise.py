"""Makes a real machine quieter while it is measured."""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from harness.build.cache import Facts
from harness.model.fields import Record
from harness.support.errors import HarnessError
from harness.targets.remote.hold import Change, Hold
from harness.targets.remote.link import Dropped, Link
from harness.targets.remote.machine import SCRIPTS, Machine, MachineSettings

CPU_SYSFS = "/sys/devices/system/cpu"
JOURNAL = "/run/harness-tuning"
MOST_CPUS = 1024


def cpu_list(value: Any) -> list[int]:
    """As taskset takes it, such as `2,4-7`, or as a list of such parts."""
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    cpus: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r" *(\d{1,4})(?:-(\d{1,4}))? *", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span or span[-1] >= MOST_CPUS:
            raise ValueError(f"expected processors such as 2,4-7, but found '{text[:80]}'")
        cpus.update(span)
    return sorted(cpus)


Processors = Annotated[tuple[int, ...], BeforeValidator(cpu_list)]


class Noise(Record):
    governor: Annotated[str, Field(pattern=r"^\w+$")] | None = None
    """Every processor gets this frequency governor, such as `performance`.

    Default: left as it is.
    """

    turbo: bool | None = None
    """This turns the processors' turbo frequencies on or off.

    Default: left as it is.
    """

    smt: bool | None = None
    """This turns simultaneous multithreading on or off.

    Default: left as it is.
    """

    pin: Processors = ()
    """Workloads may use only these processors. This setting needs no privilege."""

    def tuning(self) -> dict[str, str]:
        """SMT is first, since it decides which processors have a governor."""
        words: dict[object, str] = {True: "on", False: "off"}
        wanted = {"smt": self.smt, "governor": self.governor, "turbo": self.turbo}
        return {name: words.get(v, str(v)) for name, v in wanted.items() if v is not None}

    def change(self, scripts: str, sudo: Sequence[str]) -> Change:
        """With nothing to tune, it only keeps other harnesses off the machine."""
        settings = [f"{name}={value}" for name, value in self.tuning().items()]
        if not settings:
            return Change(CPU_SYSFS)
        tune = [*sudo, "sh", f"{scripts}/tune.sh", CPU_SYSFS, JOURNAL]
        start, end = [*tune, "apply", *settings], [*tune, "restore"]
        return Change(CPU_SYSFS, shlex.join(start), shlex.join(end))

    def facts(self, as_found: Mapping[str, str]) -> Facts:
        """tune.sh reads each setting back, so what was asked for is what held."""
        found = {name: as_found.get(name, "") for name in ("governor", "turbo", "smt")}
        facts = found | self.tuning() | {"pinned to": ",".join(map(str, self.pin))}
        return {name: text for name, text in facts.items() if text}


def as_found_here() -> dict[str, str]:
    return Machine(MachineSettings()).describe()


@contextlib.contextmanager
def quietened(noise: Noise) -> Iterator[None]:
    """The machine that the harness runs on."""
    try:
        with contextlib.ExitStack() as undoing:
            if noise.tuning():
                change = noise.change(str(SCRIPTS), ["sudo", "-n"] if os.geteuid() else [])
                folder = undoing.enter_context(tempfile.TemporaryDirectory(prefix="harness-"))
                hold = Hold(Link(), str(SCRIPTS), folder, change)
                undoing.callback(hold.release)
                hold.take()
            if noise.pin:
                undoing.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
                _pin(noise.pin)
            yield
    except Dropped as error:
        raise HarnessError(f"noise control failed: {error}") from None


def _pin(cpus: tuple[int, ...]) -> None:
    """A program inherits it from the thread that starts it, which then only waits."""
    usual = os.sched_getaffinity(0)
    if not usual >= set(cpus):
        known = ",".join(map(str, sorted(usual)))
        raise HarnessError(f"target.pin: this machine has only the processors {known} to give")
    os.sched_setaffinity(0, cpus)
