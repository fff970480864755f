"""Writes `figures/`, and reads its images back for a page."""

import base64
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from harness.analysis.result import Result

# Starts the name of each figure that the experiment's notebook drew.
FROM_NOTEBOOK = "notebook-"


class Image(NamedTuple):
    png: str  # In base64.
    is_wide: bool


def _images(files: Iterable[Path], is_wide: bool) -> dict[str, Image]:
    return {
        file.stem: Image(base64.b64encode(file.read_bytes()).decode(), is_wide) for file in files
    }


def write_figures(result: Result, folder: Path, metrics: Collection[str]) -> dict[str, Image]:
    """They are drawn apart, since Matplotlib would write through a link."""
    from harness.report.figures import figures  # It is slow to import.
    from harness.report.plotting import save

    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as drafts:
        drawn = figures(result, metrics=metrics)
        images = _images((save(figure, Path(drafts, name)) for name, figure in drawn), False)
        for draft in list(Path(drafts).iterdir()):
            draft.replace(folder / draft.name)
    return images


def from_notebook(folder: Path) -> dict[str, Image]:
    drawn = sorted(folder.glob(f"{FROM_NOTEBOOK}*.png"))
    return _images((file for file in drawn if file.is_file() and not file.is_symlink()), True)
