"""Which QEMU runs a guest: the host's, or one that is unpacked from another Debian release."""

from typing import NamedTuple

from harness.build import debian_inputs, guest_root
from harness.build.cache import Cache
from harness.build.tools import Need, tool_identity, tools
from harness.model.architecture import Architecture, host_architecture
from harness.support.files import file_digest
from harness.support.process import capture


class Emulator(NamedTuple):
    command: list[str]
    identity: str
    firmware: tuple[str, ...] = ()  # The options that choose it.


def needs(arch: Architecture) -> set[Need]:
    return guest_root.NEEDS if arch.qemu_suite else tools(arch.qemu)


def find(cache: Cache, arch: Architecture) -> Emulator:
    if not arch.qemu_suite:
        return Emulator([arch.qemu], tool_identity(arch.qemu))
    host = host_architecture()
    tree = debian_inputs.sysroot(cache, [arch.qemu_package], arch.qemu_suite, host).path / "tree"
    program = tree / "usr/bin" / arch.qemu
    # That release's own loader, since its programs need a newer C library than the host may have.
    libraries = tree / "usr/lib" / host.triplet
    loader = next(libraries.glob("ld-linux*.so.*"))
    command = [str(loader), "--library-path", str(libraries), str(program)]
    version = capture([*command, "--version"], arch.qemu).partition("\n")[0]
    firmware = ("-bios", str(tree / arch.qemu_firmware)) if arch.qemu_firmware else ()
    return Emulator(command, f"{version} [{file_digest(program)[:12]}]", firmware)
