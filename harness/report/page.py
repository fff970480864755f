"""Writes `report.html`, which needs no other file, and the figures and tables beside it."""

import base64
import html
import re
import shlex
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness.analysis import shown
from harness.analysis.profiles import Contrast, contrasts
from harness.analysis.result import Result
from harness.model.sample import point_label
from harness.report import events, flame, formats, summary, tables
from harness.report.markup import printable
from harness.report.table_files import write_tables
from harness.report.templating import template
from harness.store.homes import folder_namer
from harness.store.manifest import Manifest
from harness.store.reader import Run
from harness.support.files import own_folder, write_atomically

MOST_FLAME_GRAPHS = 24
# Starts the name of each figure that the experiment's notebook drew.
FROM_NOTEBOOK = "notebook-"


def flame_graph(contrast: Contrast) -> str:
    variant = contrast.variant
    title = (
        f"{point_label(variant.workload, variant.params)}: {variant.system} against "
        f"{contrast.baseline.system} ({contrast.fidelity})"
    )
    return template("flame.svg").render(flame=flame.lay_out(contrast), title=printable(title))


def _save_flame_graphs(run: Run, result: Result, folder: Path) -> dict[int, str]:
    """Those of the dearest points, by their places in `result.profiles`."""
    found = contrasts(run.profiles(), run.manifest)[: len(result.profiles)]
    dearest = sorted(range(len(found)), key=lambda n: -abs(result.profiles[n].extra))
    graphs = {number: flame_graph(found[number]) for number in dearest[:MOST_FLAME_GRAPHS]}
    for number, graph in graphs.items():
        variant = found[number].variant
        name = f"{point_label(variant.workload, variant.params)[:100]} {variant.system} {number}"
        write_atomically(folder / f"flame-{re.sub(r'[^A-Za-z0-9.]+', '-', name)}.svg", graph)
    return graphs


def render(
    manifest: Manifest,
    result: Result,
    images: Mapping[str, str] | None = None,
    flame_graphs: Mapping[int, str] | None = None,
    home: str | None = None,
) -> str:
    """`images` are PNGs in base64. `home` is a page to link back to."""
    overrides = [text for text in manifest.overrides if not text.startswith("seed=")]
    command = ["harness", "check" if manifest.checks_only else "run", *overrides]
    page = template("report.html").render(
        result=shown.result(result),
        manifest=manifest,
        experiment=manifest.experiment,
        verdict=summary.lines(result),
        images=images or {},
        flame_graphs=flame_graphs or {},
        home=home,
        events=events,
        formats=formats,
        tables=tables,
        point_label=point_label,
        command=shlex.join([*command, f"seed={manifest.experiment.seed}"]),
    )
    return _without_folders(page, manifest)


def _save_figures(result: Result, folder: Path) -> list[Path]:
    """Returns the PNGs. They are drawn apart, since Matplotlib would write through a link."""
    from harness.report.figures import figures, save  # It is slow to import.

    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as drafts:
        images = [save(figure, Path(drafts, name)) for name, figure in figures(result)]
        for draft in list(Path(drafts).iterdir()):
            draft.replace(folder / draft.name)
    return [folder / image.name for image in images]


def _without_folders(page: str, manifest: Manifest) -> str:
    """Where a run does not say which its maker's home was, any of its folders may be in it."""
    if manifest.home:
        return page
    roots = {name: folder for name, folder in manifest.roots.items() if folder.startswith("/")}
    return folder_namer({html.escape(roots[name]): f"&lt;{name}&gt;" for name in roots})(page)


def write_page(run: Run, result: Result) -> Path:
    folder = own_folder(run.path / "figures")
    files = _save_figures(result, folder)
    drawn = sorted(folder.glob(f"{FROM_NOTEBOOK}*.png"))
    files += (file for file in drawn if file.is_file() and not file.is_symlink())
    images = {file.stem: base64.b64encode(file.read_bytes()).decode() for file in files}
    write_tables(result, run.path / "tables")
    page = render(run.manifest, result, images, _save_flame_graphs(run, result, folder))
    write_atomically(run.path / "report.html", page)
    return run.path / "report.html"
