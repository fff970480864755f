"""Each metric knows the step of the last digit that it was printed with."""

import pytest
from helpers import FIXTURES
from hypothesis import given
from hypothesis import strategies as st

from harness.model.declared_parser import DeclaredParser
from harness.parsers import Invalid, find_parser
from harness.parsers.printed import Printed, number, with_zeros_restored


@pytest.mark.parametrize(
    ("printed", "resolution"),
    [
        ("0.01 s", 0.01),
        ("0.00 s", 0.01),
        ("1000 ms", 0.001),
        ("1.2e3 s", 100),
        ("-2.50E-3 us", 1e-11),
        ("5. min", 60),
        ("40 1/s", 1),
        ("200 MB", 1e6),
        ("1.001 kB", 1),
        ("2.25 cycles", 0.01),
        ("1e3 count", 1000),
        ("12 count", 0),
        ("12 B", 0),
        ("12 cycles", 0),
    ],
)
def test_a_metric_line(printed, resolution):
    found = find_parser("metrics")(f"metric: m {printed}")
    assert found["m"].resolution == pytest.approx(resolution, rel=1e-9, abs=0)


@pytest.mark.parametrize("where", [{"json": "took"}, {"regex": r": ([\d.]+)"}])
@pytest.mark.parametrize("text", ['{"took": 1.50}', '{\n"took": 1.50\n}'])
def test_a_declared_parser_keeps_trailing_zeros(where, text):
    declared = DeclaredParser.model_validate({"metrics": {"m": {"unit": "ms", **where}}})
    assert find_parser(declared)(text)["m"].resolution == pytest.approx(1e-5)


@pytest.mark.parametrize(
    ("file", "metric", "resolution"),
    [
        ("wrk/latency.txt", "latency_mean_seconds", 1e-5),
        ("wrk/latency.txt", "bytes_per_second", 0.01 * 2**20),
        ("wrk/latency.txt", "requests", 0),
        ("ab/clean.txt", "latency_p99_seconds", 0.001),
        ("bombardier/text.txt", "requests_per_second", 0.01),
        ("bombardier/result.json", "requests", 0),
        ("db-bench/rocksdb.txt", "readrandom.seconds_per_op", 1e-9),
        ("memcaslap/clean.txt", "requests_per_second", 1),
        ("npb/3.4-omp-is.txt", "time_seconds", 0.01),
        ("osbench/threads.txt", "seconds_per_op", 1e-12),
        ("redis-benchmark/quiet.txt", "GET.requests_per_second", 0.01),
    ],
)
def test_a_tools_report(file, metric, resolution):
    path = FIXTURES / "tools" / file
    found = find_parser(path.parent.name)(path.read_text())
    assert found[metric].resolution == pytest.approx(resolution, rel=1e-9, abs=0)


def test_a_quotient_carries_the_relative_steps():
    assert Printed(1000, 0).per(number("0.50")) == Printed(2000, 40)
    assert number("10").per(number("2.0")) == Printed(5, 0.75)


@given(
    values=st.lists(st.floats(1e-6, 1e9), min_size=1, max_size=8),
    form=st.sampled_from(["{:.2f}", "{:.0f}", "{:.3g}", "{:g}", "{:.1e}"]),
)
def test_the_truth_is_within_half_a_step(values, form):
    texts = map(form.format, values)
    saved = [text.rstrip("0") if "." in text and "e" not in text else text for text in texts]
    restored = with_zeros_restored(list(map(number, saved)))
    for value, one in zip(values, restored, strict=True):
        assert abs(one.value - value) <= one.step * 0.5001


@pytest.mark.parametrize(
    ("texts", "steps"),
    [
        ("11.98 12 12.1", [0.01, 0.01, 0.01]),
        ("9.99 10 10.1", [0.01, 0.1, 0.1]),
        ("0.01 0.01 0", [0.01, 0.01, 0.01]),
    ],
)
def test_dropped_zeros_are_seen_from_the_neighbours(texts, steps):
    restored = with_zeros_restored(list(map(number, texts.split())))
    assert [one.step for one in restored] == pytest.approx(steps)


@pytest.mark.parametrize("text", ["", ".", "e3", "1e", "1_000", "0e999", "1e" + "9" * 5000])
def test_what_is_no_number(text):
    with pytest.raises(Invalid, match="finite number"):
        number(text)
