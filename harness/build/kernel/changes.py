"""A system's changes to a source: overlay files, then a series of patches."""

import codecs
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from harness.build.tools import build_environment
from harness.support.errors import HarnessError
from harness.support.files import files_under, read_text
from harness.support.process import ToolError, capture

_MENTIONED_FILE = re.compile(
    r"^(?:---|\+\+\+) [^/\s]+/([^\t\n]+)|^diff --git \w/(\S+)|^(?:rename|copy) from (.+)",
    re.MULTILINE,
)


def patch_files(entries: Iterable[Path]) -> list[Path]:
    """A directory gives the patches of its `series` file, or else all of them in name order."""
    patches: list[Path] = []
    for entry in entries:
        series = entry / "series" if entry.is_dir() else entry
        if series.name == "series" and series.is_file():
            lines = (line.split("#")[0].strip() for line in read_text(series, 1 << 20).split("\n"))
            listed = [series.parent / line.removesuffix(" -p1") for line in lines if line]
        elif entry.is_dir():
            listed = sorted(p for p in entry.iterdir() if p.suffix in (".patch", ".diff"))
            listed = [p for p in listed if not p.name.endswith("0000-cover-letter.patch")]
        else:
            listed = [entry]
        if not listed:
            raise HarnessError(
                f"{entry} holds no patch. Name them *.patch, or add a `series` file."
            )
        if missing := [patch for patch in listed if not patch.is_file()]:
            raise HarnessError(f"{series} lists {missing[0].name}, which does not exist")
        patches += listed
    return patches


def stage(source: Path, overlay: Sequence[Path], patches: Sequence[Path], out: Path) -> set[str]:
    """Writes each changed file under `out`, and returns the names of those that were deleted."""
    for folder in overlay:
        for file in files_under(folder):
            _copy(file, out / file.relative_to(folder))
    touched: set[str] = set()
    for patch in patches:
        data = _normalised(patch.read_bytes())
        for name in _mentioned_files(data) - touched:
            if (source / name).is_file() and not (out / name).exists():
                _copy(source / name, out / name)
            touched.add(name)
        _apply(patch, data, out)
    return {name for name in touched if not (out / name).exists()}


def _copy(source: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, copy)
    copy.chmod(copy.stat().st_mode | 0o200)


def _normalised(data: bytes) -> bytes:
    """Undoes what a Windows editor or shell does to a whole file."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if re.search(rb"^(@@|diff) .*\r$", data, re.MULTILINE):
        data = data.replace(b"\r\n", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def _mentioned_files(data: bytes) -> set[str]:
    text = data.decode(errors="surrogateescape")
    names = (PurePosixPath("".join(found).rstrip()) for found in _MENTIONED_FILE.findall(text))
    return {str(name) for name in names if not name.is_absolute() and ".." not in name.parts}


def _apply(patch: Path, data: bytes, folder: Path) -> None:
    if not re.search(rb"^(@@ -|diff --git )", data, re.MULTILINE):
        raise HarnessError(f"{patch} is not a unified diff. Make it with `git diff` or `diff -u`.")
    normalised = folder.with_name("current.patch")
    normalised.write_bytes(data)
    # No fuzz: a security patch that lands in the wrong place is worse than one that fails.
    options = ["--strip=1", "--fuzz=0", "--forward", "--batch", "--no-backup-if-mismatch"]
    try:
        argv = ["patch", *options, f"--input={normalised}"]
        capture(argv, "patch", cwd=folder, env=build_environment())
    except ToolError as error:
        raise HarnessError(f"{patch} does not apply: {_explain(error.output, folder)}") from None


def _explain(output: str, folder: Path) -> str:
    file = ""
    for line in output.splitlines():
        if patching := re.fullmatch(r"patching file '?(.*?)'?", line):
            file = patching[1]
        elif failed := re.match(r"Hunk (#\d+) FAILED at (\d+)", line):
            rejected = (folder / f"{file}.rej").read_text(errors="replace")
            hunk = re.split(r"^(?=@@ )", rejected, flags=re.MULTILINE)[1].splitlines()[:25]
            return (
                f"hunk {failed[1]} of {file} (line {failed[2]}) does not match the source. "
                "Rebase the patch on this kernel.\n" + "\n".join(f"    {row}" for row in hunk)
            )
        elif line.startswith("Reversed"):
            return f"hunk #1 of {file} is already in the source, or the patch is reversed."
        elif line.startswith("can't find file"):
            named = re.search(r"^\|\+\+\+ (\S+)", output, re.MULTILINE)
            return (
                f"the source has no file for {named[1] if named else 'one of its hunks'}. "
                "Paths start with a/ and b/ above the kernel's top directory, as in `git diff`."
            )
    return output.strip()[-1000:]
