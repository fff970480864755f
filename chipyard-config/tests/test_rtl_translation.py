"""The TLBs and the walker, and interrupts during a switch."""

import pytest
from model import FETCH_FAULT, LOAD_FAULT, PAGE, RW, RWX, STORE_FAULT, Cell, R, X
from script import (
    ALIGNED_ENTRY,
    DATA,
    MXR,
    NEAR,
    NO_ENTRY,
    PAGES,
    SPLIT_ENTRY,
    SUPERVISOR_MODE,
    UNALIGNED_ENTRY,
    Script,
    encode,
)

pytestmark = pytest.mark.rtl

LOAD_ACCESS_FAULT, STORE_ACCESS_FAULT = 5, 7
FIRST_LEVEL_MISSES, SECOND_LEVEL_MISSES = "csrr {0}, hpmcounter3", "csrr {0}, hpmcounter4"


def test_addresses_at_the_edges(core):
    starts = [PAGE, 2**47 - 2 * PAGE, 2**64 - 2**47, 2**64 - 2 * PAGE]
    script = Script(
        [Cell(start, 2, PAGES + 2 * PAGE * n, {1: RWX}) for n, start in enumerate(starts)]
    )
    inside = [script.load(start + page + DATA) for start in starts for page in (0, PAGE)]
    jumps = [script.jalrs(start + PAGE + ALIGNED_ENTRY, 1) for start in starts]
    beyond = [0, 3 * PAGE, 2**47, 2**47 + DATA, 2**64 - 2**47 - PAGE, 2**48 + PAGE, 2**63 + PAGE]
    outside = [script.load(address) for address in beyond]
    script.run(core)
    assert [step.result for step in inside] == [PAGES + PAGE * n + DATA for n in range(8)]
    assert [step.trap for step in jumps] == [None] * 4
    assert [step.trap for step in outside] == [(LOAD_FAULT, address) for address in beyond]


def test_mxr_lets_code_be_read(core):
    script = Script([Cell(NEAR, 1, PAGES, {1: X})])
    without = script.load(NEAR + DATA)
    script.become(1, status=MXR)
    steps = [without, script.load(NEAR + DATA), script.store(NEAR + DATA)]
    script.run(core)
    assert [step.trap and step.trap[0] for step in steps] == [LOAD_FAULT, None, STORE_FAULT]


def test_pmp_holds_within_one_cell(core):
    """The cell's first page is the firmware's last, and its second is not."""
    script = Script(
        [Cell(NEAR, 2, 0x8000F000, {1: RW}), Cell(NEAR + 2 * PAGE, 1, 0x7000_0000, {1: R})]
    )
    steps = [
        script.raw("ld {0}, ({1})", NEAR + PAGE),
        script.raw("ld {0}, ({1})", NEAR + PAGE - 8),
        script.raw("sd {0}, ({1})", NEAR),
        script.raw("ld {0}, ({1})", NEAR + 2 * PAGE),  # Where there is no memory.
    ]
    script.run(core)
    assert [step.trap for step in steps] == [
        None,
        (LOAD_ACCESS_FAULT, NEAR + PAGE - 8),
        (STORE_ACCESS_FAULT, NEAR),
        (LOAD_ACCESS_FAULT, NEAR + 2 * PAGE),
    ]


@pytest.mark.parametrize(
    ("count", "misses_first", "misses_second"),
    [(6, False, False), (24, True, False), (100, True, True)],
)
def test_more_cells_than_entries(core, count, misses_first, misses_second):
    cells = [
        Cell(2**32 + n * PAGE, 1, PAGES + n * PAGE, {1: RWX, 2: X * (n % 2)}) for n in range(count)
    ]
    script = Script(cells, lines=2)
    counts = []
    for _ in range(3):
        loads = [script.load(cell.start + DATA) for cell in cells]
        counts.append([script.raw(FIRST_LEVEL_MISSES), script.raw(SECOND_LEVEL_MISSES)])
    script.become(2)
    jumps = [script.jump(cell.start + NO_ENTRY) for cell in cells * 2]
    script.run(core)
    assert [step.result for step in loads] == [cell.physical + DATA for cell in cells]
    assert [step.trap is None for step in jumps] == [n % 2 == 1 for n in range(count)] * 2
    rises = [last.result - before.result for before, last in zip(*counts[1:], strict=True)]
    assert [rise > 0 for rise in rises] == [misses_first, misses_second]


@pytest.mark.parametrize("evicted_to_second_level", [False, True])
def test_no_entry_goes_stale(core, evicted_to_second_level):
    """Each division has entries for data and code, from a page that the change does not name."""
    fillers = [Cell(2**32 + n * PAGE, 1, PAGES, dict.fromkeys(range(3), RWX)) for n in range(20)]
    script = Script([Cell(NEAR, 3, PAGES, {0: RWX, 1: RWX}), *fillers])
    far_end, seen = NEAR + 2 * PAGE, []

    def look():
        row = []
        for division in (0, 2, 1):
            script.become(division, status=0 if division else SUPERVISOR_MODE)
            row.append([script.load(far_end + DATA), script.store(far_end + DATA)])
            row[-1].append(script.jump(far_end + NO_ENTRY))
        seen.append(row)
        for filler in fillers * evicted_to_second_level:
            script.load(filler.start + DATA)
            script.jump(filler.start + NO_ENTRY)

    for division, change, *operands in [
        (1, script.prot, RWX),
        (1, script.grant, 2, RWX),
        (2, script.recv, 1, RWX),
        (1, script.prot, R),
        (2, script.tfer, 1, X),
        (1, script.recv, 2, X),
        (1, script.inval),
        (2, script.reval, RW),
    ]:
        script.become(division)
        change(NEAR, *operands)
        look()
    script.run(core)

    def letters(steps):
        return "".join("-" if step.trap else it for step, it in zip(steps, "rwx", strict=True))

    assert [" ".join(map(letters, row)) for row in seen] == [
        "rwx --- rwx",
        "rwx --- rwx",
        "rwx rwx rwx",
        "rwx rwx r--",
        "rwx --- r--",
        "rwx --- r-x",
        "--- --- ---",
        "rwx rw- ---",
    ]


def test_an_edit_shows_after_a_full_fence_and_not_before(core):
    script = Script([Cell(NEAR, 1, PAGES, {1: R, 4: X})], rows=5)
    script.load(NEAR + DATA)
    too_high = script.jalrs(NEAR + ALIGNED_ENTRY, 4)
    script.edit(script.hart.byte_at(1, script.hart.find(NEAR)), b"\xc1", flush=False)
    cached = script.raw("ld {0}, ({1})", NEAR + DATA)
    script.edit(8, b"\x05")  # One more division.
    steps = [too_high, cached, script.load(NEAR + DATA), script.jalrs(NEAR + ALIGNED_ENTRY, 4)]
    steps.append(script.jump(NEAR + PAGE))
    script.run(core)
    assert [step.trap and step.trap[0] for step in steps] == [
        26,
        None,
        LOAD_FAULT,
        None,
        FETCH_FAULT,
    ]


@pytest.mark.parametrize("flush", [False, True], ids=["warm", "cold"])
@pytest.mark.parametrize(
    ("offset", "is_entry"),
    [(ALIGNED_ENTRY, True), (UNALIGNED_ENTRY, True), (SPLIT_ENTRY, True), (NO_ENTRY, False)],
)
def test_an_interrupt_at_every_cycle_of_a_switch(core, offset, is_entry, flush):
    script = Script([Cell(NEAR, 1, PAGES, {2: X}), Cell(NEAR + PAGE, 1, PAGES + PAGE, {2: X})])
    target = NEAR + offset
    switch = script.sweep_interrupts(
        target, 2, delays=range(150, 650 if flush else 450), flush=flush
    )
    script.run(core)
    assert switch.result == (len(script.interrupts) if is_entry else 0)

    def seen_at(pc):
        return [(urid, uxid) for _, _, epc, urid, uxid in script.interrupts if epc == pc]

    # The sweep starts before the switch and ends after it, a cycle at a time.
    assert script.interrupts[0][2] < switch.pc < script.interrupts[-1][2] < NEAR
    assert set(seen_at(switch.pc)) == {(1, 3)} and len(seen_at(switch.pc)) >= 4
    assert set(seen_at(target)) == ({(2, 1)} if is_entry else set())
    assert all(urid == 2 for _, _, epc, urid, _ in script.interrupts if epc >= NEAR)


@pytest.mark.parametrize("change", ["prot", "tfer", "inval"])
def test_code_that_drops_its_own_right_to_execute_stops_at_once(core, change):
    """The next instruction has been fetched by then, under the old rights."""
    script = Script([Cell(NEAR, 1, PAGES, {1: RWX})])
    t6, s3 = 31, 19
    word = encode("tfer", 0, t6, s3, R) if change == "tfer" else encode(change, 0, t6)
    script.store(NEAR + DATA, 0x8902 << 32 | word)  # And then c.jr s2.
    script.raw("fence.i")
    script.raw("mv t6, {1}", NEAR)
    step = script.raw("jr {1}", NEAR + DATA)
    getattr(script.hart, change)(NEAR, *{"prot": [0], "tfer": [1, R], "inval": []}[change])
    script.run(core)
    assert step.trap == (FETCH_FAULT, NEAR + DATA + 4)


def test_a_transfer_happens_once_whenever_an_interrupt_comes(core):
    """Neither instruction would succeed a second time."""
    script = Script([Cell(NEAR, 1, PAGES, {1: RW})], longest_period=300)
    steps = [
        step for _ in range(250) for step in (script.tfer(NEAR, 1, RW), script.recv(NEAR, 1, RW))
    ]
    script.run(core)
    places = {epc for _, _, epc, *_ in script.interrupts}
    assert not any(step.trap for step in steps)
    assert places & {step.pc for step in steps} and places & {step.pc + 4 for step in steps}
