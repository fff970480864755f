"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

import statistics

import pytest
from helpers import REFERENCE
from notebook_helpers import executed, saved

import harness


@pytest.fixture(scope="module")
def costs():
    return harness.compare(REFERENCE / "utiles")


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
def test_utiles_is_within_its_budgets(costs, system, workload, only, points, budget):
    for column, value in ({"system": system, "workload": workload} | only).items():
        costs = costs[costs[column] == value]
    assert len(costs) == points
    assert statistics.geometric_mean(costs.cost) < budget


def test_each_of_utiles_sessions_had_a_tile():
    samples = harness.load(REFERENCE / "utiles")
    made = samples.query("system == 'utiles-per-session' and metric == 'counters.created'")
    assert len(made) == 3
    assert (made.value >= made.requests).all()


def test_utiles_draws_its_figures(tmp_path):
    shown = executed("utiles", tmp_path)
    figures = {"operations", "figure-3", "figure-5", "figures-6-and-7"}
    assert saved(tmp_path, "figures/*.pdf") == figures
    assert "Left out" not in shown
