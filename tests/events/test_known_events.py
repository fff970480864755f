"""Programs whose events are known by construction, in real guests of each architecture."""

import json
from pathlib import Path

import pytest
from helpers import REPOSITORY, Project, harness, one
from pytest import approx

from harness.build.cache import Cache

pytestmark = pytest.mark.events

USERS_CACHE = Cache().root
KERNELS = {
    "x86_64": [
        "kernel=debian-cloud",
        "+target.emulated_cpu='qemu64,+smap,+smep,+rdrand,+xsave,+xsaveopt,+pku'",
    ],
    "aarch64": ["kernel={debian_image: linux-image-cloud-arm64, arch: aarch64}"],
    "armv7l": ["kernel=utiles-base"],
    "riscv64": ["kernel=linux-6.1", "kernel.arch=riscv64"],
}
# Each case of `special` in known.c.
SPECIAL = {
    "x86_64": {"key_writes": 5},
    "aarch64": {"pointer_signs": 4, "pointer_authentications": 3, "tag_reads": 1, "tag_writes": 3},
    "armv7l": {"domain_writes": 2},
    "riscv64": {"clock_reads": 5},
}
# The kernel's tick falls in some loops, and is counted too.
TICKS = 0.02


class Counts:
    def __init__(self, folder, arch, *overrides):
        project = Project(folder)
        project.file = Path(__file__).with_name("known.yaml")
        self.arch, self.result = arch, project.run(*KERNELS[arch], *overrides, timeout=3600)

    def __call__(self, case, metric):
        return one(self.result["measurements"], params={"case": case}, metric=metric)["value"]


@pytest.fixture(scope="module", autouse=True)
def users_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_CACHE", str(USERS_CACHE))
        yield


@pytest.fixture(scope="module", params=KERNELS)
def counts(request, tmp_path_factory):
    return Counts(tmp_path_factory.mktemp("known"), request.param)


def test_a_loop_of_ten_instructions_has_ten(counts):
    assert counts("instructions", "user_instructions") == approx(10, abs=0.001)
    assert counts("instructions", "kernel_instructions") < 0.1


def test_the_guests_own_clock_agrees_with_the_instructions(counts):
    for case in ("instructions", "calls", "turns 0", "drops 0"):
        by_clock = counts(case, "seconds_per_op") * 1e9
        assert counts(case, "instructions") == approx(by_clock, rel=0.002)


def test_a_system_call_is_one_entry_and_no_switch(counts):
    assert counts("calls", "kernel_entries") == approx(1, abs=0.001)
    assert counts("calls", "address_space_switches") == counts("calls", "tlb_flushes") == 0


def test_special_instructions_are_counted_exactly(counts):
    assert counts("barriers", "barriers") == approx(3, abs=TICKS)
    assert counts("atomics", "atomics") == approx(1, abs=TICKS)
    for event, count in SPECIAL[counts.arch].items():
        assert counts("special", event) == approx(count, abs=TICKS)
        assert counts("instructions", event) < TICKS


@pytest.mark.parametrize(("pages", "misses", "walks"), [(16, 0, 0), (256, 1, 0), (8192, 1, 1)])
def test_a_stride_misses_each_tlb_that_is_too_small(counts, pages, misses, walks):
    assert counts(f"pages {pages}", "tlb_misses") == approx(misses, abs=TICKS)
    assert counts(f"pages {pages}", "page_walks") == approx(walks, abs=TICKS)


@pytest.mark.parametrize(("kib", "first", "second"), [(16, 0, 0), (192, 1, 0), (49152, 1, 1)])
def test_a_sweep_misses_each_cache_that_is_too_small(counts, kib, first, second):
    # Physical pages fall into sets by chance, and some caches evict by chance.
    assert counts(f"lines {kib}", "cache_misses") == approx(first, abs=0.05)
    assert counts(f"lines {kib}", "l2_misses") == approx(second, abs=0.05)


def test_new_pages_miss_the_second_cache_unless_it_starts_warm(counts):
    misses = counts("fresh 512", "l2_misses")
    assert misses < 1 if counts.arch == "riscv64" else misses > 50


def test_a_round_trip_is_two_switches_which_only_asids_survive(counts):
    assert counts("turns 0", "address_space_switches") == approx(2, abs=TICKS)
    assert counts("turns 0", "kernel_entries") == approx(4, abs=TICKS)
    lost = 0 if counts.arch in ("aarch64", "armv7l") else 256
    added = counts("turns 256", "page_walks") - counts("turns 0", "page_walks")
    # Rocket's misses on large pages depend on where each process's objects lie in the kernel.
    assert added == approx(lost, abs=12 if counts.arch == "riscv64" else 1)


def test_global_pages_survive_a_switch(counts):
    """Rocket's do not. The kernel's part of a round trip touches over 50 pages."""
    assert (counts("turns 0", "page_walks") < 20) == (counts.arch != "riscv64")


def test_dropping_one_page_leaves_the_others(counts):
    if counts.arch == "riscv64":  # Linux flushes a page as it maps it too, and a range whole.
        assert counts("drops 0", "tlb_flushes") == approx(2, abs=TICKS)
        return
    assert counts("drops 0", "tlb_flushes") == approx(1, abs=TICKS)
    assert counts("drops 16", "page_walks") == approx(1, abs=0.1)


def test_waiting_is_not_work(counts):
    assert counts("naps 50", "seconds_per_op") > 0.05
    assert counts("naps 50", "instructions") < 50_000
    headline = one(counts.result["measurements"], params={"case": "naps 50"}, headline=True)
    assert headline["metric"] == "instructions"
    assert (
        one(counts.result["measurements"], params={"case": "calls"}, headline=True)["unit"] == "s"
    )


def test_memory_tags_still_hold_while_events_are_counted(tmp_path):
    counts = Counts(tmp_path, "aarch64", "workloads.known.params.case=tags")
    assert counts("tags", "user_instructions") < 10


def test_each_processor_has_its_own_tlb(tmp_path):
    cases = "workloads.known.params.case=[turns 0,turns 16]"
    counts = Counts(tmp_path, "x86_64", "+target.cpus=2", cases)
    assert counts("turns 16", "address_space_switches") < 0.1
    assert counts("turns 16", "page_walks") < 1
    assert counts("turns 16", "kernel_entries") >= 4
    assert counts("turns 16", "instructions") > 5000


def test_a_seed_repeats_every_event(tmp_path):
    def measured(name):
        (tmp_path / name).mkdir()
        cases = "workloads.known.params.case=[turns 16,lines 192]"
        return Counts(tmp_path / name, "x86_64", cases).result["measurements"]

    assert measured("first") == measured("second")


@pytest.mark.parametrize("events", [True, False])
def test_only_events_let_the_gate_see_a_flush(project, events):
    project.write("""
        kernel: {use: linux-6.1, arch: riscv64}
        target: {accel: icount}
        systems: {linux: {}}
        workloads: {syscalls: {use: syscalls, params: {test: [null-call, fstat]}}}
        repeats: 5
    """)
    patch = REPOSITORY / "kernel/example/cycles/flush.patch"
    runs = {"before": [], "after": [f"+systems.linux.patches={patch}"]}
    for name, overrides in runs.items():
        project.run_dir = project.folder / name
        project.run(f"events={events}", *overrides)
    arguments = ("compare", *runs, "--fail-above", "1", "--json")
    gate = json.loads(harness(*arguments, cwd=project.folder, status=int(events)).stdout)
    null_call = one(gate["comparisons"], params={"test": "null-call"}, headline=True)
    assert 1 < null_call["cost"] < 1.01
    problems = " ".join(map(str, gate["problems"]))
    assert ("tlb_flushes of syscalls test=null-call" in problems) == events
    assert "fstat" not in problems
