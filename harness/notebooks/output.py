"""Shows a notebook's figures and tables, and saves them in forms fit for a paper."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

import IPython.display
import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from harness.analysis import clock
from harness.analysis.profiles import Contrast
from harness.report import formats
from harness.report.execution import SAVE_VARIABLE
from harness.report.figure_files import FROM_NOTEBOOK
from harness.report.markup import as_html, printable
from harness.report.page import flame_graph
from harness.report.plotting import STYLE, save
from harness.report.table import Table
from harness.report.table_files import write_table
from harness.support.files import write_atomically

_display: Any = IPython.display  # It has no annotations.


def _in_instructions(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame has the stored seconds and rates, which a reader must not take for times."""
    if not {"unit", "fidelity"} <= set(frame.columns):
        return frame
    frame = frame.astype({"unit": str})
    counted = frame[frame.fidelity == "instruction-count"]
    for column in {"value", "baseline_value"} & set(frame.columns):
        frame.loc[counted.index, column] = list(
            map(clock.shown_value, counted[column], counted.unit)
        )
    frame.loc[counted.index, "unit"] = [clock.shown_unit(unit, None) for unit in counted.unit]
    return frame


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return formats.plain(value) if isinstance(value, float) else str(value)


class Output:
    def __init__(self, save_to: Path | str | None = None) -> None:
        """With `save_to`, or else $HARNESS_SAVE_TO, files go in its `figures/` and `tables/`."""
        chosen = save_to or os.environ.get(SAVE_VARIABLE)
        self.folder = Path(chosen).expanduser() if chosen else None
        matplotlib.rcParams.update(STYLE)

    def _stem(self, top: Path, kind: str, name: str) -> Path:
        folder = (top / kind).resolve()  # The user's own link may lead to a paper's folder.
        folder.mkdir(parents=True, exist_ok=True)
        return folder / (FROM_NOTEBOOK + re.sub(r"[^\w.]+", "-", name.lower())[:150])

    def figure(self, figure: Figure, name: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            png = save(figure, self._stem(self.folder or Path(scratch), "figures", name))
            width = min(round(140 * figure.get_figwidth()), 800)
            _display.display(_display.Image(png.read_bytes(), width=width))

    def flame_graph(self, contrast: Contrast, name: str) -> None:
        graph = flame_graph(contrast)
        if self.folder:
            write_atomically(Path(f"{self._stem(self.folder, 'figures', name)}.svg"), graph)
        _display.display(_display.SVG(graph))

    def table(self, frame: pd.DataFrame, title: str) -> None:
        """Its index is shown if it has names."""
        frame = _in_instructions(frame.reset_index(drop=not any(frame.index.names)))
        columns = tuple(
            " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
            for name in frame.columns
        )
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        kinds = zip(columns, frame.dtypes, strict=True)
        numbers = tuple(name for name, kind in kinds if pd.api.types.is_numeric_dtype(kind))
        table = Table(title, columns, [tuple(map(_cell, row)) for row in rows], numbers)
        if self.folder:
            records = [dict(zip(columns, row, strict=True)) for row in rows]
            write_table(self._stem(self.folder, "tables", title), [table], records)
        # The classes keep MathJax from reading a name with dollar signs as a formula.
        shown = f'<div class="tex2jax_ignore mathjax_ignore">{as_html(table)}</div>'
        print(printable(title))
        _display.display(_display.HTML(shown))
