"""The systems' simulators: their settings, their builds and their command lines."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field, model_validator
from typing_extensions import Self

from harness.build import recipes
from harness.build.cache import Cache
from harness.build.tools import Need, cpu_count
from harness.model.fields import Record
from harness.model.program import Recipe
from harness.model.system import Core
from harness.support import threads
from harness.support.errors import HarnessError
from harness.targets import BuiltSystem, Traits

Cycles = Annotated[int, Field(ge=0, lt=2**63)]
Latency = Annotated[int, Field(ge=0, le=100_000)]

_NUMBERS = ("max_cycles", "llc_kib", "llc_ways", "llc_latency", "dram_latency", "record_from")
_LINES_PER_KIB = 16
_BUILDS_AT_ONCE = 2  # Elaborating a core takes up to 3 GB.


class VerilatorSettings(Record):
    max_cycles: Annotated[Cycles, Field(ge=1)] = 50_000_000
    """A program fails if it has not ended after this many cycles. Under Linux, the limit is for
    each sample or probe. The program's `timeout` applies too."""

    llc_kib: Annotated[int, Field(ge=0, le=1 << 20)] = 16 << 10
    """The last-level cache has this many KiB, and 0 means that there is none. It evicts the least
    recently used line."""

    llc_ways: Annotated[int, Field(ge=1, le=1024)] = 16
    """The last-level cache has this many ways. The number must divide its number of 64-byte
    lines."""

    llc_latency: Latency = 4
    """A hit in the last-level cache takes this many cycles at the memory port. With the buses, a
    first-level miss then costs about 20 cycles more than a first-level hit."""

    dram_latency: Latency = 80
    """A read that misses the last-level cache takes this many more cycles. Writes never wait for
    DRAM."""

    trace: bool = False
    """If this is true, the simulator writes
    [a trace of each instruction](targets.md#traces-and-waveforms) to the run's `logs/`."""

    waveform: bool = False
    """If this is true, the simulator writes a `.vcd` file to the run's `logs/`, of about 2 kB for
    each cycle. The harness builds a slower simulator for it."""

    record_from: Cycles = 0
    """The trace and the waveform start at this cycle."""

    jobs: Annotated[int, Field(ge=1, le=1024)] | None = None
    """This many simulations run side by side.

    Default: the number of the host's processors.
    """

    @model_validator(mode="after")
    def _has_whole_sets(self) -> Self:
        lines = self.llc_kib * _LINES_PER_KIB
        if lines % self.llc_ways:
            raise ValueError(f"llc_ways must divide the cache's {lines} lines of 64 bytes")
        return self

    def options(self) -> list[str]:
        numbers = self.model_dump(include=set(_NUMBERS))
        return [f"--{name.replace('_', '-')}={value}" for name, value in numbers.items()]

    def memory(self) -> str:
        return (
            f"a last-level cache of {self.llc_kib} KiB, {self.llc_ways} ways and "
            f"{self.llc_latency} cycles, over DRAM of {self.dram_latency} cycles"
        )


class Simulators:
    def __init__(
        self, cores: Mapping[str, Core], settings: VerilatorSettings, with_firmware: bool
    ) -> None:
        self.settings = settings
        self.parts = {name: self._parts(name, core, with_firmware) for name, core in cores.items()}
        self.products: dict[str, dict[str, Path]] = {}
        self.traits = Traits(
            "cycle-accurate",
            f"RTL with {settings.memory()}",
            deterministic=True,
            copies_files=True,
            side_by_side=settings.jobs or cpu_count(),
            builds_alongside=True,
            simulates_core=True,
            profiles=True,
        )

    def _parts(self, system: str, core: Core, with_firmware: bool) -> dict[str, Recipe]:
        simulator = core.simulator
        if not simulator:
            raise HarnessError(f"systems.{system}.core has no `simulator`. Give it one.")
        if self.settings.waveform:
            simulator = simulator.but(command=f"export WAVEFORM=1\n{simulator.command}")
        firmware = {"firmware": core.firmware} if core.firmware and with_firmware else {}
        return firmware | {"simulator": simulator}

    def needs(self) -> set[Need]:
        every = (recipe for parts in self.parts.values() for recipe in parts.values())
        return set().union(*(recipes.needs(recipe, None) for recipe in every))

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        """Side by side, since a core's steps use one processor."""
        jobs = [partial(self._build, cache, name) for name in self.parts]
        return dict(zip(self.parts, threads.side_by_side(jobs, _BUILDS_AT_ONCE), strict=True))

    def _build(self, cache: Cache, system: str) -> BuiltSystem:
        built = BuiltSystem({"memory": self.settings.memory()}, {})
        for role, recipe in self.parts[system].items():
            entry = recipes.build_recipe(cache, recipe, None)
            built.products[role] = entry.path / "bin" / recipe.products[0]
            built.facts.update(entry.facts)
        self.products[system] = built.products
        return built

    def command(self, system: str, seed: int, stem: str | None = None) -> list[str]:
        """Up to the program's file. What it records goes in files whose names start with `stem`."""
        products = self.products[system]
        argv = [str(products["simulator"]), *self.settings.options()]
        argv += [f"--firmware={products['firmware']}"] if "firmware" in products else []
        argv.append(f"--seed={seed}")
        if stem:
            argv += [f"--trace={stem}.trace"] * self.settings.trace
            argv += [f"--waveform={stem}.vcd"] * self.settings.waveform
        return argv
