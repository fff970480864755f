"""Where programs' products and files go on another machine."""

import shlex
from pathlib import Path

from harness import shell
from harness.build.cache import Facts
from harness.build.programs import Programs
from harness.model.program import Program
from harness.targets.remote.machine import Files, Machine
from harness.targets.remote.steps import Step

_SEARCHED_LAST = "/usr/sbin:/sbin"


class Deployment:
    def __init__(self, machine: Machine, programs: Programs) -> None:
        self.machine = machine
        self.programs = programs
        self.directories = {path: f"work/{n}" for n, path in enumerate(programs.files)}
        self.bins = {recipe: f"bin/{n}" for n, recipe in enumerate(programs.built)}
        binaries = enumerate(programs.upstream.binaries)
        self.binaries = {path: f"upstream/{n}/{path.name}" for n, path in binaries}

    def install(self) -> None:
        self.machine.put(self._files())
        folders = " ".join(map(self.machine.path, self.directories.values()))
        # Synced, so that a kernel which panics does not take them along.
        self.machine.ask(f"mkdir -p {folders} && sync", "copying files", timeout=600)

    def _files(self) -> Files:
        programs = self.programs
        files: dict[str, Path] = {name: path for path, name in self.binaries.items()}
        for recipe, entry in programs.built.items():
            files |= {f"{self.bins[recipe]}/{p}": entry.path / "bin" / p for p in recipe.products}
        for folder, own in programs.files.items():
            files |= {f"{self.directories[folder]}/{p.relative_to(folder)}": p for p in own}
        return files | {f"lib/{name}": p for name, p in programs.upstream.guest_libraries.items()}

    def packages(self) -> Facts:
        """The version of each that is installed. Without dpkg, a command of its name will do."""
        wanted = sorted({*self.programs.packages, *self.programs.upstream.guest_packages})
        query = "dpkg-query -W -f '${db:Status-Status} ${Version}' $p 2>/dev/null"
        one = f'{query} | grep ^installed || {{ command -v $p >/dev/null && echo "installed ?"; }}'
        loop = f"for p in {shlex.join(wanted)}; do echo $p $({one}); done"
        listed = self.machine.ask(f"PATH=$PATH:{_SEARCHED_LAST}; {loop}", "listing packages")
        lines = [line.split() for line in listed.splitlines()]
        found = {words[0]: words[2] for words in lines if words[2:]}
        return {name: found.get(name, "") for name in wanted}

    def step(self, program: Program, seed: int) -> Step:
        root, upstream = self.machine.folder, self.programs.upstream
        usual = f"{self.machine.about['path']}:{_SEARCHED_LAST}"
        env = {"PATH": usual, "HARNESS_SEED": str(seed), **program.env}
        env["PATH"] = ":".join([*(f"{root}/{self.bins[r]}" for r in program.build), env["PATH"]])
        if binary := upstream.binary_of(program):
            env |= {"BINARY": f"{root}/{self.binaries[binary]}", "LD_LIBRARY_PATH": f"{root}/lib"}
        env["PWD"] = f"{root}/{self.directories.get(program.directory, '')}"
        command = shell.for_sh(program.command)
        return Step(command, env["PWD"], program.timeout, env, shown=program.as_written())
