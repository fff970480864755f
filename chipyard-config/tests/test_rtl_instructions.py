"""Each instruction and each exception. The values here are the manual's, apart from the model's."""

import pytest
from model import (
    ILL_ADDR,
    ILL_PERM,
    ILL_TGT,
    ILLEGAL,
    INV_CELL_STATE,
    INV_SDID,
    LOAD_FAULT,
    NO_OFFER,
    PAGE,
    RW,
    RWX,
    RX,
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
    SUPERVISOR_MODE,
    UNALIGNED_ENTRY,
    Script,
    encode,
)

pytestmark = pytest.mark.rtl

OWN, SHARED, OTHERS, INVALID, UNMAPPED = (NEAR + 2 * PAGE * number for number in range(5))
CELLS = [
    Cell(OWN, 2, PAGES, {0: RWX, 1: RW}),
    Cell(SHARED, 1, PAGES + 2 * PAGE, {1: RX, 2: R}),
    Cell(OTHERS, 1, PAGES + 3 * PAGE, {2: X}),
    Cell(INVALID, 1, PAGES + 4 * PAGE, {}, flags=0),
]
HIGH = 0xFEDC_BA98_7654_3210


def column(hart, address):
    slot = hart.find(address)
    return [
        (hart.table[hart.byte_at(division, slot)], hart.offer(division, slot))
        for division in range(3)
    ]


def run(core, *operations):
    script = Script(CELLS)
    steps = [getattr(script, name)(*operands) for name, *operands in operations]
    return [step for step in steps if step], script.run(core)


@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        ([("prot", OWN + 2 * PAGE - 1, R)], [(0xC3, NO_OFFER), (0xC1, NO_OFFER)]),
        ([("prot", OWN, RW), ("prot", OWN, 0), ("prot", OWN, 0)], [(0xC1, NO_OFFER)] * 2),
        ([("grant", OWN, 2, RW), ("grant", OWN, 3, R)], [(0xC7, 0x32), (0xC1, NO_OFFER)]),
        ([("tfer", OWN, 2, R)], [(0xC1, 0x22), (0xC1, NO_OFFER)]),
        (
            [("tfer", OWN, 2, RW), ("become", 2), ("recv", OWN, 1, RW)],
            [(0xC1, NO_OFFER), (0xC7, NO_OFFER)],
        ),
        (
            [("grant", OWN, 2, RW), ("become", 2), ("recv", OWN, 1, R)],
            [(0xC7, 0x24), (0xC3, NO_OFFER)],
        ),
        (
            [("inval", OWN), ("become", 2), ("reval", OWN, RWX)],
            [(0xC1, NO_OFFER), (0xCF, NO_OFFER)],
        ),
    ],
)
def test_effects(core, operations, expected):
    steps, after = run(core, *operations)
    assert [step.trap for step in steps] == [None] * len(steps)
    assert column(after, OWN) == [(0xCF, NO_OFFER), *expected]


def test_inval_clears_the_descriptor_and_the_supervisors_valid_bit(core):
    _, after = run(core, ("inval", OWN))
    assert after.descriptor(after.find(OWN)) >> 127 == 0
    assert column(after, OWN) == [(0xCE, NO_OFFER), (0xC1, NO_OFFER), (0xC1, NO_OFFER)]


def test_excl(core):
    steps, _ = run(
        core,
        ("excl", OWN, RW),  # The supervisor does not count.
        ("excl", SHARED, X),
        ("excl", SHARED, RX),
        ("grant", OWN, 2, W),
        ("excl", OWN, W),
        ("excl", OWN, R),
    )
    assert [step.result for step in steps if "excl" in step.description] == [1, 1, 0, 0, 1]


@pytest.mark.parametrize("offset", [ALIGNED_ENTRY, UNALIGNED_ENTRY])
@pytest.mark.parametrize(
    "form", [("jals",), ("jalrs", "another"), ("jalrs", "rs1"), ("jalrs", "rs2")], ids="-".join
)
def test_a_switch_links_and_names_its_caller(core, form, offset):
    (there, again), _ = run(core, *[(form[0], OTHERS + offset, 2, *form[1:])] * 2)
    assert (there.trap, there.usid, there.urid, there.result) == (None, 2, 1, there.pc + 4)
    assert (again.trap, again.usid, again.urid) == (None, 2, 2)


def test_jalrs_clears_the_lowest_bit_and_entry_alone_does_nothing(core):
    steps, _ = run(core, ("jump", SHARED + ALIGNED_ENTRY), ("jalrs", OTHERS + ALIGNED_ENTRY + 1, 2))
    assert [(step.trap, step.usid) for step in steps] == [(None, 1), (None, 2)]


FAILURES = [
    *[
        case
        for name, *rest in [
            ("prot", R),
            ("excl", R),
            ("inval",),
            ("grant", 2, R),
            ("tfer", 2, R),
            ("recv", 2, R),
        ]
        for case in [
            ((name, UNMAPPED, *rest), ILL_ADDR, UNMAPPED),
            ((name, HIGH, *rest), ILL_ADDR, HIGH),
            ((name, OWN | 1 << 48, *rest), ILL_ADDR, OWN | 1 << 48),
            ((name, INVALID, *rest), INV_CELL_STATE, 0),
        ]
    ],
    *[
        case
        for name in ("grant", "tfer", "recv")
        for case in [
            *[((name, OWN, division, R), INV_SDID, division) for division in (0, 4, 1024, HIGH)],
            ((name, OWN, 2, 0x81), ILL_PERM, 0x81),
            ((name, OWN, 2, 0x102), ILL_PERM, 0x02),
            ((name, OWN, 2, -2), ILL_PERM, 0xFE),
            ((name, OWN, 2, 0), ILL_PERM, 0x100),
            ((name, INVALID, 0, 1), INV_CELL_STATE, 0),  # The order of the checks.
            ((name, OWN, 0, 1), INV_SDID, 0),
        ]
    ],
    *[
        ((name, OWN, rights), ILL_PERM, tval)
        for name in ("prot", "excl")
        for rights, tval in [(3, 3), (1 << 40 | R, R), (X | 0x10, 0x18), (RX, 0x200 | RX)]
    ],
    (("excl", OWN, 0), ILL_PERM, 0x100),
    (("grant", SHARED, 2, RW), ILL_PERM, 0x206),
    (("tfer", OTHERS, 2, X), ILL_PERM, 0x208),
    (("recv", SHARED, 2, R), INV_SDID, 1 << 32 | 1),
    (("inval", SHARED), INV_CELL_STATE, 2),
    (("reval", UNMAPPED, 1), ILL_PERM, 1),
    (("reval", UNMAPPED, 0), ILL_PERM, 0x100),
    (("reval", HIGH, R), ILL_ADDR, HIGH),
    (("reval", OWN, R), INV_CELL_STATE, 1),
    *[
        ((name, target, division), cause, target if cause == ILL_TGT else division)
        for name in ("jals", "jalrs")
        for target, division, cause in [
            *[(OTHERS + ALIGNED_ENTRY, division, INV_SDID) for division in (0, 4, 1024, HIGH)],
            (UNMAPPED, 4, INV_SDID),
            (OTHERS + NO_ENTRY, 2, ILL_TGT),
            (OTHERS + ALIGNED_ENTRY + 2, 2, ILL_TGT),
            (SHARED + ALIGNED_ENTRY, 2, ILL_TGT),  # The caller may execute it, and the target not.
            (INVALID + ALIGNED_ENTRY, 2, ILL_TGT),
            (UNMAPPED, 2, ILL_TGT),
        ]
    ],
    (("jalrs", HIGH, 2), ILL_TGT, HIGH),
    (("jalrs", OTHERS + ALIGNED_ENTRY | 1 << 60, 2), ILL_TGT, OTHERS + ALIGNED_ENTRY | 1 << 60),
]


def test_each_exception_and_its_tval(core):
    """The script holds each to the model for its epc, its caller and its untouched register."""
    script = Script(CELLS)
    steps = [getattr(script, name)(*operands) for (name, *operands), *_ in FAILURES]
    assert script.run(core).table == script.first_table
    assert [(step.description, step.trap, step.usid) for step in steps] == [
        (step.description, (cause, tval), 1)
        for step, (_, cause, tval) in zip(steps, FAILURES, strict=True)
    ]


def test_the_exceptions_that_need_an_offer(core):
    steps, _ = run(
        core,
        ("tfer", OWN, 2, RW),
        ("become", 3),
        ("recv", OWN, 1, R),
        ("become", 2),
        ("recv", OWN, 1, RX),
        ("recv", OWN, 1, R),
        ("inval", OWN),
    )
    assert [step.trap for step in steps] == [
        None,
        (INV_SDID, 1 << 32 | 3),
        (ILL_PERM, 0x300 | RX),
        None,
        (INV_CELL_STATE, 3),
    ]


def test_a_near_miss_of_an_encoding_is_illegal(core):
    script = Script(CELLS)
    script.prot(OWN, RW)  # It leaves valid operands in the trap-assist registers.
    words = [
        0x0000100B | 1 << 7,
        0x0000100B | 1 << 15,
        encode("jalrs") | 1 << 25,
        *(encode(name) | bit for name in ("prot", "reval") for bit in (1 << 7, 1 << 25, 1 << 30)),
        *(encode("inval") | bit for bit in (1 << 7, 1 << 11, 1 << 20, 1 << 25)),
        encode("prot") | 1 << 31,
        encode("excl") | 1 << 25,
        *(0x8000700B | number << 25 for number in range(5)),  # The table assists, from user mode.
        encode("prot") ^ 0x0B ^ 0x5B,
    ]
    steps = [script.raw(f".4byte {word:#x}") for word in words]
    script.run(core)
    assert [step.trap for step in steps] == [(ILLEGAL, word) for word in words]


def test_who_may_touch_the_division_registers(core):
    script = Script(CELLS)
    script.become(1, urid=3)
    user = [
        script.raw("csrr {0}, 0x082"),
        script.raw("csrrw {0}, 0x083, {1}", 77),
        script.raw("csrw 0x082, {1}", 2),
        script.raw("csrs 0x082, {1}", 2),
        script.raw("csrr {0}, 0x084"),
        script.raw("csrw 0x084, {1}", 2),
        *(script.raw(f"csrr {{0}}, {number:#x}") for number in range(0xBC0, 0xBC5)),
    ]
    script.become(0, status=SUPERVISOR_MODE)
    supervisor = [
        script.raw("csrr {0}, 0x084"),
        script.raw("csrw 0x084, {1}", 5),
        script.raw("csrr {0}, 0x084"),
        script.raw("csrw 0x082, {1}", 2),
        script.raw("csrr {0}, 0xbc0"),
    ]
    script.become(2, status=SUPERVISOR_MODE)
    on_a_users_row = script.load(OWN + DATA)
    script.run(core)
    assert [step.result for step in user[:2]] == [1, 3]
    assert [(s.trap[0], s.usid, s.urid) for s in user[2:]] == [(ILLEGAL, 1, 77)] * 9
    assert [step.trap and step.trap[0] for step in supervisor] == [None] * 3 + [ILLEGAL] * 2
    assert (supervisor[0].result, supervisor[2].result) == (0, 5)
    assert on_a_users_row.trap == (LOAD_FAULT, OWN + DATA)
