"""Linux 6.1 on the Rocket core's RTL. `make test-linux-rtl` runs these, in the user's own cache."""

import re
import shutil
from pathlib import Path

import pytest
from helpers import REPOSITORY, Project, harness, one
from stand_ins import Checkout
from test_manual import follow

from harness.build.cache import Cache

pytestmark = pytest.mark.linux_rtl

USERS_CACHE = Cache().root
STUDY = """
    target: {kind: verilator, max_cycles: 8000000}
    kernel: {use: linux-6.1, arch: riscv64}
    repeats: 1
    seed: 1
    systems:
      faulty: {patches: faults.patch}
    workloads:
      probe:
        build: &build
          name: probe
          inputs: [probe.c, "${folder:benchmarks}/simulated"]
          command: $CC $CFLAGS -o probe probe.c
          products: probe
        command: probe $what
        parser: metrics
        marks_set_up: true
        params: {what: floats}
"""


@pytest.fixture(scope="module", autouse=True)
def users_cache(cache_root):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_CACHE", str(USERS_CACHE))
        yield


@pytest.fixture
def study(project):
    for name in ("probe.c", "faults.patch"):
        shutil.copy(Path(__file__).with_name(name), project.folder)
    project.write(STUDY)
    return project


def shipped(folder, *overrides):
    project = Project(folder)
    project.file = REPOSITORY / "experiments/experiment/cycles.yaml"
    return project.run("seed=1", *overrides, timeout=7200)


@pytest.fixture(scope="module")
def cycles(tmp_path_factory):
    return shipped(tmp_path_factory.mktemp("cycles"))


def value(result, metric, **wanted):
    return one(result["measurements"], metric=metric, **wanted)["value"]


def added(result, system, metric):
    return value(result, metric, system=system) - value(result, metric, system="baseline")


def reasons(result):
    return {failure["params"].get("what"): failure["reason"] for failure in result["failures"]}


def test_a_hundred_dependent_instructions_cost_about_a_hundred_cycles(cycles):
    assert added(cycles, "longer", "instructions") == pytest.approx(100, abs=2)
    assert added(cycles, "longer", "cycles_per_op") == pytest.approx(100, abs=10)
    cost = one(cycles["comparisons"], system="longer", metric="cycles_per_op")
    assert (cost["fidelity"], cost["verdict"]) == ("cycle-accurate", "worse")


def test_a_flush_is_nearly_free_in_instructions_and_dear_in_cycles(cycles, tmp_path):
    counted = shipped(tmp_path, "target=qemu", "profile=false", "~systems.longer")
    assert 1 < one(counted["comparisons"], system="flush", headline=True)["cost"] < 1.02
    in_qemu = value(counted, "seconds_per_op", system="flush") * 1e9
    assert value(cycles, "instructions", system="flush") == pytest.approx(in_qemu, rel=0.02)

    assert one(cycles["comparisons"], system="flush", metric="cycles_per_op")["cost"] > 1.25
    misses = added(cycles, "flush", "tlb_misses")
    assert misses >= 4  # Code and data, of the program and of the kernel.
    assert 10 < added(cycles, "flush", "cycles_per_op") / misses < 40


def test_a_profile_puts_the_added_cycles_in_the_patched_function(cycles):
    dearest = one(cycles["profiles"], system="longer")["functions"][0]
    assert "getppid" in dearest["name"]
    assert dearest["extra"] == pytest.approx(
        100 / value(cycles, "cycles_per_op", system="baseline"), rel=0.2
    )


def test_a_program_finds_its_registers_and_its_misaligned_accesses_whole(study):
    result = study.run("workloads.probe.params.what=[floats,misaligned]", timeout=3600)
    assert [m["value"] for m in result["measurements"] if m["metric"] == "on_rtl"] == [1, 1]


def test_a_page_costs_the_same_whether_or_not_it_was_used_before(study):
    def fault(pages, *overrides):
        shutil.rmtree(study.run_dir, ignore_errors=True)
        point = [f"workloads.probe.params.what=pages {pages}", "target.max_cycles=50000000"]
        return value(study.run(*point, *overrides, timeout=3600), "fault")

    fresh = fault("fresh")
    assert fresh == pytest.approx(fault("used"), rel=0.1)
    assert fault("fresh", "target.llc_kib=0") > 1.5 * fresh


def test_a_seed_repeats_exactly_and_another_moves_the_layout(study):
    study.write(STUDY + "      whole: {command: 'true'}\n")
    runs = []
    for seed in (1, 1, 2):
        shutil.rmtree(study.run_dir, ignore_errors=True)
        result = study.run(f"seed={seed}", timeout=3600)
        runs.append((value(result, "layout"), value(result, "cycles")))
    assert runs[0] == runs[1]
    assert runs[0][0] != runs[2][0]
    assert value(result, "instructions") < value(result, "cycles")
    assert value(result, "tlb_misses") > value(result, "page_walks") > 0


def test_waiting_counts_though_it_is_not_simulated_and_a_programs_times_become_cycles(study):
    more = """\
      waits: {build: *build, marks_set_up: true, command: probe sleep}
      timed: {command: "/bin/echo metric: lap_seconds 2 us", parser: metrics}
      empty: {command: "true"}
      named: {command: "true", metric: time_seconds}
    checks:
      where: {build: *build, marks_set_up: true, command: probe x, expect: {faulty: blocked}}
    """
    study.write(STUDY + more)
    result = study.run(timeout=3600)
    assert value(result, "cycles", workload="waits") == pytest.approx(3e9, rel=0.01)
    assert value(result, "instructions", workload="waits") < 3e6
    assert any("idle for up to 100%" in warning for warning in result["warnings"])
    assert any("draws a cost towards 1" in warning for warning in result["warnings"])
    lap = one(result["measurements"], metric="lap_cycles")
    assert (lap["value"], lap["unit"]) == (pytest.approx(2000), "cycles")
    assert one(result["measurements"], metric="time_seconds")["unit"] == "cycles"
    assert one(result["checks"], name="where")["fidelity"] == "cycle-accurate"


def test_a_kernel_that_fails_on_the_rtl_alone_is_named_and_the_next_step_runs(study):
    points = "[umask 701,umask 702,umask 703,umask 704,floats]"
    result = study.run(f"workloads.probe.params.what={points}", status=1, timeout=3600)
    oops, hang, trap, panic = (reasons(result)[f"umask 70{n}"] for n in range(1, 5))
    assert "the kernel crashed" in oops and re.search(r"epc : \w*sys_umask", oops)
    assert "target.max_cycles (8,000,000)" in hang
    assert re.search(r"in the kernel at pc 0x\w+ \(\w*sys_umask\+0x", hang)
    assert re.search(r"no handler.* at pc 0x\w+ \(\w*sys_umask\+0x", trap)
    assert "Kernel panic - not syncing: as asked" in panic
    assert value(result, "on_rtl") == 1


def test_what_would_take_too_long_is_refused_with_an_estimate(study):
    command = "dd if=/dev/zero of=/dev/null count=1000000"
    result = study.run(f"+workloads.long.command='{command}'", "only=long", status=1, timeout=3600)
    assert re.search(r"instructions, which take about \d+ \w+ to simulate", reasons(result)[None])
    assert "-simulator" not in (study.run_dir / "logs/0001-faulty.log").read_text()


def test_a_set_up_that_fails_is_not_simulated(study):
    result = study.run("workloads.probe.command=/bin/false", status=1, timeout=3600)
    assert reasons(result)["floats"].startswith("exit status 1")
    assert "-simulator" not in (study.run_dir / "logs/0001-faulty.log").read_text()


def test_a_core_with_no_page_tables_is_refused(study):
    study.write(STUDY.replace("faulty: {", "faulty: {use: securecells-no-sv39, "))
    said = harness(*study.arguments(), status=2, timeout=3600).stderr
    assert "the core of faulty cannot run Linux: the core has no Sv39" in said


def test_linux_runs_on_the_core_with_securecells(study):
    study.write(STUDY.replace("faulty: {", "faulty: {use: securecells, "))
    result = study.run(timeout=3600)
    assert value(result, "on_rtl") == 1


@pytest.mark.parametrize("kind", ["chipyard", "firesim"])
def test_a_boot_binary_runs_its_whole_job_under_a_stand_in(study, kind, tmp_path_factory):
    """Our own simulator takes the place of theirs, and boots the kernel."""
    built = harness("build", f"experiment={study.file}", timeout=3600).stdout
    simulator = re.search(r"simulator: (\S+)", built)[1]
    checkout = Checkout(tmp_path_factory.mktemp("checkout") / "chipyard", simulator)
    there = [f"target={kind}", f"target.checkout={checkout.root}"]
    there += ["target.metasimulation=verilator"] * (kind == "firesim")
    harness("install", f"experiment={study.file}", *there, timeout=3600)
    with checkout.run_hosts():
        result = study.run(*there, "workloads.probe.params.what=[floats,sleep]", timeout=7200)
    assert [m["value"] for m in result["measurements"] if m["metric"] == "on_rtl"] == [1, 1]


def test_the_manuals_program_counts_its_own_cycles_and_fails_elsewhere(project):
    follow("cycles.md", project.folder)
    project.file = project.folder / "lap.yaml"
    result = project.run(timeout=3600)
    assert 100 < value(result, "instructions") < value(result, "cycles_per_op") < 400
    shutil.rmtree(project.run_dir)
    (failure,) = project.run("target=qemu", status=1, timeout=3600)["failures"]
    assert "only a simulated core counts cycles" in failure["reason"]
