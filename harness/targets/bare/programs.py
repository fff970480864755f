"""Programs for a core with no operating system: each is one ELF file, with arguments."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.build.cache import Cache, Facts
from harness.build.programs import Programs
from harness.model.program import Program
from harness.model.system import Core, System
from harness.support.errors import HarnessError
from harness.support.files import digest
from harness.targets import BuiltSystem
from harness.targets.bare.command import find_program, words

_GIVEN_LATER = {"HARNESS_SEED": "0", "HARNESS_EFFORT": "1"}


def core_of(name: str, system: System) -> Core:
    keys = system.kernel_settings()
    if system.counters:
        keys.append("counters")
    if keys:
        raise HarnessError(
            f"systems.{name} sets {', '.join(keys)}, but a simulated core boots Linux only "
            "if its kernel is for RISC-V. Add kernel.arch=riscv64, or use target=qemu."
        )
    if not system.core:
        raise HarnessError(
            f"systems.{name} has no `core` to simulate. Give it one, or `use` a shipped "
            "system that has: `harness list system` shows them. For Linux, add kernel.arch=riscv64."
        )
    return system.core


class BarePrograms(Programs):
    def __init__(self, programs: Sequence[Program]) -> None:
        super().__init__(programs, None)
        self.names = [(p, words(p.command, _GIVEN_LATER | p.env)[0]) for p in programs]
        for program, name in self.names:
            if program.packages:
                raise HarnessError("a simulated core has no operating system, so no `packages`")
            products = [product for recipe in program.build for product in recipe.products]
            if name not in products and not find_program(name, None, [program.directory]):
                built = f", and `build` makes only {', '.join(products)}" if products else ""
                raise HarnessError(
                    f"there is no program '{name[:200]}' in {program.directory}{built}. On a "
                    "simulated core, a command starts with the name of a RISC-V ELF file."
                )

    def build_for(self, cache: Cache, cores: Mapping[str, Core]) -> dict[str, BuiltSystem]:
        self.cache = cache
        self.copies: dict[Path, Path] = {}
        shared = self.build(cache)
        return {
            name: BuiltSystem(self._facts_for(core) | shared, self.products())
            for name, core in cores.items()
        }

    def _facts_for(self, core: Core) -> Facts:
        """It also copies the user's own programs, so that no edit reaches the run."""
        facts = {"program variant": core.variant or ""}
        for program, name in self.names:
            file = find_program(name, core.variant, [program.directory])
            if not file:
                continue
            if file not in self.copies:
                self.copies[file] = self._copy(file)
            facts[f"file {name}"] = f"[{digest(self.copies[file])[:12]}]"
        return facts

    def _copy(self, file: Path) -> Path:
        content = digest(file)

        def make(out: Path) -> Facts:
            (out / "bin").mkdir()
            if digest(Path(shutil.copy(file, out / "bin"))) != content:
                raise HarnessError(f"{file} changed while it was being copied. Run this again.")
            return {}

        entry = self.cache.entry("recipes", {"copy of": file.name, "content": content}, make)
        return entry.path / "bin" / file.name

    def command(self, program: Program, core: Core, seed: int) -> tuple[Path, list[str]]:
        """The file, and its arguments."""
        name, *arguments = words(program.command, program.env | {"HARNESS_SEED": str(seed)})
        folders = [self.bin_of(recipe) for recipe in program.build]
        file = find_program(name, core.variant, [*folders, program.directory])
        file = file or program.directory / name
        return self.copies.get(file, file), arguments
