"""What the scheduler refuses, and the graph that keeps its blocks in order."""

import importlib
import random
from graphlib import CycleError, TopologicalSorter
from types import ModuleType

import pytest
from helpers import REPOSITORY

COUNTER = """module Top(
  input clock,
  input reset,
  input enable,
  output [3:0] out
);
  reg [3:0] count;
  wire [3:0] more;
  assign more = count + 4'h1;
  assign out = count;
  always @(posedge clock or posedge reset) begin
    if (reset) begin
      count <= 4'h0;
    end else if (enable) begin
      count <= more;
    end
  end
endmodule
"""


@pytest.fixture
def schedule(monkeypatch: pytest.MonkeyPatch) -> ModuleType:
    monkeypatch.syspath_prepend(REPOSITORY / "chipyard-config/simulator")
    importlib.import_module("schedule.__main__")
    return importlib.import_module("schedule")


def test_a_counter_is_taken(schedule: ModuleType) -> None:
    assert "activity.txt" in schedule.__main__.rewritten(COUNTER, None)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("posedge clock", "posedge enable", "a second clock"),
        ("posedge clock", "negedge clock", "negedge"),
        ("4'h0", "4'h5", "an asynchronous reset"),
        ("posedge reset", "posedge enable", "an asynchronous reset"),
        ("count + 4'h1", "count + clock", "reads the clock"),
        ("count + 4'h1", "more + 4'h1", "a combinational loop"),
        ("assign more = count + 4'h1;", "", "more, which nothing drives"),
        ("count <= more", "count = more", "the statement"),
    ],
)
def test_other_timing_is_refused(schedule: ModuleType, old: str, new: str, reason: str) -> None:
    with pytest.raises(schedule.verilog.Unsupported, match=reason):
        schedule.__main__.rewritten(COUNTER.replace(old, new), None)


def is_acyclic(edges: set[tuple[int, int]]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for first, second in edges:
        sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


@pytest.mark.parametrize("seed", range(10))
def test_the_graph_refuses_exactly_what_makes_a_cycle(schedule: ModuleType, seed: int) -> None:
    draw = random.Random(seed)
    graph = schedule.graph.Graph({vertex: set() for vertex in range(60)})
    edges: set[tuple[int, int]] = set()
    verdicts = set()
    for _ in range(200):
        one, other = draw.sample(sorted(graph.place), 2)
        if draw.random() < 0.2:
            moved = {(one if a == other else a, one if b == other else b) for a, b in edges}
            wanted, done = {(a, b) for a, b in moved if a != b}, graph.merge(one, other)
        else:
            wanted, done = edges | {(one, other)}, graph.require(one, other)
        assert done == is_acyclic(wanted)
        edges = wanted if done else edges
        assert all(graph.place[first] < graph.place[second] for first, second in edges)
        verdicts.add(done)
    assert verdicts == {True, False}
