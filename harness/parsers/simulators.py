"""The verdict of a FireSim or a Chipyard simulation. Its cycles cover all of it, boot included."""

import functools

from harness.model.sample import Metrics
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, field
from harness.parsers.tool import Tool, by_landmarks
from harness.parsers.units import UNITS

# A verdict may follow the target's unfinished line.
_ANYWHERE = r"[^*]*+(?:\*(?!\*\* [PF])[^*]*+)*+"
_FAILED = rf"{_ANYWHERE}(\*\*\* FAILED \*\*\*.{{0,200}})"
_CYCLES = r"after (\d+) (?:simulation )?cycles"


def _read(name: str, passed: str, hint: str, lines: Lines) -> Metrics:
    def cycles(text: str | None) -> Metrics:
        return {"cycles": UNITS["cycles"].of(amount(text))} if text else {}

    if failure := field(_FAILED, lines):
        printed = cycles(field(rf".*{_CYCLES}", [failure]))
        raise Invalid(f"{name} reported {failure}", printed=printed)
    if not (metrics := cycles(field(passed + _CYCLES, lines))):
        raise Invalid(f"the output holds no verdict. The run hung or was killed, or {hint}.")
    return metrics


def _tool(name: str, start: str, passed: str, hint: str) -> Tool:
    verdict = rf"(?:{passed}|{_ANYWHERE}\*\*\* FAILED \*\*\*.{{0,200}}){_CYCLES}"
    # A failure with no count of cycles belongs to the verdict that follows it.
    landmarks = by_landmarks(start, rf"(?!{verdict}){_FAILED}", verdict)
    return Tool(name, functools.partial(_read, name, passed, hint), landmarks)


firesim = _tool(
    "FireSim",
    "Commencing simulation",
    rf"{_ANYWHERE}\*\*\* PASSED \*\*\* ",
    "it was a metasimulation, whose verdict is in metasim_stderr.out",
)
chipyard = _tool(
    "Chipyard",
    r"\[UART\] UART0 is here",
    rf"{_ANYWHERE}\*\*\* PASSED \*\*\* Completed ",
    "this is the .log file and not the .out, or it ran without +verbose",
)
