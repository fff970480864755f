"""The rows of costs on a report's first screen: a few means for each system."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.analysis.costs import Comparison, Measurement
from harness.analysis.kinds import in_words
from harness.analysis.means import CATEGORIES, Mean
from harness.analysis.result import Result
from harness.report import formats
from harness.report.gaps import losses
from harness.report.names import point_names

MOST_COSTLIEST = 2
_VERDICTS = ("worse", "better", "inconclusive", "same")


class Cost(NamedTuple):
    """One system's mean over one group of benchmarks."""

    system: str
    baseline: str  # Empty if it has none.
    over: str
    cost: str
    interval: str
    verdicts: str
    costliest: list[str]
    kind: str = ""  # Of measurement, where the systems differ in that.

    @property
    def against(self) -> str:
        parts = (self.baseline and f"against {self.baseline}", self.kind and f"in {self.kind}")
        return ", ".join(filter(None, parts))


def _verdicts(members: Sequence[Comparison]) -> str:
    if len(members) == 1:
        return members[0].verdict
    counts: Counter[str] = Counter(one.verdict for one in members)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in _VERDICTS if counts[verdict])


def _remark(one: Comparison) -> str:
    return ", survivors only" if one.lost else ", inconclusive" * (one.verdict != "worse")


class _Rows:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.names = point_names(result, is_compact=True)
        self.losses = losses(result)
        self.headlines = [c for c in result.comparisons if c.headline]

    def costliest(self, members: Sequence[Comparison], within: str = "") -> list[str]:
        """A cost that may be noise is named too, since it may as well be real."""
        doubtful = [c for c in members if c.verdict == "inconclusive" and c.cost > 1 and not c.lost]
        chosen = [c for c in members if c.verdict == "worse"] + doubtful
        chosen.sort(key=lambda c: -c.cost)
        named = []
        for one in chosen[:MOST_COSTLIEST]:
            name = self.names[one.point].removeprefix(f"{within} ")
            named.append(f"{name} ({formats.ratio(one.cost)}×{_remark(one)})")
        return named

    def mean(self, mean: Mean) -> Cost:
        own = [
            c for c in self.headlines if c.system == mean.system and c.workload in mean.workloads
        ]
        is_alone = len(own) == 1
        over = self.names[own[0].point] if is_alone else formats.mean_label(mean)
        if mean.fidelity == "static":  # Unlike a time, a size does not say what it is.
            over += f", in {own[0].metric}"
        interval = "exact" if all(one.exact for one in own) else "one repetition"
        return Cost(
            system=mean.system,
            baseline=mean.baseline,
            over=over,
            cost=f"{formats.ratio(mean.cost)}×",
            interval=formats.cost_interval(mean) if mean.interval else interval,
            verdicts=_verdicts(own),
            costliest=[] if is_alone else self.costliest(own, within=mean.over),
        )

    def unknown(self, system: str, means: Sequence[Mean]) -> Iterator[Cost]:
        """The workloads that are in no mean, although they should be."""
        survivors = [c for c in self.headlines if c.system == system and c.lost]
        reasons = {gap.workload: gap.why for gap in self.losses if gap.system == system}
        reasons |= {one.workload: "samples failed" for one in survivors}
        for workload, why in reasons.items():
            if not any(workload in mean.workloads for mean in means):
                costliest = self.costliest([c for c in survivors if c.workload == workload])
                baseline = self.result.baselines[system]
                yield Cost(system, baseline, workload, "unknown", "", why, costliest)

    def absolute(self, system: str) -> Iterator[Cost]:
        """The values of the workloads that its baseline does not run."""
        baseline = self.result.baselines.get(system, "")
        if not baseline and self.result.baselines:
            return
        ran = {m.workload for m in self.result.measurements if m.system == baseline}
        ran |= {failure.workload for failure in self.result.failures if failure.system == baseline}
        groups: defaultdict[tuple[str, str], list[Measurement]] = defaultdict(list)
        for m in self.result.measurements:
            if (
                m.system == system
                and m.headline
                and m.can_have_cost
                and not m.lost
                and m.workload not in ran
            ):
                groups[m.workload, m.unit].append(m)
        for (workload, _), own in groups.items():
            own.sort(key=lambda m: m.value)
            lowest, highest = (
                formats.named_quantity(m.value, m.unit, m.metric) for m in (own[0], own[-1])
            )
            over = f"{workload}, {len(own)} benchmarks" if own[1:] else self.names[own[0].point]
            span = lowest if lowest == highest else f"{lowest} to {highest}"
            yield Cost(system, baseline, over, span, "", "no baseline", [])

    def of(self, system: str) -> list[Cost]:
        """The most telling come first: the categories, what is unknown, and the costliest."""
        means = [mean for mean in self.result.overall if mean.system == system]
        pooled = [mean for mean in means if mean.over in CATEGORIES.values()]
        others = sorted((mean for mean in means if mean not in pooled), key=lambda m: -m.cost)
        first = [*map(self.mean, pooled), *self.unknown(system, means)]
        return [*first, *map(self.mean, others), *self.absolute(system)]


def cost_rows(result: Result, most: int) -> tuple[list[Cost], int]:
    """Those that fit, with at least one for each system, and the number of the others."""
    by_system = list(map(_Rows(result).of, result.machines))
    each = max(map(len, by_system), default=0)
    while each > 1 and sum(len(own[:each]) for own in by_system) > most:
        each -= 1
    rows = [row for own in by_system for row in own[:each]]
    kinds = {m.system: in_words(m.fidelity) for m in result.overall if m.fidelity != "static"}
    if len(set(kinds.values())) > 1:
        rows = [row._replace(kind=kinds.get(row.system, "")) for row in rows]
    return rows, sum(map(len, by_system)) - len(rows)
