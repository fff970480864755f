"""A program with its seed and arguments written in, since FireSim passes a program neither."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

RESET_ADDRESS = 0x8000_0000
SEED, ARGUMENTS = "simulator_seed", "built_in_arguments"


class Unfit(Exception):
    """The file cannot run there. The message says why, and what to do."""


def prepared(file: Path, arguments: Sequence[str], seed: int) -> bytes:
    try:
        image = bytearray(file.read_bytes())
        places = _variables(file.name, ELFFile(io.BytesIO(image)))
    except (OSError, ELFError, ValueError, OverflowError) as error:
        raise Unfit(f"{file.name} is not a whole ELF file: {error}") from None
    if places.get(SEED):
        start = places[SEED].start
        image[start : start + 8] = seed.to_bytes(8, "little")
    place = places.get(ARGUMENTS)
    if not place:
        if arguments:
            raise Unfit(f"{file.name} has no variable {ARGUMENTS}, so it can be given none here")
        return bytes(image)
    texts = [os.fsencode(text) + b"\0" for text in (file.name, *arguments)]
    data = len(texts).to_bytes(8, "little") + b"".join(texts)
    if len(data) > len(place):
        raise Unfit(f"the arguments take more than the {len(place)} bytes of {ARGUMENTS}")
    image[place.start : place.start + len(data)] = data
    return bytes(image)


def _variables(name: str, elf: ELFFile) -> dict[str, range]:
    """Where in the file each is, of those that we may set."""
    if elf["e_machine"] != "EM_RISCV":
        raise Unfit(f"{name} is not a RISC-V program")
    if elf["e_entry"] != RESET_ADDRESS:
        raise Unfit(f"{name} must start at {RESET_ADDRESS:#x} here, with its firmware linked in")
    table = elf.get_section_by_name(".symtab")
    if not isinstance(table, SymbolTableSection) or not table.get_symbol_by_name("tohost"):
        raise Unfit(f"{name} has no symbol tohost, so it could never end. Do not strip it.")
    places = {}
    for variable in (SEED, ARGUMENTS):
        for symbol in table.get_symbol_by_name(variable) or ():
            for offset in elf.address_offsets(symbol["st_value"], symbol["st_size"]):
                places[variable] = range(offset, offset + symbol["st_size"])
    return places
