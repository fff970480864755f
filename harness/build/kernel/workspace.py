"""A private copy of a source with a system's changes, kept so that the next build is incremental.

Only files whose content differs are replaced, so `make` sees exactly what changed.
"""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.build.cache import Cache, remove_tree
from harness.build.kernel import changes
from harness.build.kernel.diffs import Diff
from harness.build.kernel.sources import Source
from harness.build.kernel.tree_index import Index, as_indexed, index_tree, stamp
from harness.support.errors import HarnessError, ToolError
from harness.support.files import read_mapping, write_atomically

_UNKNOWN = ""
# A compiler's plugin may be here. Kbuild does not compile everything again when one changes.
BUILD_TOOLS = re.compile(r"scripts/.*\.(c|cc|cpp|h)$")


def file_name(name: str) -> str:
    return name.rpartition("/")[2]


def headers_in(index: Index) -> list[str]:
    return [name for name in index if name.endswith(".h")]


def _require_stamp(path: str, expected: str, origin: str) -> None:
    """The cache's key was taken earlier, and must describe what is built."""
    if stamp(path) != expected:
        raise HarnessError(f"{origin} changed while the kernel was being prepared. Run this again.")


def _is_file_or_link(path: Path) -> bool:
    return path.is_file() or path.is_symlink()


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.source = folder / "linux"
        # Just below the source, Kbuild uses relative paths, so ccache can share between workspaces.
        self.objects = self.source / ".objects"
        # Kconfig reads and leaves files in its directory, so the steps to a config get their own.
        self.configuring = self.source / ".configuring"
        # Inside, so that a copy of the source is whole or absent together with its index.
        self.index = self.source / ".index.json"
        self.marker = folder / "building"

    @property
    def was_compiled(self) -> bool:
        return (self.objects / "vmlinux").exists()

    @property
    def is_finished(self) -> bool:
        return self.was_compiled and not self.marker.exists()

    def update(
        self, cache: Cache, source: Source, overlay: Sequence[Path], diffs: Sequence[Diff]
    ) -> Index:
        for output in (self.objects, self.configuring):
            output.mkdir(parents=True, exist_ok=True)
        staged = self.folder / "staged"
        remove_tree(staged)
        staged.mkdir()
        with source.open() as root:
            touched = changes.stage(root, overlay, diffs, staged)
            kept = (name for name in touched if _is_file_or_link(staged / name))
            changed = {name: stamp(f"{staged}/{name}") for name in kept}
            original = source.snapshot or index_tree(cache, root, source.is_ours)
            for name in touched & original.keys():
                origin = as_indexed(f"{root}/{name}", original[name])
                _require_stamp(origin, original[name], origin)
            wanted = original | changed
            for name in touched - changed.keys():
                wanted.pop(name, None)
            present = read_mapping(self.index, Index)
            stale = [name for name in present if present[name] != wanted.get(name)]
            fresh = [name for name in wanted if wanted[name] != present.get(name)]
            if not stale and not fresh:
                return wanted
            if any(map(BUILD_TOOLS.match, (*stale, *fresh))):
                remove_tree(self.objects)
                self.objects.mkdir()
            # `make` knows the headers that were read, and not that a new one now comes first.
            added = {file_name(name) for name in fresh if name not in present}
            shadowed = [n for n in headers_in(wanted) if n in present and file_name(n) in added]
            stale += shadowed
            fresh = list(dict.fromkeys([*fresh, *shadowed]))
            # Should we be killed, these are replaced next time, whatever is wanted then.
            self._write_index(present | dict.fromkeys([*stale, *fresh], _UNKNOWN))
            for name in stale:
                (self.source / name).unlink(missing_ok=True)
            # A link keeps its old time, which would hide a change from `make`.
            may_link = source.is_ours and not present
            for name in fresh:
                folder = staged if name in changed else root
                origin = as_indexed(f"{folder}/{name}", wanted[name])
                self._place(origin, name, wanted[name], may_link)
        self._write_index(wanted)
        return wanted

    def _write_index(self, index: Index) -> None:
        write_atomically(self.index, json.dumps(index))

    def _place(self, origin: str, name: str, expected: str, may_link: bool) -> None:
        copy = self.source / name
        if not copy.parent.is_dir():
            copy.parent.mkdir(parents=True)
        if may_link:
            with contextlib.suppress(OSError):  # Not across file systems.
                os.link(origin, copy, follow_symlinks=False)
                return
        remove_tree(copy)
        shutil.copy(origin, copy, follow_symlinks=False)
        _require_stamp(str(copy), expected, origin)

    @contextlib.contextmanager
    def building(self) -> Iterator[None]:
        """Discards what an interrupted build wrote: `make` would trust a truncated object."""
        marker = self.marker
        if marker.exists():
            started = marker.stat().st_mtime_ns
            for folder, _, names in (*os.walk(self.objects), *os.walk(self.configuring)):
                for file in (Path(folder, name) for name in names):
                    if file.lstat().st_mtime_ns >= started:
                        file.unlink()
        marker.touch()
        try:
            yield
        except HarnessError as error:
            ended_cleanly = not isinstance(error, ToolError) or " error" in error.output.lower()
            if ended_cleanly and "No space left" not in str(error):
                marker.unlink()
            raise
        marker.unlink()
