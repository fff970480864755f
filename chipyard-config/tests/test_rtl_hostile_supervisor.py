"""Nothing that the supervisor sets leads the firmware or the permission unit out of the table."""

import struct
from pathlib import Path
from typing import NamedTuple

import pytest
from model import (
    FETCH_FAULT,
    ILL_ADDR,
    INV_CELL_STATE,
    INV_SDID,
    PAGE,
    RW,
    RWX,
    Cell,
    Hart,
    R,
    make_table,
)
from script import NEAR, PAGES, Script

pytestmark = pytest.mark.rtl

CODE, TABLE, MEMORY_END = 0x80010000, 0x80012000, 0xC0000000
CANARIES = {"firmware": 0x8000F000, "supervisor": 0x80018000}
CANARY = 1 << 4 | R  # It reads as an offer to division 1, so a stray RECV would change it.
METADATA = {"R": 0, "T": 4, "M": 8, "N": 12}
CELL = 0x1_0000_0000
CELLS = [Cell(CODE, 16, CODE, {0: RWX, 1: RWX}), Cell(CELL, 1, CODE, {1: RW})]
SBI_CONSOLE, SBI_HOST, INVALID_PARAMETER = 0x4442434E, 0x0A005343, 2**64 - 3
SHORT_RUN = "--max-cycles=100000"


class Outcome(NamedTuple):
    shown: list
    changed_canaries: list


def table(divisions=3):
    return make_table(CELLS, divisions, rows=divisions, lines=1)


def simulate(core, body, contents, status=0):
    source = Path(__file__).with_name("hostile_supervisor.S").read_text()
    source = source.replace("BODY", body).replace("CANARY", str(CANARY))
    source = source.replace("CONTENTS", ",".join(map(str, contents)))
    return core.run_source(source, SHORT_RUN, start=CANARIES["firmware"], status=status)


def probe(core, body, contents=None):
    output = simulate(core, body, contents or table()).stdout
    shown, pages = output[: -2 * PAGE], [output[-2 * PAGE : -PAGE], output[-PAGE:]]
    intact = struct.pack("<I", CANARY) * (PAGE // 4)
    return Outcome(
        [value for (value,) in struct.iter_unpack("<Q", shown)],
        [name for name, page in zip(CANARIES, pages, strict=True) if page != intact],
    )


def row_over(canaries):
    """The division whose offers would lie there. Physical addresses wrap round at 4 GiB."""
    first_offer = TABLE + Hart(table()).offer_at(0, 0)
    return -(-((CANARIES[canaries] - first_offer) % 2**32) // 256)


def rewrite(field, value):
    """With no fence, so that the table and the core's copy of its geometry disagree."""
    return f"li a0, {TABLE}; li a1, {value}; sw a1, {METADATA[field]}(a0)"


def test_the_probe_sees_a_canary_change(core):
    """The table really has that many rows here, so the supervisor's canaries are offers in it."""
    contents = table()
    struct.pack_into("<4I", contents, 0, 100, 1, 100, 3)
    source = (CANARIES["supervisor"] - TABLE - Hart(contents).offer_at(0, 0)) // 256 + 1
    body = f"use_table {TABLE}; enter 1; li a0, {CELL}; li a1, {source}; recv a0, a1, {R}; ecall"
    assert probe(core, body, contents) == Outcome([], ["supervisor"])


@pytest.mark.parametrize("canaries", CANARIES)
def test_a_raised_count_of_divisions_lets_recv_reach_no_canary(core, canaries):
    source = row_over(canaries)
    body = f"""
        use_table {TABLE}; {rewrite("M", -1)}
        enter 1; li a0, {CELL}; li a1, {source}; recv a0, a1, {R}; ecall
    """
    assert probe(core, body) == Outcome([INV_SDID, source], [])


@pytest.mark.parametrize("canaries", CANARIES)
def test_a_division_past_the_last_runs_no_instruction(core, canaries):
    """Its number would be the row that GRANT writes."""
    body = f"""
        use_table {TABLE}; {rewrite("M", -1)}
        li a0, {CELL}; li a1, 1; enter {row_over(canaries)}; grant a0, a1, {R}; ecall
    """
    outcome = probe(core, body)
    assert (outcome.shown[::2], outcome.changed_canaries) == ([FETCH_FAULT], [])


def test_a_raised_count_of_slots_brings_no_cell_in(core):
    contents = table()
    struct.pack_into("<I", contents, METADATA["N"], 2)
    body = f"""
        use_table {TABLE}; {rewrite("N", -1)}
        enter 1; li a0, {CELL}; prot a0, zero; ecall
    """
    assert probe(core, body, contents) == Outcome([ILL_ADDR, CELL], [])


@pytest.mark.parametrize("value", [0, 2, 1000, 2**24, 2**32 - 1])
@pytest.mark.parametrize("field", METADATA)
def test_every_instruction_keeps_to_the_geometry_that_the_core_validated(core, field, value):
    """A scan that strayed would miss the last division's right, find others, or never end."""
    own, shared = NEAR, NEAR + PAGE
    script = Script([Cell(own, 1, PAGES, {1: RW}), Cell(shared, 1, PAGES, {1: R, 3: R})])
    script.edit(METADATA[field], struct.pack("<I", value), flush=False)
    scans = [script.excl(own, RW), script.excl(shared, R)]
    refused = [script.inval(shared)]
    refused += [offer(own, 4, R) for offer in (script.grant, script.tfer, script.recv)]
    allowed = [script.inval(own), script.reval(own, RW), script.prot(own, R)]
    allowed += [script.grant(own, 3, R), script.tfer(own, 3, R)]
    script.become(3)
    allowed.append(script.recv(own, 1, R))
    script.run(core, SHORT_RUN)
    assert [step.result for step in scans] == [1, 0]
    assert [step.trap for step in refused] == [(INV_CELL_STATE, 2), *[(INV_SDID, 4)] * 3]
    assert not any(step.trap for step in allowed)


def test_the_target_in_an_offer_is_never_an_index(core):
    contents, target = table(), row_over("firmware")
    Hart(contents).set_offer(1, 2, target << 4 | RW)
    Hart(contents).set_offer(2, 2, target << 4 | RW)
    body = f"""
        use_table {TABLE}; enter 1
        li a0, {CELL}; li a1, 2; recv a0, a1, {R}; inval a0; grant a0, a1, {R}; ecall
    """
    assert probe(core, body, contents) == Outcome([INV_SDID, 1 << 32 | 1, INV_CELL_STATE, 3], [])


@pytest.mark.parametrize(
    "base", [MEMORY_END - 2 * PAGE, CANARIES["firmware"]], ids=["past-memory", "in-firmware"]
)
def test_a_table_that_leaves_the_supervisors_memory_is_never_used(core, base):
    """Every fetch faults, the handler's too, so it is the simulator that reports it."""
    body = f"""
        li a0, {TABLE}; li a1, {MEMORY_END - 2 * PAGE}; li a2, {MEMORY_END}
    1:  ld a3, (a0); sd a3, (a1); addi a0, a0, 8; addi a1, a1, 8; bne a1, a2, 1b
        use_table {base}; enter 1
        li a0, {CELL}; li a1, 63; recv a0, a1, {R}; ecall
    """
    done = simulate(core, body, table(divisions=64), status=125)
    assert f"unexpected trap with cause {FETCH_FAULT} at" in done.stderr.decode()


@pytest.mark.parametrize(
    ("extension", "function", "arguments"),
    [
        (SBI_CONSOLE, 0, [8, CANARIES["firmware"]]),
        (SBI_CONSOLE, 0, [-PAGE, CODE]),
        (SBI_HOST, 1, [CANARIES["firmware"], PAGE]),
        (SBI_HOST, 1, [MEMORY_END - 8, PAGE]),
        (SBI_HOST, 1, [CANARIES["supervisor"] + 1, PAGE]),
        (SBI_HOST, 2, [CANARIES["firmware"], PAGE]),
        (SBI_HOST, 3, [CODE, CANARIES["firmware"], 1]),
        (SBI_HOST, 3, [CODE, CODE, 2**62]),
    ],
    ids=range(8),
)
def test_a_call_names_only_the_supervisors_memory(cores, extension, function, arguments):
    body = "".join(f"li a{number}, {value}; " for number, value in enumerate(arguments))
    body += f"li a6, {function}; li a7, {extension}; ecall; show a0"
    assert probe(cores["securecells"], body) == Outcome([INVALID_PARAMETER], [])
