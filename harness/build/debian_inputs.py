"""What a recipe takes from Debian: a source package, or libraries for the target's architecture."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from harness.build import debian, guest_root
from harness.build.cache import Cache, Entry, Facts
from harness.build.tools import tools
from harness.model.architecture import Architecture
from harness.support import progress
from harness.support.files import digest

SOURCE_NEEDS = guest_root.NEEDS | tools("dpkg-source", "patch")


def source_package(cache: Cache, name: str, suite: str, arch: Architecture) -> Entry:
    """The entry's `tree` has Debian's patches applied."""

    def make(out: Path) -> Facts:
        mirror = guest_root.any_mirror(cache)
        what = f"Debian's source of {name}"
        with debian.archive(cache, what, mirror, suite, arch, kind="deb-src") as archive:
            source = archive.download_source(name, out / "tree")
            return {f"source of {name}": f"Debian's {source.version} [{digest(source.file)[:12]}]"}

    return cache.entry("sources", {"source package": name, "suite": suite}, make)


def sysroot(cache: Cache, wanted: Iterable[str], suite: str, arch: Architecture) -> Entry:
    """The entry's `tree` has these packages, and all that they depend on."""
    packages = sorted(wanted)
    inputs = {"sysroot": packages, "suite": suite, "arch": arch.name}

    def make(out: Path) -> Facts:
        label = f"Fetching {', '.join(packages)} for {arch.name}"
        with progress.task(label), cache.workspace("root", inputs, keep=False) as work:
            log = cache.new_log("root", inputs)
            versions = guest_root.extract(cache, work, log, arch, suite, packages)
            shutil.move(work / "root", out / "tree")
        return {f"libraries {', '.join(packages)}": versions}

    return cache.entry("roots", inputs, make)
