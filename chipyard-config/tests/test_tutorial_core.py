"""docs/tutorial-core.md, as a reader would follow it."""

import shlex
import subprocess

import pytest
from helpers import HARNESS, REPOSITORY, harness
from test_manual import follow

import harness as library
from harness.config.load import load_one

PAGE = "tutorial-core.md"


def test_the_tutorial_has_a_plan_that_adds_the_readers_config_to_our_design(tmp_path):
    follow(PAGE, tmp_path)
    plan = harness("run", "experiment=small-tlb.yaml", "dry_run=true", cwd=tmp_path).stdout
    assert "System small-tlb, against baseline, on verilator" in plan
    assert "Workload chase pages=256" in plan

    systems = load_one([f"experiment={tmp_path}/small-tlb.yaml"]).experiment.systems
    stock, small = systems["baseline"].core, systems["small-tlb"].core
    assert (small.firmware, small.variant) == (stock.firmware, stock.variant)
    stock_inputs, small_inputs = (
        {path.resolve() for recipe in core.simulator.with_used() for path in recipe.inputs}
        for core in (stock, small)
    )
    assert REPOSITORY / "chipyard-config/src" in stock_inputs
    assert small_inputs == stock_inputs | {(tmp_path / "SmallTlb.scala").resolve()}


def compared(run, metric):
    """By the number of pages."""
    rows = library.compare(run)
    return {int(row.pages): row for row in rows[rows.metric == metric].itertuples()}


@pytest.mark.rtl
@pytest.mark.usefixtures("users_cache")
def test_the_smaller_tlb_costs_cycles_only_where_it_adds_walks(tmp_path):
    _installing, *commands = follow(PAGE, tmp_path)
    # Another `python3` on the PATH would have the baseline's simulator built again.
    alias = f'harness() {{ {shlex.join(HARNESS)} "$@"; }}\n'
    subprocess.run(["sh", "-ec", alias + "".join(commands)], cwd=tmp_path, check=True, timeout=3600)

    cycles, walks, instructions = (
        compared(tmp_path / "first", metric)
        for metric in ("cycles_per_load", "page_walks", "instructions")
    )
    verdicts = {pages: row.verdict for pages, row in cycles.items()}
    assert verdicts == {16: "same", 64: "same", 256: "worse", 2048: "same"}
    added = {pages: row.value - row.baseline_value for pages, row in walks.items()}
    assert added == pytest.approx({16: 0, 64: 0, 256: 1, 2048: 0}, abs=0.01)
    assert instructions[256].value == instructions[256].baseline_value

    near = compared(tmp_path / "second", "cycles_per_load")
    assert (near[128].verdict, near[136].verdict) == ("same", "worse")
    assert near[136].cost < near[144].cost < near[160].cost
