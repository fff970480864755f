"""The key-value store's goals, its warming and its verification."""

import re

import pytest
from helpers import REPOSITORY, one

pytestmark = [pytest.mark.rtl, pytest.mark.usefixtures("users_cache")]

TESTS = REPOSITORY / "chipyard-config/tests"
SOURCES = REPOSITORY / "chipyard-config/workloads/kvstore"


def published(project, size, *overrides):
    project.file = "securecells-kvstore"
    return project.run(
        "only=kvstore",
        "seed=1",
        f"workloads.kvstore.params={{pattern: published, size: {size}}}",
        *overrides,
    )


def by_system(report, metric):
    return {m["system"]: m["value"] for m in report["measurements"] if m["metric"] == metric}


def test_compartments_add_at_most_20_cycles_on_the_smallest_store(project):
    both = "workloads.kvstore.systems=[baseline,securecells]"
    report = published(project, "8KiB", both, "repeats=3")
    cycles = by_system(report, "cycles_per_request")
    instructions = by_system(report, "instructions_per_request")
    assert instructions["securecells"] >= instructions["baseline"] + 4  # Two switches and entries.
    assert cycles["securecells"] - cycles["baseline"] <= 20


def test_the_largest_store_is_faster_than_the_baseline(project):
    report = published(project, "32MiB", "workloads.kvstore.systems=[baseline,securecells]")
    cycles = by_system(report, "cycles_per_request")
    misses = by_system(report, "tlb_misses_per_request")
    assert cycles["securecells"] < cycles["baseline"]
    assert misses["securecells"] == 0
    assert misses["baseline"] > 1


def test_a_sampled_run_agrees_with_a_full_one(project):
    """With its index, this store is twice the first-level cache. Cold, it is a quarter slower."""
    report = published(
        project,
        "32KiB",
        "+systems.full={use: rocket, env: {PROGRAM: shared, METHOD: full}}",
        "workloads.kvstore.systems=[baseline,full]",
    )
    cycles = by_system(report, "cycles_per_request")
    instructions = by_system(report, "instructions_per_request")
    assert instructions["baseline"] == instructions["full"]
    assert cycles["baseline"] == pytest.approx(cycles["full"], rel=0.02)


def test_a_wrong_reply_or_bad_input_fails_the_sample(project):
    cases = {
        "sound": ("sampled zipf 8192 50 1", "metric: cycles_per_request"),
        "stale": ("sampled zipf 16384 50 1", "a wrong reply, of length 25, to the GET of item"),
        "only-sets": ("sampled random 16384 100 1", "a wrong reply, of length 25, to the GET"),
        "spoilt": ("sampled published 32768 0 1", "a wrong reply, .* to the GET of item 3\n"),
        "empty": ("full published 16384 0 1", "a wrong reply, of length -1, to the GET of item 0"),
        "size": ("sampled published 9000 0 1", "the size is a power of two"),
        "share": ("sampled random 8192 0.5 1", "the share of SETs is a whole percentage"),
    }
    build = {
        "use": "securecells-kvstore",
        "name": "faulty-kvstore",
        "inputs": [
            str(SOURCES),
            str(REPOSITORY / "benchmarks/kvstore"),
            str(REPOSITORY / "chipyard-config/runtime/common/string.c"),
            str(TESTS / "faulty_store.c"),
        ],
        "command": "mv store.c sound_store.c; mv faulty_store.c store.c; sh build.sh -DSIZES=3",
    }
    workloads = {
        name: {"build": build, "command": f"isolated {words}", "parser": "metrics"}
        for name, (words, _) in cases.items()
    }
    project.write(f"{{target: verilator, systems: [securecells], workloads: {workloads}}}")
    report = project.run("repeats=1", status=1)
    assert {failure["workload"] for failure in report["failures"]} == set(cases) - {"sound"}
    for name, (_, expected) in cases.items():
        assert re.search(expected, one(project.stored(), workload=name)["stdout"])


def test_prepared_data_is_taken_once_and_warms_the_cache_in_order(project):
    project.write(f"""
        target: {{use: verilator, llc_kib: 32, llc_ways: 2}}
        systems: [rocket, securecells]
        repeats: 1
        workloads:
          mine:
            build: {{use: securecells-program, inputs: {TESTS / "prepared_data.c"}}}
            command: program
    """)
    project.run()
    for system in ("rocket", "securecells"):
        *attempts, lines = one(project.stored(), system=system)["stdout"].splitlines()
        allowed = [line for line in attempts if not line.endswith(": refused")]
        assert len(attempts) == 12
        assert allowed == ["a cell: allowed", "a warming: allowed"]
        assert lines == "hit miss hit miss, holding 7"
