"""A guest's root file system: Debian packages, unpacked by mmdebstrap.

Packages are extracted and their scripts never run. That needs no privilege, and works alike for
a foreign architecture.
"""

import os
import re
import urllib.parse
from collections.abc import Iterable
from pathlib import Path

from harness.build import debian
from harness.build.cache import Cache, Entry, Facts, remove_tree
from harness.build.cpio import CpioWriter
from harness.build.tools import build_environment, tool_identity, tools
from harness.model.architecture import Architecture
from harness.support import progress
from harness.support.errors import HarnessError, ToolError
from harness.support.files import file_digest
from harness.support.process import run_logged

NEEDS = debian.NEEDS | tools("mmdebstrap")
BASE_PACKAGES = ("bash", "busybox", "dash")

_LEFT_OUT = (
    *("dev", "etc/apt", "etc/hostname", "etc/resolv.conf", "var/cache/apt", "var/lib/apt"),
    *(f"usr/share/{name}" for name in ("doc", "info", "lintian", "locale", "man")),
)


def build_root(cache: Cache, arch: Architecture, suite: str, wanted: Iterable[str]) -> Entry:
    """The entry holds `root.cpio`."""
    packages = sorted({*BASE_PACKAGES, *wanted})
    inputs = {
        "arch": arch.name,
        "suite": suite,
        "packages": packages,
        "left_out": _LEFT_OUT,
        "mmdebstrap": tool_identity("mmdebstrap"),
    }

    def make(out: Path) -> Facts:
        label = f"Making a guest root with {', '.join(packages)}"
        with progress.task(label), cache.workspace("root", inputs, keep=False) as work:
            versions = extract(work, cache.new_log("root", inputs), arch, suite, packages)
            for name in _LEFT_OUT:
                remove_tree(work / "root" / name)
            with (out / "root.cpio").open("wb") as file:
                writer = CpioWriter(file)
                writer.add_tree(work / "root")
                writer.finish()
        checksum = file_digest(out / "root.cpio")
        return {"guest root": f"Debian {suite} [{checksum[:12]}]", "guest packages": versions}

    return cache.entry("roots", inputs, make)


def any_mirror(cache: Cache, arch: Architecture, suite: str) -> debian.Mirror:
    """The host's Debian mirror, or on a host with none, the one that mmdebstrap picks."""
    mirror = debian.host_mirror()
    if mirror:
        return mirror
    with cache.workspace("mirror", {}, keep=False) as work:
        extract(work, cache.new_log("mirror", {}), arch, suite, ["dash"])
        mirror = debian.mirror_in((work / "root/etc/apt/sources.list").read_text())
    if not mirror:
        raise HarnessError("no Debian mirror was found. Name one in HARNESS_DEBIAN_MIRROR.")
    return mirror


def extract(
    work: Path,
    log: Path,
    arch: Architecture,
    suite: str,
    packages: list[str],
    list_files: bool = False,
) -> str:
    """Fills `work/root`, and returns every package's version.

    With `list_files`, `work/files` has those of the named packages.
    """
    mirror = debian.host_mirror()
    debs = '"$1/var/cache/apt/archives"'
    hooks = [f'ls {debs} > "$1/../debs"']
    for name in packages if list_files else ():
        hooks.append(f'dpkg-deb --fsys-tarfile {debs}/{name}_*.deb | tar -t >> "$1/../files"')
    argv = [
        "mmdebstrap",
        "--variant=extract",
        f"--mode={'chrootless' if os.geteuid() else 'root'}",
        "--skip=check/qemu,check/canmount",
        f"--architectures={arch.debian}",
        f"--include={','.join(packages)}",
        '--aptopt=APT::Sandbox::User "root"',
        *(f"--extract-hook={hook}" for hook in hooks),
        suite,
        str(work / "root"),
        *(mirror.sources(suite, arch) if mirror else []),
    ]
    try:
        environment = build_environment(TMPDIR=str(work))
        run_logged(argv, "making the guest root", log, debian.DOWNLOAD_SECONDS, env=environment)
    except ToolError as error:
        unknown = re.search(r"(?:locate package|Package ')\s?([\w.+-]+)", error.output)
        if not unknown:
            raise
        hint = "Check `packages`; `apt-cache search` finds names."
        raise HarnessError(f"Debian {suite} has no package {unknown[1]}. {hint}") from None
    files = urllib.parse.unquote((work / "debs").read_text()).split()
    return ", ".join(" ".join(name.split("_")[:2]) for name in files if name.endswith(".deb"))
