"""What a file in the user's checkout is to a bisection: tracked, built, or data that stays."""

import functools
import os
from pathlib import Path

from harness.build.named_files import is_script
from harness.support.files import files_under
from harness.support.git import git, listed_files

# ELF, an archive of objects, Java's classes, WebAssembly and LLVM's bitcode.
_COMPILED = (b"\x7fELF", b"!<arch>\n", b"!<thin>\n", b"\xca\xfe\xba\xbe", b"\0asm", b"BC\xc0\xde")
_COMPILED_SUFFIXES = (".jar", ".pyc", ".whl")
_TEMPLATE_SUFFIXES = (".in", ".m4", ".j2", ".tmpl")
_SUBMODULE_MODE = "160000"


class Checkout:
    """A file's name is its path from the top."""

    def __init__(self, top: Path, good: str, bad: str) -> None:
        self.top = top
        self.tracked: set[Path] = set()
        self.submodules: set[Path] = set()
        for entry in filter(None, git(top, "ls-tree", "-rz", bad).split("\0")):
            details, _, name = entry.partition("\t")
            if details.startswith(_SUBMODULE_MODE):
                self.submodules.add(Path(name))
            else:
                self.tracked.add(Path(name))
        self.folders = {folder for name in self.tracked for folder in name.parents}
        self.changed = listed_files(top, "diff-tree", "-r", "--name-only", good, bad)
        self._sources = {text for name in self.tracked for text in (name.name, name.stem)}
        self._templates = {n.stem for n in self.tracked if n.suffix in _TEMPLATE_SUFFIXES}

    def name_of(self, path: Path) -> Path | None:
        """None for a path that leads elsewhere. A link that git tracks is not followed."""
        written = Path(os.path.normpath(path))
        if written.is_relative_to(self.top):
            name = written.relative_to(self.top)
            if not self.tracked.isdisjoint((name, *name.parents)):
                return name
        resolved = Path(os.path.realpath(path))
        return resolved.relative_to(self.top) if resolved.is_relative_to(self.top) else None

    def is_tracked(self, name: Path) -> bool:
        return name in self.folders or not self.tracked.isdisjoint((name, *name.parents))

    @functools.cached_property
    def _ignored(self) -> set[Path]:
        options = ("--others", "--ignored", "--exclude-standard", "--directory")
        return listed_files(self.top, "ls-files", *options)

    def is_ignored(self, name: Path) -> bool:
        return not self._ignored.isdisjoint((name, *name.parents))

    def is_built(self, name: Path) -> bool:
        """For an untracked file: whether it was made from one commit's sources."""
        file = self.top / name
        if name.name in self._templates or name.suffix in _COMPILED_SUFFIXES:
            return True
        if name.stem in self._templates and is_script(file):
            return True
        with file.open("rb") as opened:
            if opened.read(8).startswith(_COMPILED):
                return True
        return name.name in self._sources and is_script(file) and self.is_ignored(name)

    def is_alike_at_every_commit(self, name: Path) -> bool:
        """Untracked data and Python's environments may be read where they are."""
        if any((self.top / folder / "pyvenv.cfg").exists() for folder in (name, *name.parents)):
            return True
        # What does not exist yet, such as an output, goes by the folder that it would be in.
        nearest = next(one for one in (name, *name.parents) if (self.top / one).exists())
        if self.is_tracked(name) or self.is_tracked(nearest) or self.moved_submodule(name):
            return False
        files = filter(Path.is_file, files_under(self.top / nearest))
        return not any(is_script(one) or self.is_built(one.relative_to(self.top)) for one in files)

    def moved_submodule(self, name: Path) -> Path | None:
        """The submodule that holds a file, if the two ends have it at different commits."""
        return next(iter(self.submodules & self.changed & {name, *name.parents}), None)
