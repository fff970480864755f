"""What the analysis makes of events, of waiting, and of times that are counts of instructions."""

import json
import random
import re

import pytest
from helpers import REFERENCE, harness, one
from made_up import make_run

from harness.analysis import clock
from harness.analysis.gate import compare_runs
from harness.analysis.result import analyse
from harness.report.dashboard import build_site
from harness.store.reader import Run

QUIET = {"instructions": 400, "kernel_entries": 1, "tlb_flushes": 0, "tlb_misses": 0.01}
PARSED = {"workloads": {"calls": {"parser": "metrics", "params": {"test": ["call"]}}}}


def with_events(
    path, events=None, *, own=None, idle=None, kernel="a", jitter=0, unit="events/op", **changes
):
    """`events`, `own` and `idle` are `new`'s. The other system has QUIET's, and never waits."""
    make_run(
        path,
        {"call": lambda *_: 4e-7},
        noise=0,
        record={"facts": {"image hash": kernel}},
        **changes,
    )
    generator = random.Random(str(path.name))
    for file in sorted(path.glob("blocks/*")):
        lines = [json.loads(line) for line in file.read_text().splitlines()]
        for line in lines:
            is_new = line["system"] == "new"
            line["metrics"] |= {name: dict(metric) for name, metric in (own or {}).items()}
            for name, value in (QUIET | (events or {}) if is_new else QUIET).items():
                value *= generator.lognormvariate(0, jitter if name != "instructions" else 0)
                line["metrics"][name] = {"value": value, "unit": unit, "better": "lower"}
            if is_new and idle:
                line["idle_share"] = idle
                line["metrics"]["time"]["value"] /= 1 - idle
        file.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def costs(path):
    return {c.metric: c for c in analyse(Run(path)).comparisons}


def problems(tmp_path, percent=1, **later):
    gate = compare_runs(
        [with_events(tmp_path / "a"), with_events(tmp_path / "b", **later)], percent
    )
    assert not gate.unjudged
    return [finding.name.split()[0] for finding in gate.problems]


def test_an_event_that_rises_from_zero_is_worse_and_keeps_its_true_values(tmp_path):
    found = costs(with_events(tmp_path / "run", {"tlb_flushes": 1}))
    flushes = found["tlb_flushes"]
    assert (flushes.verdict, flushes.baseline_value, flushes.value) == ("worse", 0, 1)
    assert found["kernel_entries"].verdict == found["tlb_misses"].verdict == "same"
    assert found["time"].headline and not flushes.headline


def test_an_event_too_rare_to_matter_is_the_same_whatever_its_ratio(tmp_path):
    found = costs(with_events(tmp_path / "run", {"tlb_flushes": 0.001, "tlb_misses": 0.2}))
    assert found["tlb_flushes"].verdict == found["tlb_misses"].verdict == "same"


def test_events_weaken_no_other_verdict(tmp_path):
    plain = make_run(tmp_path / "plain", {"call": 4e-7}, noise=0.02)
    before = costs(plain)["time"].corrected_interval
    for file in plain.glob("blocks/*"):
        event = '"metrics": {"atomics": {"value": 3, "unit": "events/op", "better": "lower"}, '
        file.write_text(file.read_text().replace('"metrics": {', event))
    after = costs(plain)
    assert after["time"].corrected_interval == before
    assert after["time"].headline and "atomics" in after


def test_the_gate_fails_on_a_flush_that_adds_under_one_percent_of_instructions(tmp_path):
    assert problems(tmp_path, events={"tlb_flushes": 1, "instructions": 402}) == ["tlb_flushes"]


@pytest.mark.parametrize(("percent", "failing"), [(1, ["tlb_misses"]), (10, [])])
def test_an_event_fails_the_gate_only_if_it_could_be_worth_the_limit(tmp_path, percent, failing):
    assert problems(tmp_path, percent, events={"tlb_misses": 2}) == failing


@pytest.mark.parametrize(
    ("kernel", "before", "after", "verdict"),
    [
        ("a", 50, 55, "worse"),
        ("b", 50, 55, "inconclusive"),
        ("b", 0.5, 5.5, "inconclusive"),
        ("b", 5.5, 0.5, "inconclusive"),
        ("b", 0.5, 20, "worse"),
    ],
)
def test_misses_may_move_with_where_another_kernels_code_lies(
    tmp_path, kernel, before, after, verdict
):
    earlier = with_events(tmp_path / "a", {"tlb_misses": before})
    later = with_events(tmp_path / "b", {"tlb_misses": after}, kernel=kernel)
    gate = compare_runs([earlier, later], 1)
    misses = [c for c in gate.runs[0].comparisons if (c.system, c.metric) == ("new", "tlb_misses")]
    assert [c.verdict for c in misses] == [verdict]
    assert gate.passed == (verdict != "worse")


def test_noisy_events_never_keep_the_gate_from_passing(tmp_path):
    runs = [with_events(tmp_path / name, {"tlb_misses": 50}, jitter=0.5) for name in "ab"]
    gate = compare_runs(runs, 1)
    assert gate.passed and gate.smallest_visible[0] < 2


def test_the_dashboard_marks_a_new_flush_and_no_flicker_of_a_rare_one(tmp_path):
    flushes = [0, 0.001, 0, 0, 0.002, 0, 1, 1, 1, 1]
    for commit, count in enumerate(flushes):
        with_events(tmp_path / f"runs/{commit}", {"tlb_flushes": count}, commit=commit)
    (change,) = build_site(tmp_path / "runs", tmp_path / "site", 1).changes
    assert (change["metric"], change["after"]["name"]) == ("tlb_flushes", "6")


def test_runs_with_far_more_work_hide_no_flush_from_the_dashboard(tmp_path):
    heavy, flush = {"instructions": 40_000}, {"tlb_flushes": 1}
    history = [heavy, {}, {}, flush, flush, flush, flush | heavy]
    for commit, events in enumerate(history):
        with_events(tmp_path / f"runs/{commit}", events, commit=commit)
    changes = build_site(tmp_path / "runs", tmp_path / "site", 1).changes
    assert one(changes, metric="tlb_flushes")["after"]["name"] == "3"


def test_a_time_with_waiting_in_it_has_no_cost_and_the_instructions_stand_in(tmp_path):
    run = with_events(tmp_path / "run", {"instructions": 440}, idle=0.5)
    found = costs(run)
    assert "time" not in found
    assert found["instructions"].headline
    assert found["instructions"].cost == pytest.approx(1.1)
    assert "idle for up to 50.0%" in analyse(Run(run)).warnings[0]


def test_waiting_that_starts_in_a_later_run_is_named_and_is_no_cost(tmp_path):
    runs = [with_events(tmp_path / "a"), with_events(tmp_path / "b", idle=0.5)]
    for pair in (runs, runs[::-1]):
        assert compare_runs(pair, 1).passed
    assert any("now waits" in text for text in compare_runs(runs, 1).runs[0].warnings)


def test_a_whole_commands_instructions_stand_in_for_nothing(tmp_path):
    runs = [with_events(tmp_path / n, idle=0.5, unit="events", experiment=PARSED) for n in "ab"]
    assert costs(runs[0]) == {}
    assert "marks its measured part" in analyse(Run(runs[0])).warnings[0]
    assert "the guest waited" in compare_runs(runs, 1).unjudged[0].doubt


def test_more_events_in_a_set_time_are_no_regression(tmp_path):
    runs = [
        with_events(tmp_path / name, {"kernel_entries": count}, unit="events", experiment=PARSED)
        for name, count in (("a", 1000), ("b", 2000))
    ]
    assert compare_runs(runs, 1).passed


@pytest.mark.parametrize(("cpus", "has_cost"), [(1, True), (2, False)])
def test_a_server_has_its_own_cost_only_on_one_processor(tmp_path, cpus, has_cost):
    own = {"server_seconds_per_request": {"value": 1e-7, "unit": "s", "better": "lower"}}
    target = {"target": {"kind": "qemu", "cpus": cpus}}
    run = with_events(tmp_path / "run", own=own, experiment=target)
    assert ("server_seconds_per_request" in costs(run)) == has_cost


def test_the_gate_cannot_judge_waiting_with_no_instructions_to_stand_in(tmp_path):
    runs = [make_run(tmp_path / name, {"call": 1e-6}) for name in "ab"]
    for file in runs[1].glob("blocks/*"):
        file.write_text(file.read_text().replace('"idle_share": 0', '"idle_share": 0.3'))
    assert "the guest waited" in compare_runs(runs, 1).unjudged[0].doubt


@pytest.mark.parametrize(
    ("name", "has_cost"),
    [
        ("latency_p99_seconds", False),
        ("GET.latency_p99_seconds", False),
        ("p50", False),
        ("p999_ms", False),
        ("99th_percentile", False),
        ("latency_99th", False),
        ("ecdsa_p256_sign", True),
        ("pct_done", True),
        ("latency_seconds", True),
        ("step10_seconds", True),
    ],
)
@pytest.mark.parametrize("fidelity", ["instruction-count", "hardware"])
def test_no_percentile_has_a_verdict_where_instructions_are_counted(
    tmp_path, name, has_cost, fidelity
):
    run = with_events(tmp_path / "run", own={name: {"value": 1e-3, "unit": "s", "better": "lower"}})
    manifest = run / "run.json"
    manifest.write_text(manifest.read_text().replace("instruction-count", fidelity))
    assert (name in costs(run)) == (has_cost or fidelity == "hardware")


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (("seconds_per_op", 2e-7, "s"), ("instructions_per_op", 200, "instructions")),
        (("time_seconds", 1, "s"), ("total_instructions", 1e9, "instructions")),
        (("lap_ms", 1e-3, "s"), ("lap_instructions", 1e6, "instructions")),
        (("requests_per_second", 2e4, "1/s"), ("instructions_per_request", 5e4, "instructions")),
        (("GET.ops_per_second", 1e6, "1/s"), ("GET.instructions_per_op", 1e3, "instructions")),
        (("bytes_per_second", 5e8, "B/s"), ("instructions_per_byte", 2, "instructions/B")),
        (("speed", 100, "Mop/s"), ("instructions_for_speed", 1e7, "instructions/Mop")),
        (("text_bytes", 7, "B"), ("text_bytes", 7, "B")),
    ],
)
def test_a_time_or_a_rate_is_shown_as_instructions(stored, shown):
    metric, value, unit = stored
    found = (
        clock.shown_name(metric, unit),
        clock.shown_value(value, unit),
        clock.shown_unit(unit, None),
    )
    assert found == (shown[0], pytest.approx(shown[1]), shown[2])


def test_no_view_of_an_instruction_count_says_seconds_but_its_json_does(tmp_path):
    runs = [tmp_path / "runs" / name for name in "ab"]
    for run in runs:
        harness("export", "--results-only", "-o", run, REFERENCE / "quickstart")
    views = [harness("report", runs[0]).stdout, harness("compare", *runs, "--fail-above=1").stdout]
    views += [file.read_text() for file in runs[0].glob("tables/*") if file.suffix != ".csv"]
    page = (runs[0] / "report.html").read_text()
    views.append(re.sub(r"<style.*?</style>|base64,[^\"]*", "", page, flags=re.DOTALL))
    build_site(tmp_path / "runs", tmp_path / "site", 1)
    data = (tmp_path / "site/data.js").read_text()
    views.append(re.sub(r"stored_unit[^,]*", "", data))  # That is never shown.
    for view in views:
        assert not re.search(r"second|\d ?[mµn]?s\b|\d ?[kMG]?/s\b", view)
    stored = json.loads(harness("report", runs[0], "--json").stdout)["comparisons"]
    assert one(stored, params={"test": "files"}, headline=True)["metric"] == "seconds_per_op"
