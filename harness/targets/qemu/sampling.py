"""Profiles a guest from inside, with `guest/sampler`. Its timer follows the guest's own clock."""

import shlex

from harness import shell
from harness.build import recipes
from harness.model.job import Execution, Stacks
from harness.model.program import Program

SAMPLER = recipes.for_guest("sampler")
PLACE = "harness/sampler"
PERIOD_NS = {"icount": 50_000, "kvm": 250_000}
SAMPLES_WANTED = 20_000
SPARE_SECONDS = 600  # For a brief program's repeats.


def around(program: Program, period_ns: int) -> Program:
    words = [f"/{PLACE}", str(period_ns), str(SAMPLES_WANTED), shell.for_sh(program.command)]
    return program.but(command=shlex.join(words), timeout=program.timeout + SPARE_SECONDS)


def read(execution: Execution, period_ns: int) -> Execution:
    if execution.fault:
        return execution
    executions, *lines = execution.stdout.removesuffix("\n").split("\n")
    seconds = {}
    stack = ""
    try:
        for line in lines:
            samples, shared, rest = line.split(" ", 2)
            stack = stack[: int(shared)] + rest
            seconds[stack] = int(samples) * period_ns / 1e9 / int(executions)
    except ValueError:
        return execution._replace(fault="the sampler's output was garbled")
    return execution._replace(stacks=Stacks("s", seconds))
