"""A user's own NPB and OSBench binaries, with stand-ins for them."""

import json
import os
import shutil
import subprocess

import pytest
from helpers import FIXTURES, harness, one

EIGHT = ["ep", "is", "cg", "mg", "ft", "bt", "sp", "lu"]
OSBENCH = {
    "create_files": ("files", 1e-6),
    "create_threads": ("threads", 2e-6),
    "create_processes": ("processes", 3e-6),
    "launch_programs": ("programs", 4e-6),
    "mem_alloc": ("allocations", 5e-9),
}
RATE = 123.25
LOCAL = "target: local\nsystems: [a]\nrepeats: 1\n"


@pytest.fixture
def binaries(project):
    """The folders omp, mpi and osbench. The first two need lib/librate.so."""
    root = project.folder / "my suites"
    for name in ("lib", "omp", "mpi", "osbench"):
        (root / name).mkdir(parents=True)

    def build(compiler, output, *options):
        argv = [compiler, FIXTURES / "upstream/stand-in.c", "-o", root / output, *options]
        subprocess.run(argv, check=True, timeout=120)

    build("gcc", "lib/librate.so", "-DLIBRARY", "-shared", "-fPIC")
    linked = [f"-L{root}/lib", "-lrate", f"-Wl,-rpath,{root}/lib"]
    build("gcc", "omp/ep.S.x", *linked)
    build("mpicc.openmpi", "mpi/bt.S.2", "-DMPI", *linked)
    for name in EIGHT[1:]:
        shutil.copy(root / "omp/ep.S.x", root / f"omp/{name}.S.x")
    for name in OSBENCH:
        shutil.copy(FIXTURES / "upstream/osbench.sh", root / "osbench" / name)
    return root


@pytest.mark.parametrize(
    "target", ["local", pytest.param("{accel: icount}", marks=pytest.mark.boot)]
)
def test_the_users_binaries_run_in_place_of_ours(project, binaries, target):
    project.write(f"""
        kernel: debian-cloud
        target: {target}
        systems: [a]
        repeats: 1
        workloads:
          npb-omp: {{upstream: my suites/omp}}
          npb-mpi: {{upstream: my suites/mpi, params: {{benchmark: bt, ranks: 2}}}}
          osbench: {{}}
    """)
    report = project.run(f"workloads.osbench.upstream={binaries}/osbench")
    rates = [m for m in report["measurements"] if m["metric"] == "mops_total"]
    assert [(m["workload"], m["params"]["benchmark"]) for m in rates] == [
        *(("npb-omp", name) for name in EIGHT),
        ("npb-mpi", "bt"),
    ]
    assert [m["value"] for m in rates] == pytest.approx([RATE] * 9)
    for test, seconds in OSBENCH.values():
        found = one(report["measurements"], params={"test": test}, metric="seconds_per_op")
        assert found["value"] == pytest.approx(seconds)

    assert sum("binaries that were given" in note for note in report["notes"]) == 3
    assert not any("missing" in note for note in report["notes"])
    facts = json.loads((project.run_dir / "run.json").read_text())["systems"]["a"]["facts"]
    assert f"upstream binary {binaries}/mpi/bt.S.2" in facts
    assert f"upstream library {binaries}/lib/librate.so" in facts
    assert not {"program npb-omp", "program npb-mpi", "program osbench"} & facts.keys()
    assert json.loads(harness("report", project.run_dir, "--json").stdout) == report


def test_binaries_of_the_other_form_fail(project, binaries):
    shutil.copy(binaries / "mpi/bt.S.2", binaries / "mpi/bt.S.x")
    project.write(f"""{LOCAL}workloads:
  npb-omp: {{upstream: my suites/mpi, params: {{benchmark: bt, threads: 1}}}}
  npb-mpi: {{upstream: my suites/omp, params: {{benchmark: bt, ranks: 1}}}}
""")
    failures = project.run("+systems.a.env.HWLOC_COMPONENTS=-gl", status=1)["failures"]
    assert "did not report 'Total threads = 1'" in one(failures, workload="npb-omp")["reason"]
    assert "did not report 'Total processes = 1'" in one(failures, workload="npb-mpi")["reason"]


def test_the_launcher_is_the_binarys_own_or_the_one_named(project, binaries):
    for name in ("mpiexec.mpich", "mine"):
        project.write(f'#!/bin/sh\necho "{name} $1 $2 $3" >&2; exit 7', f"bin/{name}", True)
    with (binaries / "mpi/bt.S.2").open("ab") as binary:
        binary.write(b"\0libmpich.so.12\0")
    project.write(f"""{LOCAL}workloads:
  npb-mpi: &given
    upstream: my suites/mpi
    params: {{benchmark: bt, ranks: 2}}
  named: {{<<: *given, use: npb-mpi, env: {{MPIRUN: mine --option}}}}
""")
    path = {"PATH": f"{project.folder}/bin:{os.environ['PATH']}"}
    failures = project.run(status=1, env=os.environ | path)["failures"]
    assert "mpiexec.mpich -n 2" in one(failures, workload="npb-mpi")["reason"]
    assert "mine --option -n 2" in one(failures, workload="named")["reason"]


@pytest.mark.parametrize(
    ("directory", "damage", "message"),
    [
        ("nowhere", None, "nowhere does not exist"),
        ("omp/ep.S.x", None, "Name the directory that holds the binaries"),
        ("osbench", None, "has no ep.S.x or ep.S. Build it"),
        ("omp", lambda root: (root / "omp/lu.S.x").unlink(), "has no lu.S.x"),
        ("omp", lambda root: (root / "omp/lu.S.x").chmod(0o644), "Use chmod +rx"),
        ("omp", lambda root: (root / "lib/librate.so").unlink(), "needs librate.so, which this"),
    ],
)
def test_what_is_missing_shows_before_any_build(project, binaries, directory, damage, message):
    project.write("systems: [a]\nworkloads: npb-omp")
    if damage:
        damage(binaries)
    override = f"workloads.npb-omp.upstream={binaries / directory}"
    assert message in harness(*project.arguments(override), status=2, timeout=60).stderr
    assert not project.run_dir.exists()


def test_a_workload_with_no_upstream_form_says_so(project):
    project.write("systems: [a]\nworkloads: {nginx: {upstream: .}}")
    assert "cannot use `upstream`" in harness(*project.arguments(), status=2).stderr
