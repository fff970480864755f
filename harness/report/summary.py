"""The verdict that opens a report: a line for the checks, the claims and each system's cost."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from harness.analysis.result import Result
from harness.report import formats
from harness.report.tables import TONES


class Line(NamedTuple):
    topic: str
    section: str
    text: str
    tone: str


def _counted(verdicts: Counter[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())


def _checks(result: Result) -> Line:
    count, failed = len(result.checks), sum(not check.ok for check in result.checks)
    if not count:
        return Line("Checks", "", "None was run, so this does not show that a defence holds.", "")
    if failed:
        return Line("Checks", "checks", f"{failed} of {count} outcomes are not as expected.", "bad")
    seen = _counted(Counter(check.observed for check in result.checks))
    return Line("Checks", "checks", f"Every outcome is as expected: {seen}.", "good")


def _costs(result: Result, system: str) -> Line:
    own = [c for c in result.comparisons if c.system == system and not c.only_explains]
    headlines = [c for c in own if c.headline] or own
    timed = [c for c in headlines if c.fidelity != "static"] or headlines
    shown = [c for c in timed if not c.lost or c.verdict == "worse"]
    if not shown:
        text = f"Against {timed[0].baseline}, unknown: samples failed, and survivors prove nothing."
        return Line(f"Cost of {system}", "costs", text, "unsure")
    dearest, cheapest = (pick(shown, key=lambda c: c.cost) for pick in (max, min))
    lowest = f"from {formats.ratio(cheapest.cost)}× up to " if shown[1:] else ""
    verdicts = _counted(Counter(c.verdict for c in timed))
    text = (
        f"Against {dearest.baseline}, {lowest}{formats.ratio(dearest.cost)}× on {dearest.point} "
        f"({dearest.fidelity}): {verdicts}."
    )
    return Line(f"Cost of {system}", "costs", text, "")


def lines(result: Result) -> Iterator[Line]:
    yield _checks(result)
    if result.claims:
        verdicts: Counter[str] = Counter(claim.verdict for claim in result.claims)
        worst = min(verdicts, key=["differs", "not-comparable", "reproduced"].index)
        yield Line("Claims", "claims", f"{_counted(verdicts)}.", TONES[worst])
    for system in dict.fromkeys(c.system for c in result.comparisons if not c.only_explains):
        yield _costs(result, system)
    if result.failures:
        text = f"{len(result.failures)} in all. They give no verdicts."
        yield Line("Failed points", "failures", text, "bad")
