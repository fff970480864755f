"""Cycle counts repeat exactly, so these goals can be held like any other result."""

import pytest
from conftest import CACHE
from helpers import one

pytestmark = pytest.mark.rtl


def test_no_instruction_is_slower_than_published_and_no_hit_than_the_baselines(
    cores, project, monkeypatch
):
    monkeypatch.setenv("HARNESS_CACHE", str(CACHE.root))
    project.file = "securecells-instructions"
    report = project.run("only=[instructions,tlb-hit]")
    assert len(report["claims"]) == 8
    assert [c["id"] for c in report["claims"] if not 0 < c["measured"] <= c["published"]] == []
    for access in ("load", "store", "fetch"):
        assert one(report["comparisons"], params={"access": access})["cost"] <= 1.001
