"""The part of HAKC that needs no toolchain. The experiment `hakc-checks` has the rest."""

import re

from helpers import REPOSITORY

import harness
from harness.config.load import load

HAKC = REPOSITORY / "kernel/hakc"
REFERENCE = REPOSITORY / "results/reference/hakc"


def test_every_probe_is_a_check():
    (request,) = load(["experiment=hakc-checks"])
    in_kernel = (HAKC / "src/arch/arm64/hakc/test/hakc_outside.c").read_text()
    probes = {name.replace("_", "-") for name in re.findall(r"PROBE\((\w+)\),", in_kernel)}
    probes |= set(re.findall(r'strcmp\(probe, "(.*)"', (HAKC / "checks/probe.c").read_text()))
    checks = request.experiment.checks.values()
    assert probes == {check.env["PROBE"] for check in checks if "PROBE" in check.env}


def test_both_compartments_are_within_their_budgets_in_the_reference_run():
    costs = harness.compare(REFERENCE).query("size == 100000 and headline")
    worst = costs.groupby("system").high.max()
    assert 1 < worst["hakc-ipv6"] < 1.24
    assert 1 < worst["hakc-second"] < 1.19


def test_the_reference_run_made_checks_and_met_no_violation():
    samples = harness.load(REFERENCE)
    assert samples.query("metric == 'counters.violations'").value.max() == 0
    checks = samples.query("metric == 'data_checks_per_kilobyte'").groupby("system").value.median()
    assert 0 < checks["counting-ipv6"] < checks["counting-both"]


def test_the_readme_counts_every_access_as_the_reference_run_does():
    counts = harness.load(REFERENCE).query("workload == 'coverage'")
    table = counts.pivot_table("value", "metric", "module", fill_value=0)[["ipv6", "nf_tables"]]
    assert table.filter(like="accesses_", axis=0).sum().equals(table.loc["accesses"])
    readme = (HAKC / "README.md").read_text()
    for _, row in table.filter(like="accesses", axis=0).iterrows():
        assert f"| {row.ipv6:,.0f} | {row.nf_tables:,.0f} |" in readme
