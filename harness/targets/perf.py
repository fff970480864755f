"""Profiles a program on a real machine with Linux's perf."""

import functools
import re
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Callable

from harness import shell
from harness.build.tools import Need, operating_system, perf_package
from harness.model.job import Execution, Stacks
from harness.model.program import Program
from harness.support.errors import HarnessError, NoAnswer, ToolError
from harness.support.paths import DATA
from harness.support.process import capture

_FINDER = DATA / "guest/machine/perf.sh"
# A brief program is run again, until it has had this long or this many goes.
SECONDS_WANTED = 2.0
MOST_EXECUTIONS = 10
REPORT_SECONDS = 900

_RECORD = ["record", "--quiet", "-g", "--no-buildid-cache", "--freq=4999"]
_REPORT = ["report", "--stdio", "--no-children", "--sort=comm", "--fields=comm"]
_FOLDED = "--call-graph=folded,0,caller,function,period"
# Code with no frame pointers gives callers that are no addresses at all.
_NAMELESS = re.compile(r"0|0x[0-9a-f]+")


@functools.cache
def _found_here() -> str | None:
    try:
        return capture(["sh", _FINDER], "finding perf").strip()
    except ToolError:
        return None


def needs() -> set[Need]:
    if _found_here():
        return set()
    # Not by its name, which a wrapper with nothing behind it would answer to.
    return {Need("/usr/lib/linux-tools/perf", perf_package(operating_system()))}


def _run_here(argv: list[str]) -> str:
    return capture(argv, f"perf {argv[1]}", REPORT_SECONDS)


def _recorder(perf: str, folder: str, run: Callable[[list[str]], str]) -> list[str]:
    whole = [perf, *_RECORD, f"--output={folder}/data"]
    try:
        run([*whole, "true"])
    except ToolError:
        # A recent kernel refuses a user its own part of a stack, and perf then gives up.
        return [*whole, "--user-callchains"]
    return whole


def require_permission() -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            _run_here([*_recorder(str(_found_here()), folder, _run_here), "true"])
        except ToolError as error:
            raise HarnessError(
                f"{error}\nprofile=true needs perf to work. For the kernel's functions too, try:\n"
                "    sudo sysctl kernel.perf_event_paranoid=1 kernel.kptr_restrict=0"
            ) from None


def read_report(report: str) -> Stacks:
    amounts: defaultdict[str, float] = defaultdict(float)
    is_time = bool(re.search(r"^# Samples: .* event '\w+-clock", report, re.MULTILINE))
    command = ""
    for line in report.split("\n"):
        found = re.fullmatch(r"(\d+) (.+)", line)
        if found:
            *callers, last = found[2].split(";")
            named = [name for name in callers if not _NAMELESS.fullmatch(name)]
            stack = ";".join([command, *named, "[unknown]" if _NAMELESS.fullmatch(last) else last])
            amounts[stack] += int(found[1]) / (1e9 if is_time else 1)
        elif line.startswith(" "):
            command = line.strip().replace(";", "_")
    return Stacks("s" if is_time else "cycles", dict(amounts))


def profile(program: Program, execute: Callable[[Program], Execution]) -> Execution:
    with tempfile.TemporaryDirectory() as folder:
        return profile_into(str(_found_here()), folder, program, execute, _run_here)


def profile_into(
    perf: str,
    folder: str,
    program: Program,
    execute: Callable[[Program], Execution],
    run: Callable[[list[str]], str],
) -> Execution:
    """`perf` and `folder` are on the machine where the two callables run their commands."""
    total: defaultdict[str, float] = defaultdict(float)
    executions, seconds = 0, 0.0
    words = [*_recorder(perf, folder, run), "--", *shell.argv(program.command)]
    recorded = program.but(command=f"exec {shlex.join(words)}")
    while executions < MOST_EXECUTIONS and seconds < SECONDS_WANTED:
        execution = execute(recorded)
        if execution.fault:
            return execution
        try:
            unit, amounts = read_report(run([perf, *_REPORT, _FOLDED, f"--input={folder}/data"]))
        except (NoAnswer, ToolError) as error:
            return execution._replace(fault=str(error))
        for stack, amount in amounts.items():
            total[stack] += amount
        executions += 1
        seconds += execution.seconds
    each = {stack: amount / executions for stack, amount in total.items()}
    return execution._replace(stacks=Stacks(unit, each))
