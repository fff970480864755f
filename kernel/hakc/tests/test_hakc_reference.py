"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

import json

from helpers import REFERENCE, REPOSITORY
from notebook_helpers import executed, saved

import harness


def test_hakcs_compartments_add_under_24_and_19_percent():
    costs = harness.compare(REFERENCE / "hakc").query("size == 100000 and headline")
    worst = costs.groupby("system").high.max()
    assert 1 < worst["hakc-ipv6"] < 1.24
    assert 1 < worst["hakc-second"] < 1.19


def test_hakcs_readme_has_the_costs_of_its_run():
    costs = harness.compare(REFERENCE / "hakc").query("headline").sort_values("size")
    readme = (REPOSITORY / "kernel/hakc/README.md").read_text().replace(" (inconclusive)", "")
    for system, filtered in [("hakc-ipv6", "off"), ("hakc", "on"), ("hakc-second", "on")]:
        small, medium, large = costs[(costs.system == system) & (costs["filter"] == filtered)].cost
        assert f"| {small:.3f}× | {medium:.3f}× | {large:.3f}× |" in readme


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


def test_hakcs_readme_counts_the_selftests_as_its_run_does():
    lines = (REFERENCE / "hakc-selftests/checks.jsonl").read_text().splitlines()
    checks = {check["system"]: check for check in map(json.loads, lines)}
    assert {check["observed"] for check in checks.values()} == {"allowed"}
    plain, lockdep = (checks[name]["outputs"][0]["stdout"] for name in ["hakc", "hakc-lockdep"])
    readme = (REPOSITORY / "kernel/hakc/README.md").read_text()
    assert f"Of the {plain.count(': status ')}, {plain.count('status 0,')} exited" in readme
    assert f"and {lockdep.count('status 0,')} under lockdep" in readme


def test_hakc_draws_its_figures_and_tables(tmp_path):
    shown = executed("hakc", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"figure-7", "figure-8", "figure-9"}
    assert saved(tmp_path, "tables/*.csv") == {"requests", "coverage"}
    assert "Left out" not in shown
