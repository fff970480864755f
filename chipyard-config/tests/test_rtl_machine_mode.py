"""What only machine mode can see or set up: the assists, the trap rules, and malformed tables."""

import struct
from pathlib import Path

import pytest
from model import ILL_ADDR, ILLEGAL, INV_SDID, LOAD_FAULT, PAGE, RW, RWX, Cell, R, make_table

pytestmark = pytest.mark.rtl

CODE, TABLE, CELL = 0x80000000, 0x80010000, 0x1_2345_6000
CELLS = [
    Cell(CODE, 16, CODE, dict.fromkeys(range(3), RWX)),
    Cell(CELL, 4, CODE, {1: RW}),
    Cell(CELL + 4 * PAGE, 1, CODE, {}, flags=0),
]
MEMORY_END, MINUS_ONE = 0xC0000000, 2**64 - 1
ECALL_FROM_USER, ECALL_FROM_SUPERVISOR, ECALL_FROM_MACHINE, FETCH_FAULT = 8, 9, 11, 12


def table(cells=CELLS, divisions=3, **changes):
    made = make_table(cells, divisions, rows=5, lines=3)
    for number, name in enumerate(["rows", "lines", "in_use", "slots"]):
        if name in changes:
            struct.pack_into("<I", made, 4 * number, changes[name])
    return made


def run(core, body, contents=None):
    """Gives what `body` has shown. A trap shows its cause and tval, and goes on in machine mode."""
    frame = Path(__file__).with_name("machine_mode.S").read_text()
    data = ",".join(map(str, contents or table()))
    output = core.run_source(frame.replace("BODY", body).replace("CONTENTS", data)).stdout
    return [value for (value,) in struct.iter_unpack("<Q", output)]


def test_the_table_assists(core):
    shown = run(
        core,
        f"""
        li a2, 1; li a3, 2; li a4, -1; csrw SC_CSR_USID, a2
        scpa a0, a3, zero; show a0  /* The first needs the table's shape. */
        scpa a0, a3, a3; show a0
        scpa a0, a3, a4; show a0
        scga a0, a3, zero; show a0
        scga a0, a3, a3; addi a0, a0, 1; show a0
        scca a0, a3; show a0
        .irp address, {CELL + 4 * PAGE - 1}, {CELL + 4 * PAGE}, {CELL - 1}, {CELL | 1 << 48}
        li a1, \\address
        sccck a0, a1, a2; show a0
        sccck a0, a1, a3; show a0
        .endr
        """,
    )
    rights, offers = TABLE + 1024 * 3, TABLE + 1024 * 3 + 64 * 3 * 5
    assert shown[:3] == [rights + 192 + 2, rights + 2 * 192 + 2, rights + 2]
    assert shown[3:6] == [offers + 768 + 8, offers + 2 * 768 + 8 + 1, TABLE + 32]
    assert shown[6:] == [2, 0, 0, 3, *[MINUS_ONE] * 4]


def test_the_trap_assists(core):
    shown = run(
        core,
        """
        .macro operands
        .irp csr, SC_CSR_MTIRS1, SC_CSR_MTIRS2, SC_CSR_MTIIMM, SC_CSR_MTIRD
        csrr a0, \\csr; show a0
        .endr
        .endm
        li a1, -5; li a2, 1 << 62; li a3, 33
        enter 1, 1; grant a1, a2, -2; operands  /* From supervisor mode, every core traps. */
        enter 1, 1; excl a3, a2, a1; operands
        enter 3, 0; show a3                  /* Nothing is armed. */
        li a0, 44; csrw SC_CSR_MTIRDVAL, a0
        enter 3, 0; show a3
        li a3, 55; enter 3, 0; show a3       /* It is disarmed again. */
        csrw SC_CSR_MTIRS1, a0
        """,
    )
    assert shown[:6] == [ILLEGAL, 0xFEC5CF0B, 2**64 - 5, 1 << 62, 2**64 - 2, 0]
    assert shown[6:12] == [ILLEGAL, 0x00B6768B, 1 << 62, 2**64 - 5, 0, 13]
    assert shown[12:16] == [33, 44, 55, ILLEGAL]


def test_an_emulated_result_waits_for_a_slow_write_of_its_register(core):
    body = """
        enter 1, 1; excl a3, a1, a2
        li a0, 44; csrw SC_CSR_MTIRDVAL, a0
        li t0, 3 << 11; csrs mstatus, t0; lla t0, 1f; csrw mepc, t0
        li a1, -1; li a2, 3; divu a3, a1, a2
        mret
    1:  show a3
    """
    assert run(core, body)[2:] == [44]


def test_the_trap_rules(core):
    shown = run(
        core,
        """
        .macro divisions
        .irp csr, SC_CSR_USID, SC_CSR_URID, SC_CSR_UXID
        csrr a0, \\csr; show a0
        .endr
        .endm
        divisions
        csrwi SC_CSR_URID, 2; csrwi SC_CSR_UXID, 7
        enter 0, 1; ecall; divisions         /* Into machine mode, and out of it. */
        lla a0, 1f; csrw stvec, a0; li a0, 1 << 8; csrw medeleg, a0
        enter 0, 1; ecall
        .balign 4
    1:  ecall; divisions                     /* Into supervisor mode. */
        lla a0, 1f; csrw sepc, a0; csrw medeleg, zero
        enter 1, 0; sret
    1:  ecall; divisions
        csrw satp, zero; csrwi SC_CSR_UXID, 7; lla a0, 1f; csrw sepc, a0
        enter 1, 0; sret
    1:  ecall; divisions                     /* sret in another mode. */
        li a0, -1; csrw medeleg, a0; csrr a0, medeleg; srli a0, a0, 24; show a0
        li a0, 28; csrw mcause, a0; csrr a0, mcause; show a0
        """,
    )
    assert shown[:8] == [0, 0, 0, ECALL_FROM_USER, 0, 1, 2, 7]
    assert shown[8:13] == [ECALL_FROM_SUPERVISOR, 0, 0, 1, 2]
    assert shown[13:18] == [ECALL_FROM_USER, 0, 1, 2, 0]
    assert shown[18:] == [ECALL_FROM_USER, 0, 0, 2, 7, 0x1F, 28]


def test_sret_refuses_the_supervisors_row_and_a_number_too_large(core):
    shown = run(
        core,
        """
        li a0, 0x20; csrw sstatus, a0; csrwi SC_CSR_URID, 0
        enter 1, 0; sret
        csrr a0, sstatus; andi a0, a0, 0x122; show a0
        .irp division, 3, 1 << 28 | 1, 1 << 63 | 1
        li a0, \\division; csrw SC_CSR_URID, a0; lla a0, 1f; csrw sepc, a0
        lla s2, 2f; enter 1, 0; sret
    1:  show zero
    2:
        .endr
        """,
    )
    assert shown[:3] == [INV_SDID, 0, 0x20]
    assert shown[3::2] == [FETCH_FAULT] * 3 and len(shown) == 9


def test_outside_their_mode_the_instructions_are_illegal(core):
    shown = run(
        core,
        """
        li a1, 1
        jals a1, 1f
    1:  entry
        csrw satp, zero
        scca a0, a1
        enter 0, 1; jals a1, 1f
    1:  entry
        enter 0, 1; entry; prot a0, a1
        """,
    )
    assert shown[::2] == [ILLEGAL] * 4


def test_without_compressed_instructions_a_target_is_aligned(core):
    body = """
        .balign 4
        csrci misa, 4
        lla a0, 1f + 2; li a1, 0
        enter 0, 1; jalrs ra, a0, a1
    1:  csrsi misa, 4
    """
    assert run(core, body) == [0, 0]


def loads(*addresses):
    """Through the table as division 1, by MPRV."""
    return "csrwi SC_CSR_USID, 1\n" + "\n".join(f"user_load {address}" for address in addresses)


def test_a_write_to_satp_drops_everything(core):
    body = f"""
        {loads(CELL)}
        li a1, {TABLE}; li a0, 2; sw a0, 12(a1)
        {loads(CELL)}
        csrr a0, satp; csrw satp, a0
        {loads(CELL)}
    """
    assert run(core, body) == [LOAD_FAULT, CELL]


@pytest.mark.parametrize(
    "contents",
    [
        table(slots=193),
        table(slots=0),
        table(slots=2**32 - 1),
        table(in_use=6),
        table(lines=0),
        table(lines=2**22 + 3),
        table(lines=2**21),
        table(rows=2**24 + 5),
        table([Cell(CELL, 2, 0xFFFFF000, {1: RW})]),
        table([Cell(CELL, 2, CODE | 1 << 40, {1: RW})]),
    ],
    ids=range(10),
)
def test_a_malformed_table_faults(core, contents):
    assert run(core, loads(CELL + PAGE), contents) == [LOAD_FAULT, CELL + PAGE]


@pytest.mark.parametrize(("extra_rows", "expected"), [(0, []), (1, [LOAD_FAULT, CELL])])
def test_a_table_may_end_with_memory_and_no_later(core, extra_rows, expected):
    contents = make_table(CELLS, divisions=3, rows=5, lines=2)
    rows, left_over = divmod((MEMORY_END - TABLE) // 128 - 16, 5)
    assert not left_over
    struct.pack_into("<I", contents, 0, rows + extra_rows)
    assert run(core, loads(CELL), contents) == expected


def test_mtidivs_is_the_count_that_the_core_validated(core):
    body = f"""
        .macro count
        csrr a0, SC_CSR_MTIDIVS; show a0
        .endm
        li a2, {TABLE}
        count; scca a0, zero; count
        li a0, 5; sw a0, 8(a2); count            /* The table alone has changed. */
        sfence.vma; count; scca a0, zero; count
        li a0, 6; sw a0, 8(a2)                   /* That is more than its rows. */
        sfence.vma; scca a0, zero; count
        csrw SC_CSR_MTIDIVS, a0
        csrw satp, zero; enter 1, 0; csrr a0, SC_CSR_MTIDIVS
    """
    shown = run(core, body)
    assert (shown[:6], shown[6::2]) == ([0, 3, 3, 0, 5, 0], [ILLEGAL] * 2)


def test_the_search_of_unsorted_and_overlapping_cells_ends(core):
    cells = [Cell(CELL + n * PAGE, 9 - n, CODE + n * PAGE, {1: R * (n % 2)}) for n in range(8)]
    contents = table(cells)
    contents[16:48] = contents[32:48] + contents[16:32]
    shown = run(core, loads(*[CELL + n * 5 % 9 * PAGE for n in range(27)], CELL - 8), contents)
    assert set(shown[::2]) == {LOAD_FAULT} and shown[-1] == CELL - 8 and len(shown) < 2 * 28


@pytest.mark.parametrize(
    "setting",
    [
        f"li a0, {TABLE >> 2 | 0x1FF}; csrw pmpaddr0, a0; li a0, 0x1f18; csrw pmpcfg0, a0",
        f"li a0, {TABLE + PAGE >> 2 | 0x1FF}; csrw pmpaddr0, a0; li a0, 0x1f18; csrw pmpcfg0, a0",
        "li a0, SC_SATP_MODE << 60 | 0x2004; csrw satp, a0",  # The timer.
        "li a0, SC_SATP_MODE << 60 | 0x70000; csrw satp, a0",
    ],
    ids=["pmp", "pmp-on-its-end", "device", "nothing"],
)
def test_a_table_that_cannot_be_read_faults(core, setting):
    assert run(core, f"{loads(CELL)}\n{setting}\nsfence.vma\n{loads(CELL)}") == [LOAD_FAULT, CELL]


def test_a_core_without_page_tables_takes_no_other_mode(cores):
    body = """
        .irp mode, 8, 9, 15
        csrw satp, zero; li a0, \\mode << 60; csrw satp, a0; csrr a0, satp; srli a0, a0, 60; show a0
        .endr
    """
    assert run(cores["securecells"], body) == [8, 9, 15]
    assert run(cores["securecells-no-sv39"], body) == [0, 0, 15]


OWN_BYTE = TABLE + 1024 * 3 + 192 + 2  # Division 1's, for CELL.


@pytest.mark.parametrize(
    ("pmp", "expected"),
    [(0x1F, [ECALL_FROM_USER, 0, 0xC3]), (0x19, [ILLEGAL, 0xC5B00B, ECALL_FROM_MACHINE, 0, 0xC7])],
    ids=["writable", "read-only"],
)
def test_the_permission_unit_leaves_a_table_it_may_not_write_to_the_firmware(cores, pmp, expected):
    body = f"""
        li a0, {TABLE >> 2 | 0x7FF}; csrw pmpaddr0, a0; li a0, 0x1f00 | {pmp}; csrw pmpcfg0, a0
        li a1, {CELL}; li a2, {R}
        enter 0, 1; prot a1, a2; ecall
        li a0, {OWN_BYTE}; lbu a0, (a0); show a0
    """
    assert run(cores["securecells-hardware"], body) == expected


def test_the_permission_unit_takes_instructions_back_to_back(cores):
    body = f"""
        li a1, {CELL}; li a2, {RW}; li a3, 1; li a4, {R}
        enter 0, 1
        tfer a1, a3, {RW}; recv a1, a3, {R}; recv a1, a3, 4; excl a5, a1, a2; show a5
        grant a1, a3, {R}; excl a5, a1, a4; show a5
        inval a1; reval a1, a4; excl a4, a1, a4; show a4
        prot a1, zero; ld a0, (a1)
        enter 0, 1; prot zero, zero
    """
    assert run(cores["securecells-hardware"], body) == [1, 0, 1, LOAD_FAULT, CELL, ILL_ADDR, 0]
