"""`harness compare`: runs against the first, and whether a change may go in."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from harness.analysis import power
from harness.analysis.across import Contrasted, Side, contrast
from harness.analysis.cautions import some
from harness.analysis.costs import Comparison
from harness.analysis.result import REPORT_FORMAT
from harness.analysis.statistics import ALPHA
from harness.store.damage import RESTORE, Damaged
from harness.support.errors import HarnessError

Kind = Literal["cost", "check", "workload", "missing", "run"]


@dataclass(frozen=True)
class Finding:
    """One thing that the gate looked at. It has a `problem` if it failed.

    It has a `doubt` if it could have become worse without failing. For a secondary figure that
    shows no sign of it, such as a percentile in whole milliseconds, that is only a `remark`.
    """

    run: str
    kind: Kind
    name: str
    problem: str | None = None
    doubt: str | None = None
    remark: str | None = None


@dataclass(frozen=True)
class Gate:
    baseline: str
    fail_above: float | None
    runs: list[Contrasted]
    left_out: list[str]
    findings: list[Finding]

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.problem]

    @property
    def unjudged(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.doubt]

    @property
    def passed(self) -> bool:
        return not self.problems and not self.unjudged

    @property
    def smallest_visible(self) -> tuple[float, str] | None:
        """The regression, in percent, that would show in any figure, and the one that limits it."""
        if self.fail_above is None:
            return None
        remarked = {(finding.run, finding.name) for finding in self.findings if finding.remark}
        sizes = []
        for run in self.runs:
            if any((run.run, name) not in remarked for name in run.doubts):
                return None
            for comparison in run.comparisons:
                if comparison.only_explains or (run.run, comparison.label) in remarked:
                    continue
                size = power.smallest_visible(comparison, self.fail_above)
                if size is None:
                    return None
                sizes.append((size, comparison.label))
        return max(sizes, default=None)

    def as_json(self) -> dict[str, Any]:
        runs = list(map(dataclasses.asdict, self.runs))
        comparisons = [{"run": run["run"], **one} for run in runs for one in run.pop("comparisons")]
        percent, limited_by = self.smallest_visible or (None, None)
        return {
            "format": REPORT_FORMAT,
            "baseline": self.baseline,
            "fail_above": self.fail_above,
            "passed": self.passed,
            "problems": list(map(dataclasses.asdict, self.problems)),
            "unjudged": list(map(dataclasses.asdict, self.unjudged)),
            "remarks": [dataclasses.asdict(one) for one in self.findings if one.remark],
            "smallest_visible_regression": percent,
            "limited_by": limited_by,
            "comparisons": comparisons,
            "runs": runs,
            "left_out": self.left_out,
        }


def _regression(c: Comparison) -> str:
    if c.is_event and not c.headline:
        return f"it rose from {c.baseline_value:,.2f} to {c.value:,.2f}"
    cost, least = power.more(c.cost), power.more(power.least_cost(c) or 1)
    return f"it costs {cost} more, and at least {least}"


def findings(run: Contrasted, fail_above: float | None) -> Iterator[Finding]:
    finding = functools.partial(Finding, run.run)
    for check in run.checks:
        problem = f"it is {check.observed}, and should be {check.expected}. {check.detail}".strip()
        yield finding("check", check.label, None if check.ok else problem)
    for failure in run.failures:
        yield finding("workload", failure.label, f"it failed: {failure.reason}")
    if fail_above is None:
        return
    if run.status == "partial":
        yield finding("run", "the run", "it was interrupted. `harness resume` finishes it.")
    for name in run.missing:
        yield finding("missing", name, "the baseline has it, and this run has not")
    for name in run.unbounded:
        yield finding("cost", name, "its cost has no bound, since one value is zero")
    secondary = set(run.secondary)
    for name in run.held:
        yield finding("cost", name)
    for name, doubt in run.doubts.items():
        if name in secondary:
            yield finding("cost", name, remark=doubt)
        else:
            yield finding("run", name, doubt=doubt)
    for c in run.comparisons:
        if power.is_regression(c, fail_above):
            yield finding("cost", c.label, _regression(c))
        elif c.only_explains:  # It can show a regression, but nothing rests on its showing none.
            yield finding("cost", c.label)
        elif c.label in secondary and not power.looks_worse(c, fail_above):
            yield finding("cost", c.label, remark=power.why_blind(c, fail_above))
        else:
            yield finding("cost", c.label, doubt=power.why_blind(c, fail_above))
    if not (run.comparisons or run.checks or run.held or run.doubts):
        yield finding("run", "the run", doubt="it has no figure and no check to judge")


def require_judged(found: Iterable[Finding]) -> None:
    """A gate that could not have failed must not pass."""
    unjudged = [finding for finding in found if finding.doubt]
    if unjudged:
        first, *others = unjudged
        rest = f" Nor can it judge {some(one.name for one in others)}." if others else ""
        raise HarnessError(f"the gate cannot judge {first.name}: {first.doubt}.{rest}")


def compare_runs(paths: Sequence[Path | str], fail_above: float | None = None) -> Gate:
    baseline, sides, left_out = Side(paths[0]), [], {}
    for path in paths[1:]:
        try:
            sides.append(Side(path))
        except Damaged as error:  # A gate passes no part of a run.
            left_out[str(path)] = f"{error.problem} {RESTORE}"
        except HarnessError as error:
            left_out[str(path)] = str(error)
    if not sides:
        raise HarnessError("\n".join(left_out.values()))
    runs = [contrast(baseline, side, ALPHA / len(sides)) for side in sides]
    found = [finding for run in runs for finding in findings(run, fail_above)]
    if fail_above is not None:
        found += (Finding(path, "run", "the run", why) for path, why in left_out.items())
    return Gate(str(baseline.run.path), fail_above, runs, list(left_out.values()), found)
