"""Compilers and other tools from one Debian release, in the cache, whatever the host's release is.

`gcc` stands for GCC, its binutils and its C library, for the architecture that is built for. Their
commands have that one's prefix, so a plain `gcc` is still the host's.
"""

import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.build import guest_root, relocation
from harness.build.cache import Cache, Facts, key_of
from harness.model.architecture import Architecture, host_architecture
from harness.support import progress

NEEDS = guest_root.NEEDS | relocation.NEEDS
SUITE = "bookworm"
GCC = "gcc"
METHOD = 2  # Raise it when a change here would unpack another tree from the same packages.

_COMPILER = re.compile(r"clang(\+\+)?(-\d+)?|\w+-linux-gnu\w*-(gcc|g\+\+|cpp)")
_COMMAND = re.compile(r"^\./(usr/(?:lib/.*/)?bin/[^/\n]+)$", re.MULTILINE)


class Pinned(NamedTuple):
    folders: list[str]  # For the PATH.
    facts: Facts


def pinned(cache: Cache, lists: Sequence[Sequence[str]], arch: Architecture) -> Pinned:
    """Each list is unpacked by itself, so that all who name it share one copy."""
    # Compilers report where they are, and makefiles cannot take a path with spaces.
    if any(lists) and not cache.workspaces.is_relative_to(cache.root):
        cache = Cache(cache.workspaces / "toolchains")
    folders = []
    facts: Facts = {}
    for packages, prefix in dict.fromkeys(_parts(lists, arch)):
        folder, versions = _unpacked(cache, packages, prefix)
        folders.append(str(folder))
        facts |= versions
    return Pinned(folders, facts)


def _parts(
    lists: Sequence[Sequence[str]], arch: Architecture
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Packages, and the prefix of those of their commands that are wanted."""
    for names in lists:
        if GCC in names:
            yield _gcc_packages(arch), f"{arch.triplet}-"
        others = sorted(set(names) - {GCC})
        if others:
            yield tuple(others), ""


def _gcc_packages(arch: Architecture) -> tuple[str, ...]:
    suffix = arch.triplet.replace("_", "-")
    if arch.is_native:
        return "gcc", "g++", f"binutils-{suffix}", "libc6-dev"
    return f"gcc-{suffix}", f"g++-{suffix}", f"binutils-{suffix}", f"libc6-dev-{arch.debian}-cross"


def _unpacked(cache: Cache, packages: tuple[str, ...], prefix: str) -> tuple[Path, Facts]:
    host = host_architecture()
    # Its programs hold their own place, so a cache that has moved needs another copy.
    inputs = {"method": METHOD, "packages": packages, "suite": SUITE, "place": cache.root}

    def make(out: Path) -> Facts:
        label = f"Fetching Debian's {', '.join(packages)}"
        with progress.task(label), cache.workspace("root", inputs, keep=False) as work:
            log = cache.new_log("root", inputs)
            versions = guest_root.extract(
                cache, work, log, host, SUITE, list(packages), list_files=True
            )
            shutil.move(work / "root", out / "tree")
            final = out.with_suffix("") / "tree"  # `out` is a draft.
            relocation.relocate(out / "tree", final, host)
            (out / "bin").mkdir()
            for name in commands_in((work / "files").read_text()):
                if Path(name).name.startswith(prefix):
                    _offer(out / "bin" / Path(name).name, final, name, host)
        named = [text for text in versions.split(", ") if text.split()[0] in packages]
        # A name such as `gcc` keeps its version when the compiler behind it is updated.
        everything = key_of({"versions": versions})[:12]
        return {f"toolchain {packages[0]}": f"Debian's {', '.join(named)} [{everything}]"}

    entry = cache.entry("toolchains", inputs, make)
    return entry.path / "bin", entry.facts


def commands_in(listing: str) -> list[str]:
    """Cross binutils also keep `as` and the like with no prefix, which would hide the host's."""
    found = [Path(name) for name in _COMMAND.findall(listing)]
    names = {path.name for path in found}
    return [str(path) for path in found if f"{path.parent.parent.name}-{path.name}" not in names]


def _offer(command: Path, tree: Path, name: str, host: Architecture) -> None:
    """The rest of the tree stays off the PATH: its Perl, say, would look for the host's modules."""
    command.unlink(missing_ok=True)
    if not _COMPILER.fullmatch(command.name):
        command.symlink_to(tree / name)
        return
    words = [str(tree / name), f"--sysroot={tree}"]
    if command.name.startswith(host.triplet):  # It would take `as` and `ld` from the PATH.
        words.append(f"-B{tree}/usr/bin")
    command.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    command.chmod(0o755)
