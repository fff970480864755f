"""One run of a simulator. docs/targets.md gives what the harness expects of it."""

import re
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import IO

from harness.model.job import OUTPUT_LIMIT, Execution, Stacks, fault_of
from harness.model.program import Program
from harness.support import process
from harness.support.threads import Cancelled

_LAST_WORDS = re.compile(r"simulator: ([^\n]*)\n\Z")
_SUMMARY = re.compile(r"exit code (\d+) after (\d+) cycles.*")


def simulate(argv: list[str], program: Program, cancelled: threading.Event) -> Execution:
    started = time.monotonic()
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        ending = ""
        with process.spawn(argv, stdout=stdout, stderr=stderr) as simulator:
            while not ending:
                if process.has_ended(simulator):
                    ending = "exited"
                elif cancelled.is_set():
                    raise Cancelled
                elif time.monotonic() - started > program.timeout:
                    ending = "timeout"
                if stdout.tell() + stderr.tell() > OUTPUT_LIMIT:
                    ending = "overflow"
        kept = 4096 if ending == "overflow" else OUTPUT_LIMIT
        texts = _text(stdout, kept), _text(stderr, kept)
    fault = fault_of(ending, timeout=program.timeout)
    execution = Execution(fault, *texts, time.monotonic() - started)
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
        fault = fault_of("exited", status) or "it did not say how many cycles it ran"
        return execution._replace(fault=f"the simulator failed: {fault}")
    summary = _SUMMARY.fullmatch(last_words[1])
    if summary:
        exit_code, cycles = map(int, summary.groups())
        return execution._replace(fault=fault_of("exited", exit_code), cycles=cycles)
    return execution._replace(fault=last_words[1], stderr=execution.stderr[: last_words.start()])
