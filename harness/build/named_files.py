"""Which files a shell command names, by itself or through its scripts."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".lua", ".pl", ".awk", ".js", ".rb")
_LONGEST_SCRIPT = 1 << 20
_REDIRECTION = re.compile(r">\|?\s*(\"[^\"]+\"|'[^']+'|[^\s;&|<>()]+)")
_FILE_NAME = re.compile(r"[\w./+-]*\w\.\w+|\./[\w./+-]+")
_IMPORT = re.compile(r"^\s*(?:from|import) +(\w[\w.]*)", re.MULTILINE)
# Their files change by themselves.
_NOT_STORED = ("/proc/", "/sys/")


def words(command: str, depth: int = 0) -> Iterator[str]:
    """Whatever in a command could be a file's name, within quoted commands too."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    with contextlib.suppress(ValueError):  # The shell will say what is wrong with its quotes.
        for word in lexer:
            yield from filter(None, (word, word.partition("=")[2]))
            if " " in word and depth < 2:
                yield from words(word, depth + 1)


def named_inside(directory: Path, command: str) -> Iterator[Path]:
    """Those under the directory, which can go along to another machine."""
    for name in words(command):
        is_inside = not name.startswith("/") and ".." not in Path(name).parts
        if is_inside and _is_stored_file(directory / name):
            yield directory / name


def is_script(file: Path) -> bool:
    if file.suffix in _SCRIPT_SUFFIXES:
        return True
    with contextlib.suppress(OSError), file.open("rb") as opened:
        return opened.read(2) == b"#!"
    return False


def read_by(directory: Path, command: str) -> set[Path]:
    """All that it seems to read on this machine, wherever they are."""
    written = _redirected_to(directory, command)
    waiting = [directory / word for word in words(command)]
    waiting += [match for word in words(command) for match in _matches(directory, word)]
    found: set[Path] = set()
    while waiting:
        file = Path(os.path.normpath(waiting.pop()))
        if file in found or not _is_stored_file(file):
            continue
        found.add(file)
        if is_script(file) and file.stat().st_size < _LONGEST_SCRIPT:
            text = file.read_text(errors="replace")
            written |= _redirected_to(directory, text)
            for name in _mentioned_in(text):
                waiting += [directory / name, file.parent / name]
    return found - written


def _matches(directory: Path, word: str) -> list[Path]:
    if "*" not in word or "**" in word or word.startswith("/"):
        return []
    return list(directory.glob(word))


def _mentioned_in(script: str) -> set[str]:
    """Not by an absolute path, where a script keeps its state more often than its input."""
    names = {name for name in _FILE_NAME.findall(script) if not name.startswith("/")}
    modules = {f"{module.replace('.', '/')}.py" for module in _IMPORT.findall(script)}
    return names | modules


def _redirected_to(directory: Path, text: str) -> set[Path]:
    names = (name.strip("\"'") for name in _REDIRECTION.findall(text))
    return {Path(os.path.normpath(directory / name)) for name in names}


def _is_stored_file(path: Path) -> bool:
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113 - any length
    return is_readable and not str(path).startswith(_NOT_STORED)
