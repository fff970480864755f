"""Builds a program an operation at a time, runs it on the RTL, and holds it to the model."""

import random
import struct
from dataclasses import dataclass
from pathlib import Path

import model
from model import ENTRY, ILLEGAL, PAGE, PINNED, RW, RX, VALID, Cell, Hart, Trap

CODE, STATE, TABLE, NEAR = 0x80200000, 0x80240000, 0x80270000, 0x80280000  # JALS reaches NEAR.
PAGES = 0x80300000  # The physical pages behind the cells under test.
UNTOUCHED = 0x7777_0000_7777_0000
SUPERVISOR_MODE, MXR = 0x100, 0x80000
DONE, SNAPSHOT = 2**64 - 1, 2**64 - 2
RECORD = struct.Struct("<5Q")

# Offsets in every such page. Each piece of code ends by jumping back to the script.
ALIGNED_ENTRY, UNALIGNED_ENTRY, NO_ENTRY, DATA, SPLIT_ENTRY = 0x10, 0x22, 0x30, 0x800, 0xFFE
_BACK = bytes.fromhex("0289")  # c.jr s2
_PIECES = {
    0: ENTRY[2:] + _BACK,
    ALIGNED_ENTRY: ENTRY + _BACK,
    UNALIGNED_ENTRY: ENTRY + _BACK,
    NO_ENTRY: bytes.fromhex("13000000") + _BACK,
    SPLIT_ENTRY: ENTRY[:2],
}
_FREE_REGISTERS = [1, 2, 3, 4, 5, 6, 7, 9, *range(10, 18), *range(20, 28)]
_FUNCT3 = {"reval": 2, "prot": 3, "grant": 4, "tfer": 5, "recv": 6, "excl": 7}


def encode(name, rd=0, rs1=0, rs2=0, immediate=0):
    if name == "jals":
        fields = [(20, 1, 31), (1, 10, 21), (11, 1, 20), (12, 8, 12)]
        return 0x2B | rd << 7 | sum((immediate >> at) % 2**n << to for at, n, to in fields)
    word = {"jalrs": 0x0B, "inval": 0x8000200B}.get(name) or 0x0B | _FUNCT3[name] << 12
    return word | (rd | immediate % 32) << 7 | rs1 << 15 | rs2 << 20 | (immediate >> 5) % 128 << 25


@dataclass
class Step:
    """`trap`, `result`, `usid` and `urid` are what the RTL did, once the script has run."""

    description: str
    pc: int
    expected: list | None  # The model's records, where it covers the operation.
    trap: tuple | None = None
    result: int | None = None
    usid: int | None = None
    urid: int | None = None


class Script:
    def __init__(self, cells, divisions=4, rows=None, lines=1, seed=0, longest_period=0):
        self.random, self.longest_period = random.Random(seed), longest_period
        everyone = range(rows or divisions)
        own = [
            Cell(CODE, 64, CODE, dict.fromkeys(everyone, RX), VALID | PINNED),
            Cell(STATE, 64, STATE, dict.fromkeys(everyone, RW), VALID | PINNED),
        ]
        table = model.make_table([*own, *cells], divisions, len(everyone), lines)
        self.first_table = bytes(table)
        self.hart = Hart(table, {}, usid=0)
        self.pages = {
            page
            for cell in cells
            for page in range(cell.physical, cell.physical + min(cell.pages, 8) * PAGE, PAGE)
            if PAGES <= page < PAGES + 1024 * PAGE
        }
        for page in self.pages:
            for offset, piece in self._contents(page).items():
                self.hart.memory.update(enumerate(piece, page + offset))
        self.pc, self.lines, self.constants = CODE + 0x800, [], []
        self.steps, self.expected_tables, self.tables, self.interrupts = [], [], [], []
        self.in_supervisor_mode = False
        self.become(1)
        if longest_period:
            self.interrupt_after(longest_period)

    @staticmethod
    def _contents(page):
        data = b"".join(struct.pack("<Q", page + DATA + 8 * n) for n in range(8))
        return dict(sorted((_PIECES | {DATA: data}).items()))

    def _emit(self, *lines, size=4):
        self.lines += lines
        self.pc += size * len(lines)

    def _set(self, register, value):
        """The value arrives by a load, a bypass or the divider, for the sake of the interlocks."""
        self.constants.append(value % 2**64)
        self._emit(f"ld x{register}, constants + {8 * (len(self.constants) - 1)}", size=8)
        if how := self.random.choice([None, None, "addi {0}, {0}, 0", "divu {0}, {0}, s3"]):
            self._emit(how.format(f"x{register}"))

    def _service(self, name, *arguments):
        for register, value in enumerate(arguments, 10):
            self._set(register, value)
        self._emit(f"lla t3, {name}", size=8)
        self._emit("ebreak")

    def _prepare(self, *values):
        """Returns a register for the result, and one that holds each value."""
        rd, *sources = self.random.sample(_FREE_REGISTERS, len(values) + 1)
        settings = [(rd, UNTOUCHED), *zip(sources, values, strict=True)]
        if self.random.random() < 0.5:
            self._emit(".2byte 1", size=2)  # c.nop
        self._emit(f"lla s2, after_{len(self.steps)}", size=8)
        for register, value in self.random.sample(settings, len(settings)):
            self._set(register, value)
        return rd, *sources

    def _step(self, description, rd, old, *parts):
        """Each part is an instruction, and what the model does for it, or None if it has no say."""
        hart, result, first_pc, expected = self.hart, old, self.pc, []
        for instruction, effect in parts:
            is_word = isinstance(instruction, int)
            try:
                if is_word and self.in_supervisor_mode:
                    raise Trap(ILLEGAL, instruction)
                if effect and (value := effect()) is not None:
                    result = value
            except Trap as trap:
                epc = trap.tval if trap.cause == model.FETCH_FAULT else self.pc
                expected.append((trap.cause, trap.tval, epc, hart.usid, hart.urid))
            self._emit(f".4byte {instruction:#x}" if is_word else instruction)
        expected.append((DONE, result if rd else 0, hart.usid, hart.urid, 0))
        self.lines.append(f"after_{len(self.steps)}:")
        self._emit(f"sd x{rd}, 8(s0)", "addi t3, zero, -1", "sd t3, 0(s0)", "sd zero, 32(s0)")
        self._emit("csrr t3, 0x082", "sd t3, 16(s0)", "csrr t3, 0x083", "sd t3, 24(s0)")
        self._emit("addi s0, s0, 40")
        is_modelled = all(effect for _, effect in parts)
        self.steps.append(Step(description, first_pc, expected if is_modelled else None))
        return self.steps[-1]

    def _simple(self, name, template, *values):
        rd, *sources = self._prepare(*values)
        effect = getattr(self.hart, name)
        instruction = template(rd, *sources)
        return self._step(
            _call(name, *values), rd, UNTOUCHED, (instruction, lambda: effect(*values))
        )

    def load(self, address):
        return self._simple("load", "ld x{}, (x{})".format, address)

    def store(self, address, value=1):
        return self._simple("store", "sd x{2}, (x{1})".format, address, value)

    def swap(self, address, value=1):
        return self._simple("swap", "amoswap.d x{0}, x{2}, (x{1})".format, address, value)

    def inval(self, address):
        return self._simple("inval", lambda _, rs1: encode("inval", 0, rs1), address)

    def prot(self, address, rights):
        return self._simple("prot", lambda _, *rs: encode("prot", 0, *rs), address, rights)

    def reval(self, address, rights):
        return self._simple("reval", lambda _, *rs: encode("reval", 0, *rs), address, rights)

    def excl(self, address, rights):
        return self._simple("excl", lambda *all: encode("excl", *all), address, rights)

    def _offer(self, name, address, division, rights):
        rd, rs1, rs2 = self._prepare(address, division)
        effect = getattr(self.hart, name)
        part = encode(name, 0, rs1, rs2, rights), lambda: effect(address, division, rights)
        return self._step(_call(name, address, division, rights), rd, UNTOUCHED, part)

    def grant(self, address, target, rights):
        return self._offer("grant", address, target, rights)

    def tfer(self, address, target, rights):
        return self._offer("tfer", address, target, rights)

    def recv(self, address, source, rights):
        return self._offer("recv", address, source, rights)

    def jump(self, target):
        rd, rs1 = self._prepare(target)

        def fetch():
            # Rocket's pc has 49 bits, so one address that is not canonical stands for many.
            high = 0 if target >> 47 & 1 else 2**64 - 2**48
            pc = target if target >> 47 in (0, 0x1FFFF) else high | target % 2**48
            self.hart.translate(pc, model.X, model.FETCH_FAULT)

        return self._step(_call("jump", target), rd, UNTOUCHED, (f"jr x{rs1}", fetch))

    def _switch(self, target, division):
        link = self.pc + 4
        return lambda: self.hart.switch(target, division) or link

    def jalrs(self, target, division, link_into="another"):
        rd, rs1, rs2 = self._prepare(target, division)
        choices = {"another": (rd, UNTOUCHED), "rs1": (rs1, target), "rs2": (rs2, division)}
        rd, old = choices.get(link_into, (0, 0))
        part = encode("jalrs", rd, rs1, rs2), self._switch(target, division)
        return self._step(_call("jalrs", target, division), rd, old, part)

    def jals(self, target, division):
        _, rd = self._prepare(division)
        part = encode("jals", rd, immediate=target - self.pc), self._switch(target, division)
        return self._step(_call("jals", target, division), rd, division, part)

    def switch_and_load(self, division, address):
        """The load follows the ENTRY at once."""
        rd, link, rs1 = self._prepare(division, address)
        self.hart.memory.update(enumerate(ENTRY, self.pc + 4))
        return self._step(
            _call("switch_and_load", division, address),
            rd,
            UNTOUCHED,
            (encode("jals", link, immediate=4), self._after(self._switch(self.pc + 4, division))),
            ("entry", lambda: None),
            (f"ld x{rd}, (x{rs1})", lambda: self.hart.load(address)),
        )

    @staticmethod
    def _after(effect):
        return lambda: effect() and None

    def raw(self, instruction, *values):
        """Outside the model. {0} is the result's register, and {1} and {2} hold the values."""
        registers = self._prepare(*values)
        text = instruction.format(*(f"x{register}" for register in registers))
        return self._step(text, registers[0], UNTOUCHED, (text, None))

    def become(self, division, urid=0, status=0):
        self._service("become", division, urid, status)
        self.hart.usid, self.hart.urid, self.hart.mxr = division, urid, bool(status & MXR)
        self.in_supervisor_mode = bool(status & SUPERVISOR_MODE)

    def edit(self, offset, data, flush=True):
        """Changes the table's bytes, as a supervisor would."""
        self.hart.table[offset : offset + len(data)] = data
        for address, byte in enumerate(data, TABLE + offset):
            self._set(10, address)
            self._set(11, byte)
            self._emit("sb a1, (a0)")
        if flush:
            self._service("flush")
            self.hart.fence()

    def interrupt_after(self, cycles, flush=False):
        self._service("interrupt_after", cycles, int(flush))

    def sweep_interrupts(self, target, division, delays, flush):
        """Switches from division 1 in a loop, with an interrupt after each delay in turn.

        The step's result is how often the switch took effect, with its link and its caller right.
        """
        for register, value in enumerate([delays.start, delays.stop, 0, target, division], 20):
            self._set(register, value)
        self._emit("1: addi a0, zero, 1", "addi a1, zero, 3", "addi a2, zero, 0")
        self._emit("lla t3, become", "lla s2, 3f", size=8)
        self._emit("ebreak", "addi ra, zero, 0", "mv a0, s4", f"addi a1, zero, {int(flush)}")
        self._emit("lla t3, interrupt_after", size=8)
        self._emit("ebreak", *["nop"] * 40)
        step = Step("sweep", self.pc, None)
        self._emit("jalrs ra, s7, s8", "3: csrr t0, 0x082", "csrr t1, 0x083")
        self._emit("bne t0, s8, 4f", "bne t1, s3, 4f", "bne ra, s2, 4f", "addi s6, s6, 1")
        self._emit("4: addi t0, zero, 200", "5: addi t0, t0, -1", "bnez t0, 5b")
        self._emit("addi s4, s4, 1", "bne s4, s5, 1b")
        self._step("", 22, None, ("nop", None))
        self.steps[-1] = step
        return step

    def snapshot(self):
        self._service("snapshot")
        self.expected_tables.append(bytes(self.hart.table))

    def source(self):
        assert self.pc < STATE, "the script is too long"
        lines = [Path(__file__).with_name("runner.S").read_text(), *self.lines]
        lines += [f".org {STATE - CODE}", "saved: .space 32", "interrupts_end: .dword interrupts"]
        lines += [f"longest_period: .dword {self.longest_period}", "constants:"]
        lines += [f".dword {value:#x}" for value in self.constants]
        lines += ["log: .space 0x10000", "interrupts:", f".org {TABLE - CODE}"]
        lines += ["table:", _bytes(self.first_table), "table_end:"]
        for page in sorted(self.pages):
            for offset, piece in self._contents(page).items():
                lines += [f".org {page + offset - CODE}", _bytes(piece)]
        return "\n".join([*lines, ""])

    def finish(self):
        self.snapshot()
        self._service("finish")

    def run(self, core, *options):
        """Fills in each step, and asserts that the model agrees on it and on the table."""
        self.finish()
        output = core.run_source(self.source(), *options, start=CODE).stdout
        steps, records, position = iter(self.steps), [], 0
        while len(self.tables) < len(self.expected_tables):
            record = RECORD.unpack_from(output, position)
            position += RECORD.size
            if record[0] == SNAPSHOT:
                table = output[position : (position := position + len(self.first_table))]
                _compare_tables(table, self.expected_tables[len(self.tables)])
                self.tables.append(table)
            elif record[0] == DONE:
                _settle(next(steps), [*records, record])
                records = []
            else:
                records.append(record)
        assert next(steps, None) is None and not records
        self.interrupts = list(RECORD.iter_unpack(output[position:]))
        return Hart(bytearray(self.tables[-1]))


def _call(name, *values):
    return f"{name}({', '.join(map(hex, values))})"


def _bytes(data):
    return ".byte " + ",".join(map(str, data))


def _settle(step, records):
    assert step.expected in (None, records), (
        f"{step.description} at {step.pc:#x}: the RTL gave {_hex(records)}, "
        f"and the model {_hex(step.expected)}"
    )
    step.trap = records[0][:2] if records[1:] else None
    _, step.result, step.usid, step.urid, _ = records[-1]


def _hex(records):
    return [" ".join(map(hex, record)) for record in records]


def _compare_tables(seen, expected):
    pairs = enumerate(zip(seen, expected, strict=True))
    assert seen == expected, [(at, ours, theirs) for at, (ours, theirs) in pairs if ours != theirs]
