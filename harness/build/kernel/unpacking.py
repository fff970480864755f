"""The kernel inside a compressed image."""

import contextlib
import re
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired

from harness.build.tools import tools
from harness.support import process
from harness.support.errors import HarnessError

_TOOL_BY_MAGIC = {
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\x00": "xz",
    b"\x02\x21\x4c\x18": "lz4",
    b"\x28\xb5\x2f\xfd": "zstd",
}
NEEDS = tools(*_TOOL_BY_MAGIC.values())
_BANNER = b"Linux version "
_SECONDS = 120


def unpacked(image: Path) -> bytes:
    """An image starts with its own decompressor, in which a magic number may stand too."""
    data = image.read_bytes()
    if _BANNER in data and b"\0console=\0" in data:
        return data
    for magic in re.finditer(b"|".join(map(re.escape, _TOOL_BY_MAGIC)), data):
        argv = [_TOOL_BY_MAGIC[magic[0]], "-dc"]
        pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": DEVNULL}
        # Its status is of no use, since other bytes follow the kernel.
        with process.spawn(argv, None, **pipes) as tool, contextlib.suppress(TimeoutExpired):
            kernel, _ = tool.communicate(data[magic.start() :], _SECONDS)
            if _BANNER in kernel:
                return kernel
    raise HarnessError(
        "the kernel's image is not compressed with gzip, xz, lz4 or zstd, so its parameters "
        "cannot be looked up. Build it with one of those."
    )
