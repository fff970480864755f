"""Events on hardware. Counting slows a program, so it is run a second time for them."""

import json

from harness.build import recipes
from harness.model.job import Counted, Execution
from harness.model.program import Program
from harness.support.paths import DATA

_SHARED = ("guest/plugin/parts.c", "guest/plugin/events.h", "benchmarks/measured.h")
_COUNTER = recipes.for_guest("real-counters", *(DATA / path for path in _SHARED))


def around(program: Program) -> Program:
    return program.under(_COUNTER.name).but(build=(*program.build, _COUNTER))


def joined(timed: Execution, counting: Execution) -> Execution:
    if timed.fault:
        return timed
    if counting.fault:
        return counting._replace(fault=f"when it ran again to count its events: {counting.fault}")
    lines = [line for line in counting.stderr.split("\n") if line.startswith('{"step": 0, ')]
    if not lines:
        return counting._replace(fault="the counter of its events gave no report")
    record = json.loads(lines[-1])
    return timed._replace(counted=Counted(record["events"], record["operations"]))
