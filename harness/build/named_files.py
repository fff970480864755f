"""Which files a shell command names, by itself or through its scripts."""

import contextlib
import itertools
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".lua", ".pl", ".awk", ".js", ".rb")
_LONGEST_SCRIPT = 4 << 20
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
COMMENT = re.compile(r"^\s*#(?!!).*", re.MULTILINE)
_BUILD_FILE = re.compile(r"(GNUm|[Mm])akefile.*|Kbuild|CMakeLists\.txt|.*\.(mk|mak|make|cmake)")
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


def is_build_script(file: Path) -> bool:
    return bool(_BUILD_FILE.fullmatch(file.name)) or is_script(file)


def is_script(file: Path) -> bool:
    if file.suffix in _SCRIPT_SUFFIXES:
        return True
    with contextlib.suppress(OSError), file.open("rb") as opened:
        return opened.read(2) == b"#!"
    return False


def text_of(file: Path) -> str:
    """Empty if it is no text, or cannot be read. Whatever runs it will say so."""
    with contextlib.suppress(OSError), file.open("rb") as opened:
        if b"\0" not in opened.peek()[:1024]:
            return opened.read(_LONGEST_SCRIPT).decode(errors="replace")
    return ""


def read_by(directory: Path, command: str) -> set[Path]:
    """All that it seems to read on this machine, wherever they are."""
    names = set(words(command))
    if "make" in names:
        names.update(MAKEFILES)
    folders = _working_folders(directory, command)
    written = _redirected_to(folders, command)
    waiting = [path for folder in folders for name in names for path in _matches(folder, name)]
    found: set[Path] = set()
    while waiting:
        file = Path(os.path.normpath(waiting.pop()))
        if file in found or not _is_stored_file(file):
            continue
        found.add(file)
        if is_script(file):
            text = text_of(file)
            written |= _redirected_to([*folders, file.parent], text)
            for name in _mentioned_in(text):
                waiting += [folder / name for folder in (*folders, file.parent)]
    return found - written


def _working_folders(directory: Path, command: str) -> list[Path]:
    """Where it may be, after `cd` or under `make -C`."""
    folders = [directory]
    for before, word in itertools.pairwise(words(command)):
        if before in ("cd", "pushd", "-C"):
            named = (folder / word for folder in folders)
            folders += list(filter(os.path.isdir, named))[-1:]
    return folders


def _matches(directory: Path, word: str) -> list[Path]:
    if "*" not in word or "**" in word or word.startswith("/"):
        return [directory / word]
    return list(directory.glob(word))


def _mentioned_in(script: str) -> set[str]:
    """Not by an absolute path, where a script keeps its state more often than its input."""
    names = {name for name in _FILE_NAME.findall(script) if not name.startswith("/")}
    modules = {f"{module.replace('.', '/')}.py" for module in _IMPORT.findall(script)}
    return names | modules


def _redirected_to(folders: list[Path], text: str) -> set[Path]:
    names = [name.strip("\"'") for name in _REDIRECTION.findall(text)]
    return {Path(os.path.normpath(folder / name)) for folder in folders for name in names}


def _is_stored_file(path: Path) -> bool:
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113 - any length
    return is_readable and not str(path).startswith(_NOT_STORED)
