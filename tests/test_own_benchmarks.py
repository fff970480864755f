"""Parsers that are declared in YAML, suites, and the driver of the Phoronix Test Suite."""

import shutil

import pytest
from helpers import FIXTURES, harness, one

from harness.model.declared_parser import DeclaredParser
from harness.parsers import Invalid, find_parser

STUDY = r"""
    target: local
    repeats: 2
    systems: {baseline: {env: {N: "2"}}, slow: {env: {N: "3"}}}
    workloads:
      mine:
        build: {inputs: bench.c, command: $CC $CFLAGS -o bench bench.c, products: bench}
        command: bench $N
        parser:
          fail_if: ^ERROR
          metrics:
            latency: {json: latency.99.9, unit: ms}
            frames: {regex: 'drew (\S+) frames', unit: fps, better: higher}
    suites:
      more: {workloads: {other: {command: "true"}}}
"""
BENCH = r"""
    #include <stdio.h>
    int main(int argc, char **argv)
    {
        printf("[INFO] drew 60 frames\n{\n \"latency\": {\"99.9\": %s}\n}\n", argv[argc - 1]);
    }
"""


def test_a_benchmark_needs_only_yaml(project):
    project.write(STUDY)
    project.write(BENCH, "bench.c")
    report = project.run("suite=more")
    latency = one(report["comparisons"], metric="latency")
    assert (latency["value"], latency["cost"]) == pytest.approx((0.003, 1.5))
    assert one(report["measurements"], system="slow", metric="frames")["unit"] == "fps"
    assert one(report["comparisons"], workload="other")
    assert list(project.load().workloads) == ["mine"]
    harness("report", project.run_dir)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (", unit: ms", "", "No unit is assumed"),
        (", better: higher", "", "lower or higher"),
        (r"(\S+)", r"\S+", "needs one group"),
        ("json:", "jsno:", "parser.metrics.latency: unknown key 'jsno'. Did you mean json"),
        ("fail_if: ^ERROR", "fail_if: (", "not a regular expression"),
        ("suites:", "suite: most\n    suites:", "no suite 'most'"),
    ],
)
def test_mistakes(project, old, new, error):
    project.write(STUDY.replace(old, new))
    project.write(BENCH, "bench.c")
    assert error in " ".join(
        harness(*project.arguments(), status=2).stderr.replace("'json'", "json").split()
    )


@pytest.mark.parametrize(
    ("declared", "output", "expected"),
    [
        ({"regex": r"t=([\d.]+) ?(?P<unit>\w+)$"}, "t=\x1b[1m2\x1b[0m min\r\n", 120),
        ({"regex": r"t=([\d.]+) ?(?P<unit>\w+)"}, "t=2 fortnights", "unknown unit"),
        ({"regex": r"t=(\d+)", "unit": "s"}, "t=1,234", "longer number"),
        ({"regex": r"t=([\d.]+)", "unit": "s"}, "t=1.5e3", "longer number"),
        ({"regex": r"t.*(\d+) s", "unit": "s"}, "t: 1234 s", "longer number"),
        ({"regex": r"(\d+) s", "unit": "s"}, "1 234 s", "longer number"),
        ({"regex": r"t=(\d+)", "unit": "s"}, "t=1:03", "longer number"),
        ({"regex": r"took.*?([\d.]+) ms", "unit": "s"}, "took 1,050 ms", "longer number"),
        ({"regex": r"time.*?([\d.]+)s", "unit": "s"}, "time 1m2.0s", "longer number"),
        ({"regex": r"t=(\d+).*ms", "unit": "s"}, "t=1,050 ms", "longer number"),
        ({"json": "t", "unit": "s"}, '[[1. 0.]\n{"t": 3}', 3),
        ({"regex": r"^\d+,(\d+),", "unit": "s"}, "1,2,3", 2),
        ({"regex": r"(\d+) s", "unit": "s"}, "1.5 s", "longer number"),
        ({"regex": r"t=(\d+)", "unit": "s"}, "t=1\nt=2", "2 values"),
        ({"regex": r"t=(\d+)", "unit": "s", "pick": "last"}, "t=1\nt=2", 2),
        ({"regex": r"t=(\S+)", "unit": "s"}, "t=nan", "not a finite number"),
        ({"json": "runs.1.t", "unit": "MiB"}, 'hi\n{"runs": [{"t": 1}, {"t": "2"}]}', 2**21),
        ({"json": "t", "unit": "s"}, '{"t": 1}\n{"t": 2}', "2 values"),
        ({"json": "t", "unit": "s"}, '{"t": true}', "not a finite number"),
        ({"json": "t", "unit": "s"}, '{"all": [\n{"t": 1}', "cut short"),
        ({"json": "t", "unit": "s"}, "{}", "nothing for"),
        ({"json": "t", "unit": "s"}, '{"t": 1}\nERROR', "fail_if"),
    ],
)
def test_declared_parsers(declared, output, expected):
    parse = find_parser(DeclaredParser(metrics={"t": declared}, fail_if="^ERROR"))
    if isinstance(expected, str):
        with pytest.raises(Invalid, match=expected):
            parse(output)
    else:
        assert parse(output)["t"].value == expected


PHORONIX = """
    target: local
    repeats: 1
    systems: {baseline: {}}
    workloads:
      phoronix: {directory: ., params: {profile: checksum}}
"""


@pytest.mark.phoronix
def test_the_real_phoronix_test_suite(project):
    shutil.copytree(FIXTURES / "phoronix-profile", project.folder / "checksum")
    project.write(PHORONIX)
    report = project.run("+workloads.phoronix.env.PRESET_OPTIONS=checksum.algorithm=MD5")
    assert one(report["measurements"])["metric"] == "local/checksum Algorithm: MD5.seconds"


def test_the_phoronix_driver_says_what_to_install(project):
    project.write(PHORONIX)
    report = project.run("+workloads.phoronix.env.PHORONIX=/nowhere", status=1)
    assert "Install the Phoronix Test Suite" in one(report["failures"])["reason"]
