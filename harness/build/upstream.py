"""Finds the user's own binaries, and the shared libraries that another machine needs for them."""

import os
import re
import string
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.build.cache import Facts
from harness.model.program import Program
from harness.support import dry_run
from harness.support.errors import HarnessError, ToolError
from harness.support.files import digest
from harness.support.process import capture

# These must match the loader, so a guest always uses its own.
_C_LIBRARY = re.compile(r"lib(c|m|mvec|dl|rt|pthread|util|resolv)\.so\.\d+")
_LDD_LINE = re.compile(r"^\s*([^\s/]+) => (?:not found|(.+) \(0x\w+\))$", re.MULTILINE)


class Upstream:
    """Made while planning, so that what is missing shows before anything is built."""

    def __init__(self, programs: Sequence[Program]) -> None:
        self._chosen: dict[tuple[Path, ...], Path] = {}
        self.binaries: dict[Path, dict[str, Path]] = {}  # Each with its libraries.
        self.guest_libraries: dict[str, Path] = {}
        self.guest_packages: set[str] = set()
        for program in programs:
            paths = _candidates(program)
            if program.upstream and paths not in self._chosen:
                self._chosen[paths] = _find(program.upstream, paths)
                self._add(self._chosen[paths], program)

    def _add(self, binary: Path, program: Program) -> None:
        libraries = self.binaries[binary] = _libraries(binary, program.env)
        for name, path in libraries.items():
            if name in program.library_packages:
                self.guest_packages.update(program.library_packages[name])
                continue
            first = self.guest_libraries.setdefault(name, path)
            if digest(first) != digest(path):
                raise HarnessError(
                    f"the upstream binaries use two libraries called {name}: {first} and {path}. "
                    "Link them with the same one, or statically."
                )

    def binary_of(self, program: Program) -> Path | None:
        return self._chosen[_candidates(program)] if program.upstream else None

    def facts(self) -> Facts:
        libraries = {path for used in self.binaries.values() for path in used.values()}
        return {
            f"upstream {kind} {path}": f"[{digest(path)[:12]}]"
            for kind, paths in (("binary", self.binaries), ("library", libraries))
            for path in sorted(paths)
        }


def _candidates(program: Program) -> tuple[Path, ...]:
    if not program.upstream:
        return ()
    return tuple(
        program.upstream / string.Template(name).safe_substitute(program.env)
        for name, values in program.binaries.items()
        if values.items() <= program.env.items()
    )


def _find(directory: Path, candidates: Sequence[Path]) -> Path:
    try:
        held = sorted(path.name for path in directory.iterdir())
        found = next((path for path in candidates if path.is_file()), None)
    except OSError as error:
        raise HarnessError(
            f"upstream: cannot list {directory}: {error.strerror}. "
            "Name the directory that holds the binaries."
        ) from None
    if not candidates:
        raise HarnessError(f"upstream: `binaries` names nothing in {directory} for some parameters")
    if not found:
        wanted = " or ".join(path.name for path in candidates)
        holds = ", ".join(held[:12]) + ", ..." * (len(held) > 12)
        raise HarnessError(
            f"upstream: {directory} has no {wanted}. Build it, name the directory that has it, "
            f"or change the workload's `params`. This one holds {holds or 'nothing'}."
        )
    if not (found.stat().st_mode & 0o100 and os.access(found, os.R_OK | os.X_OK)):
        raise HarnessError(f"upstream: {found} may not be read and run. Use chmod +rx on it.")
    return found


def _libraries(binary: Path, env: Mapping[str, str]) -> dict[str, Path]:
    """All that it loads at its start on this machine, but for the C library."""
    if dry_run.is_on():  # ldd may run the binary's own loader, and heeds LD_AUDIT.
        return {}
    try:
        listing = capture(["ldd", binary], "ldd", env={**os.environ, **env, "LC_ALL": "C"})
    except ToolError as error:
        if "not a dynamic executable" in error.output:  # Linked statically, or a script.
            return {}
        raise
    found = dict(_LDD_LINE.findall(listing))
    missing = [name for name, path in found.items() if not path]
    if missing:
        raise HarnessError(
            f"upstream: {binary} needs {', '.join(missing)}, which this machine lacks. "
            "Install that, or name its directory in LD_LIBRARY_PATH."
        )
    return {name: Path(path) for name, path in found.items() if not _C_LIBRARY.fullmatch(name)}
