"""What a build read outside its own directory, and whether all of that is still as it was."""

import contextlib
import functools
import hashlib
import json
import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from typing_extensions import Self

from harness.build.tracing import Trace
from harness.support.files import file_digest

_ABSENT = "absent"
_UNKNOWN = "changed during the build"  # No file is ever in this state, so nothing is reused.
# A file written in this clock tick could be written again with no change of its times.
_SETTLING_NANOSECONDS = 2 * 10**9

_NOT_INPUTS = re.compile(
    r"""
      /(proc|sys|dev(?!/shm/))(/|$)
    # Who the user is and how to reach the network, which differ from one container to the next.
    | /etc/(passwd|group|hosts|hostname|resolv\.conf|machine-id|ssl/certs)(/|$)
    # Any new package rewrites it. The libraries that it led to are recorded themselves.
    | /etc/ld\.so\.cache$
    # Tools' own caches and counters, which their other users change.
    | .*/(__pycache__|hsperfdata_[^/]+|\.ccache|\.cache/(go-build|ccache|sccache|pip))(/|$)
    | .*/(go/telemetry|pkg/mod/cache|pkg/sumdb|\.cargo/\.global-cache)(/|$)
    | .*/\.m2/repository/(?!.*\.(jar|pom)$)
    """,
    re.VERBOSE,
)
_DISTRIBUTION = re.compile(r"/(usr/(?!local/|src/)|etc/|s?bin/|lib\w*/)")


class Seen(NamedTuple):
    state: str
    signature: str = ""  # While `stat` gives this, the state holds with no need to read.


class Reads(NamedTuple):
    files: dict[str, Seen]  # Those that it looked for in vain too: a new one would shadow another.
    listings: dict[str, str]
    commands: dict[str, Seen]  # What the PATH gives for each name, whichever folders it has.

    @classmethod
    def of(cls, trace: Trace, ours: Iterable[Path], search_path: str, started: int) -> Self:
        """`ours` are folders that the cache's key covers. `started` is in nanoseconds."""
        outside = _Outside(trace, ours)
        files = {}
        looked_at = trace.found | trace.absent | set(_interpreters(trace.executed))
        for path in outside.among(looked_at):
            files[path] = _seen(path)
            if not outside.was_written(path) and _changed_since(path, started):
                files[path] = Seen(_UNKNOWN)
        # The JVM lists the folder of temporary files, which never stays the same.
        listed = set(outside.among(trace.listed)) - {"/tmp", tempfile.gettempdir()}
        listings = {path: _listing(path) for path in listed}
        commands = {name: _seen(_which(name, search_path)) for name in trace.commands_searched()}
        return cls(files, listings, commands)

    @classmethod
    def load(cls, file: Path) -> Self:
        return msgspec.convert(json.loads(file.read_text()), cls)

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(self, indent=0, sort_keys=True))

    def changes(self, search_path: str) -> Iterator[str]:
        for name, seen in self.commands.items():
            if not _is_as(_which(name, search_path), seen):
                yield name
        yield from (path for path, seen in self.files.items() if not _is_as(path, seen))
        yield from (path for path, names in self.listings.items() if _listing(path) != names)


def files_read(trace: Trace, ours: Iterable[Path]) -> list[str]:
    outside = _Outside(trace, ours)
    paths = outside.among(trace.found | set(_interpreters(trace.executed)))
    return [path for path in paths if Path(path).is_file() and not outside.was_written(path)]


def may_be_users_own(path: str) -> bool:
    is_top_level = len(Path(path).parts) <= 2 and Path(path).is_dir()
    return not (is_top_level or _NOT_INPUTS.match(path) or is_from_distribution(path))


def is_from_distribution(path: str) -> bool:
    return bool(_DISTRIBUTION.match(os.path.realpath(path)))


class _Outside:
    """Tells what a build was given from what is its own, or no input at all."""

    def __init__(self, trace: Trace, ours: Iterable[Path]) -> None:
        self._real_folder: Callable[[str], str] = functools.cache(os.path.realpath)
        self._ours = tuple(f"{os.path.realpath(folder)}/" for folder in ours)
        self._altered = set(map(self._real, trace.altered))
        self._made = set(map(self._real_name, trace.made))
        self._read_first = set(map(self._real, trace.made & trace.read_first))

    def among(self, paths: Iterable[str]) -> Iterator[str]:
        for path in paths:
            real = self._real(path)
            if _NOT_INPUTS.match(path) or _NOT_INPUTS.match(real) or self._is_own(real):
                continue
            # A link of the build's own goes with it, and what it led to stays.
            yield real if self._is_own(path) else path

    def was_written(self, path: str) -> bool:
        real = self._real(path)
        return real in self._altered or real in self._made

    def _is_own(self, path: str) -> bool:
        if f"{path}/".startswith(self._ours):
            return True
        if path in self._read_first:
            return False
        while path and path not in self._made:
            path = path.rpartition("/")[0]
        return bool(path)

    def _real_name(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        if name == "..":
            return self._real_folder(path)
        return f"{self._real_folder(folder or '/').rstrip('/')}/{name}"

    def _real(self, path: str) -> str:
        """As `realpath`, which is slow for the 80,000 files of a kernel."""
        named = self._real_name(path)
        return os.path.realpath(named) if os.path.islink(named) else named  # noqa: PTH114


def _interpreters(programs: Iterable[str]) -> Iterator[str]:
    """The kernel opens these itself, so no trace shows them."""
    for program in programs:
        with contextlib.suppress(OSError), Path(program).open("rb") as file:
            line = re.match(rb"#![ \t]*(/\S+)", file.readline(256))
            if line:
                yield os.fsdecode(line[1])


def _which(name: str, search_path: str) -> str:
    return shutil.which(name, path=search_path) or ""


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 - Path is slow for thousands of files
    except OSError:
        return None


def _changed_since(path: str, started: int) -> bool:
    status = _status(path)
    if not status or not stat.S_ISREG(status.st_mode):
        return False
    changed = max(status.st_ctime_ns, os.lstat(path).st_ctime_ns)
    return started <= changed <= time.time_ns()


def _signature(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _is_as(path: str, seen: Seen) -> bool:
    status = _status(path)
    if not status:
        return seen.state == _ABSENT
    return _signature(status) == seen.signature or _seen(path).state == seen.state


def _seen(path: str) -> Seen:
    """A file counts by its contents even if it was only looked at, as `make` and ccache do."""
    status = _status(path)
    if not status:
        return Seen(_ABSENT)
    real = os.path.realpath(path)  # A compiler finds its parts by where it really is.
    if not stat.S_ISREG(status.st_mode):
        return Seen(f"{real} {stat.filemode(status.st_mode)[0]}")
    is_settled = status.st_ctime_ns < time.time_ns() - _SETTLING_NANOSECONDS
    signature = _signature(status) if is_settled else ""
    contents = _settled_contents(real, signature) if is_settled else _contents(real)
    return Seen(f"{real} {stat.filemode(status.st_mode)[:4]} {contents}", signature)


@functools.cache
def _settled_contents(path: str, _signature: str) -> str:
    return _contents(path)


def _contents(path: str) -> str:
    try:
        return file_digest(path)[:24]
    except OSError:
        return "unreadable"


def _listing(folder: str) -> str:
    try:
        names = sorted(path.name for path in Path(folder).iterdir() if path.name != "__pycache__")
    except OSError:
        return _ABSENT
    return hashlib.sha256(os.fsencode("/".join(names))).hexdigest()[:24]
