"""Which QEMU runs a guest. Debian 13's does all the emulating, so that every host counts alike.

Older ones will not do: their plug-ins cannot read a register, and Debian 12's keeps two memory
tags for a page, where each 16 bytes should have one.
"""

from typing import NamedTuple

from harness.build import debian_inputs, guest_root
from harness.build.cache import Cache
from harness.build.tools import Need, tool_identity, tools
from harness.model.architecture import Architecture, host_architecture
from harness.support.files import file_digest
from harness.support.process import capture

SUITE = "trixie"


class Emulator(NamedTuple):
    command: list[str]
    identity: str
    firmware: tuple[str, ...] = ()  # The options that choose it.


def _is_hosts(arch: Architecture, is_kvm: bool) -> bool:
    return is_kvm and arch.any_qemu_runs_kvm


def needs(arch: Architecture, is_kvm: bool = False) -> set[Need]:
    return tools(arch.qemu) if _is_hosts(arch, is_kvm) else guest_root.NEEDS


def find(cache: Cache, arch: Architecture, is_kvm: bool = False) -> Emulator:
    if _is_hosts(arch, is_kvm):
        return Emulator([arch.qemu], tool_identity(arch.qemu))
    host = host_architecture()
    tree = debian_inputs.sysroot(cache, [arch.qemu_package], SUITE, host).path / "tree"
    program = tree / "usr/bin" / arch.qemu
    # That release's own loader, since its programs need a newer C library than the host may have.
    libraries = tree / "usr/lib" / host.triplet
    loader = next(libraries.glob("ld-linux*.so.*"))
    command = [str(loader), "--library-path", str(libraries), str(program)]
    version = capture([*command, "--version"], arch.qemu).partition("\n")[0]
    firmware = [word for flag, path in arch.qemu_firmware for word in (flag, str(tree / path))]
    return Emulator(command, f"{version} [{file_digest(program)[:12]}]", tuple(firmware))
