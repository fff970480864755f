"""Seeded random programs. SECURECELLS_OPERATIONS and SECURECELLS_SEED say how many and which."""

import collections
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from model import PAGE, PINNED, RW, RWX, VALID, Cell, R, X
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
)

from harness.build.tools import cpu_count

pytestmark = pytest.mark.rtl

OPERATIONS = int(os.environ.get("SECURECELLS_OPERATIONS", 12_000))
FIRST_SEED = int(os.environ.get("SECURECELLS_SEED", 0))
PER_PROGRAM = 500
REGIONS = [PAGE, NEAR, NEAR, 0x1234_5678_9000, 2**47 - 256 * PAGE, 2**64 - 2**47, 2**64 - 2**20]


def random_cells(draw, divisions):
    cells, ends = [], dict(zip(REGIONS, REGIONS, strict=True))
    for number in range(draw.choice([1, 3, 6, 12, 40, 70])):
        region, pages = draw.choice(REGIONS), draw.choice([1, 1, 1, 2, 3])
        start = ends[region] + draw.choice([0, 0, PAGE])
        ends[region] = start + pages * PAGE
        holders = draw.sample(range(divisions), draw.choice([1, 1, 2, 2, divisions]))
        rights = {
            holder: draw.choice([RWX, RWX, RW, draw.randrange(0, 16, 2)]) for holder in holders
        }
        flags = draw.choice([VALID] * 8 + [VALID | PINNED, 0])
        physical = PAGES + draw.choice([3 * number] * 4 + [0]) * PAGE  # Some share their memory.
        cells.append(Cell(start, pages, physical, rights, flags))
    return cells


class Generator:
    """It looks at the model's state, so that operations succeed about as often as they fail."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.divisions = draw.choice([2, 3, 4, 4, 5, 9])
        self.cells = random_cells(draw, self.divisions)
        self.cell = self.cells[0]
        self.script = Script(
            self.cells,
            self.divisions,
            rows=self.divisions + draw.choice([0, 0, 2]),
            lines=draw.choice([1, 1, 3]) + (len(self.cells) > 60),
            seed=seed,
            longest_period=draw.choice([0, 3000]),
        )
        self.hart = self.script.hart

    def rarely(self):
        return self.draw.random() < 0.05

    def page(self):
        if self.rarely():
            edges = [self.cell.start - PAGE, self.cell.start + self.cell.pages * PAGE]
            return self.draw.choice([*edges, self.cell.start ^ 1 << self.draw.randrange(40, 64)])
        return self.cell.start + self.draw.randrange(self.cell.pages) * PAGE

    def address(self, *offsets):
        # The page before NEAR is the script's own.
        page = next(page for page in iter(self.page, None) if page != NEAR - PAGE)
        return page + self.draw.choice(offsets or [0, PAGE - 1, self.draw.randrange(PAGE)])

    def data(self):
        return self.address(*range(DATA, DATA + 64, 8))

    def division(self, *likely):
        if self.rarely():
            return self.draw.choice([0, self.divisions, 1024, 2**28 + 1, 2**32 + 1, 2**63 + 1])
        return self.draw.choice([*likely * 3, self.draw.randrange(1, self.divisions)])

    def rights(self, within, bits=64):
        if self.rarely():
            stray = self.draw.choice([R, 0]) | 1 << self.draw.choice([0, *range(4, bits)])
            return stray if bits == 64 else (stray + 2048) % 4096 - 2048
        some = self.draw.randrange(0, 16, 2)
        return self.draw.choice([within, within, within & some, some])

    def add_operation(self):
        draw, script, hart = self.draw, self.script, self.hart
        if draw.random() < 0.25:
            self.cell = draw.choice(self.cells)
        slot, users = hart.find(self.cell.start), range(1, self.divisions)
        held = hart.rights(hart.usid, slot)
        holders = [user for user in users if hart.rights(user, slot) | hart.offer(user, slot) & RWX]
        executors = [user for user in users if hart.rights(user, slot) & X]
        sources = [user for user in users if hart.offer(user, slot) >> 4 == hart.usid]
        targets = [hart.offer(user, slot) >> 4 for user in users if hart.offer(user, slot) & RWX]
        offered = hart.offer(sources[0], slot) & RWX if sources else RW
        entry = self.address(ALIGNED_ENTRY, UNALIGNED_ENTRY, SPLIT_ENTRY, NO_ENTRY)
        link_into = draw.choice(["another", "rs1", "rs2", "nothing"])
        is_valid = hart.descriptor(slot) & VALID
        choices = [
            (3, lambda: script.load(self.data())),
            (2, lambda: script.store(self.data(), draw.getrandbits(64))),
            (1, lambda: script.swap(self.data(), draw.getrandbits(64))),
            (1, lambda: script.jump(self.address(ALIGNED_ENTRY, NO_ENTRY))),
            (2, lambda: script.jalrs(entry | self.rarely(), self.division(*executors), link_into)),
            (
                4 * (0 <= entry - NEAR < 2**19),
                lambda: script.jals(entry, self.division(*executors)),
            ),
            (5, lambda: script.switch_and_load(self.division(*holders, *targets), self.data())),
            (2, lambda: script.prot(self.address(), self.rights(held))),
            (2, lambda: script.excl(self.address(), self.rights(held))),
            (2, lambda: script.grant(self.address(), self.division(), self.rights(held, 12))),
            (2, lambda: script.tfer(self.address(), self.division(), self.rights(held, 12))),
            (
                8 if sources else 1,
                lambda: script.recv(
                    self.address(), self.division(*sources), self.rights(offered, 12)
                ),
            ),
            (3, lambda: script.inval(self.address())),
            (1 if is_valid else 10, lambda: script.reval(self.address(), self.rights(RWX))),
        ]
        weights, operations = zip(*choices, strict=True)
        draw.choices(operations, weights)[0]()

    def supervise(self):
        """Between operations: a snapshot, another mode, or an edit of the table."""
        draw, script, hart = self.draw, self.script, self.hart
        if draw.random() < 0.1:
            script.snapshot()
        if draw.random() < (0.3 if script.in_supervisor_mode else 0.02):
            status = draw.choice([0, 0, 0, MXR, SUPERVISOR_MODE])
            lowest = 0 if status == SUPERVISOR_MODE else 1
            script.become(draw.randrange(lowest, self.divisions), draw.randrange(99), status)
        slot = hart.find(self.cell.start)
        if self.rarely() and not any(hart.rights(user, slot) for user in range(1, self.divisions)):
            byte = draw.choice([0xCF, 0xCF, draw.randrange(256)])
            script.edit(hart.byte_at(hart.usid, slot), bytes([byte]))


def run_program(core, seed):
    generator = Generator(seed)
    for _ in range(PER_PROGRAM):
        generator.supervise()
        generator.add_operation()
    latency = generator.draw.choice([0, 7, 80])
    try:
        generator.script.run(core, f"--dram-latency={latency}")
    except AssertionError as error:
        raise AssertionError(f"with SECURECELLS_SEED={seed}: {error}") from None
    return [
        (step.description.partition("(")[0], step.trap and kind_of(*step.trap))
        for step in generator.script.steps
    ]


def kind_of(cause, tval):
    return cause, {25: tval >> 8, 26: tval >> 32 == 1, 27: tval}.get(cause)


def test_the_rtl_and_the_model_agree(core):
    seeds = range(FIRST_SEED, FIRST_SEED + -(-OPERATIONS // PER_PROGRAM))
    with ThreadPoolExecutor(cpu_count()) as pool:
        programs = list(pool.map(lambda seed: run_program(core, seed), seeds))
    outcomes = collections.Counter(outcome for program in programs for outcome in program)
    succeeded = {name: count for (name, trap), count in outcomes.items() if not trap}
    print(
        f"{outcomes.total()} operations, {len(outcomes)} kinds of outcome; succeeded: {succeeded}"
    )
    if OPERATIONS >= 10_000:  # Agreement means little if the programs never get anywhere.
        assert len(succeeded) == 14 and min(succeeded.values()) >= 20
        assert len({trap for _, trap in outcomes if trap}) == 17
