"""`harness compare`: runs against the first, and whether a change may go in."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from harness.analysis.across import Contrasted, Side, contrast, figure_name
from harness.analysis.cautions import some
from harness.analysis.costs import Comparison
from harness.analysis.result import REPORT_FORMAT
from harness.analysis.statistics import ALPHA
from harness.model.workload import point_label
from harness.support.errors import HarnessError

Kind = Literal["cost", "check", "workload", "missing", "run"]


@dataclass(frozen=True)
class Finding:
    """One thing that the gate looked at. It has a `problem` if it failed."""

    run: str
    kind: Kind
    name: str
    problem: str | None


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

    def as_json(self) -> dict[str, Any]:
        runs = [
            dataclasses.asdict(run) | {"checks": [check._asdict() for check in run.checks]}
            for run in self.runs
        ]
        return {
            "format": REPORT_FORMAT,
            "baseline": self.baseline,
            "fail_above": self.fail_above,
            "passed": not self.problems,
            "problems": list(map(dataclasses.asdict, self.problems)),
            "comparisons": [
                {"run": run["run"], **one} for run in runs for one in run.pop("comparisons")
            ],
            "runs": runs,
            "left_out": self.left_out,
        }


def least_cost(comparison: Comparison) -> float | None:
    """What the cost is at the least, beyond the noise."""
    if comparison.exact:
        return comparison.cost
    return comparison.corrected_interval[0] if comparison.corrected_interval else None


def is_regression(comparison: Comparison, percent: float) -> bool:
    # Rounding alone must not take an exact 1% over a limit of 1%.
    return (least_cost(comparison) or 0) > (1 + percent / 100) * (1 + 1e-12)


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
    for c in run.comparisons:
        problem = f"it costs {c.cost - 1:.2%} more, and at least {(least_cost(c) or 1) - 1:.2%}"
        is_bad = is_regression(c, fail_above)
        yield Finding(run.run, "cost", figure_name(c), problem if is_bad else None)


def require_judgeable(run: Contrasted) -> None:
    """A gate that could not fail must not pass."""
    if unsure := [figure_name(c) for c in run.comparisons if least_cost(c) is None]:
        raise HarnessError(
            f"the noise of {some(unsure)} is unknown, since a run has one repetition. Use "
            "repeats=5, or on a deterministic target give both runs the same seed."
        )
    if not run.comparisons and not run.checks:
        raise HarnessError(
            f"{run.run} and the baseline share no timed figure and no check to judge"
        )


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
        for run in () if any(finding.problem for finding in found) else runs:
            require_judgeable(run)
    return Gate(str(baseline.run.path), fail_above, runs, list(left_out.values()), found)
