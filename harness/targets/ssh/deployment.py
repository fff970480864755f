"""Programs' products and files on a real machine."""

from harness import shell
from harness.build.cache import Facts
from harness.build.programs import Programs
from harness.model.program import Program
from harness.targets.layout import Layout
from harness.targets.remote.machine import Machine
from harness.targets.remote.steps import Step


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
        """Each one's version, which is empty if it is not installed."""
        wanted = sorted({*self.programs.packages, *self.programs.upstream.guest_packages})
        listed = self.machine.ask(self.machine.script("packages.sh", *wanted), "listing packages")
        return dict(line.partition(" ")[::2] for line in listed.splitlines())

    def step(self, program: Program, seed: int) -> Step:
        env = self.environment(program, seed, f"{self.machine.about['path']}:/usr/sbin:/sbin")
        if program.upstream:
            env["LD_LIBRARY_PATH"] = f"{self.root}/lib"
        env["PWD"] = f"{self.root}/{self.directories.get(program.directory, '')}"
        command = shell.for_sh(program.command)
        return Step(command, env["PWD"], program.timeout, env, shown=program.as_written())
