"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

from helpers import REFERENCE
from notebook_helpers import executed, saved

import harness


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


def test_capacity_draws_its_figures_and_tables(tmp_path):
    shown = executed("capacity", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"table-2", "figure-6", "figure-7"}
    # ssh and wget waited, and that run has no events to stand in, so it has no table of clients.
    assert saved(tmp_path, "tables/*.csv") == {"calls", "monitor", "pointers"}
    calls = (tmp_path / "tables/notebook-calls.csv").read_text()
    assert ",instructions," in calls and ",s," not in calls
    assert shown.count("Left out") == 1
