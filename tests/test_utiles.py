"""The part of µTiles that needs no guest. The experiment `utiles-checks` has the rest."""

import re
import statistics
import subprocess

import pytest
from helpers import FIXTURES, REPOSITORY

import harness
from harness.config.load import load

UTILES = REPOSITORY / "kernel/utiles"


@pytest.fixture(scope="module")
def costs():
    return harness.compare(REPOSITORY / "results/reference/utiles")


@pytest.fixture(scope="module")
def heap_exerciser(tmp_path_factory):
    program = tmp_path_factory.mktemp("heap") / "exerciser"
    includes = (f"-I{UTILES}/lib", f"-I{UTILES}/src/include/uapi")
    checked = ("-O1", "-pthread", "-fsanitize=undefined", "-fno-sanitize-recover")
    sources = (FIXTURES / "utiles_heap.c", UTILES / "lib/heap.c")
    subprocess.run(["gcc", *checked, *includes, "-o", program, *sources], check=True, timeout=300)
    return program


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_allocator_keeps_blocks_apart_and_merges_them_again(heap_exerciser, seed):
    done = subprocess.run([heap_exerciser, str(seed)], capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("sound\n", "")


def test_the_library_and_the_kernel_number_the_calls_alike():
    (patch,) = UTILES.glob("patches/0001-*")
    table = re.findall(r"^\+(\d+)\tcommon\t(\w+)", patch.read_text(), re.MULTILINE)
    header = (UTILES / "lib/calls.h").read_text()
    names, first = re.findall(r"SYS_(\w+)", header), re.search(r"= (\d+),", header)[1]
    assert len(table) == 13
    assert table == [(str(number), name) for number, name in enumerate(names, int(first))]


def test_every_probe_is_a_check():
    (request,) = load(["experiment=utiles-checks"])
    sources = "".join(file.read_text() for file in UTILES.glob("checks/probe/*.c"))
    probes = set(re.findall(r'^\t\{ "([\w-]+)", \w+ \},$', sources, re.MULTILINE))
    assert len(probes) >= 15
    assert probes == {
        c.env["PROBE"] for c in request.experiment.checks.values() if "PROBE" in c.env
    }


@pytest.mark.parametrize(
    ("system", "workload", "only", "points", "budget"),
    [
        ("utiles", "apache-tls", {"metric": "server_seconds_per_request"}, 1, 1.0047),
        ("utiles-per-session", "apache-tls", {"metric": "server_seconds_per_request"}, 1, 1.0367),
        ("utiles", "leveldb", {"test": "write"}, 6, 1.05),
        ("utiles", "leveldb", {"test": "read"}, 6, 1.0198),
        ("utiles", "syscalls", {}, 17, 1.005),
        ("utiles", "osbench", {}, 5, 1.005),
    ],
)
def test_the_reference_run_is_within_its_budgets(costs, system, workload, only, points, budget):
    for column, value in ({"system": system, "workload": workload} | only).items():
        costs = costs[costs[column] == value]
    assert len(costs) == points
    assert statistics.geometric_mean(costs.cost) < budget


def test_each_session_of_the_reference_run_had_a_tile():
    samples = harness.load(REPOSITORY / "results/reference/utiles")
    made = samples.query("system == 'utiles-per-session' and metric == 'counters.created'")
    assert len(made) == 3
    assert (made.value >= made.requests).all()
