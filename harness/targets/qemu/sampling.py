"""Profiles a guest from inside, with `guest/sampler`. Its timer follows the guest's own clock."""

import shlex

from harness import shell
from harness.build import recipes
from harness.model.job import Execution, Stacks
from harness.model.program import Program
from harness.targets.qemu.machine import Accel

SAMPLER = recipes.for_guest("sampler")
PLACE = "harness/sampler"
SAMPLES_WANTED = 20_000
SPARE_SECONDS = 600  # For a brief program's repeats.


class Sampler:
    def __init__(self, accel: Accel) -> None:
        self.period_ns = 50_000 if accel == "icount" else 250_000

    def around(self, program: Program) -> Program:
        command = shell.for_sh(program.command)
        words = [f"/{PLACE}", str(self.period_ns), str(SAMPLES_WANTED), command]
        return program.but(command=shlex.join(words), timeout=program.timeout + SPARE_SECONDS)

    def read(self, execution: Execution) -> Execution:
        if execution.fault:
            return execution
        executions, *lines = execution.stdout.removesuffix("\n").split("\n")
        seconds = {}
        stack = ""
        try:
            for line in lines:
                samples, shared, rest = line.split(" ", 2)
                stack = stack[: int(shared)] + rest
                seconds[stack] = int(samples) * self.period_ns / 1e9 / int(executions)
        except ValueError:
            return execution._replace(fault="the sampler's output was garbled")
        return execution._replace(stacks=Stacks("s", seconds))
