"""What a report warns of, its exported tables, and profiles."""

import csv
import io
import json
import re

import pytest
from helpers import REPOSITORY, one, skip_unless_perf_samples
from hypothesis import given
from hypothesis import strategies as st
from made_up import HOSTILE, make_run

from harness.analysis.profiles import Contrast, breakdown
from harness.analysis.result import analyse
from harness.model.sample import Profile
from harness.report import figures, flame, formats, latex, markup
from harness.report.table_files import write_tables
from harness.store.reader import Run

HARDWARE = {"fidelity": "hardware", "deterministic": False}
BUSY = {"load at start": "3.50", "processor": "4 × any"}


def warnings(run):
    return [warning.partition(":")[0] for warning in analyse(Run(run)).warnings]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, []),
        ({"repeats": 3}, ["Too few repetitions"]),
        ({"levels": {"a": 1, "b": "it failed"}}, ["A partial suite"]),
        ({"record": HARDWARE}, []),
        ({"record": HARDWARE, "noise": 0.2}, ["A noisy host"]),
        ({"record": HARDWARE, "host": BUSY}, ["A noisy host"]),
        ({"record": HARDWARE, "host": {"governor": "powersave"}}, ["A noisy host"]),
        ({"host": BUSY, "noise": 0.2}, []),
    ],
)
def test_weak_method_is_named(tmp_path, options, expected):
    assert warnings(make_run(tmp_path, **({"levels": {"a": 1}} | options))) == expected


@pytest.mark.parametrize(
    ("rate", "idle", "is_warned"),
    [(95, None, False), (30, None, True), (60, 0, False), (30, 0.5, True)],
)
def test_an_unsaturated_server_is_named(tmp_path, rate, idle, is_warned):
    metrics = {
        "server_seconds_per_request": {"value": 0.0100001, "unit": "s", "better": "lower"},
        "requests_per_second": {"value": rate, "unit": "1/s", "better": "higher"},
    }
    metrics = {name: metric | {"resolution": 1e-9} for name, metric in metrics.items()}
    for file in make_run(tmp_path, {"a": 1}, record=HARDWARE).glob("blocks/*"):
        lines = map(json.loads, file.read_text().splitlines())
        changed = (line | {"metrics": metrics, "idle_share": idle} for line in lines)
        file.write_text("".join(f"{json.dumps(line)}\n" for line in changed))
    assert warnings(tmp_path) == ["An unsaturated server"] * is_warned


def test_tables_keep_their_numbers_and_their_text(tmp_path):
    run = make_run(tmp_path, {HOSTILE: 1}, noise=0, checks={"guard": "blocked"})
    write_tables(analyse(Run(run)), run / "tables")
    with (run / "tables/costs.csv").open() as file:
        (row,) = csv.DictReader(file)
    assert (row["params"], float(row["cost"])) == (f"test={HOSTILE}", pytest.approx(1.1))
    assert f",'{HOSTILE}," in (run / "tables/checks.csv").read_text()
    typeset = (run / "tables/costs.tex").read_text()
    assert r"\$x\_1\$" in typeset and r"\textbackslash{}input\{a\}" in typeset
    assert r"\<img src=x" in (run / "tables/costs.md").read_text()


@given(st.text() | st.text("=+-@\t\r\n \\{}$&#^_%~|<*a"))
def test_any_text_stays_text(text):
    (_, (cell, number)) = csv.reader(io.StringIO(markup.as_csv(["a", "b"], [[text, -1]]), ""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert number == "-1"
    assert not re.search(r"[|<*_`\[\n]", re.sub(r"\\.", "", markup.markdown_text(text)))
    known = r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[][*]?\}|\$\\?(times|pm|mu|-)\$"
    assert not re.search(r"[\\{}$&#^_%~\n]", re.sub(known, "", latex.escaped(text)))


def contrast(old, new):
    sides = (Profile(name, "w", {}, None, "s", stacks) for name, stacks in (("b", new), ("a", old)))
    return Contrast(*sides, "hardware")


def test_work_belongs_to_its_innermost_kind():
    old = {"p;copy": 10, "p;other": 90, "q;copy": 100}
    new = {"p;copy": 10, "p;copy;fault.cold;zero": 20, "p;other": 85, "q;copy": 900}
    parts = breakdown(contrast(old, new).of_process("p"), {"copies": "copy", "faults": "fault"})
    assert {part.name: round(part.extra, 9) for part in parts} == {
        "copies": 0,
        "faults": 0.2,
        "other": -0.05,
    }


STACKS = st.dictionaries(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(";".join),
    st.integers(1, 1000),
    min_size=1,
)


@given(STACKS, STACKS)
def test_each_box_of_a_flame_graph_stands_on_one_other(old, new):
    graph = flame.lay_out(contrast(old, new))
    assert graph.boxes[0].width == flame.WIDTH
    for box in graph.boxes[1:]:
        below = [b for b in graph.boxes if b.y == box.y + flame.ROW_HEIGHT]
        ends = (box.x + 0.2, box.x + box.width - 0.2)
        assert box.y >= 0
        assert sum(b.x <= ends[0] and ends[1] <= b.x + b.width for b in below) == 1


def test_perf_finds_the_function_that_the_cost_goes_to(project):
    skip_unless_perf_samples()
    spin = "void {}(void) {{ for (volatile long i = 0; i < 100000000; i++); }}\n"
    main = "int main(int count) { usual(); if (count > 1) guard(); return 0; }\n"
    project.write(spin.format("usual") + spin.format("guard") + main, "p.c")
    project.write("""
        target: local
        repeats: 1
        profile: true
        systems: {plain: {}, guarded: {env: {FLAG: x}}}
        workloads:
          p: {build: {inputs: p.c, command: $CC -o p p.c, products: p}, command: p $FLAG}
    """)
    guard = one(one(project.run()["profiles"])["functions"], name="guard")
    assert guard["baseline_share"] == 0 < guard["extra"]
    assert ">guard<" in (project.run_dir / "report.html").read_text()


def test_a_large_cost_is_written_out():
    assert [formats.ratio(cost) for cost in (1.2, 1195.4, 0.004)] == ["1.200", "1,195", "0.004"]


def test_no_plot_of_values_mixes_machines_or_draws_what_is_unsupported():
    result = analyse(Run(REPOSITORY / "results/reference/mechanisms"))
    assert any(m.metric == "unsupported" for m in result.measurements)
    groups = dict(figures.comparable_groups(result.measurements, result.machines))
    assert {m.system for m in groups["zlib"]} == {"x86-none", "processes", "pkeys"}
    assert {m.system for m in groups["zlib-2"]} == {"arm-none", "utiles"}
    assert {m.metric for group in groups.values() for m in group} == {
        "seconds_per_op",
        "cycles_per_op",
    }
