"""Tables with a column for each metric, system or repetition."""

import json

import pytest
from helpers import harness
from hypothesis import given
from hypothesis import strategies as st

from harness.importing import from_csv
from harness.support.errors import HarnessError

PER_METRIC = """system,run,threads,latency (ms),memory (MB)
baseline,1,4,10.5,200
baseline,2,4,10,201
patched,1,4,12.5,300
patched,2,4,12.1,302
"""
PER_SYSTEM = """benchmark,vanilla,Linux 6.1
fork,100.5,120.1
fork,100.4,119.8
open,2.05,3.01
"""


def measure(folder, contents, system=None, **hints):
    file = folder / "samples.csv"
    file.write_text(contents)
    return list(from_csv.measurements(file, system, from_csv.Hints(**hints)))


def read(folder, contents, system=None, **hints):
    """A line for each sample."""
    lines = []
    for one in measure(folder, contents, system, **hints):
        params = [f"{name}={value}" for name, value in one.params.items()]
        metrics = [f"{name}:{m.value:g}{m.unit}" for name, m in one.metrics.items()]
        lines.append(" ".join([one.system, one.workload, *params, *(metrics or ["FAILED"])]))
    return lines


def test_the_first_column_is_the_baseline_even_if_its_first_cell_is_empty(tmp_path):
    table = "benchmark,vanilla (us),hardened (us)\nfork,,120.1\nfork,100.4,119.8\n"
    assert [one.system for one in measure(tmp_path, table)] == ["vanilla", "hardened", "hardened"]


def test_a_column_for_each_metric(tmp_path):
    assert read(tmp_path, PER_METRIC) == [
        "baseline imported threads=4 latency:0.0105s memory:2e+08B",
        "baseline imported threads=4 latency:0.01s memory:2.01e+08B",
        "patched imported threads=4 latency:0.0125s memory:3e+08B",
        "patched imported threads=4 latency:0.0121s memory:3.02e+08B",
    ]


def test_a_column_for_each_system(project):
    project.write(PER_SYSTEM, "table.csv")
    argv = ["import", "csv", "table.csv", "--unit", "us", "--run-dir", project.run_dir, "--json"]
    costs = json.loads(harness(*argv, cwd=project.folder).stdout)["comparisons"]
    assert [(c["baseline"], c["system"], c["workload"], round(c["cost"], 2)) for c in costs] == [
        ("vanilla", "Linux-6.1", "fork", 1.19),
        ("vanilla", "Linux-6.1", "open", 1.47),
    ]


@pytest.mark.parametrize("table", [PER_METRIC, PER_SYSTEM], ids=["metrics", "systems"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace(".", ",").replace("6,1", "6.1"),
        lambda text: text.replace(",", "\t").replace("\n", "\r\n"),
        lambda text: f"Results, final\nCores,8\n\n{text}".replace("\n", ",,\n,,,,,,\n"),
    ],
    ids=["semicolons", "tabs", "titles"],
)
def test_how_it_was_saved_changes_nothing(tmp_path, table, save):
    assert read(tmp_path, save(table), unit="us") == read(tmp_path, table, unit="us")


@pytest.mark.parametrize(
    ("contents", "hints", "samples"),
    [
        ("old (s),new (ms)\n1.5,1700", {}, ["old imported value:1.5s", "new imported value:1.7s"]),
        ("benchmark,unit,5.10,6.1\nx,s,7,9", {}, ["5.10 x value:7s", "6.1 x value:9s"]),
        (
            "size,baseline,new\n64,3,\n64,7,failed",
            {"unit": "s"},
            [
                "baseline imported size=64 value:3s",
                "baseline imported size=64 value:7s",
                "new imported size=64 FAILED",
            ],
        ),
        (
            "system,run 1,run 2\na,7,9",
            {"unit": "s"},
            ["a imported value:7s", "a imported value:9s"],
        ),
        ("time_ms,cycles\n7,9", {"system": "a"}, ["a imported time_ms:0.007s cycles:9cycles"]),
        ("system,t \uff08ms\uff09\na,7", {"unit": "s"}, ["a imported t:0.007s"]),
        ("system,time,unit\na,7,s", {}, ["a imported time:7s"]),
        (
            "system,depth,time (s)\na,3,7\nb,3,9",
            {},
            ["a imported depth=3 time:7s", "b imported depth=3 time:9s"],
        ),
        (
            "system,t (s),m (B),status\na,7,9,ok\na,,,failed\na,crash,9,",
            {},
            ["a imported t:7s m:9B", "a imported FAILED", "a imported FAILED"],
        ),
        (
            "system,delay (ms),time (s)\na,4,7\na,64,9",
            {"values": ["time (s)"]},
            ["a imported delay=4 ms time:7s", "a imported delay=64 ms time:9s"],
        ),
    ],
)
def test_other_shapes(tmp_path, contents, hints, samples):
    assert read(tmp_path, contents, **hints) == samples


@pytest.mark.parametrize(
    ("contents", "error"),
    [
        (PER_SYSTEM, "no unit is given for 'vanilla', 'Linux 6.1'"),
        ("system,time (s),errors\na,7,0\nb,9,3", "no unit is given for 'errors'"),
        ("benchmark,latency (ms),memory (MB)\nx,7,9", "'memory \\(MB\\)' may not be systems"),
        ("kernel,read (ms),write (ms)\n5.10-a,7,9", "may not be systems"),
        ("benchmark,time (s)\nx,7", "may not be systems"),
        ("system,delay (ms),t (s)\na,4,7\na,9,8\nb,4,9\nb,9,6", "could be a parameter"),
        ("depth,old (s),new (s)\n4,7,9\n8,7,11", "depth could be a parameter"),
        ("benchmark,old (s),new (s),overhead\nx,7,9,1.29", "--ignore overhead"),
        ("benchmark,old (s),new (s),cost\nx,7,9,+29%", "--ignore cost"),
        ("system,run1 (s),run2 (s),mean (s)\na,7,9,8", "--ignore mean"),
        ("benchmark,old (s),new (s)\nx,7,9\nGeomean,7,9", "is a summary"),
        ("benchmark,old (s),new (s)\nx,7,9\nx,7,n/a", "'n/a' is not a number"),
        ("system,t (ms),m (B)\na,7 ms,9", "'7 ms' is not a number"),
        ("benchmark,value,unit\nx,7,s", "no column is `system`. Add one"),
        ("system,unit,1,2\na,s,7,9", "repetitions or the values of a parameter"),
        ("system,unit,time (ms)\na,s,7", "Keep one"),
        ("system,metric,a (s),b (s)\nx,t,7,9", "would be metrics too"),
    ],
)
def test_doubt_is_named(tmp_path, contents, error):
    with pytest.raises(HarnessError, match=error):
        read(tmp_path, contents)


def test_a_dropped_zero_costs_no_resolution(tmp_path):
    latencies = [one.metrics["latency"] for one in measure(tmp_path, PER_METRIC)]
    assert [metric.resolution for metric in latencies] == pytest.approx([1e-4] * 4)


WORDS = (
    'system,value,unit,benchmark,old,t (s),run,size,s,1,2.5,failed,status,",run1,metric,1e999,#,'
)
CELLS = st.sampled_from(WORDS.split(","))


@given(rows=st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=4), unit=st.booleans())
def test_any_table_is_read_or_refused(tmp_path_factory, rows, unit):
    contents = "\n".join(map(",".join, rows))
    try:
        found = measure(tmp_path_factory.getbasetemp(), contents, unit="s" if unit else None)
    except HarnessError as error:
        assert str(error)
    else:
        assert found and all(one.failure or one.metrics for one in found)
