"""The build cache.

An entry is named by the hash of its inputs. It is made under a lock in a draft directory and
renamed into place, so it is whole or absent, and never changes. A workspace is a directory that
is kept between builds to make them incremental; nothing reads a product from it.
"""

import contextlib
import hashlib
import json
import os
import re
import shutil
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import platformdirs

from harness.support.errors import HarnessError
from harness.support.locks import locked

LOCK_PATIENCE_SECONDS = 6 * 3600
_MARKER = "harness-cache"
_thread_locks: dict[Path, threading.Lock] = {}

Inputs = Mapping[str, object]
Facts = dict[str, str]
Test = Callable[[Path], bool]


class Entry(NamedTuple):
    path: Path
    facts: Facts


def key_of(inputs: Inputs) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()[:24]


def remove_tree(path: Path) -> None:
    """A file too, and also where a tool has left directories read-only, as Go does."""
    if not path.is_dir():
        path.unlink(missing_ok=True)
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        for folder, _, _ in os.walk(path):
            Path(folder).chmod(0o700)
        shutil.rmtree(path)


class Cache:
    def __init__(self, root: Path | None = None) -> None:
        chosen = root or os.environ.get("HARNESS_CACHE") or platformdirs.user_cache_dir("harness")
        self.root = Path(chosen).expanduser().resolve()

    @property
    def workspaces(self) -> Path:
        """Kbuild and apt cannot work under a path with spaces, so such a cache builds elsewhere."""
        if re.fullmatch(r"[\w./+-]+", str(self.root), re.ASCII):
            return self.root / "workspaces"
        private = Path(f"/var/tmp/harness-{os.getuid()}")
        private.mkdir(mode=0o700, exist_ok=True)
        if private.is_symlink() or private.stat().st_uid != os.getuid():
            raise HarnessError(f"{private} is not yours. Use a HARNESS_CACHE with no spaces.")
        return private / key_of({"root": self.root})

    @property
    def exists(self) -> bool:
        return (self.root / _MARKER).exists()

    def folder(self, name: str) -> Path:
        try:
            if not self.exists:
                self._create()
            (self.root / name).mkdir(parents=True, exist_ok=True)
        except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
            raise HarnessError(
                f"cannot write to the cache at {self.root}: {error.strerror}. "
                "Set HARNESS_CACHE to a directory of yours."
            ) from None
        return self.root / name

    def _create(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        # Another harness may be creating it too, but writes the marker before anything else.
        if {path.name for path in self.root.iterdir()} - {"lost+found"} and not self.exists:
            raise HarnessError(
                f"{self.root} holds other files, which pruning the cache could delete. "
                "Set HARNESS_CACHE to a new or empty directory."
            )
        (self.root / _MARKER).touch()
        (self.root / "CACHEDIR.TAG").write_text("Signature: 8a477f597d28d172789f06886806bc55\n")

    def in_use(self, alone: bool = False) -> contextlib.AbstractContextManager[None]:
        """Held by every build and run, and `alone` by whatever deletes."""
        path = self.folder("locks") / "cache"
        if alone:
            return locked(path, "another harness is using the cache", patience=0)
        return locked(path, "the cache is being pruned", LOCK_PATIENCE_SECONDS, shared=True)

    @contextlib.contextmanager
    def _lock(self, name: str) -> Iterator[None]:
        path, busy = self.folder("locks") / name, f"another harness is building {name}"
        # Our own threads queue first, since it is no news that one waits for another.
        ours = _thread_locks.setdefault(path, threading.Lock())
        with ours, locked(path, busy, LOCK_PATIENCE_SECONDS):
            yield

    def find(self, kind: str, inputs: Inputs, is_current: Test | None = None) -> Entry | None:
        folder, key = self.root / "entries" / kind, key_of(inputs)
        for path in sorted(folder.glob(f"{key}-*")) if is_current else [folder / key]:
            try:
                facts = json.loads((path / "entry.json").read_text())["facts"]
                if is_current and not is_current(path):
                    continue
            except (FileNotFoundError, ValueError):
                continue
            path.touch()  # Pruning goes by last use.
            return Entry(path, facts)
        return None

    def entry(
        self,
        kind: str,
        inputs: Inputs,
        make: Callable[[Path], Facts],
        is_current: Test | None = None,
    ) -> Entry:
        """`make` fills a directory, and returns what a run should record about it.

        Where only the making reveals some inputs, one key has several entries, and `is_current`
        tells whether one of them still holds.
        """
        found = self.find(kind, inputs, is_current)
        if found:
            return found
        key = key_of(inputs)
        with self._lock(f"{kind}-{key}"):
            found = self.find(kind, inputs, is_current)
            if found:
                return found
            name = f"{key}-{os.urandom(4).hex()}" if is_current else key
            path = self.folder(f"entries/{kind}") / name
            draft = path.with_name(f"{key}.draft")
            remove_tree(draft)
            draft.mkdir()
            try:
                facts = make(draft)
                record = json.dumps({"inputs": inputs, "facts": facts}, indent=1, default=str)
                (draft / "entry.json").write_text(record)
                remove_tree(path)
                draft.rename(path)
            finally:
                remove_tree(draft)
            return Entry(path, facts)

    @contextlib.contextmanager
    def workspace(
        self, kind: str, identity: Inputs, keep: bool = True, family: Inputs | None = None
    ) -> Iterator[Path]:
        name = "-".join([kind, *(key_of(part) for part in (family, identity) if part is not None)])
        with self._lock(f"workspace-{name}"):
            path = self.workspaces / name
            if not keep:
                remove_tree(path)
            path.mkdir(parents=True, exist_ok=True)
            path.touch()
            try:
                yield path
            finally:
                if not keep:
                    remove_tree(path)

    def idle_workspaces(self, kind: str, family: Inputs) -> Generator[Path, None, None]:
        """The last used comes first. Each is locked until the next is asked for."""
        found = self.workspaces.glob(f"{kind}-{key_of(family)}-*")
        for path in sorted(found, key=os.path.getmtime, reverse=True):
            with contextlib.ExitStack() as held:
                try:
                    held.enter_context(
                        locked(self.folder("locks") / f"workspace-{path.name}", "", 0)
                    )
                except HarnessError:
                    continue
                yield path

    def new_log(self, kind: str, inputs: Inputs) -> Path:
        log = self.folder("logs") / f"{kind}-{key_of(inputs)}.log"
        log.unlink(missing_ok=True)
        return log
