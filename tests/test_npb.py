"""Our five NPB kernels, in both forms."""

import re
import shutil

import pytest
from helpers import REPOSITORY, Project, harness, one, processes_with, wait_until

KERNELS = ["ep", "is", "cg", "mg", "ft"]
FORMS = ["npb-omp", "npb-mpi"]
LOCAL = "target: local\nsystems: [a]\nrepeats: 1\n"


def printed(name, sample):
    return re.search(rf"^ {name} *= *(.*)$", sample["stdout"], re.MULTILINE)[1]


@pytest.fixture(scope="module")
def defaults(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("npb"))
    project.write(f"{LOCAL}workloads: {FORMS}")
    return project.run(), project.stored()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_class_s_verifies(defaults, form, kernel):
    report, samples = defaults
    workers = {"npb-omp": "threads", "npb-mpi": "ranks"}[form]
    where = {"system": "a", "workload": form}
    params = {"benchmark": kernel, "class": "S", workers: 4}
    sample = one(samples, **where, params=params)
    assert printed("Verification", sample) == "SUCCESSFUL"
    assert printed("Total (?:threads|processes)", sample) == "4"
    assert "not NASA's" in printed("Version", sample)

    rate, time = (
        one(report["measurements"], **where, params=params, metric=metric)["value"]
        for metric in ("mops_total", "time_seconds")
    )
    # NPB's formulas, worked out for class S.
    operations = {"ep": 33.554432, "is": 0.65536, "cg": 66.654, "mg": 7.602176, "ft": 177.1717}
    assert rate * time == pytest.approx(operations[kernel], rel=1e-4)


def test_the_report_says_what_is_ours_and_what_is_missing(defaults):
    report, _ = defaults
    for form in FORMS:
        (note,) = [note for note in report["notes"] if note.startswith(form)]
        assert "our own implementation" in note
        assert "BT, SP and LU are missing" in note


def test_a_mean_knows_that_it_covers_five_of_eight(project):
    project.write(f"{LOCAL}workloads: {FORMS}")
    for workload in project.load().workloads.values():
        assert (workload.point_count(), workload.point_count(whole_suite=True)) == (5, 8)


def test_other_numbers_of_workers_verify_or_are_refused(project):
    project.write(f"""{LOCAL}workloads:
  npb-omp: {{params: {{benchmark: [is, cg, mg, ft], threads: [1, 3]}}}}
  npb-mpi: {{params: {{benchmark: [is, cg, mg, ft], ranks: [1, 2, 3]}}}}
  none: {{use: npb-omp, params: {{benchmark: is, threads: 0}}}}
""")
    project.run(status=1)
    samples = project.stored()
    failed = {tuple(s["params"].values()): s["failure"] for s in samples if s["failure"]}
    assert len(samples) == 21
    assert failed.keys() == {("mg", "S", 3), ("ft", "S", 3), ("is", "S", 0)}
    assert "MG cannot use 3 ranks in this class. Use a power of two" in failed["mg", "S", 3]
    assert "FT cannot use 3 ranks" in failed["ft", "S", 3]
    assert "The number of threads must be a whole number from 1 up" in failed["is", "S", 0]


def run_with_fault(project, form, kernels, file, right, wrong):
    source = shutil.copytree(REPOSITORY / "benchmarks/npb/src", project.folder / "src") / file
    assert source.read_text().count(right) == 1
    source.write_text(source.read_text().replace(right, wrong))
    shutil.copy(REPOSITORY / "benchmarks/measured.h", project.folder / "src")
    project.write(f"""{LOCAL}workloads:
  {form}: {{build: {{use: {form}, inputs: src}}, params: {{benchmark: {kernels}}}}}
""")
    assert project.run(status=1)["measurements"] == []
    samples = project.stored()
    assert [printed("Verification", s) for s in samples] == ["UNSUCCESSFUL"] * len(kernels)
    assert all(sample["failure"].startswith("exit status 1") for sample in samples)
    return samples


def test_other_random_numbers_fail_every_verification(project):
    run_with_fault(project, "npb-omp", KERNELS, "random.h", "1220703125", "1220703133")


def test_no_rank_can_verify_without_the_others_sums(project):
    summed = "values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD"
    run_with_fault(
        project, "npb-mpi", KERNELS, "team/mpi.c", summed, summed.replace("WORLD", "SELF")
    )


def test_keys_out_of_order_fail_even_where_the_probes_are_right(project):
    right = "positions[value] = next;"
    wrong = "positions[value] = next + (value == 1000);"
    (sample,) = run_with_fault(project, "npb-omp", ["is"], "is.c", right, wrong)
    assert "50 of 50 ranks are NASA's" in sample["stdout"]


@pytest.mark.parametrize("choice", ["benchmark=bt", "class=B"])
def test_what_only_upstream_has_is_refused_before_any_build(project, choice):
    project.write(f"{LOCAL}workloads: npb-mpi")
    done = harness(*project.arguments(f"workloads.npb-mpi.params.{choice}"), status=2)
    assert f"{choice} needs upstream binaries" in done.stderr
    assert not project.run_dir.exists()


def test_a_run_that_timed_out_leaves_no_rank_behind(project):
    # It repeats, so that no machine is fast enough. Open MPI cannot remove its files when killed.
    project.write(f"""{LOCAL}workloads:
  npb-mpi:
    use: npb-mpi
    command: while true; do sh mpirun.sh $ranks npb-mpi $benchmark $class || exit; done
    timeout: 2
    params: {{benchmark: ep, class: A, ranks: 2}}
    env:
      TMPDIR: {project.folder.parent}
      OMPI_MCA_btl_vader_backing_directory: {project.folder.parent}
""")
    (failure,) = project.run(status=1)["failures"]
    assert "timed out" in failure["reason"]
    wait_until(lambda: not processes_with("npb-mpi ep A"), timeout=5)


@pytest.mark.events
def test_waiting_does_not_swamp_an_instruction_count(project):
    project.write("""
        kernel: debian-cloud
        target: {accel: icount}
        systems: [a]
        repeats: 1
        events: false
        workloads:
          npb-omp: {params: {benchmark: mg, threads: [1, 4]}}
          npb-mpi: {params: {benchmark: mg, ranks: [1, 4]}}
          spinning:
            use: npb-mpi
            params: {benchmark: mg, ranks: 2}
            env: {OMPI_MCA_mpi_yield_when_idle: "0"}
    """)
    times = [m for m in project.run()["measurements"] if m["metric"] == "time_seconds"]
    for form in FORMS:
        alone, four = (m["value"] for m in times if m["workload"] == form)
        assert alone < four < 1.3 * alone
    assert one(times, workload="spinning")["value"] > 3 * alone


def test_open_mpi_listens_on_loopback_alone(project):
    sockets = "#!/bin/sh\nls -l /proc/$PPID/fd >&2\ncat /proc/net/tcp*\n"
    project.write(sockets, "sockets", executable=True)
    project.write(
        LOCAL + "workloads: {w: {build: mpi-loopback, command: sh mpirun.sh 1 ./sockets}}"
    )
    shutil.copy(REPOSITORY / "benchmarks/npb/mpirun.sh", project.folder)
    project.run()
    (sample,) = project.stored()
    launchers = re.findall(r"socket:\[(\d+)\]", sample["stderr"])
    rows = [line.split() for line in sample["stdout"].splitlines()]
    listening = [row[1].partition(":")[0] for row in rows if row[3] == "0A" and row[9] in launchers]
    assert len(listening) > 1  # PMIx's, and the launcher's own.
    assert set(listening) <= {"0100007F", "00000000000000000000000001000000"}
