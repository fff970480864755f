"""Plots every sample, to show the noise and the outliers that an interval hides."""

import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence

import matplotlib
from matplotlib.figure import Figure

from harness.analysis.kinds import in_words
from harness.analysis.series import Series
from harness.analysis.shown import figure as as_shown
from harness.model.sample import describe
from harness.report import figures, plotting

MOST_SAMPLES_DRAWN = 200


def _plot(shown: Sequence[Series], systems: Sequence[str]) -> Figure:
    """Each point has a scale of its own: the median of its first system."""
    rows: dict[str, list[Series]] = {}
    for one in shown:
        rows.setdefault(describe(one.params) or one.workload, []).append(one)
    rows = dict(itertools.islice(rows.items(), figures.MAX_ROWS))
    present = list(dict.fromkeys(one.system for one in shown))
    figure, axes, place_of = plotting.with_rows(list(rows), present)
    labels = {system: f" {system}" for system in present}  # Each is in the legend once.
    for row, members in rows.items():
        unit = statistics.median_low(members[0].by_block.values())
        for one in members:
            place = place_of[row, one.system]
            ratios = sorted(plotting.drawable(value / unit) for value in one.by_block.values())
            # Evenly spaced in rank, with both extremes.
            drawn = [*ratios[: -1 : len(ratios) // MOST_SAMPLES_DRAWN + 1], ratios[-1]]
            style = plotting.system_style(systems.index(one.system))
            label = labels.pop(one.system, None)
            axes.scatter(drawn, [place] * len(drawn), s=8, alpha=0.55, lw=0, label=label, **style)
    axes.locator_params("x", nbins=4)
    axes.xaxis.set_major_formatter("{x:g}×")
    label = f"{shown[0].metric} of each sample, over the median of {shown[0].system}"
    axes.set_xlabel(plotting.wrapped(label, 32))
    plotting.finish(figure, axes, f"{shown[0].workload}, in {in_words(shown[0].fidelity)}")
    return figure


def distributions(
    all_series: Sequence[Series], machines: Mapping[str, str]
) -> Iterator[tuple[str, Figure]]:
    systems = list(dict.fromkeys(one.system for one in all_series))
    positive = [as_shown(one) for one in all_series if min(one.by_block.values()) > 0]
    with matplotlib.rc_context(plotting.STYLE):
        for name, shown in figures.comparable_groups(positive, machines):
            yield f"samples-{name}", _plot(shown, systems)
