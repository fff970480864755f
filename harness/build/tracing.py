"""Runs a command under strace, and tells which paths it looked at and which it made."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness.build.tools import tools
from harness.support.errors import HarnessError
from harness.support.process import Argv

NEEDS = tools("strace")
# LeakSanitizer stops a program by tracing it, and fails on one that is traced already.
ENVIRONMENT = {"LSAN_OPTIONS": "detect_leaks=0"}

_OPTIONS = (
    "--daemonize",  # The command stays our child, so we do not wait for what it leaves running.
    "--follow-forks",
    "--seccomp-bpf",
    "--quiet=attach,personality",
    "--signal=none",
    "--verbose=none",  # No arguments and no environment, which may hold secrets.
    "--decode-fds=path",
    "--trace=%file,fchdir,?getdents,getdents64,clone,?clone3,?fork,?vfork",
)
_UNFINISHED = " <unfinished ...>"
_CALL = re.compile(r"(\w+)\((.*)\) += (-1 \w+|\d+)(?:<([^>]*)>)?")
# A path, a descriptor with its path, or both: the first is then relative to the second.
_PATH = re.compile(r'(?:\w+<([^>]*)>(?:, (?=")|(?!, ")))?(?:"((?:[^"\\]|\\.)*)")?')
_WORKING_DIRECTORY = re.compile(r"AT_FDCWD<([^>]*)>")
_STARTS_AFRESH = re.compile(r"\bO_(WRONLY|TRUNC|EXCL|TMPFILE)\b")
_FORKS = ("clone", "fork", "vfork")
_MAKES = ("creat", "mkdir", "mknod", "unlink", "rmdir")
_ALTERS = ("chmod", "fchmod", "chown", "fchown", "lchown", "utime", "truncate")
_NOT_THERE = ("-1 ENOENT", "-1 ENOTDIR")


class _Call(NamedTuple):
    name: str
    arguments: str
    result: str
    opened: str | None  # Where the descriptor that it returned leads, past every link.


class Trace:
    """Its paths are absolute, and otherwise as the command spelt them."""

    def __init__(self, folder: Path) -> None:
        """`folder` gets the trace, and must last until that is read."""
        self._file = folder / "trace"
        # It comes first on the PATH, so each search for a command shows as a look in here.
        self._sentinel = str(folder / "path")
        Path(self._sentinel).mkdir()
        self.found: set[str] = set()
        self.absent: set[str] = set()
        self.opened: set[str] = set()  # To be read or run.
        self.read_first: set[str] = set()  # Opened before the command wrote to them, if it did.
        self.listed: set[str] = set()
        self.executed: set[str] = set()
        self.made: set[str] = set()  # Or removed. What was there before does not matter.
        self.altered: set[str] = set()

    def command(self, argv: Argv, search_path: str) -> Argv:
        path = f"--env=PATH={self._sentinel}:{search_path}"
        return ["strace", *_OPTIONS, f"--output={self._file}", path, "--", *argv]

    def commands_searched(self) -> set[str]:
        places = map(os.path.split, self.absent)
        return {name for folder, name in places if folder == self._sentinel}

    def read(self, started_in: Path) -> None:
        for call, directory in _with_directories(_calls(self._file), str(started_in)):
            self._note(call, _paths(call, directory))
        if not self.executed:
            raise HarnessError(
                "strace could not follow the build, so what it read is not known. "
                "Run the harness where ptrace is allowed, and not under a debugger."
            )

    def _note(self, call: _Call, paths: list[str]) -> None:
        if not paths or call.name == "getcwd":
            return
        if call.result in _NOT_THERE:
            self.absent.add(paths[0])
        elif call.name.startswith(("symlink", "link", "rename")):
            self._note_new_name(call, paths[0], paths[-1])
        elif call.name.startswith(_MAKES):
            self._note_made(call, paths[0])
        elif call.name.startswith(_ALTERS):
            self.altered.add(paths[0])
        elif call.name.startswith("getdents"):
            self.listed.add(paths[0])
        elif call.name.startswith("open"):
            self._note_open(call, paths[0])
        else:
            self.found.add(paths[0])
            if call.name.startswith("execve") and call.result == "0":
                self.executed.add(paths[0])
                self._note_contents_read(paths[0])

    def _note_made(self, call: _Call, path: str) -> None:
        if not call.result.startswith("-"):
            self.made.add(path)

    def _note_new_name(self, call: _Call, old: str, new: str) -> None:
        self._note_made(call, new)
        if call.name.startswith("symlink"):
            _, target = map(_unescaped, _PATH.findall(call.arguments)[0])
            pointed_at = Path(new).parent / target
            (self.found if pointed_at.exists() else self.absent).add(str(pointed_at))
        elif call.name.startswith("link"):
            self.found.add(old)
            self.altered.add(old)
        else:
            self._note_made(call, old)

    def _note_open(self, call: _Call, path: str) -> None:
        names = [path, _unescaped(call.opened)] if call.opened else [path]
        flags = call.arguments.rpartition('"')[2]
        for name in names:
            if _STARTS_AFRESH.search(flags):
                self._note_made(call, name)
                continue
            self.found.add(name)
            self._note_contents_read(name)
            if "O_RDWR" in flags or "O_CREAT" in flags:
                self.altered.add(name)

    def _note_contents_read(self, path: str) -> None:
        self.opened.add(path)
        if path not in self.made:
            self.read_first.add(path)


def _unescaped(text: str) -> str:
    """strace writes names as C does."""
    if "\\" not in text:
        return text
    return os.fsdecode(text.encode().decode("unicode_escape").encode("latin-1"))


def _paths(call: _Call, directory: str) -> list[str]:
    paths = []
    for folder, name in _PATH.findall(call.arguments):
        if folder or name:
            paths.append(_joined(_unescaped(folder) or directory, _unescaped(name)))
    return [path for path in paths if path.startswith("/")]  # A pipe has a name too.


def _joined(folder: str, name: str) -> str:
    """`..` stays, since what precedes it may be a link."""
    whole = name if name.startswith("/") else f"{folder}/{name}"
    return re.sub(r"/\.?(?=/|$)", "", whole) or "/"


def _calls(file: Path) -> Iterator[tuple[str, _Call | None]]:
    """By process, with None for its end. Where two overlap, strace splits one's line in two."""
    begun: dict[str, str] = {}
    with file.open(encoding="ascii", errors="backslashreplace") as lines:
        for line in lines:
            process, _, text = line.partition(" ")
            text = text.strip()
            if text.endswith(_UNFINISHED):
                begun[process] = text.removesuffix(_UNFINISHED)
                continue
            if text.startswith("<... "):
                text = begun.pop(process, "") + text.partition(" resumed>")[2]
            # An fstat is of what was opened before, or inherited.
            is_fstat = ', "", 0x' in text and "stat" in text.partition("(")[0]
            match = None if is_fstat else _CALL.match(text)
            if text.startswith(("+++ exited", "+++ killed")):
                yield process, None
            elif match:
                yield process, _Call(match[1], match[2], match[3], match[4])


def _with_directories(
    calls: Iterator[tuple[str, _Call | None]], first: str
) -> Iterator[tuple[_Call, str]]:
    """Each call with its process's working directory, which older calls do not state."""
    directories: dict[str, str] = {}
    # A child's calls may come before the fork that says whose child it is.
    early: defaultdict[str, list[_Call | None]] = defaultdict(list)

    def follow(process: str, call: _Call | None) -> Iterator[tuple[_Call, str]]:
        if process not in directories:
            early[process].append(call)
        elif call is None:
            del directories[process]
        elif call.name.startswith(_FORKS):
            yield from begin(call.result, directories[process])
        else:
            stated = _WORKING_DIRECTORY.search(call.arguments)
            if stated:
                directories[process] = _unescaped(stated[1])
            yield call, directories[process]
            if call.name.endswith("chdir") and call.result == "0":
                directories[process] = _paths(call, directories[process])[0]

    def begin(process: str, directory: str) -> Iterator[tuple[_Call, str]]:
        directories[process] = directory
        for call in early.pop(process, []):
            yield from follow(process, call)

    for number, (process, call) in enumerate(calls):
        if number == 0:
            directories[process] = first
        yield from follow(process, call)
    while early:  # In a namespace of its own, a fork returns a number that strace does not use.
        yield from begin(next(iter(early)), first)
