import json
import math
import random

import pytest
from helpers import FIXTURES, harness, one
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

import harness as library
from harness.analysis.statistics import UnpairedEstimate
from harness.importing import decimals, from_csv
from harness.parsers import find_parser
from harness.support.errors import HarnessError

WRK = (FIXTURES / "tools/wrk/latency.txt").read_text()
CLEAN = """system,workload,size,metric,value,unit
baseline,copy,64,time,1200.5,ms
baseline,copy,64,time,1210,ms
patched,copy,64,time,1.5,s
patched,copy,64,time,1.52,s
"""


def imported(project, *arguments, status=0):
    argv = ["import", *arguments, "--run-dir", project.run_dir, "--json"]
    done = harness(*argv, status=status, cwd=project.folder)
    return " ".join(done.stderr.split()) if status == 2 else json.loads(done.stdout)


def read(folder, contents, **hints):
    file = folder / "samples.csv"
    file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return [one[:5] for one in from_csv.measurements(file, None, from_csv.Hints(**hints))]


def test_tools_outputs_get_welchs_interval_and_keep_their_failures(project):
    rates = {"old": [1000, 1010, 990, 1004, 998], "new": [800, 830, 790]}
    for folder, own in rates.items():
        runs = [WRK.replace("10157.25", str(rate)) for rate in own]
        project.write(runs[0], f"{folder}/a.txt")
        project.write("".join(runs[1:]), f"{folder}/b.txt")
    project.write(WRK + "Non-2xx or 3xx responses: 3\n", "new/c.txt")
    report = imported(project, "wrk", "patched=new", "baseline=old/*.txt", status=1)
    cost = one(report["comparisons"], metric="requests_per_second")
    logs = [list(map(math.log, own)) for own in rates.values()]
    expected = ttest_ind(*logs, equal_var=False).confidence_interval()
    assert cost["interval"] == pytest.approx(list(map(math.exp, expected)))
    assert (cost["baseline"], cost["verdict"], cost["fidelity"]) == ("baseline", "worse", "unknown")
    assert "c.txt, run 1: wrk reported Non-2xx" in one(report["failures"])["reason"]
    assert len(list(project.run_dir.glob("logs/*.txt"))) == 5
    assert (project.run_dir / "report.html").exists()


def test_unpaired_intervals_cover_the_truth():
    draw = random.Random(3)

    def covers():
        sides = [(1, 0.1, 0.2, 3), (-1, 0, 0.02, 12)]
        groups = [(w, [draw.gauss(mean, spread) for _ in range(n)]) for w, mean, spread, n in sides]
        low, high = UnpairedEstimate(groups).interval()
        return low <= math.exp(0.1) <= high

    assert 0.93 <= sum(covers() for _ in range(2000)) / 2000 <= 0.97


def test_runs_with_other_settings_are_not_pooled(project):
    project.write(WRK, "a.txt")
    project.write(WRK.replace("16 connections", "99 connections"), "b.txt")
    assert "no two systems have a benchmark" in imported(
        project, "wrk", "a=a.txt", "b=b.txt", status=2
    )
    assert not project.run_dir.exists()
    assert imported(project, "wrk", "a=a.txt", "b=b.txt", "--ignore", "connections")["comparisons"]


def test_a_run_that_failed_early_counts_against_each_test(project):
    run = "SET: 8.00 requests per second\nGET: 9.00 requests per second\n"
    project.write(run * 3, "a.txt")
    project.write(f"{run}Error: Server closed the connection\n{run}", "b.txt")
    failures = imported(project, "redis-benchmark", "a=a.txt", "b=b.txt", status=1)["failures"]
    found = sorted((failure["system"], failure["params"]["test"]) for failure in failures)
    assert found == [("b", "GET"), ("b", "SET")]


def test_phoronix_trials_are_repetitions(project):
    xml = (FIXTURES / "tools/pts/local-profile.xml").read_text()
    for name, trials in (("Linux 5.10", "100:101:102"), ("with Midas", "110:111:112")):
        own = xml.replace(">harness<", f">{name}<").replace("<RawString>", f"<RawString>{trials}")
        project.write(own, f"{name}.xml")
    report = imported(project, "pts", "*.xml")
    costs = [(c["system"], c["n"], round(c["cost"], 2)) for c in report["comparisons"]]
    assert costs == [("with-Midas", 3, 1.1)] * 2


def test_a_frame_from_load_imports_again(project, tmp_path):
    first = imported(project, "csv", project.write(CLEAN, "clean.csv"))
    assert one(first["comparisons"])["cost"] == pytest.approx(math.sqrt(1.5 * 1.52 / 1.2005 / 1.21))
    library.load(project.run_dir).to_csv(project.folder / "frame.csv")
    project.run_dir = tmp_path / "again"
    assert imported(project, "csv", "frame.csv")["comparisons"] == first["comparisons"]


@pytest.mark.parametrize(
    "contents",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200").replace("1210", "1.210"),
        CLEAN.replace("1200.5", '"1,200.5"').replace("1210", '"1,210"'),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("sep=,\nOld results,,\n\n" + CLEAN.replace("\n", ",,\n,,,,,,,\n")).encode("utf-8-sig"),
        CLEAN.replace("system,workload", " System , WORKLOAD").replace(",ms", ",MS"),
        CLEAN.replace("patched,copy,64,time,1.52", "Patched,Copy,64.0,TIME,1.52"),
        CLEAN.replace("\n", "\r"),
        ("R\xe9sultats, mai, 2026\n" + CLEAN.replace(",", "|")).encode("cp1252"),
        "```\n" + CLEAN.replace("patched,copy", "\x1b[1mpatched\x1b[0m,\uff43opy.") + "```",
    ],
    ids=range(10),
)
def test_a_spreadsheets_csv_reads_as_a_clean_one(tmp_path, contents):
    assert read(tmp_path, contents) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("contents", "error"),
    [
        ("system;value;unit\na;1,234;s", "could be 1234 or 1.234"),
        ("system;value;unit\na;1.234;s", "could be 1.234 or 1234"),
        ("system;value;unit\na;1,5;s\na;2.5;s", "Use one of them"),
        ("system,unit,value\na,s,1,5", "decimal comma"),
        ("system,value,unit\na,1", "cut short"),
        ("system,value\na,1", "none is assumed"),
        ("system,value,unit\na,1,Mb/s", "no unit that we know"),
        ("system,value,unit\na,nan,s", "not a number"),
        ("system,value,unit\na,1e999,s", "finite"),
        ("system,value,unit\n,3,s", "no system"),
        ("system,value,Value\na,1,2", "same name"),
        ('system,value,unit\n"a,1,s', "quotes"),
        ("1,2\n3,4", "no row that names"),
        ("system,run,value,unit\na,1,1,s\na,Average,1,s", "is a summary"),
        ("system,run,value,unit\na,1,1,s\na,Mittelwert,1,s", "is a summary"),
        ("system,notes,value,unit\na,warm,1,s\na,Std. dev.,1,s", "is a summary"),
        ('system,value,unit\na,1.234,s\na,"1,35",s', "could be 1.234 or 1234, since"),
        ("system,value (ms),unit\na,1,s", "Keep one"),
        ("system,2nd,value,unit\na,x,1,s", "rename"),
        ("system,value,unit\n", "no samples"),
        ("\0" * 9, "not text"),
        ("system,value,unit\na,1,\xb5s".encode("cp1252"), ":2: this is not UTF-8"),
    ],
)
def test_doubt_is_named(tmp_path, contents, error):
    with pytest.raises(HarnessError, match=error):
        read(tmp_path, contents)


def test_hints_settle_doubt(tmp_path):
    ((*_, metrics),) = read(tmp_path, "system;Value (ms)\na;1,234", decimal="comma")
    assert metrics == {"value": (pytest.approx(0.001234), "s", "lower", pytest.approx(1e-6))}
    ((*_, metrics),) = read(tmp_path, "system,value\na,7", unit="fps", better="higher")
    assert metrics == {"value": (7, "fps", "higher", 1)}
    rows = read(tmp_path, "system,workload,value,unit\na,x,7,fps\na,y,7,s", better="higher")
    assert [row[-1]["value"].better for row in rows] == ["higher", "lower"]
    assert read(tmp_path, "system;size;value;unit\na;1.024;1,5;s")[0][2] == {"size": 1024}


def test_what_tools_print_of_their_settings_and_in_logs_is_heeded():
    multi = "Forked child 0\nGot: +H:16:1024 from 0\nversion: 3.0\nsha256 1.50k 68.25k\n"
    assert find_parser("openssl-speed")(multi)["sha256.1024.bytes_per_second"].value == 68250
    test = "====== {} ======\n{} parallel clients\n3 bytes payload\n9.00 requests per second\n"
    redis = find_parser("redis-benchmark").readings(test.format("SET", 1) + test.format("GET", 50))
    assert [reading.settings["connections"] for reading in redis] == [1, 50]
    for stamp in ("10:15:03  ", "[2026-01-02 10:15:03] ", "job\tstep\t2026-01-02T10:15:03.1Z "):
        logged = "".join(stamp + line for line in WRK.splitlines(keepends=True))
        assert find_parser("wrk")(logged) == find_parser("wrk")(WRK)


@given(st.integers(-(10**12), 10**12), st.sampled_from([".,", ",.", ", ", ".'", ",\u202f"]))
def test_numbers_survive_any_locale(hundredths, marks):
    text = f"{hundredths / 100:,.2f}".translate(str.maketrans(".,", marks))
    assert decimals.read(text, decimals.find_mark([("", text)], ";")) == hundredths / 100


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["wrk", "a.txt"], "say which system"),
        (["wrk", "a=a.txt", "b=a.txt"], "named twice"),
        (["wrk", "a=b.txt"], "no file at"),
        (["ab", "a=a.txt"], "Is the tool wrk?"),
        (["wrk", "a=a.txt", "--baseline", "c"], "no system 'c'"),
        (["csv", "units.csv"], "Make them agree"),
    ],
)
def test_mistakes_leave_no_run(project, arguments, error):
    project.write(WRK, "a.txt")
    project.write(CLEAN.replace("1.52,s", "1.52,cycles"), "units.csv")
    assert error in imported(project, *arguments, status=2)
    assert not project.run_dir.exists()


def test_a_point_that_only_some_systems_have_is_named(project):
    project.write(CLEAN + "patched,cpoy,64,time,1,s\n", "typo.csv")
    warnings = imported(project, "csv", "typo.csv")["warnings"]
    assert any("Not every system has time of cpoy size=64" in text for text in warnings)


@pytest.mark.parametrize(
    ("contents", "params"),
    [
        (
            "system,Block (KiB),value,unit\na,4,1,s\na,64,9,s",
            [{"block": "4 KiB"}, {"block": "64 KiB"}],
        ),
        ("system,size (KiB),value,unit\na,4,1,s", [{"size": 4096}]),
        (";system;value;unit\nread;a;1;s\nwrite;a;9;s", [{"row": "read"}, {"row": "write"}]),
        ("run,system,value,unit\n# note\n#1,a,1,s\n#2,a,2,s", [{}, {}]),
    ],
)
def test_no_row_or_parameter_is_lost(tmp_path, contents, params):
    assert [one[2] for one in read(tmp_path, contents)] == params
