"""Linux on a simulated core, short of building either. `make test-linux-rtl` runs the real ones."""

import base64
import io
import json
import os
import re
import struct
import subprocess
import threading
from types import SimpleNamespace

import pytest
from elftools.elf.elffile import ELFFile
from helpers import REFERENCE, harness
from hypothesis import given
from hypothesis import strategies as st
from made_up import make_run

from harness.analysis.result import analyse
from harness.build.kernel.product import BootableKernel
from harness.model.job import Execution
from harness.model.program import Program
from harness.model.sample import Metric
from harness.runner import in_cycles
from harness.runner.plan import Plan
from harness.store.reader import Run
from harness.support import linux
from harness.support.errors import HarnessError
from harness.targets.guest.console import GuestLost
from harness.targets.on_core import boot_binary, elf, rehearsal
from harness.targets.on_core.console import CoreConsole, Guest

STUDY = """
    target: verilator
    kernel: {use: linux-6.1, arch: riscv64}
    systems: {baseline: {}, other: securecells}
    workloads: [syscalls]
    repeats: 3
"""
KERNEL_START = 0xFFFF_FFFF_8000_0000


def test_the_core_is_rocket_unless_a_system_names_another(project):
    project.write(STUDY)
    cores = {name: system.core.simulator.name for name, system in project.load().systems.items()}
    assert cores == {"baseline": "rocket-simulator", "other": "securecells-simulator"}
    assert project.load("target=qemu").systems["baseline"].core is None


def test_a_points_layout_is_the_same_on_every_system_and_moves_with_the_seed(project):
    project.write(STUDY)
    plan = Plan(project.load("+systems.other.env.MODE=fast", "+systems.other.setup=true"))

    def layouts(placement, seed):
        job = SimpleNamespace(seed=seed)
        return [placement.target.guests.layout_seed(job, p) for p in placement.workload_programs]

    baseline, other = plan.placements
    assert layouts(baseline, 1) == layouts(other, 1)
    assert len({*layouts(baseline, 1), *layouts(baseline, 2)}) == 2 * len(baseline.steps)


def test_a_dry_run_says_what_would_take_hours(project):
    project.write(STUDY)
    more = ["+workloads.npb=npb-omp", "+workloads.mine.command=true", "dry_run=true"]
    plan = harness(*project.arguments(*more)).stdout
    assert re.search(r"Simulating syscalls takes about \d+ seconds for each sample", plan)
    assert re.search(
        r"Simulating each 3 times, \d+ at a time, takes about \d+ hours, and more", plan
    )
    assert re.search(r"Simulating mine takes about .* for each billion instructions", plan)
    assert re.search(r"npb .* more than target.max_cycles", plan)


@pytest.mark.parametrize(
    ("override", "error"),
    [
        ("target.memory_mib=2048", "less than or equal to 1024"),
        ("target.cpus=2", "unknown key 'cpus'"),
        ("target.boot=fast", "unknown value 'fast'"),
        ("systems.baseline.boot_args=maxcpus=2", "did not take `maxcpus=2`"),
    ],
)
def test_what_a_core_lacks_is_refused_at_once(project, override, error):
    project.write(STUDY)
    assert error in harness(*project.arguments(override, "dry_run=true"), status=2).stderr


@pytest.mark.parametrize(
    ("offset", "magic", "config", "error"),
    [
        (2 << 20, b"\x1f\x8b", None, "not an uncompressed RISC-V Image"),
        (4 << 20, b"RSC\5", None, "not a 64-bit kernel"),
        (2 << 20, b"RSC\5", "CONFIG_64BIT=y\nCONFIG_MMU=y\n", "needs CONFIG_FPU=y"),
    ],
)
def test_a_kernel_that_does_not_fit_is_refused(tmp_path, offset, magic, config, error):
    (tmp_path / "image").write_bytes(struct.pack("<8xQQ32x4s", offset, 1 << 20, magic))
    if config:
        (tmp_path / "config").write_text(config)
    with pytest.raises(HarnessError, match=error):
        boot_binary.require_fit("mine", BootableKernel(tmp_path, {}))


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """Any ELF file of one segment will do for the firmware, and for a kernel's symbols."""
    folder = tmp_path_factory.mktemp("linked")
    (folder / "a.s").write_text("_start: .space 16\nsettings: .space 64\n$mapping: .space 8\n")
    flags = ["-nostdlib", "-static", f"-Wl,-n,--build-id=none,-Ttext={KERNEL_START:#x}"]
    subprocess.run(["gcc", *flags, "a.s"], cwd=folder, check=True, capture_output=True, timeout=60)
    return folder / "a.out"


@given(st.lists(st.tuples(st.integers(0, 2**40), st.binary(min_size=1)), min_size=1, max_size=5))
def test_a_boot_binary_loads_its_pieces_and_keeps_its_symbols(linked, pieces):
    file = io.BytesIO()
    elf.Firmware(linked).write(file, [elf.Piece(*piece) for piece in pieces])
    read = ELFFile(file)
    assert [(one["p_paddr"], one.data()) for one in read.iter_segments()] == pieces
    assert read.get_section_by_name(".symtab").get_symbol_by_name("settings")


def step_from(lines, vmlinux=None):
    reader, writer = os.pipe()
    os.write(writer, "".join(f"{line}\r\n" for line in lines).encode())
    os.close(writer)
    guest = Guest(vmlinux, lambda is_in_step: f"past the limit, in a step: {is_in_step}")
    try:
        console = CoreConsole(reader, io.BytesIO(), threading.Event(), guest)
        return console.await_step(Program(command="x"))
    finally:
        os.close(reader)


def test_a_step_has_the_firmwares_counts_and_only_those_that_the_core_keeps():
    out = f"@harness out {base64.b64encode(b'hi').decode()}"
    counted = f"@firmware counted 0x190 0x64 0x32 0x0 {2**64 - 1:#x} 0x7"
    step = step_from([counted, out, "@harness done exit 0 999 -1 2"])
    assert (step.fault, step.stdout, step.cycles, step.idle_share) == (None, "hi", 400, 0.75)
    assert step.events == {"instructions": 50, "tlb_misses": 0, "cache_misses": 7}
    with pytest.raises(GuestLost, match="did not count"):
        step_from(["@harness done exit 0 999 -1 0"])


def test_a_stopped_guest_has_its_consoles_tail_and_its_last_pc_by_name(linked):
    stop = f"@firmware stopped: limit, in the kernel at pc {KERNEL_START + 0x52:#x}"
    with pytest.raises(GuestLost) as lost:
        step_from(["the last words", stop], linked)
    assert "past the limit, in a step: True" in str(lost.value)
    assert "(settings+0x42)" in str(lost.value) and "the last words" in str(lost.value)
    assert elf.name_of(linked, KERNEL_START + 0x1000) is None


@pytest.mark.parametrize(
    ("printed", "headline", "names"),
    [
        (["seconds_per_op", "lap"], None, ["cycles_per_op", "lap"]),
        (["seconds_per_op", "lap_seconds"], "lap_seconds", ["cycles_per_op", "lap_seconds"]),
        (["cycles_per_op"], "seconds_per_op", ["seconds_per_op"]),
        (["seconds_per_op"], "cycles_per_op", ["cycles_per_op"]),
        (["seconds", "cycles"], None, ["seconds", "cycles"]),
    ],
)
def test_times_become_cycles_and_a_workloads_metric_keeps_its_name(printed, headline, names):
    parsed = {
        name: Metric(2000, "cycles", "lower") if "cycles" in name else Metric(2e-6, "s", "lower")
        for name in printed
    }
    step = SimpleNamespace(program=Program(command="x", marks_set_up=True))
    found = in_cycles.metrics(step, headline, Execution(None, cycles=9, events={}), parsed)
    assert list(found) == names
    assert {(round(metric.value), metric.unit) for metric in found.values()} == {(2000, "cycles")}


def compared(tmp_path, images, cost, repeats=5):
    levels = {"read": lambda block, system: 600 * (cost if system == "new" else 1)}
    run = make_run(
        tmp_path / "run", levels, noise=1e-5, repeats=repeats, record={"fidelity": "cycle-accurate"}
    )
    for file in run.glob("blocks/*"):
        file.write_text(file.read_text().replace('"unit": "s"', '"unit": "cycles"'))
    manifest = json.loads((run / "run.json").read_text())
    for record, image in zip(manifest["systems"].values(), images, strict=True):
        record["facts"] = {"image hash": image}
    (run / "run.json").write_text(json.dumps(manifest))
    (comparison,) = analyse(Run(run)).comparisons
    return comparison


def test_one_layout_gives_no_verdict(tmp_path):
    assert compared(tmp_path, "aa", 1.1, repeats=1).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("images", "cost", "verdict"),
    [
        ("ab", 1.02, "inconclusive"),
        ("ab", 0.98, "inconclusive"),
        ("ab", 1.05, "worse"),
        ("aa", 1.02, "worse"),
    ],
)
def test_what_moving_a_kernels_code_can_do_gets_no_verdict(tmp_path, images, cost, verdict):
    comparison = compared(tmp_path, images, cost)
    assert comparison.verdict == verdict
    assert ("code lies differently" in str(comparison.withheld)) == (verdict == "inconclusive")


def test_the_reference_run_agrees_with_a_whole_boot_as_the_manual_says():
    costs = [c.cost for c in analyse(Run(REFERENCE / "cycles-agreement")).comparisons if c.headline]
    assert costs == pytest.approx([1] * 22, abs=0.02)


@pytest.mark.parametrize(("cycles", "warns"), [(300, False), (1e6, True)])
def test_a_sleep_is_named_only_if_it_shows_in_the_counted_part(tmp_path, cycles, warns):
    record = {"fidelity": "cycle-accurate", "facts": {"image hash": "a"}}
    run = make_run(tmp_path / "run", {"call": 1}, record=record)
    metrics = {
        "cycles_per_op": {"value": cycles, "unit": "cycles", "better": "lower"},
        "instructions_per_op": {"value": 200, "unit": "count", "better": "neither"},
    }
    for file in run.glob("blocks/*"):
        lines = map(json.loads, file.read_text().splitlines())
        changed = [line | {"metrics": metrics, "idle_share": 0.99} for line in lines]
        file.write_text("".join(f"{json.dumps(line)}\n" for line in changed))
    assert any("was idle" in text for text in analyse(Run(run)).warnings) == warns


def test_a_state_has_the_pages_that_the_guest_zeroed_and_none_that_it_never_touched():
    with os.fdopen(linux.memory_file("memory"), "wb") as memory:
        memory.truncate(16 << 20)
        os.pwrite(memory.fileno(), bytes(2 << 20), 4 << 20)
        (piece,) = rehearsal._used_pages(memory.fileno())
    assert piece == (rehearsal.MEMORY_START + (4 << 20), bytes(2 << 20))
