"""The supervisor and the library, from users' own files through the harness."""

import re
import struct
import subprocess

import pytest
from helpers import REPOSITORY, harness, one, with_toolchain

from harness.build.cache import Cache
from harness.build.recipes import build_recipe
from harness.config.load import load_one

pytestmark = [pytest.mark.rtl, pytest.mark.usefixtures("users_cache")]

STUDY = """
    target: verilator
    systems: [rocket, securecells, securecells-sv39]
    repeats: 1
    workloads:
      mine:
        build: {use: securecells-program, inputs: mine.c}
        command: program
"""
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("securecells", "stdio", "stdlib", "string"))


def outputs(project, source, *overrides, status=0):
    project.write(STUDY)
    project.write(HEADERS + source, "mine.c")
    project.run(*overrides, status=status)
    return {sample["system"]: sample["stdout"] for sample in project.stored()}


def on_securecells(project, source, *overrides, status=0):
    only = "workloads.mine.systems=securecells"
    return outputs(project, source, only, *overrides, status=status)["securecells"]


@pytest.fixture
def core(cores):
    """These are tests of the software, for which one core will do."""
    return cores["securecells"]


def test_the_first_program(project):
    project.file = REPOSITORY / "chipyard-config/examples/vault.yaml"
    report = project.run("repeats=3")
    said = {sample["system"]: sample["stdout"] for sample in project.stored()}
    assert "1234: 0, 4711: 1\nthe PIN is 4711\n" in said["rocket"]
    assert "1234: 0, 4711: 1\nreading the PIN: load page fault\n" in said["securecells"]
    cost = one(report["comparisons"], system="securecells")
    assert (cost["fidelity"], cost["verdict"]) == ("cycle-accurate", "worse")


def test_the_c_library_and_the_arguments(project):
    source = r"""
    int main(int argc, char **argv) {
        char text[32] = "0123456789abcdefghijklmno";
        for (int n = 1; n < argc; n++) printf("[%s]", argv[n]);
        printf("%d %5u|%-5x|%05ld|%c%%%3s %lu %p %.1f %d\n", -7, 8u, 255, -42L, 'x', "ab", -1UL,
               (void *)16, 1.5, atoi(" -12z"));
        memmove(text + 1, text, 9 + argc); memmove(text, text + 8, 8 + argc);
        printf("%s %d\n", text, memcmp("a", "b", argc > 0) < 0);
        printf("%#lx %X %#o %hd %hhu %+d % d|%*d|%-*s|%.3d %.2s %#06x %.0d|\n", 255L, 255, 8,
               (short)-2, 257, 1, 2, 3, 4, 3, "x", 5, "abc", 10, 0);
        printf("%400d\n", (int)(argc * 1.5));
        return 0;
    }"""
    command = "workloads.mine.command=\"program 'a b' '' $HARNESS_EFFORT\""
    assert set(outputs(project, source, command).values()) == {
        "[a b][][1]-7     8|ff   |-0042|x% ab 18446744073709551615 0x10 %.1f -12\n"
        f"789abcefghijbcefghijklmno 1\n0xff FF 010 -2 1 +1  2|  4|x  |005 ab 0x000a |\n{6:400}\n"
    }


def test_the_seed_moves_the_layout_and_repeats_exactly(project):
    source = """
    int main(void) {
        void *first = sc_cell_create(1, SC_R);
        printf("%p %p", &first, sc_cell_create(1, SC_R));
    }"""
    on_securecells(project, source, "repeats=4", "seed=1")
    first = project.stored()
    project.run_dir = project.folder / "again"
    on_securecells(project, source, "repeats=4", "seed=1")
    assert len({sample["stdout"] for sample in first}) == 4
    assert project.stored() == first


def test_the_table_grows_and_keeps_rights_and_offers(project):
    source = """
    int main(void) {
        long *first = sc_cell_create(8192, SC_RW), *last = NULL, division = 0;
        first[1000] = 5;
        sc_grant(first, SC_MAIN, SC_R);
        while (division < 20) division = sc_division_create();
        for (int n = 0; n < 120; n++) *(last = sc_cell_create(1, SC_RW)) = n;
        sc_tfer(last, division, SC_RW);
        printf("%ld %ld %lx %ld %lx %ld %ld", first[1000], sc_rights(1, first), sc_offer(1, first),
               sc_rights(1, last), sc_offer(1, last), sc_rights(21, last), sc_rights(1, NULL));
        printf(" %p %p %p", sc_cell_create(0, SC_R), sc_cell_create(-1, SC_R),
               sc_cell_create(1, SC_W));
    }"""
    assert on_securecells(project, source) == "5 6 12 0 146 -1 -1 0x0 0x0 0x0"


def test_calls_nest_and_survive_timer_interrupts(project):
    source = """
    long down(long depth, long b, long c, long d, long e, long f);
    SC_GATE(2, SC_FROM(SC_MAIN), up, long depth) {
        return down(depth, 1, 2, 3, 4, sc_caller()) + 1;
    }
    SC_GATE(SC_MAIN, SC_FROM_ANYONE, down, long depth, long b, long c, long d, long e, long f) {
        return depth ? up(depth - 1) + depth : b + c + d + e + f + 100 * sc_self();
    }
    SC_GATE(2, SC_FROM(SC_MAIN), privileged, void) { return sc_division_create() + sc_timer(0); }
    int main(void) {
        long sum = 0;
        if (sc_timer(999) != -1 || sc_timer(1009)) return 1;
        for (int n = 0; n < 40; n++) sum += up(5);
        sc_timer(0);
        printf("%ld %d %ld", sum, sc_timer_interrupts() > 40, privileged());
    }"""
    assert on_securecells(project, source) == f"{40 * (111 + 15 + 6)} 1 -2"


def test_no_register_crosses_a_gate(project):
    names = "ra gp tp a1 a2 a3 a4 a5 a6 a7".split()  # noqa: SIM905
    names += [f"t{n}" for n in range(7)] + [f"s{n}" for n in range(12)]
    project.write(
        f"""
        .macro fill; .irp name, {",".join(names)}; li \\name, 0x5ec2e7; .endr; .endm
        .macro count; li a0, -0x5ec2e7; .irp name, {",".join(names[1:])}
        add \\name, \\name, a0; seqz \\name, \\name; .endr
        li a0, 0; .irp name, {",".join(names[1:])}; add a0, a0, \\name; .endr; .endm
        .macro keep access; \\access ra, 96(sp)
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11; \\access s\\n, 8*\\n(sp); .endr; .endm
        .macro function name, body; .globl \\name; \\name: addi sp, sp, -112; keep sd
        \\body; keep ld; addi sp, sp, 112; ret; .endm
        .macro inwards; fill; call count_inside; .endm
        .macro outwards; call fill_inside; count; .endm
        function fill_all, fill; function count_all, count
        function leaks_in, inwards; function leaks_out, outwards
        """,
        "registers.S",
    )
    source = """
    long fill_all(void), count_all(void), leaks_in(void), leaks_out(void);
    SC_GATE(2, SC_FROM(1), count_inside, void) { return count_all(); }
    SC_GATE(2, SC_FROM(1), fill_inside, void) { return fill_all(); }
    int main(void) { printf("%ld", leaks_out()); printf(" %ld", leaks_in()); }"""
    project.write(HEADERS + source, "mine.c")
    project.write(STUDY.replace("inputs: mine.c", "inputs: [mine.c, registers.S]"))
    project.run()
    said = {sample["system"]: sample["stdout"] for sample in project.stored()}
    assert (said["securecells"], said["rocket"]) == ("0 0", "16 28")


def test_the_audit(project):
    source = """
    SC_GATE(2, SC_FROM(SC_MAIN), take, void *cell) { sc_recv(cell, SC_MAIN, SC_X); return 0; }
    int main(void) {
        void *cell = sc_cell_create(1, SC_RWX);
        printf("%ld ", sc_audit());
        sc_grant(cell, 2, SC_X);
        printf("%ld ", sc_audit());
        take(cell);
        sc_prot(cell, SC_RX);
        printf("%ld", sc_audit());
    }"""
    finding = (
        "audit: division 1 can write the cell at 0x2000000000, and so plant an ENTRY to division 2"
    )
    assert on_securecells(project, source) == f"0 {finding}\n1 0"


def test_a_fault_stays_in_its_division_and_ends_the_program_if_uncaught(project):
    source = """
    long recurse(volatile char *above) {
        volatile char here[512] = {*above};
        return recurse(here) + *here;
    }
    void overflow(void *unused) { recurse(""); }
    SC_GATE(SC_MAIN, SC_FROM(2), crash, void) { return *(volatile long *)8; }
    SC_GATE(2, SC_FROM(SC_MAIN), call_back, void) { return crash(); }
    void call(void *unused) { call_back(); }
    int main(void) {
        struct sc_fault fault;
        if (sc_catch(overflow, NULL, &fault)) puts(sc_cause_name(fault.cause));
        sc_catch(call, NULL, &fault);
    }"""
    assert re.fullmatch(
        "store page fault\nsupervisor: unexpected trap in division 1: "
        r"load page fault \(13\) at pc 0x\w+, tval 0x8\n",
        on_securecells(project, source, status=1),
    )
    assert project.stored()[0]["failure"].startswith("exit status 100\n")


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ('int main(void) { __asm__(".2byte 1; .4byte 0x100b"); }', "the bytes of an ENTRY"),
        ("enum { TWO = 2 }; SC_PRIVATE(TWO) int n; int main(void) {}", "a number from 2 to 15"),
        ('__attribute__((section(".fast"))) int main(void) {}', "sections of your own"),
        ("_Thread_local int n; int main(void) { return n; }", "thread-local variables"),
        *[
            (f"SC_GATE(2, {declaration}) {{ return 0; }} int main(void) {{}}", error)
            for declaration, error in [
                ("SC_FROM(1), gate, unsigned char index", "each a long or a pointer"),
                ("SC_FROM(1), gate, void *p, __int128 wide", "each a long or a pointer"),
                ("SC_FROM(1), gate" + "".join(f", long {n}" for n in "abcdefg"), "up to six"),
                ("3, gate, void", "name the callers with SC_FROM"),
                ("SC_FROM(64), gate, void", "size of unnamed array is negative"),
            ]
        ],
        ("int main(void) { return nothing; }", "'nothing' undeclared"),
    ],
)
def test_what_cannot_be_built(project, source, error):
    project.write(STUDY)
    project.write(HEADERS + source, "mine.c")
    assert error in harness(*project.arguments(), status=2).stderr


def test_a_trace_and_a_waveform(project):
    source = "SC_GATE(2, SC_FROM(1), gate, void) { return 0; } int main(void) { return gate(); }"
    on_securecells(project, source, "target.trace=true", "seed=1")
    lines = (project.run_dir / "logs/0001-securecells-1.trace").read_text().splitlines()
    assert re.fullmatch(r"\d+ M 0000000080000000 \w{8}", lines[0])
    entries = [int(line.split()[0]) for line in lines if re.search(" U .* 0000100b$", line)]
    assert len(entries) == 2

    project.run_dir = project.folder / "again"
    window = f"target.record_from={entries[0] - 10}"
    on_securecells(project, source, "target.waveform=true", window, "seed=1")
    waveform = (project.run_dir / "logs/0001-securecells-1.vcd").read_text()
    code = re.search(r"\$var wire 28 (\S+) io_cells_usid ", waveform)[1]
    changes = re.findall(rf"^b([01]+) {re.escape(code)}$", waveform, re.MULTILINE)
    assert [int(value, 2) for value in changes] == [1, 2, 1, 0]


def test_an_outside_supervisor_runs_above_the_firmware_on_both_cores(project, core):
    source = """
        .globl _start
    _start: li a0, 'S'; li a7, 1; ecall
        rdtime a0; li a7, 0x10; li a6, 3; li a0, 0x54494d45; ecall
        addi a0, a1, '0'; li a7, 1; ecall
        li a0, 0x0101 << 48 | '!'; sd a0, tohost, t0
    1:  ld a0, tohost; bnez a0, 1b
        li a0, 1; sd a0, tohost, t0
    2:  j 2b
        .balign 64
    tohost: .dword 0
    """
    core.assemble(source, 0x80200000).rename(project.folder / "outside.elf")
    project.write(STUDY.replace("program\n", "outside.elf\n").replace("build:", "#"))
    report = project.run()
    assert [sample["stdout"] for sample in project.stored()] == ["S1!"] * 3
    assert one(report["measurements"], system="rocket")["unit"] == "cycles"


TOHOST = "; .balign 64; tohost: .dword 0"


@pytest.mark.parametrize(
    ("source", "start", "status", "message"),
    [
        ("j _start" + TOHOST, 0x80000000, 125, "within 20000 cycles.* pc 0x80000000 in M-mode"),
        ("wfi; j _start", 0x80200000, 125, "within 20000 cycles.* pc 0x80200000 in S-mode"),
        ("nop; ebreak" + TOHOST, 0x80000000, 125, "trap with cause 3 at pc 0x80000002"),
        ("unimp", 0x80200000, 100, "illegal instruction .2. at pc 0x80200000"),
        ("ebreak", 0x80200000, 100, "no handler.* after breakpoint .3. at pc 0x80200000"),
        ("li a0, 0x80000000; ld a0, (a0)", 0x80200000, 100, "load access fault"),
        ("li a0, 601; sd a0, tohost, t0; j ." + TOHOST, 0x80000000, 124, "exit code 300 "),
        ("li a0, 8; sd a0, tohost, t0; j ." + TOHOST, 0x80000000, 125, "not in memory"),
        ("j _start", 0x80000000, 125, "no symbol tohost"),
        ("j _start", 0x10000, 125, "but memory is the 1 GiB from 0x80000000"),
        ("j _start", 0x80000100, 125, "overlaps the firmware"),
    ],
)
def test_a_failure_says_what_went_wrong(core, source, start, status, message):
    source = f".globl _start; _start: {source}"
    done = core.run_source(source, "--max-cycles=20000", start=start, status=status)
    assert re.search(message, (done.stdout + done.stderr).decode())


def test_no_damage_to_an_elf_crashes_the_simulator(core):
    program = core.assemble(".globl _start; _start: j _start" + TOHOST)
    whole = program.read_bytes()
    sections = struct.unpack_from("<Q", whole, 40)[0]
    places = [*range(0, 64 + 2 * 56, 3), *range(sections, len(whole), 5)]
    damaged = [whole[:size] for size in range(0, len(whole), 97)]
    damaged += [whole[:at] + b"\xff\xff" + whole[at + 2 :] for at in places]
    for contents in [*damaged, b"#!/bin/sh\n"]:
        program.write_bytes(contents)
        assert core.run(program, "--max-cycles=1", status=125).stderr.startswith(b"simulator: ")
    assert b"not for 64-bit RISC-V" in core.run(core.simulator, status=125).stderr


@pytest.mark.parametrize(
    ("options", "added"), [([], 0), (["--llc-latency=14"], 10), (["--llc-kib=32"], 80)]
)
def test_the_memory_models_latencies(core, options, added):
    """The second pass over 256 KiB misses in the first-level cache, and hits in the last."""
    source = """
        .globl _start
    _start: li s0, 2
    1:  li a0, 0x81000000; li a1, 4096; rdcycle a2
    2:  ld t0, (a0); add a0, a0, t0; addi a0, a0, 64; addi a1, a1, -1; bnez a1, 2b
        rdcycle a3; addi s0, s0, -1; bnez s0, 1b
        sub a3, a3, a2; srli a3, a3, 12; slli a3, a3, 1; addi a3, a3, 1; sd a3, tohost, t0; j .
    """
    program = core.assemble(source + TOHOST)
    core.run(program, *options, status=25 + added)  # The exit code is the cycles for each turn.


@pytest.mark.parametrize("experiment", ["securecells-nfv", "securecells-kvstore"])
def test_an_isolated_program_has_no_entrance_but_its_gates(experiment):
    request = load_one([f"experiment={experiment}"])
    (recipe,) = next(iter(request.experiment.workloads.values())).build
    built = build_recipe(Cache(), recipe, None).path / "bin"

    def bare_entrances(program):
        argv = ["riscv64-unknown-elf-objdump", "-ht", built / program]
        with with_toolchain(Cache(), recipe, None):
            listing = subprocess.run(argv, capture_output=True, text=True, timeout=60).stdout
        entries = int(re.search(r"\.sc_entries +(\w+)", listing)[1], 16) // 8
        return entries - len(re.findall(r" (\w+_gate|sc_return|refused)$", listing, re.MULTILINE))

    assert bare_entrances("isolated") == 0 < bare_entrances("shared")


def test_the_isolated_firewall_keeps_only_a_buffer_that_it_was_offered(project):
    home, packets = REPOSITORY / "chipyard-config", REPOSITORY / "benchmarks/packets"
    project.write(f"""
        target: verilator
        repeats: 1
        systems: {{securecells: {{}}}}
        workloads:
          probe:
            command: program
            build:
              use: securecells-program
              inputs: ["{home}/workloads/nfv", "{packets}", "{home}/tests/nfv_pointers.c"]
              command: tar -xf runtime.tar && sh runtime/securecells-cc program nfv_*.c functions.c
    """)
    project.run(status=1)
    (sample,) = project.stored()
    assert re.match("offered 1\nits own table 0\n.*division 2: INV_SDID", sample["stdout"])
