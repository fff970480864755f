"""Which patches a system names, in order: a file, a folder's files, or those of a quilt series."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import decode, files_under, read_text, read_unpacked

_PATCH_NAME = re.compile(r"[^.].*\.(patch|diff|mbox|mbx|eml)(\.(gz|bz2|xz|zst|lzma|lz))?", re.I)
_COVER_LETTER = re.compile(r".*\b0000-cover-letter\..*")
_SET_ASIDE = re.compile(r"\..*|README.*|.*(~|\.(orig|rej|bak|old|off|disabled|md|rst))", re.I)
_SIGN_OF_A_PATCH = re.compile(r"^(@@ -\d|diff --git |Subject: .*\[.*PATCH)", re.MULTILINE)
_BYTES_SAMPLED = 1 << 20

# Quilt's rules: a comment starts a line or follows a blank, and options follow the name.
_COMMENT = re.compile(r"(^|\s)#.*")
_NAME_AND_OPTIONS = re.compile(r"(.+?)((?:\s+-[-\w].*)?)")

_note_once = functools.cache(progress.note)


class Patch(NamedTuple):
    path: Path
    options: tuple[str, ...] = ()  # -pN and -R, which mean to git what they do to quilt.


def patch_files(entries: Iterable[Path]) -> list[Path]:
    return [patch.path for entry in entries for patch in patches_of(entry)]


def patches_of(entry: Path) -> list[Patch]:
    """A directory gives the patches of its `series` file, or else all of them in name order."""
    series = entry / "series" if entry.is_dir() else entry
    if series.name == "series" and series.is_file():
        patches = _in_series(series)
    elif entry.is_dir():
        patches = _in_folder(entry)
    else:
        return [Patch(entry)]
    if not patches:
        raise HarnessError(f"{entry} holds no patch. Name them *.patch, or add a `series` file.")
    if entry.is_dir():
        for file in _left_out(entry, patches):
            _note_once(f"{file} looks like a patch, and is not applied.")
    return patches


def _in_series(series: Path) -> list[Patch]:
    patches = []
    for number, line in enumerate(read_text(series, 1 << 20).split("\n"), 1):
        parts = _NAME_AND_OPTIONS.fullmatch(_COMMENT.sub("", line).strip())
        if not parts:
            continue
        name, options = parts[1], re.sub(r"-p\s+", "-p", parts[2]).split()
        if len(name) > 255 or not (series.parent / name).is_file():
            raise HarnessError(f"{series}:{number} lists {name[:255]}, which does not exist")
        for option in options:
            if not re.fullmatch(r"-p\d{1,2}|-R", option):
                raise HarnessError(f"{series}:{number}: a patch takes -pN and -R, and not {option}")
        patches.append(Patch(series.parent / name, tuple(options)))
    return patches


def _in_folder(folder: Path) -> list[Patch]:
    named = [path for path in sorted(folder.iterdir()) if _PATCH_NAME.fullmatch(path.name)]
    patches = [Patch(path) for path in named if not _COVER_LETTER.fullmatch(path.name)]
    for file in _left_out(folder, patches):
        if file.parent == folder and not _SET_ASIDE.fullmatch(file.name):
            raise HarnessError(
                f"{file} looks like a patch, but is not named *.patch. Rename it, move it away, "
                "or list the patches to apply in a `series` file."
            )
    return patches


def _left_out(folder: Path, patches: list[Patch]) -> list[Path]:
    applied = {patch.path.resolve() for patch in patches}
    others = (file for file in files_under(folder) if file.resolve() not in applied)
    return [file for file in others if _looks_like_a_patch(file)]


def _looks_like_a_patch(file: Path) -> bool:
    if _COVER_LETTER.fullmatch(file.name) or file.suffix == ".cover":
        return False
    if _PATCH_NAME.fullmatch(file.name):
        return True
    try:
        start, _ = decode(read_unpacked(file, _BYTES_SAMPLED), "replace")
    except HarnessError:
        return False
    return bool(_SIGN_OF_A_PATCH.search(start))
