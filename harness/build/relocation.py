"""Makes a tree of Debian's packages run where it lies, with its own C library and no privilege."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from harness.build.tools import tools
from harness.model.architecture import Architecture
from harness.support.process import capture

NEEDS = tools("patchelf")


class _Linked(NamedTuple):
    path: Path
    is_program: bool
    searched: list[str]  # The folders in its own RPATH or RUNPATH.


def relocate(tree: Path, final: Path, host: Architecture) -> None:
    """`final` is where the tree will be when it is used."""
    files = list(tree.rglob("*"))
    for link in filter(Path.is_symlink, files):
        _keep_inside(link, tree)
    folders = [f"lib/{host.triplet}", f"usr/lib/{host.triplet}"]
    loaders = [file for folder in folders for file in (tree / folder).glob("ld-linux*.so.*")]
    if not loaders:  # All its programs are static.
        return
    loader = loaders[0]
    found = list(_needing_a_path(files, _machine_of(loader)))
    by_search_path = defaultdict(list)
    for file in found:
        own = [f"{final}{name}" if name.startswith("/") else name for name in file.searched]
        by_search_path[":".join([*own, *(str(final / name) for name in folders)])].append(file.path)
    for search_path, chosen in by_search_path.items():
        # Unlike a RUNPATH, an RPATH also serves the libraries that a program loads.
        _patch(chosen, "--force-rpath", "--set-rpath", search_path)
    programs = [file.path for file in found if file.is_program]
    _patch(programs, "--set-interpreter", str(final / loader.relative_to(tree)))


def _patch(files: list[Path], *change: str) -> None:
    if files:
        capture(["patchelf", *change, *files], "patchelf", 1800)


def _keep_inside(link: Path, tree: Path) -> None:
    target = link.readlink()
    if target.is_absolute():
        link.unlink()
        link.symlink_to(os.path.relpath(tree / target.relative_to("/"), link.parent))


def _machine_of(path: Path) -> str:
    with path.open("rb") as file:
        return str(ELFFile(file)["e_machine"])


def _needing_a_path(files: list[Path], machine: str) -> Iterator[_Linked]:
    """Each program, and each library with a search path, which would lead to the host's."""
    for path in files:
        if path.is_symlink() or not path.is_file() or path.suffix in (".h", ".o", ".a"):
            continue
        with path.open("rb") as file:
            try:
                elf = ELFFile(file)
            except ELFError:
                continue
            segments = list(elf.iter_segments())
            dynamic = [one for one in segments if isinstance(one, DynamicSegment)]
            if not dynamic or elf["e_machine"] != machine:
                continue
            tags = list(dynamic[0].iter_tags())
        # The C library names a loader too, since it can be run.
        has_loader = any(one["p_type"] == "PT_INTERP" for one in segments)
        is_program = has_loader and not any(tag["d_tag"] == "DT_SONAME" for tag in tags)
        texts = [getattr(tag, kind, "") for tag in tags for kind in ("rpath", "runpath")]
        searched = [name for text in texts if text for name in text.split(":")]
        if is_program or searched:
            yield _Linked(path, is_program, searched)
