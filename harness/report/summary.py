"""The first screen of a report: does it hold, what does it cost, and do the claims stand?"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import NamedTuple

from harness.analysis.cautions import some, unproven_checks
from harness.analysis.costs import Comparison
from harness.analysis.kinds import in_words
from harness.analysis.means import CATEGORIES, Mean
from harness.analysis.result import Result
from harness.report import claims, formats, setting
from harness.report.names import point_names
from harness.store.manifest import Manifest

# As many as fit on one screen.
MOST_COSTS = 12
MOST_COSTLIEST = 2
MOST_SYSTEMS_NAMED = 10
_VERDICTS = ("worse", "better", "inconclusive", "same")
FEW_SYSTEMS = 4  # Among so few, those that blocked nothing are named too.


class Answer(NamedTuple):
    text: str
    tone: str | None = None
    more: str = ""  # What stands behind the text.


class Cost(NamedTuple):
    """One system's mean over one group of benchmarks."""

    system: str
    baseline: str
    over: str
    cost: str
    interval: str
    verdicts: str
    costliest: list[str]
    kind: str = ""  # Of measurement, where the systems differ in that.

    @property
    def against(self) -> str:
        return f"against {self.baseline}" + f", in {in_words(self.kind)}" * bool(self.kind)


class Summary(NamedTuple):
    setting: str
    checks: Answer
    costs: Answer
    rows: list[Cost]
    claims: Answer


def _blocked_by_system(result: Result) -> str:
    tried = Counter(check.system for check in result.checks)
    blocked = Counter(check.system for check in result.checks if check.observed == "blocked")
    if not blocked:
        return "None of them saw an access blocked."
    chosen = [name for name in tried if blocked[name] or len(tried) <= FEW_SYSTEMS]
    named = [f"{name} {blocked[name]} of {tried[name]}" for name in chosen]
    rest = len(named) - MOST_SYSTEMS_NAMED
    listed = ", ".join(named[:MOST_SYSTEMS_NAMED]) + f" and {rest} more" * (rest > 0)
    return f"Accesses blocked: {listed}" + "; other systems none" * (len(named) < len(tried)) + "."


def _checks(manifest: Manifest, result: Result) -> Answer:
    count, planned = len(result.checks), len(manifest.experiment.checks)
    failed = [f"{check.name} on {check.system}" for check in result.checks if not check.ok]
    if failed:
        verb = "are" if failed[1:] else "is"
        text = f"No: {len(failed)} of {formats.counted(count, 'outcome')} {verb} not as expected."
        return Answer(text, "bad", f"See {some(failed)}.")
    if not count:
        why = (
            f"None of the experiment's {planned} checks was run" if planned else "There is no check"
        )
        return Answer(f"{why}, so this run does not show that a defence holds.")
    taken = len({check.name for check in result.checks})
    seen = _blocked_by_system(result)
    if result.status == "partial":
        return Answer("The run is unfinished. Every outcome so far is as expected.", "unsure", seen)
    if taken < planned:
        text = f"Only {taken} of the {planned} checks were run. Their outcomes are as expected."
        return Answer(text, "unsure", seen)
    text = (
        f"All {taken} checks came out as expected."
        if taken > 1
        else "The check came out as expected."
    )
    if unproven := len(unproven_checks(manifest.experiment)):
        return Answer(f"{text} Nothing shows that {unproven} of them can fail.", "unsure", seen)
    return Answer(text, "good", seen)


def _costliest(members: Sequence[Comparison], names: dict[str, str]) -> list[str]:
    """A cost that may be noise is named too, since it may as well be real."""
    doubtful = [c for c in members if c.verdict == "inconclusive" and c.cost > 1 and not c.lost]
    chosen = [c for c in members if c.verdict == "worse"] + doubtful
    chosen.sort(key=lambda c: -c.cost)
    remarks = {"worse": "", "inconclusive": ", inconclusive"}
    return [
        f"{names[c.point]} ({formats.ratio(c.cost)}×{remarks[c.verdict]})"
        for c in chosen[:MOST_COSTLIEST]
    ]


def _verdicts(members: Sequence[Comparison]) -> str:
    if len(members) == 1:
        return members[0].verdict
    counts: Counter[str] = Counter(one.verdict for one in members)
    return ", ".join(f"{count} {verdict}" for verdict in _VERDICTS if (count := counts[verdict]))


def _cost(mean: Mean, members: Sequence[Comparison], names: dict[str, str]) -> Cost:
    is_alone = len(members) == 1
    over = names[members[0].point] if is_alone else formats.mean_label(mean)
    costliest = [] if is_alone else _costliest(members, names)
    if len(mean.workloads) == 1:  # The row has its name already.
        costliest = [text.removeprefix(f"{mean.over} ") for text in costliest]
    is_exact = not mean.interval and all(one.exact for one in members)
    return Cost(
        system=mean.system,
        baseline=mean.baseline,
        over=over + ", a size" * (mean.fidelity == "static"),
        cost=f"{formats.ratio(mean.cost)}×",
        interval="exact" if is_exact else formats.cost_interval(mean),
        verdicts=_verdicts(members),
        costliest=costliest,
    )


def _costs_of(system: str, result: Result, names: dict[str, str]) -> Iterator[Cost]:
    """The categories come first, and then the costliest of the other workloads."""
    own = [c for c in result.comparisons if c.system == system and not c.only_explains]
    headlines = [c for c in own if c.headline]
    means = [mean for mean in result.overall if mean.system == system]
    means.sort(key=lambda m: 0 if m.over in CATEGORIES.values() else 1 / m.cost)
    for mean in means:
        yield _cost(mean, [c for c in headlines if c.workload in mean.workloads], names)
    covered = {workload for mean in means for workload in mean.workloads}
    rest: defaultdict[str, list[Comparison]] = defaultdict(list)
    for one in headlines or own:
        if one.workload not in covered:
            rest[one.workload].append(one)
    for workload, members in rest.items():
        why = "samples failed" if any(c.lost for c in members) else "the main metric has no cost"
        yield Cost(
            system, members[0].baseline, workload, "unknown", "", why, _costliest(members, names)
        )


def _cost_rows(result: Result, most: int) -> tuple[list[Cost], int]:
    """Those that fit, with at least one for each system, and the number of the others."""
    names = point_names(result, is_compact=True)
    systems = dict.fromkeys(c.system for c in result.comparisons if not c.only_explains)
    by_system = [list(_costs_of(system, result, names)) for system in systems]
    each = max(map(len, by_system), default=0)
    while each > 1 and sum(len(own[:each]) for own in by_system) > most:
        each -= 1
    rows = [row for own in by_system for row in own[:each]]
    kinds = {m.system: m.fidelity for m in result.overall if m.fidelity != "static"}
    if len(set(kinds.values())) > 1:
        rows = [row._replace(kind=kinds.get(row.system, "")) for row in rows]
    return rows, sum(map(len, by_system)) - len(rows)


def _costs(result: Result, rows: Sequence[Cost], left_out: int) -> Answer:
    more = ""
    if rows:
        more = "Each cost is a geometric mean, and above 1 is worse."
    if len({result.machines[row.system] for row in rows}) > 1:
        more += " Costs on different machines cannot be ranked."
    if left_out:
        more += f" {formats.counted(left_out, 'more mean')} did not fit here."
    if result.failures:
        failed = some(failure.label for failure in result.failures)
        return Answer(f"Samples failed, so the costs are not whole: {failed}.", "bad", more)
    if rows:
        return Answer("", more=more)
    if not result.measurements:
        return Answer("No workload was measured.")
    if all(m.fidelity == "emulated" for m in result.measurements):
        return Answer("There is no cost, since times under plain emulation mean nothing.")
    return Answer("No figure has a baseline to be set against, so there are only absolute values.")


def _why_unjudged(reasons: Mapping[str, Sized]) -> str:
    """The commonest reason. The page has the others."""
    if not reasons:
        return ""
    (reason, own), *others = reasons.items()
    return f"The reason{f' for {len(own)} of them' * bool(others)}: {reason}."


def _claims(result: Result) -> Answer:
    total = len(result.claims)
    if not total:
        return Answer("This run has no published figure to judge.")
    reasons = claims.unjudged_by_reason(result)
    unjudged = sum(map(len, reasons.values()))
    why = _why_unjudged(reasons)
    if unjudged == total:
        text = f"This run can judge none of the {total}." if total > 1 else "This run cannot tell."
        return Answer(text, "unsure", why)
    differing = [claim.id for claim in result.claims if claim.verdict == "differs"]
    counts = {
        "reproduced": total - unjudged - len(differing),
        "different": len(differing),
        "not comparable": unjudged,
    }
    listed = ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count)
    text = f"Of {total} in all: {listed}."
    if differing:
        return Answer(text, "bad", f"Different: {some(differing)}.")
    return Answer(text, "unsure" if unjudged else "good", why)


def summarise(manifest: Manifest, result: Result, most_costs: int = MOST_COSTS) -> Summary:
    rows, left_out = _cost_rows(result, most_costs)
    return Summary(
        setting=setting.describe(manifest, result),
        checks=_checks(manifest, result),
        costs=_costs(result, rows, left_out),
        rows=rows,
        claims=_claims(result),
    )
