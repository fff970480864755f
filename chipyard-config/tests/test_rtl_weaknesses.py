"""Each weakness of the published design, as the manual's last section settles it."""

import struct

import pytest
from model import (
    FETCH_FAULT,
    ILL_PERM,
    ILL_TGT,
    ILLEGAL,
    INV_CELL_STATE,
    INV_SDID,
    LOAD_FAULT,
    NO_OFFER,
    PAGE,
    PINNED,
    RW,
    RWX,
    RX,
    STORE_FAULT,
    VALID,
    Cell,
    R,
    W,
    X,
)
from script import (
    ALIGNED_ENTRY,
    DATA,
    NEAR,
    NO_ENTRY,
    PAGES,
    SPLIT_ENTRY,
    SUPERVISOR_MODE,
    UNALIGNED_ENTRY,
    Script,
)

pytestmark = pytest.mark.rtl

CELL, NEXT = NEAR, NEAR + PAGE
WORD = CELL + DATA


def with_cell(rights, flags=VALID, **options):
    return Script([Cell(CELL, 1, PAGES, rights, flags)], **options)


def test_inval_needs_a_right_or_an_offer(core):
    script = with_cell({0: RWX})
    refused = script.inval(CELL)
    script.edit(script.hart.byte_at(1, script.hart.find(CELL)), b"\xc3")
    script.tfer(CELL, 2, R)
    with_an_offer = script.inval(CELL)
    script.run(core)
    assert (refused.trap, with_an_offer.trap) == ((ILL_PERM, 0x200), None)


@pytest.mark.parametrize(
    ("flags", "traps"),
    [
        (VALID, [None] * 3),
        (VALID | PINNED, [(INV_CELL_STATE, 4), (INV_CELL_STATE, 1), (STORE_FAULT, WORD)]),
    ],
)
def test_inval_and_reval_raise_rights_unless_the_cell_is_pinned(core, flags, traps):
    script = with_cell({0: RWX, 1: R}, flags)
    steps = [script.inval(CELL), script.reval(CELL, RWX), script.store(WORD)]
    script.run(core)
    assert [step.trap for step in steps] == traps


def test_no_offer_outlives_inval(core):
    script = with_cell({1: RW})
    script.grant(CELL, 2, RW)
    script.inval(CELL)
    script.become(3)
    script.reval(CELL, RW)
    script.become(2)
    late = script.recv(CELL, 1, RW)
    script.run(core)
    assert late.trap == (INV_SDID, 1 << 32 | 2)


def test_reval_is_open_to_all_and_keeps_the_contents(core):
    script = with_cell({0: RW, 1: RW})
    script.store(WORD, 42)
    script.inval(CELL)
    script.become(0, status=SUPERVISOR_MODE)
    supervisor = script.load(WORD)
    script.become(3)
    script.reval(CELL, R)
    stranger = script.load(WORD)
    script.run(core)
    assert (supervisor.trap, stranger.result) == ((LOAD_FAULT, WORD), 42)


def test_an_offer_survives_prot(core):
    script = with_cell({1: RW})
    script.grant(CELL, 2, RW)
    script.prot(CELL, 0)
    script.become(2)
    steps = [script.recv(CELL, 1, RW), script.store(WORD)]
    script.run(core)
    assert [step.trap for step in steps] == [None, None]


def test_interrupts_do_not_disturb_a_scan_of_many_divisions(core):
    script = with_cell({1: RW}, divisions=64, longest_period=400)
    steps = [
        step
        for _ in range(10)
        for step in (script.excl(CELL, RW), script.inval(CELL), script.reval(CELL, RW))
    ]
    script.run(core)
    assert not any(step.trap for step in steps)
    assert len(script.interrupts) > 10
    assert {step.pc + 4 for step in steps} & {epc for _, _, epc, *_ in script.interrupts}


def test_a_grant_to_oneself_parks_rights_and_cancels_an_offer(core):
    script = with_cell({1: RW})
    script.grant(CELL, 2, RW)
    script.grant(CELL, 1, RW)
    spoilt = script.excl(CELL, RW)
    script.tfer(CELL, 1, RW)
    parked = script.load(WORD)
    script.recv(CELL, 1, RW)
    back = script.excl(CELL, RW)
    after = script.run(core)
    assert (spoilt.result, parked.trap, back.result) == (0, (LOAD_FAULT, WORD), 1)
    assert after.offer(1, after.find(CELL)) == NO_OFFER


def test_a_division_is_compared_whole(core):
    script = with_cell({0: RWX, 1: RWX, 2: RWX}, rows=8)
    numbers = [0, 4, *(1 << bit | 2 for bit in (24, 28, 32, 63))]
    steps = [
        step
        for number in numbers
        for step in (script.jalrs(CELL + ALIGNED_ENTRY, number), script.grant(CELL, number, R))
    ]
    script.run(core)
    assert [step.trap for step in steps] == [(INV_SDID, n) for n in numbers for _ in range(2)]


@pytest.mark.parametrize(("second", "trap"), [(X, None), (RW, (ILL_TGT, CELL + SPLIT_ENTRY))])
def test_an_entry_needs_only_an_even_address_and_x_on_both_halves(core, second, trap):
    script = Script(
        [Cell(CELL, 1, PAGES, {2: X}), Cell(NEXT, 1, PAGES + 5 * PAGE, {1: X, 2: second})]
    )
    steps = [script.jalrs(CELL + SPLIT_ENTRY, 2), script.jalrs(CELL + UNALIGNED_ENTRY, 2)]
    script.run(core)
    assert [step.trap for step in steps] == [trap, None]


def test_an_entry_serves_every_division_that_can_execute_it(core):
    script = with_cell({2: X, 3: X})
    steps = [script.jalrs(CELL + ALIGNED_ENTRY, division) for division in (2, 3)]
    script.raw("csrw 0x083, {1}", 1)
    fallen_into = script.raw("jr {1}", CELL + ALIGNED_ENTRY)
    script.run(core)
    assert [(s.usid, s.urid) for s in (*steps, fallen_into)] == [(2, 1), (3, 2), (3, 1)]


def test_the_entry_check_sees_what_the_fetch_sees(core):
    script = with_cell({1: RW, 2: X})
    before = script.jalrs(CELL + NO_ENTRY, 2)  # The line is now in the instruction cache.
    script.raw("sw {2}, ({1})", CELL + NO_ENTRY, 0x100B)
    unfenced = script.jalrs(CELL + NO_ENTRY, 2)
    script.hart.memory.update(enumerate(struct.pack("<I", 0x100B), PAGES + NO_ENTRY))
    script.raw("fence.i")
    fenced = script.jalrs(CELL + NO_ENTRY, 2)
    script.run(core)
    assert [before.trap, unfenced.trap, fenced.trap] == [(ILL_TGT, CELL + NO_ENTRY)] * 2 + [None]


def test_excl_speaks_only_of_the_rights_asked_for(core):
    script = Script([Cell(CELL, 1, PAGES, {0: RW, 1: R, 2: W}), Cell(NEXT, 1, PAGES, {3: RW})])
    steps = [script.excl(CELL, R), script.excl(CELL, W)]
    script.run(core)
    assert (steps[0].result, steps[1].trap) == (1, (ILL_PERM, 0x200 | W))


def test_write_without_read_can_be_held_and_allows_nothing(core):
    script = with_cell({1: RWX})
    script.prot(CELL, W | X)
    steps = [script.store(WORD), script.jump(CELL + NO_ENTRY), script.grant(CELL, 2, W)]
    script.run(core)
    assert [step.trap and step.trap[0] for step in steps] == [STORE_FAULT, FETCH_FAULT, None]


@pytest.mark.parametrize("row", [0, 1])
def test_the_supervisor_may_use_none_of_the_instructions(core, row):
    script = with_cell({0: RWX, 1: RWX, 2: RX})
    script.become(row, status=SUPERVISOR_MODE)
    steps = [
        script.jals(CELL + ALIGNED_ENTRY, 2),
        script.jalrs(CELL + ALIGNED_ENTRY, 2),
        *(operation(CELL, R) for operation in (script.prot, script.reval, script.excl)),
        *(operation(CELL, 2, R) for operation in (script.grant, script.tfer, script.recv)),
        script.inval(CELL),
        script.raw("sccck {0}, {1}, {2}", CELL, 1),
    ]
    entry = script.raw("entry")
    assert script.run(core).table == script.first_table
    assert ({step.trap[0] for step in steps}, entry.trap) == ({ILLEGAL}, None)


def test_rights_without_the_valid_bit_are_held_and_allow_nothing(core):
    script = with_cell({})
    script.edit(script.hart.byte_at(1, script.hart.find(CELL)), b"\xc6")
    steps = [script.load(WORD), script.tfer(CELL, 1, R), script.recv(CELL, 1, R), script.load(WORD)]
    script.run(core)
    assert [step.trap for step in steps] == [(LOAD_FAULT, WORD), None, None, None]


@pytest.mark.parametrize("divisions", [3, 9])
def test_a_scan_reaches_the_last_division(core, divisions):
    script = with_cell({1: RW, divisions - 1: R}, divisions=divisions)
    exclusive, invalidation = script.excl(CELL, R), script.inval(CELL)
    script.run(core)
    assert (exclusive.result, invalidation.trap) == (0, (INV_CELL_STATE, 2))
