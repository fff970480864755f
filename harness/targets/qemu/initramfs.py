"""A boot's whole file system, in memory: the Debian root, the programs, and the job."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from harness import shell
from harness.build.cpio import CpioWriter
from harness.build.programs import Programs
from harness.model.job import OUTPUT_LIMIT
from harness.model.program import Program, Recipe
from harness.support.paths import DATA

# Where a step's output goes: to the host after it ends or as it comes, or to the user.
Mode = Literal["held", "streamed", "console"]

INIT = Recipe(
    name="init",
    inputs=(DATA / "guest/init",),
    command="$CC $CFLAGS -o init *.c",
    products=("init",),
)
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class Initramfs:
    def __init__(self, root: Path, own: Mapping[str, Path], programs: Programs) -> None:
        """`own` has the harness's programs, by their paths in the guest."""
        self.root = root
        self.directories = {path: f"harness/work/{n}" for n, path in enumerate(programs.files)}
        self.bins = {recipe: f"harness/bin/{n}" for n, recipe in enumerate(programs.built)}
        self.upstream = programs.upstream
        self.binaries = {
            path: f"harness/upstream/{n}/{path.name}"
            for n, path in enumerate(self.upstream.binaries)
        }
        # Packed once, so that every boot gets the same files even if the user edits them.
        self.shared = os.memfd_create("harness-programs")
        with os.fdopen(self.shared, "wb", closefd=False) as file:
            writer = CpioWriter(file)
            writer.add_tree(DATA / "guest/skeleton")
            for name, path in own.items():
                writer.add_file(name, path)
            for folder in ("root", "run", "var/tmp", *self.directories.values()):
                writer.add_folder(folder)
            for recipe, entry in programs.built.items():
                for product in recipe.products:
                    writer.add_file(f"{self.bins[recipe]}/{product}", entry.path / "bin" / product)
            for directory, files in programs.files.items():
                for path in sorted(files):
                    name = f"{self.directories[directory]}/{path.relative_to(directory)}"
                    writer.add_file(name, path)
            for path, name in self.binaries.items():
                writer.add_file(name, path)
            # The loader looks here last, so a library from the guest's own packages wins.
            for name, path in self.upstream.guest_libraries.items():
                writer.add_file(f"usr/lib/{name}", path)
            writer.finish()

    @property
    def size(self) -> int:
        return self.root.stat().st_size + os.fstat(self.shared).st_size

    def step(self, program: Program, seed: int, mode: Mode, counters: str = "") -> list[str]:
        """A program as `guest/init/main.c` reads it."""
        env = {"HOME": "/root", "PATH": _PATH, "HARNESS_SEED": str(seed), **program.env}
        env["PATH"] = ":".join([*(f"/{self.bins[r]}" for r in program.build), env["PATH"]])
        if binary := self.upstream.binary_of(program):
            env["BINARY"] = f"/{self.binaries[binary]}"
        return [
            mode,
            counters,
            f"/{self.directories.get(program.directory, 'root')}",
            program.command if mode == "console" else shell.for_sh(program.command),
            *(f"{name}={value}" for name, value in env.items()),
            "",
        ]

    @contextlib.contextmanager
    def for_boot(
        self, steps: Sequence[list[str]], settle_ns: int, modules: Mapping[str, bytes]
    ) -> Iterator[int]:
        """A descriptor with no name, so that nothing is left on disk after a kill."""
        strings = [str(settle_ns), str(OUTPUT_LIMIT), *(text for step in steps for text in step)]
        with os.fdopen(os.memfd_create("harness-initramfs"), "wb") as file:
            for part in (self.root, Path(f"/proc/self/fd/{self.shared}")):
                with part.open("rb") as source:
                    shutil.copyfileobj(source, file, 1 << 20)
            writer = CpioWriter(file)
            writer.add_bytes("harness/job", b"".join(os.fsencode(s) + b"\0" for s in strings))
            for name, data in modules.items():
                writer.add_bytes(f"harness/modules/{name}.ko", data)
            writer.finish()
            yield file.fileno()
