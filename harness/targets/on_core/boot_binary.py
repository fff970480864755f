"""One ELF file with all that a core needs to boot: firmware, kernel, device tree and root."""

import hashlib
import re
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from harness.build import recipes
from harness.build.kernel.product import BootableKernel
from harness.build.tools import tools
from harness.model.architecture import RISCV64
from harness.model.program import Recipe
from harness.support.errors import HarnessError
from harness.support.paths import DATA
from harness.support.process import capture
from harness.targets.guest.initramfs import MARKS
from harness.targets.on_core.elf import Firmware, Piece

FIRMWARE = Recipe(
    name="linux-firmware",
    inputs=(DATA / "guest/firmware", MARKS),
    command='CC="$CC" sh build.sh',
    products=("firmware.elf",),
)
NEEDS = recipes.needs(FIRMWARE, RISCV64) | tools("dtc")

MEMORY_START = 0x8000_0000
_SUPERPAGE = 2 << 20
_KERNEL_START = MEMORY_START + _SUPERPAGE

# Documentation/riscv/boot-image-header.rst: the offset in memory, the size there, and the magic.
_IMAGE_HEADER = struct.Struct("<8xQQ32x4s")
_NEEDED_OPTIONS = ("64BIT", "MMU", "FPU", "RISCV_SBI", "HVC_RISCV_SBI")


class Limits(NamedTuple):
    """In cycles. guest/firmware/firmware.h says what each bounds."""

    step: int
    long: int


class Board(NamedTuple):
    firmware: Firmware
    memory_mib: int
    limits: Limits
    is_emulated: bool = False

    def probe(self) -> list[Piece]:
        """With no kernel, so that the firmware only sees whether the core could run one."""
        return [self.firmware.memory]

    def boot(self, kernel: BootableKernel, boot_args: str, root: bytes, seed: int) -> list[Piece]:
        image = (kernel.folder / "image").read_bytes()
        size = _IMAGE_HEADER.unpack_from(image)[1]
        tree_start = _KERNEL_START + size + -size % _SUPERPAGE
        root_start = tree_start + _SUPERPAGE
        memory = range(_KERNEL_START, MEMORY_START + (self.memory_mib << 20))
        if root_start + 2 * len(root) > memory.stop:
            raise HarnessError("the kernel and its files do not fit. Raise target.memory_mib.")
        tree = _device_tree(
            boot_args=boot_args.encode(errors="surrogateescape"),
            random_bytes=hashlib.sha512(b"%d" % seed).digest(),
            root=range(root_start, root_start + len(root)),
            memory=memory,
        )
        settings: Sequence[int] = (_KERNEL_START, tree_start, self.is_emulated, *self.limits)
        return [
            self.firmware.with_words("settings", settings),
            Piece(_KERNEL_START, image),
            Piece(tree_start, tree),
            Piece(root_start, root),
        ]


def require_fit(system: str, kernel: BootableKernel) -> None:
    def unfit(why: str) -> HarnessError:
        return HarnessError(f"the kernel of {system} does not fit a simulated core: {why}")

    with (kernel.folder / "image").open("rb") as image:
        header = image.read(_IMAGE_HEADER.size).ljust(_IMAGE_HEADER.size)
    offset, _, magic = _IMAGE_HEADER.unpack(header)
    if magic != b"RSC\5":
        raise unfit("it is not an uncompressed RISC-V Image.")
    config = kernel.part("config")
    options = re.findall(r"^CONFIG_(\w+)=y$", config.read_text(), re.MULTILINE) if config else None
    for name in _NEEDED_OPTIONS if options is not None else ():
        if name not in (options or ()):
            raise unfit(f"it needs CONFIG_{name}=y.")
    if offset != _SUPERPAGE:
        raise unfit("it is not a 64-bit kernel that runs in supervisor mode.")


def _device_tree(**values: object) -> bytes:
    text = (DATA / "guest/firmware/board.dts.j2").read_text()
    source = jinja2.Template(text, undefined=jinja2.StrictUndefined).render(values)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "board.dts").write_text(source)
        capture(["dtc", "--quiet", "--out=board.dtb", "board.dts"], "dtc", cwd=folder)
        return Path(folder, "board.dtb").read_bytes()
