"""What a recipe takes from Debian: a source package, or libraries for the target's architecture."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from harness.build import debian, guest_root
from harness.build.cache import Cache, Entry, Facts
from harness.build.kernel import tarball
from harness.build.tools import tools
from harness.model.architecture import Architecture
from harness.model.kernel import Tarball
from harness.support import progress
from harness.support.files import digest

SOURCE_NEEDS = guest_root.NEEDS | tools("dpkg-source", "patch")


def source_package(
    cache: Cache, name: str, suite: str, arch: Architecture, upstream: Tarball | None = None
) -> Entry:
    """The entry's `tree` has Debian's patches applied, unless `upstream` had to stand in."""

    def from_debian(out: Path) -> str:
        mirror = guest_root.any_mirror(cache)
        what = f"Debian's source of {name}"
        with debian.archive(cache, what, mirror, suite, arch, kind="deb-src") as archive:
            source = archive.download_source(name, out / "tree")
            return f"Debian's {source.version} [{digest(source.file)[:12]}]"

    def make(out: Path) -> Facts:
        try:
            return {f"source of {name}": from_debian(out)}
        except debian.NotServed as error:
            if not upstream:
                raise
            progress.note(f"The upstream tarball stands in for {name}: {error}")
            return {f"source of {name}": _from_upstream(upstream, out)}

    inputs = {"source package": name, "suite": suite}
    return cache.entry("sources", inputs | (upstream.model_dump() if upstream else {}), make)


def _from_upstream(upstream: Tarball, out: Path) -> str:
    file = tarball.fetch_verified(upstream.tarball, upstream.sha256, out / "download")
    (out / "tree").mkdir(exist_ok=True)
    tarball.extract(file, out / "tree", "--strip-components=1")
    (out / "download").unlink(missing_ok=True)
    return f"the tarball {upstream.tarball.rpartition('/')[2]} [{upstream.sha256[:12]}]"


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
