"""Tables of what the checks saw."""

from collections.abc import Iterator

from harness.analysis.result import Result
from harness.model.sample import Observation
from harness.report.table import KIND, Judged, Table

_MATRIX_NOTE = (
    "Each cell says whether the access got through on that system, or that the system has no "
    "such access to try. "
    "An outcome that was not the expected one is marked FAILED."
)


def _cell(check: Observation) -> str:
    if not check.ok:
        return Judged(f"FAILED: {check.observed}", "FAILED")
    return Judged(check.observed, "ok") if check.observed == "blocked" else check.observed


def matrix(result: Result) -> Iterator[Table]:
    """A row for each check, and a column for each system."""
    systems = list(dict.fromkeys(check.system for check in result.checks))
    cells = {(check.name, check.system): _cell(check) for check in result.checks}
    rows = [
        (name, *(cells.get((name, system), "") for system in systems))
        for name in dict.fromkeys(check.name for check in result.checks)
    ]
    if rows:
        yield Table("What each check saw", ("Check", *systems), rows, note=_MATRIX_NOTE)


def _detail(check: Observation) -> str:
    detail = check.detail.partition("\n")[0]
    if check.attempts is None:
        return detail
    share = f"{check.successes or 0} of {check.attempts} got through"
    return f"{share}; {detail}" if detail else share


def _listed(title: str, checks: list[Observation]) -> Iterator[Table]:
    rows = []
    for check in checks:
        outcome = (check.expected, check.observed, "ok" if check.ok else "FAILED")
        rows.append((check.name, check.system, *outcome, check.fidelity, _detail(check)))
    if rows:
        columns = ("Check", "System", "Expected", "Observed", "Result", KIND, "Detail")
        yield Table(title, columns, rows)


def outcomes(result: Result) -> Iterator[Table]:
    return _listed("Every outcome, with its reason", result.checks)


def failed(result: Result) -> Iterator[Table]:
    return _listed("Outcomes that were not expected", [c for c in result.checks if not c.ok])


def counted(result: Result) -> Iterator[Table]:
    chosen = [check for check in result.checks if check.ok and check.attempts is not None]
    return _listed("Checks that count their attempts", chosen)
