"""Programs' products and files on a real machine."""

import shlex

from harness import shell
from harness.build.cache import Facts
from harness.build.programs import Programs
from harness.model.program import Program
from harness.targets.layout import Layout
from harness.targets.remote.machine import Machine
from harness.targets.remote.steps import Step

_SEARCHED_LAST = "/usr/sbin:/sbin"


class Deployment(Layout):
    def __init__(self, machine: Machine, programs: Programs) -> None:
        super().__init__(programs, machine.folder)
        self.machine = machine

    def install(self) -> None:
        libraries = self.programs.upstream.guest_libraries
        self.machine.put(self.files() | {f"lib/{name}": path for name, path in libraries.items()})
        folders = " ".join(map(self.machine.path, self.directories.values()))
        # Synced, so that a kernel which panics does not take them along.
        self.machine.ask(f"mkdir -p {folders} && sync", "copying files", timeout=600)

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
        env = self.environment(program, seed, f"{self.machine.about['path']}:{_SEARCHED_LAST}")
        if program.upstream:
            env["LD_LIBRARY_PATH"] = f"{self.root}/lib"
        env["PWD"] = f"{self.root}/{self.directories.get(program.directory, '')}"
        command = shell.for_sh(program.command)
        return Step(command, env["PWD"], program.timeout, env, shown=program.as_written())
