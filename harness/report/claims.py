"""Tables of published figures, each beside what the run measured."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from harness.analysis import clock
from harness.analysis.claims import Judgement
from harness.analysis.result import Result
from harness.report import formats, names
from harness.report.table import Row, Table

_WHAT = ("Claim", "Source", "System", "Workload", "Metric", "Published", "Measured")
_COLUMNS = (*_WHAT, "Verdict", "Why")


def _metric(claim: Judgement) -> str:
    metric = claim.metric or "its main metric"
    forms = {
        "cost": f"{metric}, against {claim.against}",
        "difference": f"{metric}, minus that of {claim.against}",
        "crossover": f"where it overtakes {claim.against} in {metric}",
    }
    return forms.get(claim.of, metric)


def _with_unit(claim: Judgement, value: float) -> str:
    if claim.of == "cost":
        return f"{formats.ratio(value)}×"
    if claim.of == "crossover":
        return f"{claim.along}={formats.plain(value)}"
    if claim.unit in (None, "count", "ratio"):  # The metric's name says of what.
        return formats.plain(value)
    return formats.quantity(value, claim.unit or "")


def _measured(claim: Judgement) -> str:
    """Instructions must not pass for the time beside them."""
    if claim.measured is None:
        return ""
    unit = claim.unit or ""
    counted = clock.shown_unit(unit, None)
    if claim.fidelity != "instruction-count" or counted == unit:
        return _with_unit(claim, claim.measured)
    if claim.of in ("cost", "crossover"):
        return f"{_with_unit(claim, claim.measured)} in {clock.COUNTED}"
    if claim.of == "difference" and clock.is_rate(unit):
        return ""  # A difference of two rates is no number of instructions.
    return formats.quantity(clock.shown_value(claim.measured, unit), counted)


def contrast(claim: Judgement) -> str:
    ours = _measured(claim) or "not found"
    return f"{claim.id} is {ours}, against a published {_with_unit(claim, claim.published)}"


def _row(claim: Judgement) -> Row:
    what = (claim.system, names.compact(claim.workload, claim.params), _metric(claim))
    figures = (_with_unit(claim, claim.published), _measured(claim))
    return claim.id, claim.source, *what, *figures, claim.verdict, claim.why


def _table(title: str, claims: Iterable[Judgement]) -> Table:
    return Table(title, _COLUMNS, list(map(_row, claims)))


def judged(result: Result) -> Iterator[Table]:
    """Those that differ come first."""
    claims = [claim for claim in result.claims if claim.verdict != "not-comparable"]
    claims.sort(key=lambda claim: claim.verdict != "differs")
    if claims:
        yield _table("Published figures that this run can judge", claims)


def unjudged_by_reason(result: Result) -> dict[str, list[Judgement]]:
    """The commonest reason comes first."""
    groups: defaultdict[str, list[Judgement]] = defaultdict(list)
    for claim in result.claims:
        if claim.verdict == "not-comparable":
            groups[claim.why].append(claim)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def unjudged(result: Result) -> Iterator[Table]:
    for why, claims in unjudged_by_reason(result).items():
        title = f"{formats.counted(len(claims), 'published figure')} cannot be judged: {why}"
        yield _table(title, claims).only(range(len(_WHAT)))
