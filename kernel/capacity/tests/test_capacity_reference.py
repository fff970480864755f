"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

from helpers import REFERENCE, REPOSITORY
from notebook_helpers import executed, saved

import harness


def test_capacitys_nginx_adds_under_17_percent():
    costs = harness.compare(REFERENCE / "capacity").query("metric == 'server_seconds_per_request'")
    assert len(costs) == 7
    assert costs.high.max() < 1.17


def test_capacitys_readme_has_the_costs_of_its_run():
    costs = harness.compare(REFERENCE / "capacity").query("headline")
    shown = costs.query("workload in ['ssh', 'wget'] or size in [16384, 1048576]")
    assert len(shown) == 4
    readme = (REPOSITORY / "kernel/capacity/README.md").read_text()
    for cost in shown.cost:
        assert f"| {cost:.3f}× |" in readme


def test_each_of_capacitys_applications_used_its_domains():
    counts = harness.load(REFERENCE / "capacity").query("workload == 'operations'")
    least = counts.groupby(["application", "metric"]).value.min()
    used = [("nginx", "handshake"), ("nginx", "session"), ("ssh", "key"), ("wget", "download")]
    for application, domain in used:
        assert least[application, f"{domain}.private_authentications"] > 0
        assert least[application, "counters.private_opens"] == 1
    assert counts.query("metric.str.startswith('ambient.private')").value.max() == 0


def test_capacity_draws_its_figures_and_tables(tmp_path):
    shown = executed("capacity", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"table-2", "figure-6", "figure-7"}
    assert saved(tmp_path, "tables/*.csv") == {"calls", "clients", "monitor", "pointers"}
    calls = (tmp_path / "tables/notebook-calls.csv").read_text()
    assert ",instructions," in calls and ",s," not in calls
    clients = (tmp_path / "tables/notebook-clients.csv").read_text()
    assert "\nssh," in clients and "\nwget," in clients
    assert "Left out" not in shown
