import json
import math

import pytest
from helpers import FIXTURES
from hypothesis import given
from hypothesis import strategies as st

from harness.parsers import Invalid, counters, find_parser

WRK = (FIXTURES / "tools/wrk/latency.txt").read_text()
BOMBARDIER = (FIXTURES / "tools/bombardier/result.json").read_text()
GOOD = {"wrk": WRK, "bombardier": BOMBARDIER, "metrics": "metric: t 1.5 ms\n"}


def values(parser, text):
    return {name: metric.value for name, metric in find_parser(parser)(text).items()}


def test_wrk():
    assert values("wrk", WRK) == pytest.approx(
        {
            "requests_per_second": 10157.25,
            "bytes_per_second": 99.21 * 2**20,
            "latency_mean_seconds": 0.0015,
            "latency_p99_seconds": 0.00208,
            "requests": 1983,
        }
    )


def test_bombardier():
    result = json.loads(BOMBARDIER)["result"]
    found = values("bombardier", f"Bombarding...\n{BOMBARDIER}")
    assert found["requests"] == 2000
    assert found["requests_per_second"] == pytest.approx(2000 / result["timeTakenSeconds"])
    assert found["latency_p99_seconds"] == pytest.approx(
        result["latency"]["percentiles"]["99"] / 1e6
    )


def test_metric_lines_convert_units_and_know_directions():
    found = find_parser("metrics")("hi\nmetric: t 2 us\r\nmetric: r 5 1/s\nmetric: n 3 count lower")
    assert list(found.values()) == [
        (2e-6, "s", "lower", 1e-6),
        (5, "1/s", "higher", 1),
        (3, "count", "lower", 0),
    ]


@pytest.mark.parametrize(
    ("parser", "text", "reason"),
    [
        ("wrk", WRK + "  Non-2xx or 3xx responses: 3\n", "Non-2xx"),
        ("wrk", WRK + "  Socket errors: connect 0, read 1, write 0, timeout 0\n", "Socket errors"),
        ("wrk", WRK.replace("1983 requests", "0 requests"), "no request"),
        ("wrk", WRK.replace("10157.25", "-nan"), "not a finite number"),
        ("wrk", WRK.replace("1.50ms", "1.50xs"), "unknown unit"),
        ("wrk", WRK[: WRK.index("Transfer")], "no complete"),
        ("bombardier", BOMBARDIER.replace('"req5xx":0', '"req5xx":1'), "failed requests"),
        ("bombardier", BOMBARDIER[:-20], "no complete"),
        ("metrics", "metric: t 1 fortnight", "unknown unit"),
        ("metrics", "metric: t inf s", "not a finite number"),
        ("metrics", "metric: t 1 s\nmetric: t 2 s", "twice"),
        ("metrics", "all done", "no `metric"),
    ],
)
def test_a_bad_run_gives_no_number(parser, text, reason):
    with pytest.raises(Invalid, match=reason):
        values(parser, text)


@pytest.mark.parametrize("parser", GOOD)
@given(
    start=st.floats(0, 1), length=st.integers(0, 20), junk=st.text('0.-e"{}[],: \nx', max_size=6)
)
def test_damaged_output_is_read_or_refused(parser, start, length, junk):
    cut = int(start * len(GOOD[parser]))
    try:
        found = values(parser, GOOD[parser][:cut] + junk + GOOD[parser][cut + length :])
    except Invalid as error:
        assert str(error)
    else:
        assert found and all(map(math.isfinite, found.values()))


def test_a_counter_needs_a_whole_line_before_and_after():
    found = counters.rises("a 1\nb: 5\ncut 1", "a 4\nb: 5\ncut 1234\nnew 9\n")
    assert {name: metric.value for name, metric in found.items()} == {
        "counters.a": 3,
        "counters.b": 0,
    }
    with pytest.raises(Invalid):
        counters.rises("", "a 4\n")
