"""Cycle counts repeat exactly, so these goals can be held like any other result."""

import statistics

import pytest
from helpers import one

pytestmark = [pytest.mark.rtl, pytest.mark.usefixtures("users_cache")]


def test_no_instruction_is_slower_than_published_and_no_hit_than_the_baselines(project):
    project.file = "securecells-instructions"
    report = project.run("only=[instructions,tlb-hit]")
    assert len(report["claims"]) == 15
    assert [c["id"] for c in report["claims"] if not 0 < c["measured"] <= c["published"]] == []
    in_hardware = [c["measured"] for c in report["claims"] if c["id"].endswith("-hardware")]
    assert statistics.fmean(in_hardware) <= 30
    hits = [c["cost"] for c in report["comparisons"] if c["workload"] == "tlb-hit"]
    assert len(hits) == 6 and max(hits) <= 1.001


def test_zero_copy_adds_little_to_a_small_packet(project):
    project.file = "securecells-nfv"
    report = project.run("workloads.nfv.params.size=64", "workloads.nfv-tuned.params.size=128")
    for system, budget in (("zero-copy", 1464), ("zero-copy-hardware", 450)):
        wanted = {"system": system, "workload": "nfv", "metric": "cycles_per_packet"}
        packet = one(report["comparisons"], **wanted)
        assert 0 < packet["value"] - packet["baseline_value"] <= budget
