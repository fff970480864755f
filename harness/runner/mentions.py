"""The paths that a command may lead to, by itself or through its scripts."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness.build.named_files import COMMENT, MAKEFILES, is_build_script, text_of, words
from harness.store.homes import PATH_END, PATH_START

_HOME = r"~|\$HOME\b|\$\{HOME\}"
_PART = r"(?:/+[\w.+@-]+)"
_WORD = re.compile(r"[\w.+@-][\w./+@-]*")
# The system's own scripts name much, and nothing of the user's.
_SYSTEM = ("/usr/bin/", "/usr/sbin/", "/usr/share/", "/usr/lib/", "/bin/", "/sbin/")


def absolute_paths(top: Path) -> re.Pattern[str]:
    """A path ends at a space, unless that is one of `top`'s own."""
    under_top = rf"{PATH_START}{re.escape(str(top))}{PATH_END}{_PART}*"
    return re.compile(rf"{under_top}|(?:{_HOME}|{PATH_START}){_PART}+")


def expanded(written: str) -> Path:
    return Path(re.sub(f"^({_HOME})", lambda _: str(Path.home()), written))


def _named_in(text: str, folders: set[Path], search_path: str) -> Iterator[Path]:
    for word in {*_WORD.findall(text), *words(text)}:
        if "\0" in word:
            continue
        for name in MAKEFILES if word == "make" else (word,):
            yield from (folder / name for folder in folders)
        found = None if "/" in word else shutil.which(word, path=search_path)
        if found and Path(found).is_absolute():
            yield Path(found)


def reached(
    directory: Path, command: str, search_path: str, top: Path
) -> Iterator[tuple[Path, str]]:
    """Each path that exists, with what names it."""
    seen: set[str] = set()
    waiting = [(command, {directory}, "a command")]
    while waiting:
        text, folders, origin = waiting.pop()
        absolute = map(expanded, absolute_paths(top).findall(text))
        for path in sorted({*absolute, *_named_in(text, folders, search_path)}):
            if not os.path.exists(path):  # noqa: PTH110 - a word may be too long for a name
                continue
            yield path, origin
            is_new = os.path.realpath(path) not in seen and not str(path).startswith(_SYSTEM)
            if is_new and path.is_file() and is_build_script(path):
                seen.add(os.path.realpath(path))
                script = COMMENT.sub("", text_of(path))
                waiting.append((script, {directory, path.parent}, path.name))
