"""`harness compare`: runs against the first, and whether a change may go in."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from harness.analysis.across import Contrasted, Side, contrast
from harness.analysis.cautions import figure_name, some
from harness.analysis.power import (
    is_regression,
    least_cost,
    looks_worse,
    more,
    smallest_visible,
    why_blind,
)
from harness.analysis.result import REPORT_FORMAT
from harness.analysis.statistics import ALPHA
from harness.model.workload import point_label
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
    problem: str | None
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
                name, size = figure_name(comparison), smallest_visible(comparison, self.fail_above)
                if (run.run, name) in remarked:
                    continue
                if size is None:
                    return None
                sizes.append((size, name))
        return max(sizes, default=None)

    def as_json(self) -> dict[str, Any]:
        runs = [
            dataclasses.asdict(run) | {"checks": [check._asdict() for check in run.checks]}
            for run in self.runs
        ]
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
            "comparisons": [
                {"run": run["run"], **one} for run in runs for one in run.pop("comparisons")
            ],
            "runs": runs,
            "left_out": self.left_out,
        }


def findings(run: Contrasted, fail_above: float | None) -> Iterator[Finding]:
    for check in run.checks:
        problem = f"it is {check.observed}, and should be {check.expected}. {check.detail}".strip()
        name = f"the check {check.name} on {check.system}"
        yield Finding(run.run, "check", name, None if check.ok else problem)
    for failure in run.failures:
        name = f"{point_label(failure.workload, failure.params)} on {failure.system}"
        yield Finding(run.run, "workload", name, f"it failed: {failure.reason}")
    if fail_above is None:
        return
    if run.status == "partial":
        yield Finding(
            run.run, "run", "the run", "it was interrupted. `harness resume` finishes it."
        )
    for name in run.missing:
        yield Finding(run.run, "missing", name, "the baseline has it, and this run has not")
    for name in run.unbounded:
        yield Finding(run.run, "cost", name, "its cost has no bound, since one value is zero")
    secondary = set(run.secondary)
    for name in run.held:
        yield Finding(run.run, "cost", name, None)
    for name, doubt in run.doubts.items():
        if name in secondary:
            yield Finding(run.run, "cost", name, None, remark=doubt)
        else:
            yield Finding(run.run, "run", name, None, doubt)
    for c in run.comparisons:
        if is_regression(c, fail_above):
            least = least_cost(c) or 1
            problem = f"it costs {more(c.cost)} more, and at least {more(least)}"
            yield Finding(run.run, "cost", figure_name(c), problem)
        elif figure_name(c) in secondary and not looks_worse(c, fail_above):
            yield Finding(run.run, "cost", figure_name(c), None, remark=why_blind(c, fail_above))
        else:
            yield Finding(run.run, "cost", figure_name(c), None, why_blind(c, fail_above))
    if not (run.comparisons or run.checks or run.held or run.doubts):
        yield Finding(run.run, "run", "the run", None, "it has no figure and no check to judge")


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
        except HarnessError as error:
            left_out[str(path)] = str(error)
    if not sides:
        raise HarnessError("\n".join(left_out.values()))
    runs = [contrast(baseline, side, ALPHA / len(sides)) for side in sides]
    found = [finding for run in runs for finding in findings(run, fail_above)]
    if fail_above is not None:
        found += (Finding(path, "run", "the run", why) for path, why in left_out.items())
    return Gate(str(baseline.run.path), fail_above, runs, list(left_out.values()), found)
