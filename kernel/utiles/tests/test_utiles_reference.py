"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

import statistics

import pytest
from helpers import REFERENCE
from notebook_helpers import executed, saved

import harness

SERVER = "workload == 'apache-tls' and metric == 'server_seconds_per_request'"


@pytest.fixture(scope="module")
def costs():
    return harness.compare(REFERENCE / "utiles").query("headline")


@pytest.mark.parametrize(
    ("which", "benchmarks", "papers_cost"),
    [
        (f"system == 'utiles' and {SERVER}", 1, 1.0047),
        (f"system == 'utiles-per-session' and {SERVER}", 1, 1.0367),
        ("workload == 'leveldb' and test == 'write'", 6, 1.05),
        ("workload == 'leveldb' and test == 'read'", 6, 1.0198),
    ],
    ids=["one-tile", "tile-per-session", "leveldb-write", "leveldb-read"],
)
def test_an_application_costs_less_than_in_the_paper(costs, which, benchmarks, papers_cost):
    """The paper's costs are times and ours are instructions, so this does not confirm them."""
    costs = costs.query(which)
    assert len(costs) == benchmarks
    assert statistics.geometric_mean(costs.cost) < papers_cost


@pytest.mark.parametrize(("workload", "benchmarks"), [("syscalls", 17), ("osbench", 5)])
def test_a_program_with_no_tile_pays_under_half_a_percent(costs, workload, benchmarks):
    """The paper has no figure for such programs."""
    costs = costs[costs.workload == workload]
    assert len(costs) == benchmarks
    assert statistics.geometric_mean(costs.cost) < 1.005


def test_each_of_utiles_sessions_had_a_tile():
    samples = harness.load(REFERENCE / "utiles")
    made = samples.query("system == 'utiles-per-session' and metric == 'counters.created'")
    assert len(made) == 5
    assert (made.value >= made.requests).all()


def test_utiles_draws_its_figures(tmp_path):
    shown = executed("utiles", tmp_path)
    figures = {"operations", "figure-3", "figure-5", "figures-6-and-7"}
    assert saved(tmp_path, "figures/*.pdf") == figures
    assert "Left out" not in shown
