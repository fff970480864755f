"""Cycle counts repeat exactly, so these goals can be held like any other result."""

import re
import statistics

import pytest
from helpers import one

from harness.store.reader import Run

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


def test_a_profile_accounts_for_every_cycle_and_finds_the_firmware(project):
    nfv = project.write("""
        use: securecells-nfv
        notebook: null
        profile: true
        only: nfv
        workloads: {nfv: {params: {size: 64}, systems: [baseline, zero-copy]}}
    """)
    project.file = nfv
    profile = one(project.run()["profiles"])
    assert profile["extra"] > 0.1
    run = Run(project.run_dir)
    stacks = next(p.stacks for p in run.profiles() if p.system == "zero-copy")
    cycles = int(
        re.search(r"after (\d+) cycles", one(project.stored(), system="zero-copy")["stderr"])[1]
    )
    assert sum(stacks.values()) == pytest.approx(cycles, rel=0.01)
    # The deepest is printf's, through two traps. A missed return would pile frames up to 64.
    assert max(stack.count(";") for stack in stacks) < 16
    assert any(re.search(r"main;.*firewall", stack) for stack in stacks)
