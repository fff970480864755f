"""The verdict of a FireSim or a Chipyard simulation. Its cycles cover all of it, boot included."""

import functools
import re
from collections.abc import Iterator

from harness.model.sample import Metrics
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines
from harness.parsers.tool import Tool, cut
from harness.parsers.units import UNITS

_CYCLES = r"after (\d+) (?:simulation )?cycles"
_FAILED = r"\*\*\* FAILED \*\*\*"
# What a line can tell, anywhere in it, since it may follow the target's unfinished line.
_BAD_NEWS = {
    "quoted source": r"^at \S+\.scala:\d+ ",
    "failed verdict": rf"{_FAILED}.{{0,200}}{_CYCLES}",
    "failed program": _FAILED,
    # Verilator's, and VCS's.
    "assertion": r'%(?:Error|Fatal): |^(?:Error|Fatal): "[^"]{1,400}", \d+',
    # A program in the target may print this too, so it is a cause only of a run that did not pass.
    "message": r"Assertion failed",
    "abort": r"^Aborting\.\.\.$",
}
_FAILURES = {"failed verdict", "failed program", "assertion"}

Signs = dict[str, re.Pattern[str]]


def _events(signs: Signs, lines: Lines) -> Iterator[tuple[int, str, re.Match[str]]]:
    for position, line in enumerate(lines):
        for kind, pattern in signs.items():
            match = pattern.search(line)
            if match:
                yield position, kind, match
                break


def _begins_a_run(kind: str, seen: set[str]) -> bool:
    """One failure is told by the host, by an assertion and by the verdict, in any order."""
    if kind == "start":
        return bool(seen - {"message", "quoted source"})
    if kind != "passed" and kind not in _FAILURES:
        return False
    if "passed" in seen:
        return True
    if kind == "passed":
        return bool(seen & {"failed verdict", "abort"})
    if kind == "failed verdict":
        return kind in seen
    # With no line to mark the starts, as in a .out file, only the ends can part the runs.
    has_ended = "abort" in seen or (kind == "failed program" and "failed verdict" in seen)
    return has_ended and "start" not in seen


def _split(signs: Signs, lines: Lines) -> list[Lines]:
    starts, seen = [0], set[str]()
    for position, kind, _ in _events(signs, lines):
        if _begins_a_run(kind, seen):
            starts.append(position)
            seen.clear()
        seen.add(kind)
    return cut(lines, starts) if seen else []


def _read(name: str, hint: str, signs: Signs, lines: Lines) -> Metrics:
    first: dict[str, re.Match[str]] = {}
    for _, kind, match in _events(signs, lines):
        first.setdefault(kind, match)
    verdict = first.get("passed") or first.get("failed verdict")
    metrics = {"cycles": UNITS["cycles"].of(amount(verdict[1]))} if verdict else {}
    if "passed" in first and not first.keys() & _FAILURES:
        return metrics
    causes = [
        match.string[match.start() :][:240]
        for kind, match in first.items()
        if kind in _FAILURES or kind == "message"
    ]
    if not causes:
        raise Invalid(f"the output holds no verdict. The run hung or was killed, or {hint}.")
    raise Invalid(f"{name} reported {'; '.join(causes)}", printed=metrics)


def _tool(name: str, start: str, passed: str, hint: str) -> Tool:
    patterns = _BAD_NEWS | {"start": f"^{start}"}
    signs = {kind: re.compile(pattern) for kind, pattern in patterns.items()}
    signs["passed"] = re.compile(passed + _CYCLES)
    return Tool(name, functools.partial(_read, name, hint, signs), functools.partial(_split, signs))


firesim = _tool(
    "FireSim",
    "Commencing simulation",
    r"\*\*\* PASSED \*\*\* ",
    "it was a metasimulation, whose verdict is in metasim_stderr.out",
)
chipyard = _tool(
    "Chipyard",
    r"\[UART\] UART0 is here",
    r"\*\*\* PASSED \*\*\* Completed ",
    "this is the .log file and not the .out, or it ran without +verbose",
)
