"""SecureCells as docs/securecells-isa.md states it: the oracle for the RTL and the firmware."""

import struct
from typing import NamedTuple

R, W, X = 2, 4, 8
RW, RX, RWX = R | W, R | X, R | W | X
NONE, NO_OFFER = 0xC1, 0xFFFFFFF0
VALID, PINNED = 1 << 127, 1 << 126
ILLEGAL, FETCH_FAULT, LOAD_FAULT, STORE_FAULT = 2, 12, 13, 15
ILL_ADDR, ILL_PERM, INV_SDID, INV_CELL_STATE, ILL_TGT = range(24, 29)
ENTRY = bytes.fromhex("0b100000")
PAGE, PAGE_MASK = 4096, (1 << 36) - 1


class Trap(Exception):
    def __init__(self, cause, tval):
        self.cause, self.tval = cause, tval


def require(condition, cause, tval):
    if not condition:
        raise Trap(cause, tval)


class Cell(NamedTuple):
    start: int
    pages: int
    physical: int
    rights: dict  # For each division that has any.
    flags: int = VALID


def make_table(cells, divisions, rows, lines):
    slots = 64 * lines
    descriptors, rights = bytearray(16 * slots), bytearray([NONE]) * (slots * rows)
    struct.pack_into("<4I", descriptors, 0, rows, lines, divisions, len(cells) + 1)
    for slot, cell in enumerate(sorted(cells, key=lambda cell: cell.start), 1):
        first = cell.start >> 12 & PAGE_MASK
        word = first | (first + cell.pages - 1) << 36 | cell.physical >> 12 << 72 | cell.flags
        descriptors[16 * slot : 16 * slot + 16] = word.to_bytes(16, "little")
        for division, held in cell.rights.items():
            rights[slots * division + slot] |= held
    return descriptors + rights + struct.pack("<I", NO_OFFER) * (slots * rows)


class Hart:
    """`table` is the table's bytes, and `memory` maps a physical address to its byte."""

    def __init__(self, table, memory=None, usid=1, urid=0):
        self.table, self.memory, self.usid, self.urid = table, memory, usid, urid
        self.mxr = False
        self.fence()

    def fence(self):
        """Only a full fence renews the geometry. Until then, slot 0 of the table has no say."""
        self.rows, lines, self.divisions, self.slots = struct.unpack_from("<4I", self.table)
        self.width = 64 * lines

    def byte_at(self, division, slot):
        return self.width * (16 + division) + slot

    def offer_at(self, division, slot):
        return self.width * (16 + self.rows + 4 * division) + 4 * slot

    def descriptor(self, slot):
        return int.from_bytes(self.table[16 * slot : 16 * slot + 16], "little")

    def rights(self, division, slot):
        return self.table[self.byte_at(division, slot)] & RWX

    def offer(self, division, slot):
        return struct.unpack_from("<I", self.table, self.offer_at(division, slot))[0]

    def set_offer(self, division, slot, offer):
        struct.pack_into("<I", self.table, self.offer_at(division, slot), offer)

    def others(self):
        return [division for division in range(1, self.divisions) if division != self.usid]

    def find(self, address):
        page = address >> 12 & PAGE_MASK
        for slot in range(1, self.slots) if address >> 47 in (0, 0x1FFFF) else ():
            word = self.descriptor(slot)
            if word & PAGE_MASK <= page <= word >> 36 & PAGE_MASK:
                return slot
        return None

    def translate(self, address, needs, cause, division=None):
        division = self.usid if division is None else division
        slot = self.find(address)
        require(division < self.divisions and slot, cause, address)
        word, byte = self.descriptor(slot), self.table[self.byte_at(division, slot)]
        require(word & VALID and byte & 1 and byte & RW != W, cause, address)
        require(byte & needs, cause, address)
        return ((word >> 72 & (1 << 44) - 1) - (word & PAGE_MASK) << 12) + address % (1 << 48)

    def load(self, address):
        physical = self.translate(address, RX if self.mxr else R, LOAD_FAULT)
        return int.from_bytes(bytes(self.memory[physical + n] for n in range(8)), "little")

    def store(self, address, value):
        physical = self.translate(address, W, STORE_FAULT)
        self.memory.update(enumerate(value.to_bytes(8, "little"), physical))

    def swap(self, address, value):
        self.translate(address, W, STORE_FAULT)
        old = self.load(address)
        self.store(address, value)
        return old

    def switch(self, target, division):
        target &= ~1
        self._in_range(division)
        try:
            word = [self.translate(target + n, X, ILL_TGT, division) for n in range(4)]
        except Trap:
            raise Trap(ILL_TGT, target) from None
        require(bytes(self.memory[byte] for byte in word) == ENTRY, ILL_TGT, target)
        self.usid, self.urid = division, self.usid

    def _cell(self, address, valid=True):
        slot = self.find(address)
        require(slot, ILL_ADDR, address)
        require(bool(self.descriptor(slot) & VALID) == valid, INV_CELL_STATE, int(not valid))
        return slot

    def _in_range(self, division):
        require(0 < division < self.divisions, INV_SDID, division)

    def _well_formed(self, rights, may_be_empty=False):
        require(not rights & ~RWX, ILL_PERM, rights & 0xFF)
        require(rights or may_be_empty, ILL_PERM, 0x100)

    def _held(self, slot, rights):
        require(not rights & ~self.rights(self.usid, slot), ILL_PERM, 0x200 | rights)

    def _may_invalidate(self, slot):
        own = self.rights(self.usid, slot) | self.offer(self.usid, slot)
        require(own & RWX, ILL_PERM, 0x200)
        require(not self.descriptor(slot) & PINNED, INV_CELL_STATE, 4)
        for other in self.others():
            require(not self.rights(other, slot), INV_CELL_STATE, 2)
            require(self.offer(other, slot) == NO_OFFER, INV_CELL_STATE, 3)

    def prot(self, address, rights):
        slot = self._cell(address)
        self._well_formed(rights, may_be_empty=True)
        self._held(slot, rights)
        self.table[self.byte_at(self.usid, slot)] ^= self.rights(self.usid, slot) ^ rights

    def grant(self, address, target, rights):
        slot = self._cell(address)
        self._in_range(target)
        self._well_formed(rights)
        self._held(slot, rights)
        self.set_offer(self.usid, slot, target << 4 | rights)

    def tfer(self, address, target, rights):
        self.grant(address, target, rights)
        self.prot(address, 0)

    def recv(self, address, source, rights):
        slot = self._cell(address)
        self._in_range(source)
        self._well_formed(rights)
        offer = self.offer(source, slot)
        require(offer >> 4 == self.usid, INV_SDID, 1 << 32 | self.usid)
        require(not rights & ~offer, ILL_PERM, 0x300 | rights)
        self.set_offer(source, slot, NO_OFFER if offer & RWX == rights else offer ^ rights)
        self.table[self.byte_at(self.usid, slot)] |= rights | 1

    def excl(self, address, rights):
        slot = self._cell(address)
        self._well_formed(rights)
        self._held(slot, rights)
        shared = [self.rights(other, slot) | self.offer(other, slot) for other in self.others()]
        return int(not any(bits & rights for bits in [*shared, self.offer(self.usid, slot)]))

    def inval(self, address):
        slot = self._cell(address)
        self._may_invalidate(slot)
        self.table[16 * slot + 15] &= 0x7F
        self.table[self.byte_at(self.usid, slot)] = NONE
        self.table[self.byte_at(0, slot)] &= 0xFE
        self.set_offer(self.usid, slot, NO_OFFER)

    def reval(self, address, rights):
        self._well_formed(rights)
        slot = self._cell(address, valid=False)
        self.table[16 * slot + 15] |= 0x80
        self.table[self.byte_at(self.usid, slot)] = NONE | rights
        self.table[self.byte_at(0, slot)] |= 1
