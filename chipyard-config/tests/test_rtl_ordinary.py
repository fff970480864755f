"""Programs that know nothing of SecureCells do the same on each core that has Sv39."""

import random
import struct
from pathlib import Path

import pytest

pytestmark = pytest.mark.rtl

REGISTERS = [1, 2, 3, 4, 5, 6, 7, *range(10, 18), *range(19, 28)]
INTEGER = "add sub sll slt sltu xor srl sra or and addw subw sraw mul mulh mulhu div remu divw"
FLOAT = "fadd.d fsub.s fmul.d fdiv.d fmin.d fsgnjx.d"
ACCESSES = "ld lw lhu lb sd sw sh sb"


def instruction(draw):
    rd, rs1, rs2 = (draw.choice(REGISTERS) for _ in range(3))
    address = f"li t5, {draw.randrange(66) * 4096 + draw.randrange(16) * 8}; add t5, t5, s0"
    if draw.random() < 0.03:
        address += draw.choice(["; addi t5, t5, 1", "; not t5, t5"])
    entry = f"{8 * draw.randrange(64)}(s1)"
    unpacked = f"{address}; .option push; .option norvc; {{}}; .option pop"
    return draw.choice(
        [
            *[f"{draw.choice(INTEGER.split())} x{rd}, x{rs1}, x{rs2}"] * 4,
            f"li x{rd}, {draw.getrandbits(draw.choice([5, 32, 64]))}",
            f"fcvt.d.l f{rd}, x{rs1}; {draw.choice(FLOAT.split())} f{rs2}, f{rd}, f{rs1}",
            f"fmv.x.d x{rd}, f{rs1}",
            *[unpacked.format(f"{draw.choice(ACCESSES.split())} x{rd}, (t5)")] * 3,
            unpacked.format(f"amoadd.d x{rd}, x{rs1}, (t5)"),
            f"blt x{rs1}, x{rs2}, 1f; addi x{rd}, x{rd}, 1; 1:",
            f"lla t5, 1f; jalr x{rd}, (t5); unimp; 1:",
            f"csrrw x{rd}, sscratch, x{rs1}",
            f"ld t5, {entry}; xori t5, t5, {draw.choice([1, 4, 16])}; sd t5, {entry}; sfence.vma"
            if draw.random() < 0.2
            else draw.choice([f"{address}; sfence.vma t5", "fence.i", ".4byte 0x5b"]),
        ]
    )


def random_program(seed):
    draw = random.Random(seed)
    start = [f"li x{number}, {number}; fmv.d.x f{number}, x{number}" for number in REGISTERS]
    body = "\n".join([*start, "csrw sscratch, 0", *(instruction(draw) for _ in range(3000))])
    return Path(__file__).with_name("ordinary.S").read_text().replace("BODY", body)


@pytest.mark.parametrize("seed", range(6))
def test_random_programs_under_sv39(cores, seed):
    source = random_program(seed)
    baseline, *extended = (
        cores[name].run_source(source, start=0x80200000).stdout
        for name in ("baseline", "securecells", "securecells-hardware")
    )
    assert extended == [baseline] * 2
    causes = {cause for cause, _, _ in struct.iter_unpack("<3Q", baseline[8192 + 512 :])}
    assert {2, 13, 15} <= causes and any(baseline[:8192])
