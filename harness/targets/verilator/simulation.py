"""One run of a simulator. docs/targets.md gives what the harness expects of it."""

import re
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import IO

from harness.model.job import (
    OUTPUT_LIMIT,
    OUTPUT_LIMIT_FAULT,
    Execution,
    Stacks,
    status_fault,
    timeout_fault,
)
from harness.model.program import Program
from harness.support import process
from harness.targets import Cancelled

_LAST_WORDS = re.compile(r"simulator: ([^\n]*)\n\Z")
_SUMMARY = re.compile(r"exit code (\d+) after (\d+) cycles.*")


def simulate(argv: list[str], program: Program, cancelled: threading.Event) -> Execution:
    started = time.monotonic()
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        fault = None
        with process.spawn(argv, stdout=stdout, stderr=stderr) as simulator:
            while not fault and not process.has_ended(simulator):
                if cancelled.is_set():
                    raise Cancelled
                if stdout.tell() + stderr.tell() > OUTPUT_LIMIT:
                    fault = OUTPUT_LIMIT_FAULT
                elif time.monotonic() - started > program.timeout:
                    fault = timeout_fault(program)
        if stdout.tell() + stderr.tell() > OUTPUT_LIMIT:
            fault = OUTPUT_LIMIT_FAULT
        kept = 4096 if fault == OUTPUT_LIMIT_FAULT else OUTPUT_LIMIT
        execution = Execution(
            fault, _text(stdout, kept), _text(stderr, kept), time.monotonic() - started
        )
    return execution if fault else _with_verdict(execution, simulator.returncode)


def take_stacks(file: Path) -> Stacks:
    """Reads what `--profile` wrote, and deletes it."""
    cycles: defaultdict[str, float] = defaultdict(float)
    text = file.read_text(errors="backslashreplace") if file.exists() else ""
    for stack, count in re.findall(r"^(.+) (\d+)$", text, re.MULTILINE):
        cycles[stack] += int(count)  # Two static functions may share a name.
    file.unlink(missing_ok=True)
    return Stacks("cycles", dict(cycles))


def _text(file: IO[bytes], limit: int) -> str:
    file.seek(0)
    return file.read(limit).decode(errors="backslashreplace")


def _with_verdict(execution: Execution, status: int) -> Execution:
    last_words = _LAST_WORDS.search(execution.stderr)
    if status < 0 or not last_words:
        fault = status_fault(status) or "it did not say how many cycles it ran"
        return execution._replace(fault=f"the simulator failed: {fault}")
    summary = _SUMMARY.fullmatch(last_words[1])
    if summary:
        return execution._replace(fault=status_fault(int(summary[1])), cycles=int(summary[2]))
    return execution._replace(fault=last_words[1], stderr=execution.stderr[: last_words.start()])
