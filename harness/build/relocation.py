"""Makes a tree of Debian's packages run where it lies, with its own C library and no privilege."""

import os
from collections.abc import Iterator
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from harness.build.tools import tools
from harness.model.architecture import Architecture
from harness.support.process import capture

NEEDS = tools("patchelf")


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
    found = dict(_needing_a_path(files, _machine_of(loader)))
    programs = [file for file, is_program in found.items() if is_program]
    # Unlike a RUNPATH, an RPATH also serves the libraries that a program loads.
    search = ["--force-rpath", "--add-rpath", ":".join(str(final / name) for name in folders)]
    interpreter = ["--set-interpreter", str(final / loader.relative_to(tree))]
    for change, chosen in ((search, list(found)), (interpreter, programs)):
        if chosen:
            capture(["patchelf", *change, *chosen], "patchelf", 1800)


def _keep_inside(link: Path, tree: Path) -> None:
    target = link.readlink()
    if target.is_absolute():
        link.unlink()
        link.symlink_to(os.path.relpath(tree / target.relative_to("/"), link.parent))


def _machine_of(path: Path) -> str:
    with path.open("rb") as file:
        return str(ELFFile(file)["e_machine"])


def _needing_a_path(files: list[Path], machine: str) -> Iterator[tuple[Path, bool]]:
    """Each program, and each library with a RUNPATH, which would hide its program's path."""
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
            tags = {tag["d_tag"] for tag in dynamic[0].iter_tags()}
        # The C library names a loader too, since it can be run.
        has_loader = any(one["p_type"] == "PT_INTERP" for one in segments)
        is_program = has_loader and "DT_SONAME" not in tags
        if is_program or "DT_RUNPATH" in tags:
            yield path, is_program
