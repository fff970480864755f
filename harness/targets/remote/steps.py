"""A step as `guest/agent` reads it, and its result as the agent writes it."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from harness.model.job import OUTPUT_LIMIT, Execution, fault_of
from harness.targets import kernel_log


class Step(NamedTuple):
    command: str
    directory: str
    timeout: float
    env: Mapping[str, str] = {}
    cpus: Sequence[int] = ()
    counters: str = ""
    shown: str = ""  # For the log: the command as the user wrote it.

    def encoded(self) -> bytes:
        numbers = [str(round(self.timeout * 1e9)), str(OUTPUT_LIMIT), ",".join(map(str, self.cpus))]
        env = [f"{name}={value}" for name, value in self.env.items()]
        fields = [*numbers, self.counters, self.directory, self.command, *env, ""]
        return b"".join(os.fsencode(field) + b"\0" for field in fields)


class Result(NamedTuple):
    execution: Execution
    timed_out: bool = False
    complaint: str | None = None  # The kernel's, while the step ran.


def read_result(step: Step, printed: bytes) -> Result:
    header, _, rest = printed.partition(b"\n")
    ending, *numbers = header.decode().split()
    exit_code, nanoseconds, *sizes = map(int, numbers)
    parts = []
    for size in sizes:
        parts.append(rest[:size].decode(errors="backslashreplace"))
        rest = rest[size:]
    out, err, before, after, log = parts
    fault = fault_of(ending, exit_code, step.timeout)
    counters = (before, after) if step.counters else None
    execution = Execution(fault, out, err, nanoseconds / 1e9, counters=counters)
    messages = re.findall(r"^\d+,[^;]*;(.*)$", log, re.MULTILINE)
    return Result(execution, ending == "timeout", kernel_log.complaint_in(messages))
