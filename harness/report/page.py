"""Writes `report.html`, which needs no other file, and the figures beside it."""

import base64
import logging
import shlex
import warnings
from pathlib import Path

import jinja2

from harness.analysis.result import Result
from harness.report import formats, tables
from harness.report.figures import figures
from harness.store.reader import Run
from harness.support.files import write_atomically


def _save_figures(result: Result, folder: Path) -> dict[str, str]:
    """Returns each PNG in base64."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    folder.mkdir(exist_ok=True)
    images = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # For a letter that the font lacks.
        for name, figure in figures(result):
            figure.savefig(folder / f"{name}.png", dpi=160)
            figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
            images[name] = base64.b64encode((folder / f"{name}.png").read_bytes()).decode()
    return images


def write_page(run: Run, result: Result) -> Path:
    manifest = run.manifest
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    overrides = [text for text in manifest.overrides if not text.startswith("seed=")]
    command = ["harness", "check" if manifest.checks_only else "run", *overrides]
    html = templates.get_template("report.html").render(
        result=result,
        manifest=manifest,
        experiment=manifest.experiment,
        images=_save_figures(result, run.path / "figures"),
        failures=formats.grouped_failures(result),
        correction_note=formats.correction_note(result),
        tables=tables,
        command=shlex.join([*command, f"seed={manifest.experiment.seed}"]),
    )
    write_atomically(run.path / "report.html", html)
    return run.path / "report.html"
