"""What `compare` and the dashboard make of two runs' settings, machines and zeros."""

import json
import socket
from xml.etree import ElementTree

import pytest
from helpers import harness, one
from made_up import make_run

from harness.analysis.differences import between_runs
from harness.analysis.gate import compare_runs
from harness.report import gate as report
from harness.report.dashboard import build_site
from harness.store.reader import Run
from harness.support.errors import HarnessError
from harness.targets.host import host_facts, identity

HARDWARE = {"fidelity": "hardware", "target": "local", "deterministic": False}
HOST = {"processor": "8 × Chip", "memory": "16 GiB", "kernel": "6.1"}
HOLDS = {"guard": "blocked"}


def gate_of(folder, before, after, limit=1):
    runs = [
        make_run(folder / name, **({"levels": {"t": 1}, "seed": len(name), "checks": HOLDS} | own))
        for name, own in (("before", before), ("after", after))
    ]
    return compare_runs(runs, limit)


def sometimes(value):
    return lambda block, _: value * (block % 2)


@pytest.mark.parametrize(
    ("before", "after", "why"),
    [
        ({"levels": {"t": "it crashed"}}, {}, "failed in the baseline run: it crashed"),
        ({"levels": {"t": 1, "u": "it crashed"}}, {"levels": {"t": 1, "u": 9}}, "it crashed"),
        ({"status": "partial"}, {}, "interrupted"),
        ({"levels": {"t": sometimes(1)}}, {"levels": {"t": 500}}, "zero"),
        ({"levels": {"t": 0}}, {"levels": {"t": sometimes(500)}}, "zero"),
        ({"levels": {"t": 0}}, {"levels": {"t": 0}}, "zero"),
        ({"levels": {"t": 0}, "better": "higher"}, {"better": "higher"}, "zero"),
        ({"better": "neither"}, {"better": "neither"}, "no timed figure"),
        (*[{"record": {"fidelity": "emulated"}}] * 2, "no timed figure"),
        ({}, {"noise": 0.1}, "its interval allows"),
    ],
)
def test_a_gate_that_could_not_have_failed_does_not_pass(tmp_path, before, after, why):
    gate = gate_of(tmp_path, before, after)
    assert (gate.passed, gate.problems) == (False, [])
    assert why in gate.unjudged[0].doubt


def test_an_amount_that_falls_to_zero_passes(tmp_path):
    assert gate_of(tmp_path, {}, {"levels": {"t": 0}}).passed


@pytest.mark.parametrize(("noise", "status"), [(0.001, 0), (0.1, 2)])
def test_it_states_what_it_could_have_seen_in_every_format(tmp_path, noise, status):
    runs = [make_run(tmp_path / str(seed), {"t": 1}, noise=noise, seed=seed) for seed in (1, 2)]
    files = ("--markdown", tmp_path / "pr.md", "--junit", tmp_path / "junit.xml")
    done = harness("compare", *runs, "--fail-above", "1", *files, status=status)
    found = compare_runs(runs, 1).as_json()
    percent = found["smallest_visible_regression"]
    assert (found["passed"], 1 < percent < 2) == (not status, not status)
    junit = ElementTree.parse(tmp_path / "junit.xml")
    markdown = (tmp_path / "pr.md").read_text().replace("\\", "")
    for text in (done.stdout, markdown, junit.find(".//system-out").text):
        assert f"could have seen is {percent:.2f}%" in text
    assert (junit.find(".//error") is not None) == ("cannot judge" in done.stderr) == bool(status)


@pytest.mark.parametrize(("tail", "passes"), [(0.002, True), (0.004, False)])
def test_a_coarse_figure_beside_the_workloads_metric_blocks_only_if_worse(tmp_path, tail, passes):
    workloads = {"calls": {"command": "true", "params": {"test": ["t"]}, "metric": "time"}}
    runs = []
    for name, value in (("before", 0.002), ("after", tail)):
        runs.append(make_run(tmp_path / name, {"t": 1}, experiment={"workloads": workloads}))
        metric = json.dumps({"value": value, "unit": "s", "better": "lower", "resolution": 0.001})
        for block in runs[-1].glob("blocks/*"):
            block.write_text(block.read_text().replace('{"time"', f'{{"setup": {metric}, "time"'))
    gate = compare_runs(runs, 1)
    assert gate.passed == passes
    assert ("could go unseen in setup" in report.markdown(gate)) == passes


def differences(folder, edit):
    """Between two runs in two checkouts, the second of which `edit` changes."""
    runs = []
    for name in ("here", "there"):
        top = f"/home/{name}/bench"
        work = {"command": f"sh {top}/w.sh", "directory": top, "env": {"DATA": f"{top}/data"}}
        work["build"] = [{"name": "b", "command": "make", "products": "b", "inputs": f"{top}/src"}]
        parts = {"workloads": {"calls": work}, "kernel": {"tree": f"/home/{name}/linux"}}
        inputs = {"roots": {"own": top}, "files": {"own/data": "a" * 64}}
        file = make_run(folder / name, {}, experiment=parts, inputs=inputs) / "run.json"
        manifest = json.loads(file.read_text())
        if name == "there":
            edit(manifest)
        file.write_text(json.dumps(manifest))
        runs.append(Run(file))
    return [difference.what for difference in between_runs(*runs)]


def set_at(path, value):
    def edit(tree):
        *parents, last = path.split(" ")
        for key in parents:
            tree = tree[int(key) if key.isdigit() else key]
        tree[last] = value

    return edit


@pytest.mark.parametrize(
    ("path", "value", "what"),
    [
        ("status", "failed", None),
        ("experiment workloads calls env ROWS", "10", "workloads.calls.env.ROWS"),
        ("experiment workloads calls build 0 command", "cc", "workloads.calls.build.0.command"),
        (
            "experiment workloads calls directory",
            "/home/there/bench/a",
            "workloads.calls.directory",
        ),
        ("experiment workloads calls warm_up", 1, "workloads.calls.warm_up"),
        ("experiment workloads calls static", False, None),
        ("experiment workloads calls static", True, "workloads.calls.static"),
        ("experiment target cpus", "4", "target.cpus"),
        ("experiment systems new env", {"A": "b"}, "$A"),
        ("experiment systems new counters", "/c", "systems.new.counters"),
        ("inputs files own/data", "b" * 64, "input own/data"),
        ("inputs files", {"own/deeper/data": "a" * 64}, None),
        ("systems new facts", {"compiler": "gcc 14"}, "compiler"),
        ("host", {"anything": "new"}, "host's anything"),
    ],
)
def test_each_difference_is_listed_and_a_move_is_none(tmp_path, path, value, what):
    assert differences(tmp_path, set_at(path, value)) == ([what] if what else [])


def test_a_table_shows_where_long_texts_differ(tmp_path):
    def command(end):
        return {"experiment": {"workloads": {"calls": {"command": "true " * 50 + end}}}}

    assert "true fewer" in report.markdown(gate_of(tmp_path, command("more"), command("fewer")))


def on(host, record=HARDWARE):
    return {"host": HOST | host, "record": record}


def over_ssh(host):
    target = {"kind": "ssh", "host": host}
    return {"record": HARDWARE | {"target": "ssh"}, "experiment": {"target": target}}


TWO_MACHINES = [
    (on({}), on({"memory": "4 GiB"})),
    (on({}), on({"processor": "2 × Chip"})),
    (on({"identity": "a"}), on({"identity": "b"})),
    (over_ssh("alpha.example"), over_ssh("beta.example")),
]


@pytest.mark.parametrize(("first", "second"), TWO_MACHINES)
def test_times_from_two_machines_are_not_compared(tmp_path, first, second):
    with pytest.raises(HarnessError, match="two machines"):
        gate_of(tmp_path, first, second, limit=None)


@pytest.mark.parametrize(
    ("first", "second", "passes"),
    [
        (on({"identity": "a"}), on({"identity": "a", "kernel": "6.2"}), True),
        (on({}), on({"identity": "a"}), True),
        (on({}), on({"kernel": "6.2"}), False),
        (on({"identity": "a"}, {}), on({"identity": "b", "memory": "4 GiB"}, {}), True),
    ],
)
def test_one_machine_or_a_count_of_instructions_is_compared(tmp_path, first, second, passes):
    assert gate_of(tmp_path, first, second).passed == passes


def dashboard(folder, runs):
    for number, options in enumerate(runs):
        usual = {"levels": {"t": 1}, "seed": number, "commit": number, "checks": HOLDS}
        make_run(folder / f"runs/{number:02}", **(usual | options))
    changes = build_site(folder / "runs", folder / "site", 1).changes
    text = (folder / "site/data.js").read_text()
    data = json.loads(json.loads(text[text.index("(") + 1 : text.rindex(")")]))
    assert ".example" not in text
    return changes, data["experiments"][0]


def now(experiment):
    return sorted(row["now"] for row in experiment["states"])


@pytest.mark.parametrize(("first", "second"), [*TWO_MACHINES, (on({}), on({"kernel": "5.10"}))])
def test_history_tells_machines_apart(tmp_path, first, second):
    slow = second | {"levels": {"t": 1.3}, "checks": {"guard": "allowed"}}
    worse = first | {"levels": {"t": 1.1}}
    changes, found = dashboard(tmp_path, [first] * 3 + [slow] * 3 + [first, slow] + [worse] * 3)
    change = one(changes, system="old")
    assert (change["before"]["name"], change["after"]["name"]) == ("06", "08")
    assert change["host"].startswith("machine 1 (")
    assert (len(found["lines"]), now(found)) == (6, ["FAILED", "ok"])


def runner(name, **options):
    return on({"identity": name}, {}) | options


FAILS = {"checks": {"guard": "allowed"}}


@pytest.mark.parametrize(
    ("runs", "states"),
    [
        ([runner("a"), runner("b", **FAILS), runner("c")], ["ok"]),
        ([runner("a"), runner("b", **FAILS), runner("c", commit=1)], ["FAILED"]),
        ([runner("a", **FAILS), runner("b")] * 2, ["FAILED", "ok"]),
        ([on({"memory": "1 GiB"}, {}) | FAILS, runner("b")], ["FAILED", "ok"]),
    ],
)
def test_counts_keep_one_line_over_runners_and_no_failure_is_hidden(tmp_path, runs, states):
    _, found = dashboard(tmp_path, runs)
    assert (len(found["lines"]), now(found)) == (3, states)


def test_survivors_make_no_change_point_and_their_failure_shows(tmp_path):
    half = {"levels": {"t": lambda block, _: 0.5 if block % 2 else "it timed out"}, "checks": {}}
    changes, found = dashboard(tmp_path, [{"checks": {}}] * 4 + [half] * 4)
    assert (changes, now(found)) == ([], ["FAILED", "FAILED"])


@pytest.mark.parametrize(("better", "then", "later"), [("higher", 9, 0), ("lower", 0, 9)])
def test_a_step_with_no_bound_is_a_change_for_the_worse(tmp_path, better, then, later):
    runs = [{"levels": {"t": level}, "better": better} for level in [then] * 3 + [later] * 2]
    change = one(dashboard(tmp_path, runs)[0], system="old")
    assert (change["verdict"], change["after"]["name"]) == ("worse", "03")


def test_a_machines_identity_gives_neither_its_name_nor_its_id(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(f"{name * 32}\n")
    found = [identity(tmp_path / name) for name in ("a", "a", "b", "absent")]
    assert found[0] == found[1] != found[2]
    assert (found[0] in "a" * 32, found[3]) == (False, "")
    assert socket.gethostname() not in host_facts().values()
