"""The committed runs say what the manual says of them.

These guard the manual, and test no mechanism: they would pass with every one of them broken.
`make check-NAME` tests a mechanism.
"""

import statistics

import pytest
from helpers import REPOSITORY

import harness

REFERENCE = REPOSITORY / "results/reference"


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


def test_capacitys_nginx_is_within_its_budget():
    costs = harness.compare(REFERENCE / "capacity").query("metric == 'server_seconds_per_request'")
    assert len(costs) == 7
    assert costs.high.max() < 1.17


def test_each_of_capacitys_applications_used_its_domains():
    counts = harness.load(REFERENCE / "capacity").query("workload == 'operations'")
    least = counts.groupby(["application", "metric"]).value.min()
    used = [("nginx", "handshake"), ("nginx", "session"), ("ssh", "key"), ("wget", "download")]
    for application, domain in used:
        assert least[application, f"{domain}.private_authentications"] > 0
        assert least[application, "counters.private_opens"] == 1
    assert counts.query("metric.str.startswith('ambient.private')").value.max() == 0


def test_hakcs_compartments_are_within_their_budgets():
    costs = harness.compare(REFERENCE / "hakc").query("size == 100000 and headline")
    worst = costs.groupby("system").high.max()
    assert 1 < worst["hakc-ipv6"] < 1.24
    assert 1 < worst["hakc-second"] < 1.19


def test_hakc_made_checks_and_met_no_violation():
    samples = harness.load(REFERENCE / "hakc")
    assert samples.query("metric == 'counters.violations'").value.max() == 0
    checks = samples.query("metric == 'data_checks_per_kilobyte'").groupby("system").value.median()
    assert 0 < checks["counting-ipv6"] < checks["counting-both"]


def test_hakcs_readme_counts_every_access_as_its_run_does():
    counts = harness.load(REFERENCE / "hakc").query("workload == 'coverage'")
    table = counts.pivot_table("value", "metric", "module", fill_value=0)[["ipv6", "nf_tables"]]
    assert table.filter(like="accesses_", axis=0).sum().equals(table.loc["accesses"])
    readme = (REPOSITORY / "kernel/hakc/README.md").read_text()
    for _, row in table.filter(like="accesses", axis=0).iterrows():
        assert f"| {row.ipv6:,.0f} | {row.nf_tables:,.0f} |" in readme
