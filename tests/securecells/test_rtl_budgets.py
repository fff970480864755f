"""Cycle counts repeat exactly, so these goals can be held like any other result."""

import pytest
from helpers import one

pytestmark = [pytest.mark.rtl, pytest.mark.usefixtures("users_cache")]


def test_no_instruction_is_slower_than_published_and_no_hit_than_the_baselines(project):
    project.file = "securecells-instructions"
    report = project.run("only=[instructions,tlb-hit]")
    assert len(report["claims"]) == 8
    assert [c["id"] for c in report["claims"] if not 0 < c["measured"] <= c["published"]] == []
    for access in ("load", "store", "fetch"):
        assert one(report["comparisons"], params={"access": access})["cost"] <= 1.001


def test_zero_copy_adds_no_more_to_a_small_packet_than_published(project):
    project.file = "securecells-nfv"
    report = project.run("workloads.nfv.params.size=64", "workloads.nfv-tuned.params.size=128")
    wanted = {"system": "zero-copy", "workload": "nfv", "metric": "cycles_per_packet"}
    packet = one(report["comparisons"], **wanted)
    assert 0 < packet["value"] - packet["baseline_value"] <= 1464
