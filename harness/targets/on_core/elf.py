"""The firmware's ELF file as a carrier for other memory, and the names of a kernel's addresses."""

import bisect
import functools
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

# Fields of the ELF header, by their offsets.
_SEGMENT_TABLE_AT, _SEGMENT_COUNT_AT = 0x20, 0x38
_SEGMENT = struct.Struct("<IIQQQQQQ")
_LOADED, _ALL_RIGHTS = 1, 7


class Piece(NamedTuple):
    address: int
    data: bytes | memoryview


class Firmware:
    def __init__(self, path: Path) -> None:
        self.file = path.read_bytes()
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            (segment,) = elf.iter_segments("PT_LOAD")
            self.memory = Piece(segment["p_paddr"], segment.data())
            self.addresses = {one.name: one["st_value"] for one in _table(elf).iter_symbols()}

    def with_words(self, variable: str, words: Sequence[int]) -> Piece:
        """Its memory, with that variable set."""
        data = bytearray(self.memory.data)
        offset = self.addresses[variable] - self.memory.address
        struct.pack_into(f"<{len(words)}Q", data, offset, *words)
        return Piece(self.memory.address, bytes(data))

    def write(self, output: BinaryIO, pieces: Sequence[Piece]) -> None:
        """A file with its symbols and entry point, which loads these pieces and nothing else."""
        head = bytearray(self.file + b"\0" * (-len(self.file) % 8))
        struct.pack_into("<Q", head, _SEGMENT_TABLE_AT, len(head))
        struct.pack_into("<H", head, _SEGMENT_COUNT_AT, len(pieces))
        offset = len(head) + len(pieces) * _SEGMENT.size
        for address, data in pieces:
            size = len(data)
            head += _SEGMENT.pack(_LOADED, _ALL_RIGHTS, offset, address, address, size, size, 1)
            offset += size
        output.write(head)
        output.writelines(piece.data for piece in pieces)
        output.flush()


def _table(elf: ELFFile) -> SymbolTableSection:
    table = elf.get_section_by_name(".symtab")
    assert isinstance(table, SymbolTableSection)
    return table


@functools.cache
def _functions(vmlinux: Path) -> list[tuple[int, str]]:
    """In order. An empty name marks the end of a section of code."""
    with vmlinux.open("rb") as stream:
        elf = ELFFile(stream)
        code = {
            number: range(section["sh_addr"], section["sh_addr"] + section["sh_size"])
            for number, section in enumerate(elf.iter_sections())
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
        }
        named = [
            (symbol["st_value"], symbol.name)
            for symbol in _table(elf).iter_symbols()
            if symbol["st_value"] in code.get(symbol["st_shndx"], ())
            and symbol.name[:1] not in "$."
        ]
    ends = [(addresses.stop, "") for addresses in code.values()]
    return sorted([(0, ""), *named, *ends])


def name_of(vmlinux: Path, address: int) -> str | None:
    functions = _functions(vmlinux)
    start, name = functions[bisect.bisect_right(functions, address, key=lambda one: one[0]) - 1]
    return f"{name}+{address - start:#x}" if name else None
