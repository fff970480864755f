"""Plots of a result. Each names its fidelity, and none mixes two of those, or two machines."""

import itertools
import logging
import math
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from harness.analysis.costs import Measurement
from harness.analysis.result import Result
from harness.analysis.series import Subject
from harness.analysis.shown import result as as_shown
from harness.analysis.statistics import Interval
from harness.model.sample import UNSUPPORTED
from harness.report import formats
from harness.report.tables import point_names

# Past these, a plot is no longer read. The tables and `harness.load` have everything.
MAX_ROWS = 80
MAX_WORKLOADS = 12
# Matplotlib's axes overflow long before a float does.
_SMALLEST, _LARGEST = 1e-30, 1e30

S = TypeVar("S", bound=Subject)

# Okabe and Ito's colours, each with a marker of its own, for readers who confuse colours.
_COLOURS = ("#555555", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "soD^vPX*"
_ERROR_BARS = {"markersize": 4, "capsize": 2.5, "linewidth": 1.1}
_LINES = {"x": "none", "y": "-"}  # By the values' axis: only a sweep's dots are joined.
_TICKS_UP_TO = ((20, (1, 1.5, 2, 3, 5, 7)), (1e4, (1, 3)), (math.inf, (1,)))  # In each decade.
STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e3e3",
    "pdf.fonttype": 42,
}


def system_style(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


class Dot(NamedTuple):
    row: str
    system: str
    value: float
    interval: Interval | None
    is_of_survivors: bool = False


def drawable(value: float) -> float:
    """A value that no axis can hold stands at the axis's end. The tables have the number."""
    return value and math.copysign(max(_SMALLEST, min(abs(value), _LARGEST)), value)


def _dot(row: str, system: str, value: float, interval: Interval | None, lost: int = 0) -> Dot:
    ends = (drawable(interval[0]), drawable(interval[1])) if interval else None
    return Dot(row, system, drawable(value), ends, bool(lost))


class _Plotter:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.names = point_names(result)
        self.systems = list(dict.fromkeys(m.system for m in result.measurements))

    def draw(self, axes: Axes, dots: Sequence[Dot], along: Sequence[float], which: str) -> None:
        """One system's dots. The axis `which` has their values, and the other one `along`."""
        values = [dot.value for dot in dots]
        at: Any = {"x": along, "y": along, which: values}
        spans = [dot.interval or (dot.value, dot.value) for dot in dots]
        at[f"{which}err"] = abs(np.transpose(spans) - values)
        style: Any = system_style(self.systems.index(dots[0].system)) | _ERROR_BARS
        label = f" {dots[0].system}"  # Matplotlib hides a label that starts with `_`.
        axes.errorbar(**at, **style, linestyle=_LINES[which], label=label)
        for dot, x, y in zip(dots, at["x"], at["y"], strict=True):
            if dot.is_of_survivors:
                axes.annotate("survivors only", (x, y), (4, 3), textcoords="offset points", size=7)

    def dot_plot(self, dots: Sequence[Dot], title: str, label: str) -> tuple[Figure, Axes]:
        rows = list(dict.fromkeys(dot.row for dot in dots))
        systems = list(dict.fromkeys(dot.system for dot in dots))
        figure, axes, place_of = with_rows(rows[:MAX_ROWS], systems)
        for system in systems:
            own = [dot for dot in dots if (dot.row, system) in place_of and dot.system == system]
            if own:
                self.draw(axes, own, [place_of[dot.row, system] for dot in own], "x")
        if len(rows) > MAX_ROWS:
            label += f"; first {MAX_ROWS} of {len(rows)}"
        axes.set_xlabel(wrapped(label, 66))
        finish(figure, axes, title)
        return figure, axes

    def costs(self, baseline: str) -> Figure:
        shown = [c for c in self.result.comparisons if c.baseline == baseline and c.headline]
        # Beside timed figures, a static one has only the plot of its values.
        fidelity = min((c.fidelity for c in shown), key=lambda name: name == "static")
        shown = [c for c in shown if c.fidelity == fidelity]
        means = [m for m in self.result.means if (m.baseline, m.fidelity) == (baseline, fidelity)]
        metrics = {(c.workload, c.metric) for c in shown}
        name_metrics = len(metrics) > len({workload for workload, _ in metrics})
        dots = []
        for c in shown:
            row = self.names[c.point] + f": {c.metric}" * name_metrics
            dots.append(_dot(row, c.system, c.cost, c.interval, c.lost))
        dots += [_dot(formats.mean_label(m), m.system, m.cost, m.interval) for m in means]
        label = f"Cost against {baseline} (above 1× is worse){_with_interval(dots)}"
        figure, axes = self.dot_plot(dots, f"{self.result.experiment} ({fidelity})", label)
        axes.axvline(1, color="black", linewidth=0.8)
        mean_rows = {wrapped(formats.mean_label(mean), 40) for mean in means}
        for tick in axes.get_yticklabels():
            tick.set_fontweight("bold" if tick.get_text() in mean_rows else "normal")
        _fit_value_axis(axes, "x", [1, *(dot.value for dot in dots)], from_zero=False, suffix="×")
        return figure

    def values(self, shown: Sequence[Measurement]) -> Figure:
        first = shown[0]
        divisor, unit = formats.scale(max(abs(m.value) for m in shown), first.unit)
        direction = "" if first.better == "neither" else f"{first.better} is better"
        remarks = [one for one in (unit or first.unit, direction) if one not in ("", first.metric)]
        label = f"{first.metric} ({', '.join(remarks)})" if remarks else first.metric
        title = f"{first.workload} ({first.fidelity})"

        def dot(m: Measurement) -> Dot:
            interval = m.interval and (m.interval[0] / divisor, m.interval[1] / divisor)
            return _dot(self.names[m.point], m.system, m.value / divisor, interval, m.lost)

        dots = [dot(m) for m in shown]
        values = [one.value for one in dots]
        swept = _swept_number(shown)
        if not swept:
            figure, axes = self.dot_plot(dots, title, f"{label}{_with_interval(dots)}")
            _fit_value_axis(axes, "x", values, from_zero=True)
            return figure
        systems = list(dict.fromkeys(m.system for m in shown))
        figure = Figure(figsize=(7.5, 3.6 + _legend_height(systems)), layout="constrained")
        across = f"{swept} (bytes)" if swept == "size" else swept
        axes = figure.add_subplot(xlabel=across, ylabel=wrapped(label, 44))
        places = sorted({float(m.params[swept]) for m in shown})
        for system in systems:
            own = {float(m.params[swept]): dot(m) for m in shown if m.system == system}
            gap = Dot("", system, math.nan, None)  # The line breaks where a point failed.
            self.draw(axes, [own.get(place, gap) for place in places], places, "y")
        _fit_value_axis(axes, "x", places, from_zero=False)
        _fit_value_axis(axes, "y", values, from_zero=True)
        finish(figure, axes, title)
        return figure


def with_rows(
    rows: Sequence[str], systems: Sequence[str]
) -> tuple[Figure, Axes, dict[tuple[str, str], float]]:
    """An empty plot, and the height in it of each system in each row."""
    labels = [wrapped(row, 40) for row in rows]
    lines = max(text.count("\n") + 1 for text in labels)
    row_height = max(0.14 + 0.09 * min(len(systems), 8), 0.16 * lines + 0.05)
    height = 1.3 + len(rows) * row_height + _legend_height(systems)
    figure = Figure(figsize=(7.5, height), layout="constrained")
    axes = figure.add_subplot(yticks=range(len(rows)), yticklabels=labels)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    places = {}
    for (line, row), (number, system) in itertools.product(enumerate(rows), enumerate(systems)):
        places[row, system] = line + (number - (len(systems) - 1) / 2) * 0.7 / len(systems)
    return figure, axes, places


def _swept_number(shown: Sequence[Measurement]) -> str | None:
    """The one parameter that varies, if it is a number with enough values for a line."""
    values = {name: {m.params.get(name) for m in shown} for name in shown[0].params}
    varying = [name for name in values if len(values[name]) > 1]
    if len(varying) != 1 or len(values[varying[0]]) < 3:
        return None
    return varying[0] if all(isinstance(v, int | float) for v in values[varying[0]]) else None


def _fit_value_axis(
    axes: Axes, which: str, values: list[float], from_zero: bool, suffix: str = ""
) -> None:
    axis = getattr(axes, f"{which}axis")
    spread = max(values) / min(values) if min(values) > 0 else 1
    # One large cost would press all the others against the axis.
    if spread > (20 if from_zero else 3):
        ticks = next(ticks for limit, ticks in _TICKS_UP_TO if spread <= limit)
        axes.set(**{f"{which}scale": "log"})
        axis.set_major_locator(LogLocator(subs=ticks))
        axis.set_minor_formatter(NullFormatter())
    elif from_zero and min(values) >= 0:
        axes.set(**{f"{which}lim": (0, max(axis.get_view_interval()[1], max(values) * 1.08) or 1)})
    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value) + suffix))


def _with_interval(dots: Sequence[Dot]) -> str:
    return ", with 95% interval" if any(dot.interval for dot in dots) else ""


def _tick(value: float) -> str:
    divisor, prefix = formats.scale(value, "count")
    return f"{value / divisor:g}{prefix}"


def wrapped(text: str, width: int) -> str:
    """Long labels differ at their ends, so it is the middle that goes."""
    lines = textwrap.wrap(text, width)
    return "\n".join(lines if len(lines) <= 4 else [lines[0], "…", *lines[-2:]])


def _legend_columns(systems: Sequence[str]) -> int:
    return max(1, min(4, 100 // (max(map(len, systems)) + 8)))


def _legend_height(systems: Sequence[str]) -> float:
    return 0.2 * math.ceil(len(systems) / _legend_columns(systems))


def finish(figure: Figure, axes: Axes, title: str) -> None:
    axes.grid()
    axes.set_title(wrapped(title, 48), loc="left", fontweight="bold")
    columns = _legend_columns(axes.get_legend_handles_labels()[1])
    figure.legend(loc="outside lower center", ncols=columns, frameon=False)


def save(figure: Figure, stem: Path) -> Path:
    """Writes a PDF and a PNG, and returns the second."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    with warnings.catch_warnings(), matplotlib.rc_context(STYLE):
        warnings.simplefilter("ignore", UserWarning)  # For a letter that the font lacks.
        figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
        figure.savefig(f"{stem}.png", dpi=160)
    return Path(f"{stem}.png")


def comparable_groups(
    subjects: Iterable[S], machines: Mapping[str, str]
) -> Iterator[tuple[str, list[S]]]:
    """The headline figures that may share an axis, each group with a name for its file."""
    by_workload: dict[str, dict[tuple[str, ...], list[S]]] = {}
    for one in subjects:
        if one.headline and one.fidelity != "emulated" and one.metric != UNSUPPORTED:
            kind = (one.fidelity, machines[one.system], one.metric, one.unit)
            by_workload.setdefault(one.workload, {}).setdefault(kind, []).append(one)
    for workload, groups in list(by_workload.items())[:MAX_WORKLOADS]:
        for number, group in enumerate(groups.values(), 1):
            yield workload if number == 1 else f"{workload}-{number}", group


def figures(stored: Result, with_values: bool = True) -> Iterator[tuple[str, Figure]]:
    """Each figure with a name for its file: the costs, then each workload's headline metric."""
    result = as_shown(stored)
    plotter = _Plotter(result)
    baselines = list(dict.fromkeys(c.baseline for c in result.comparisons if c.headline))
    measurements = result.measurements if with_values else []
    with matplotlib.rc_context(STYLE):
        for baseline in baselines:
            yield f"costs-{baseline}" if baselines[1:] else "costs", plotter.costs(baseline)
        for name, shown in comparable_groups(measurements, result.machines):
            yield f"values-{name}", plotter.values(shown)
