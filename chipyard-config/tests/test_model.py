"""The oracle itself: the manual's examples, and a search of every state of a small system."""

import itertools

import pytest
from model import NO_OFFER, PINNED, RW, RWX, RX, VALID, Cell, Hart, R, Trap, W, X, make_table
from script import encode


def test_the_worked_example():
    cells = [
        Cell(0x10000, 4, 0x80200000, {}),
        Cell(0x1_2345_6000, 16, 0x80340000, {1: RW}),
        Cell(0xFFFF_FFC0_0000_0000, 512, 0x80400000, {}),
    ]
    hart = Hart(make_table(cells, divisions=3, rows=8, lines=2))
    assert len(hart.table) == 0x1C00
    assert [hart.descriptor(slot) for slot in range(4)] == [
        0x0000_0004_0000_0003_0000_0002_0000_0008,
        0x8000_0000_0802_0000_0000_0130_0000_0010,
        0x8000_0000_0803_4000_0123_4650_0012_3456,
        0x8000_0000_0804_00FF_C000_1FFF_FC00_0000,
    ]
    assert hart.translate(0x1_2345_8ABC, R, 13) == 0x8034_2ABC
    hart.tfer(0x1_2345_8ABC, 2, RW)
    assert (hart.table[0xE08:0xE0C].hex(), hart.table[0x882]) == ("26000000", 0xC1)
    hart.usid = 2
    hart.recv(0x1_2345_8ABC, 1, RW)
    assert (hart.table[0xE08:0xE0C].hex(), hart.table[0x902]) == ("f0ffffff", 0xC7)


def test_the_encodings():
    a0, a1, a2 = 10, 11, 12
    assert encode("jals", a0, immediate=8) == 0x0080052B
    assert encode("jalrs", 1, a0, a1) == 0x00B5008B
    assert encode("inval", 0, a0) == 0x8005200B
    assert encode("reval", 0, a0, a1) == 0x00B5200B
    assert encode("prot", 0, a0, a1) == 0x00B5300B
    assert encode("grant", 0, a0, a1, 6) == 0x00B5430B
    assert encode("tfer", 0, a0, a1, 6) == 0x00B5530B
    assert encode("recv", 0, a0, a1, 6) == 0x00B5630B
    assert encode("excl", a2, a0, a1) == 0x00B5760B


# One cell is enough, since an instruction touches one column. Divisions 1 and 2 act together, and
# either may run. Division 3 and the supervisor do nothing.
ADDRESS, ALLIES, BYSTANDER = 0x10000, (1, 2), 3


def subsets(rights):
    return [some for some in range(0, 16, 2) if not some & ~rights]


def within_reach(hart):
    """What the allies hold, may take from an offer, or have offered and so held."""
    reach = 0
    for ally in ALLIES:
        reach |= hart.rights(ally, 1) | hart.offer(ally, 1)
    if hart.offer(BYSTANDER, 1) >> 4 in ALLIES:
        reach |= hart.offer(BYSTANDER, 1)
    return reach & RWX


def states(kind, rights):
    """With the allies' names swapped, a state where 2 runs is one where 1 does."""
    offers = [NO_OFFER, *(to << 4 | some for to in (1, 2, 3) for some in subsets(rights) if some)]
    bystanders = [(0, NO_OFFER), (R, NO_OFFER), (0, 1 << 4 | R), (RW, 2 << 4 | W), (0, 3 << 4 | R)]
    for flags, (held, offer), *allies in itertools.product(
        (VALID, VALID | PINNED), bystanders, *[subsets(rights)] * 2, *[offers] * 2
    ):
        if flags == VALID or (held, offer) == bystanders[0]:
            cell = Cell(ADDRESS, 1, 0, {0: RWX, 1: allies[0], 2: allies[1], 3: held}, flags)
            hart = kind(make_table([cell], divisions=4, rows=4, lines=1))
            for division, entry in enumerate([*allies[2:], offer], 1):
                hart.set_offer(division, 1, entry)
            yield hart


def moves(rights):
    yield ("inval",)
    for some in subsets(rights):
        yield from (("prot", some), ("reval", some), ("excl", some))
        yield from itertools.product(("grant", "tfer", "recv"), (1, 2, 3), [some] * bool(some))


def search(kind, rights):
    """Every move from every state. If none gains anything, no sequence of them does."""
    count, all_moves = 0, list(moves(rights))
    for hart in states(kind, rights):
        before, reach = bytes(hart.table), within_reach(hart)
        held, offer = hart.rights(BYSTANDER, 1), hart.offer(BYSTANDER, 1)
        for name, *operands in all_moves:
            count += 1
            try:
                getattr(hart, name)(ADDRESS, *operands)
            except Trap:
                assert hart.table == before, f"a failed {name} changed the table"
                continue
            assert not within_reach(hart) & ~reach, f"{name} gained a right"
            assert hart.rights(BYSTANDER, 1) == held, f"{name} changed the bystander's rights"
            if not hart.descriptor(1) & VALID:
                # The one exception: REVAL now gives anything. So it must have been theirs alone,
                # and nothing may be left that would still count afterwards.
                assert reach and not held and offer == NO_OFFER, "INVAL took another's cell"
                assert not hart.descriptor(1) & PINNED, "INVAL took a pinned cell"
                assert not within_reach(hart), "something outlived INVAL"
            hart.table[:] = before
    return count


def test_divisions_together_gain_no_right():
    assert search(Hart, RW) == 9600 * 40


@pytest.mark.rtl  # It needs no RTL, but takes as long as the tests that do.
def test_divisions_together_gain_no_right_of_all_three():
    assert search(Hart, RWX) == 185_856 * 88


def test_an_invalid_cell_allows_only_reval():
    table = make_table([Cell(ADDRESS, 1, 0, {0: RWX}, flags=0)], divisions=4, rows=4, lines=1)
    succeeded = set()
    for name, *operands in moves(RX | W):
        try:
            getattr(Hart(bytearray(table)), name)(ADDRESS, *operands)
            succeeded.add((name, *operands))
        except Trap:
            pass
    assert succeeded == {("reval", some) for some in subsets(R | W | X) if some}


class GrantsWhatItLacks(Hart):
    def _held(self, slot, rights):
        pass


class InvalidatesAsPublished(Hart):
    """The paper's INVAL looks only at the other divisions."""

    def _may_invalidate(self, slot):
        if any(self.rights(n, slot) or self.offer(n, slot) != NO_OFFER for n in self.others()):
            raise Trap(27, 2)


class KeepsItsOffer(Hart):
    def inval(self, address):
        offer = self.offer(self.usid, 1)
        super().inval(address)
        self.set_offer(self.usid, 1, offer)


@pytest.mark.parametrize(
    ("kind", "finding"),
    [
        (GrantsWhatItLacks, "gained a right"),
        (InvalidatesAsPublished, "took another's cell"),
        (KeepsItsOffer, "outlived INVAL"),
    ],
)
def test_the_search_finds_a_missing_check(kind, finding):
    with pytest.raises(AssertionError, match=finding):
        search(kind, RW)
