"""The content of a source tree, as a hash for each file, without reading unchanged files again."""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache
from harness.support.files import file_digest, leads_back, read_mapping, write_atomically

# Relative path to stamp. Equal stamps mean equal content, kind and execute bit.
Index = dict[str, str]

_BUILD_SUFFIXES = (".o", ".a", ".ko", ".cmd", ".d", ".mod", ".mod.c", ".order", ".pyc", ".swp")
_BUILD_NAMES = {".git", ".config", ".config.old", ".version", "Module.symvers", "System.map"}
_BUILD_NAMES |= {"vmlinux", "tags", "TAGS", "cscope.out"}
# What someone who works in the top of the tree keeps there. No kernel is built from these.
_WORKING_FILES = ("log", ".out", ".txt", ".yaml", ".yml", ".json", ".patch", ".diff", ".config")
# A directory with one of these is a build directory, a run, a cache or a Python environment.
_NOT_SOURCE_IF_HOLDING = {".config", "run.json", "CACHEDIR.TAG", "pyvenv.cfg"}


def stamp(path: str) -> str:
    if os.path.islink(path):  # noqa: PTH114 - Path is slow for 80,000 files
        return f"link {os.readlink(path)}"  # noqa: PTH115
    executable = os.stat(path).st_mode & 0o100  # noqa: PTH116
    return file_digest(path)[:24] + ("x" if executable else "")


def as_indexed(path: str, its_stamp: str) -> str:
    """The link itself, or the file behind it if the index took that."""
    is_followed = not its_stamp.startswith("link ") and os.path.islink(path)  # noqa: PTH114
    return os.path.realpath(path) if is_followed else path


def _leaves_tree(link: Path, root: Path) -> bool:
    """In a copy of the tree, such a link would dangle, or lead to files that no key covers."""
    if not link.exists() or (link.is_dir() and leads_back(link, root)):
        return False
    target = link.readlink()
    from_top = os.path.normpath(link.parent.relative_to(root) / target)
    is_inside = link.resolve().is_relative_to(root.resolve())
    return target.is_absolute() or from_top.startswith("../") or not is_inside


def _is_not_source(folder: str, entry: os.DirEntry[str], names: set[str]) -> bool:
    """Mostly what an in-tree build left. Kbuild keeps `.NAME.cmd` beside each file it makes."""
    name = entry.name
    if folder == "include/" and name == "config":
        return True
    if folder.endswith("include/") and name == "generated":
        return True
    if entry.is_dir(follow_symlinks=False):
        return name in (".git", "__pycache__")
    if not folder and name.endswith(_WORKING_FILES):
        return True
    return name in _BUILD_NAMES or name.endswith(_BUILD_SUFFIXES) or f".{name}.cmd" in names


def _source_files(root: Path, is_ours: bool, folder: str = "") -> Iterator[tuple[str, str]]:
    """Each one's name in the tree, and where it is."""
    with os.scandir(root / folder) as scan:
        entries = list(scan)
    names = {entry.name for entry in entries}
    if folder and names & _NOT_SOURCE_IF_HOLDING:
        return
    for entry in entries:
        if _is_not_source(folder, entry, names):
            continue
        follow = entry.is_symlink() and not is_ours and _leaves_tree(Path(entry), root)
        if entry.is_dir(follow_symlinks=follow):
            yield from _source_files(root, is_ours, f"{folder}{entry.name}/")
        elif follow and entry.is_file():
            yield folder + entry.name, os.path.realpath(entry)
        elif entry.is_symlink() or entry.is_file():
            yield folder + entry.name, entry.path


def index_tree(cache: Cache, root: Path, is_ours: bool) -> Index:
    """A user may restore a file's mtime, but not its ctime. Our own links change the ctime."""
    with cache.workspace("index", {"root": root}) as folder:
        memo = folder / "index.json"
        known = read_mapping(memo, Index)
        # A file written in this clock tick could be written again with no change of its times.
        settled_before = time.time_ns() - 2 * 10**9
        index: Index = {}
        seen: dict[str, str] = {}
        for name, path in _source_files(root, is_ours):
            status = os.lstat(path)
            changed = status.st_mtime_ns if is_ours else status.st_ctime_ns
            state = f"{status.st_ino} {status.st_size} {changed} {status.st_mode}"
            old_state, _, old_stamp = known.get(name, "").partition("|")
            index[name] = old_stamp if old_state == state else stamp(path)
            if changed < settled_before:
                seen[name] = f"{state}|{index[name]}"
        if seen != known:
            write_atomically(memo, json.dumps(seen))
        return index
