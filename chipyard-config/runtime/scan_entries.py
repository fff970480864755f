"""Usage: scan_entries.py ELF. Fails if its code holds an ENTRY that nobody wrote as one.

A switch may land on any even address, so those four bytes are an entrance wherever they occur.
"""

import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

ENTRY = re.compile(rb"\x0b\x10\x00\x00")


def sections(image: bytes) -> Iterator[tuple[bytes, int, bytes]]:
    """The name, the address and the contents of each."""
    start, size, count, names_index = struct.unpack_from("<Q10xHHH", image, 40)
    headers = [struct.unpack_from("<I12xQQQ", image, start + n * size) for n in range(count)]
    names = image[headers[names_index][2] :]
    for name, address, offset, length in headers:
        yield names[name : names.index(0, name)], address, image[offset : offset + length]


def unintended_entries(image: bytes) -> list[int]:
    found: set[int] = set()
    declared: set[int] = set()
    for name, address, contents in sections(image):
        if name == b".sc_entries":
            declared = {entry for (entry,) in struct.iter_unpack("<Q", contents)}
        elif name.startswith(b".code_"):
            # Zeros follow, in the rest of the cell.
            found |= {address + match.start() for match in ENTRY.finditer(contents + bytes(2))}
    return sorted(address for address in found - declared if address % 2 == 0)


if __name__ == "__main__":
    if addresses := unintended_entries(Path(sys.argv[1]).read_bytes()):
        sys.exit(
            f"error: {sys.argv[1]} has the bytes of an ENTRY in its code, at "
            f"{', '.join(map(hex, addresses))}, and any division could switch there. Move data "
            "out of the code, or for a real entrance, use the `entry` macro."
        )
