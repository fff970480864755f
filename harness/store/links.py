"""A run may be a stranger's, and a link in it may lead to any file of the reader's."""

import os
import shutil
from pathlib import Path

from harness.support.errors import HarnessError
from harness.support.files import replacing

# What the harness reads or adds to when it goes on with a run.
_WRITTEN_FILES = (".lock", "run.json", "checks.jsonl", "profiles.jsonl")
_WRITTEN_FOLDERS = ("blocks", "logs", "systems")
# These only ever get new folders, and submitit makes links of its own in the second.
_RENEWED_FOLDERS = ("inputs", "slurm")


def refusal(link: Path | str) -> HarnessError:
    return HarnessError(
        f"{link} is a link, and the harness follows none in a run. If you trust it, put a copy "
        "in its place."
    )


def first_link(run: Path, name: str) -> Path | None:
    """On the way from the run down to a file of its."""
    steps = Path(name).parts
    on_the_way = (run.joinpath(*steps[:depth]) for depth in range(1, len(steps) + 1))
    return next(filter(Path.is_symlink, on_the_way), None)


def unlinked(run: Path, name: str) -> Path:
    link = first_link(run, name)
    if link:
        raise refusal(link)
    return run / name


def make_safe_to_write(run: Path) -> None:
    """Refuses symbolic links. A file with a second name, as in a backup, becomes a copy."""
    for name in _RENEWED_FOLDERS:
        unlinked(run, name)
    paths = [unlinked(run, name) for name in _WRITTEN_FILES]
    for top in _WRITTEN_FOLDERS:
        for folder, folders, files in os.walk(unlinked(run, top)):
            paths += (Path(folder, name) for name in (*folders, *files))
    for path in paths:
        if path.is_symlink():
            raise refusal(path)
        # The lock is never written, and a copy of it would be another lock.
        if path.is_file() and path.stat().st_nlink > 1 and path.name != ".lock":
            with path.open("rb") as shared, replacing(path) as own:
                shutil.copyfileobj(shared, own)
