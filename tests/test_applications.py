"""The equivalents of the Phoronix tests, on Debian's real programs. Each is also made to fail."""

import importlib.util
import json
import os
import re
import shutil
import subprocess

import platformdirs
import pytest
from helpers import FIXTURES, REPOSITORY, one

from harness.build.tools import missing_packages
from harness.model.job import Execution
from harness.model.workload import Workload
from harness.parsers import Invalid, find_parser
from harness.runner.plan import Plan
from harness.workloads import family_of

APPLICATIONS = REPOSITORY / "benchmarks/applications"
HEADLINES = {
    "openssl": "signs_per_second",
    "python": "seconds_per_round",
    "git": "seconds_per_round",
    "kernel-compile": "seconds_per_build",
    "redis": "server_seconds_per_request",
    "apache": "server_seconds_per_request",
    "memcached": "server_seconds_per_request",
}
SERVERS = ("redis", "apache", "memcached")


def run_locally(project, workloads, systems=("a",), status=0):
    study = {"target": "local", "effort": 1, "systems": systems, "workloads": workloads}
    project.write(json.dumps(study, ensure_ascii=False))
    if missing := missing_packages(Plan(project.load()).needs()):
        pytest.skip(f"needs the Debian packages {' '.join(missing)}")
    project.run("repeats=1", status=status)
    return project.stored()


def require_failures(project, cases):
    """Each case is a workload and the reason for its failure. They share one run, to save time."""
    workloads = {f"case-{number}": workload for number, (workload, _) in enumerate(cases)}
    samples = run_locally(project, workloads, status=1)
    for name, (_, reason) in zip(workloads, cases, strict=True):
        sample = one(samples, workload=name)
        assert reason in (sample["failure"] or "it passed"), name
        assert not sample["metrics"]


def wrapping(project, program, script):
    """Variables under which the script stands in for the program, which is then at $REAL."""
    wrapper = project.write(f"#!/bin/sh\n{script}\n", f"bin/{program}", executable=True)
    return {"PATH": f"{wrapper.parent}:{os.environ['PATH']}", "REAL": shutil.which(program) or ""}


@pytest.fixture
def usual_cache(monkeypatch):
    """It already holds Linux's source and the unpatched kernel."""
    monkeypatch.setenv("HARNESS_CACHE", str(platformdirs.user_cache_path("harness")))


def test_none_passes_for_a_phoronix_result(project):
    project.write(f"systems: [a]\nworkloads: [{', '.join(HEADLINES)}, nginx, tcp-messages]")
    for name, workload in project.load().workloads.items():
        (notes,) = workload.notes
        assert "not a Phoronix result" in notes
        assert "not a Phoronix result" in workload.description
        assert ("equivalent" in workload.description) == (name != "memcached")
        assert workload.category == ("micro" if name == "tcp-messages" else "application")


def test_they_run_on_the_host(project):
    settings = project.write("[commit]\ngpgsign = true\n", "settings")
    users_own = {"GIT_CONFIG_GLOBAL": str(settings), "GIT_DIR": "/absent", "GIT_AUTHOR_NAME": "x"}
    workloads = {name: {} for name in HEADLINES if name != "kernel-compile"}
    workloads |= {"git": {"env": users_own}, "openssl": {"env": {"HARNESS_EFFORT": "2"}}}
    samples = run_locally(project, workloads)
    assert {sample["workload"] for sample in samples} == set(workloads)
    for sample in samples:
        headline, *others = sample["metrics"]
        assert headline == HEADLINES[sample["workload"]]
        assert sample["metrics"][headline]["value"] > 0
        assert ("requests_per_second" in others) == (sample["workload"] in SERVERS)
        assert "idle_share" not in others
    assert "+R1:50:4096:" in one(samples, workload="openssl")["stdout"]


def test_the_servers_listen_on_loopback_alone(project):
    command = "echo $PORT; cat /proc/net/tcp* /proc/net/udp*"
    workloads = {f"{name}-sockets": {"use": name, "command": command} for name in SERVERS}
    for sample in run_locally(project, workloads, status=1):
        port, *sockets = sample["stdout"].splitlines()
        addresses = {row.split()[1] for row in sockets}
        ending = f":{int(port):04X}"
        assert {a for a in addresses if a.endswith(ending)} == {f"0100007F{ending}"}


def test_a_wrong_signature_or_a_lost_merge_fails(project, tmp_path):
    source = FIXTURES / "applications/bad-signature.c"
    argv = ["gcc", "-shared", "-fPIC", "-o", tmp_path / "bad.so", source]
    subprocess.run(argv, check=True, timeout=60)
    preload = f'LD_PRELOAD="$LD_PRELOAD {tmp_path}/bad.so" exec "$REAL" "$@"'
    spoiling = wrapping(project, "openssl", preload)
    lossy = wrapping(project, "git", '[ "$1" = merge ] || exec "$REAL" "$@"')
    cases = [
        ({"use": "openssl", "env": spoiling | {"FIRST_BAD": "1"}}, "does not verify"),
        ({"use": "openssl", "env": spoiling | {"FIRST_BAD": "9"}}, "signatures of one text differ"),
        ({"use": "git", "env": lossy}, "wrong result: the hash of round 1"),
    ]
    require_failures(project, cases)


def test_a_wrong_answer_of_the_interpreter_fails(monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    spec = importlib.util.spec_from_file_location("x", APPLICATIONS / "python/interpreter.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.add = lambda first, second=1: first - second
    with pytest.raises(SystemExit, match="wrong result: calls"):
        module.run_round()


def test_a_server_that_misbehaves_fails(project):
    def case(name, reason, server=None, **params):
        return {"use": name, "params": params} | ({"server": server} if server else {}), reason

    empty_redis = "redis-server --bind 127.0.0.1 --port $PORT --dir $SERVER_DIR"
    small_memcached = "memcached -l 127.0.0.1 -p $PORT -u nobody -m 4"
    cases = [
        case("redis", "the number of misses is '100032'", empty_redis, test="GET", pipeline=64),
        case("redis", "OOM command not allowed", f"{empty_redis} --maxmemory 1", test="SET"),
        case("redis", "pipeline must be a whole number above 0", test="GET", pipeline=0),
        case("apache", "a reply is '999'", "size=999 sh apache/start.sh", keep_alive="on"),
        case("apache", "keep_alive must be on or off", keep_alive="maybe"),
        case("memcached", "memcaslap reported", small_memcached, size=20000),
    ]
    require_failures(project, cases)


def memcaslap_output(name):
    return (FIXTURES / f"tools/memcaslap/{name}.txt").read_text()


def test_memcaslaps_report():
    for name, requests, rate in [("clean", 2000, 8613), ("timed-with-statistics", 29121, 14559)]:
        metrics = find_parser("memcaslap")(memcaslap_output(name))
        assert (metrics["requests"].value, metrics["requests_per_second"].value) == (requests, rate)


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (re.sub("<.*ERROR.*", "", memcaslap_output("failed-misses")), "reported get_misses"),
        (memcaslap_output("failed-no-server"), "no reply"),
        (memcaslap_output("failed-out-of-memory"), "SERVER_ERROR out of memory"),
        (memcaslap_output("clean").replace("failed: 0", "failed: 1"), "verify_failed: 1"),
        (memcaslap_output("clean").replace("Ops: 2000", "Ops: 1984"), "after 1984 of 2000"),
        (memcaslap_output("clean")[:-20], "no complete"),
        (memcaslap_output("clean") * 2, "2 runs"),
    ],
    ids=["misses", "no-server", "error", "wrong-value", "stopped", "cut-short", "twice"],
)
def test_a_failed_run_of_memcaslap_is_invalid(output, reason):
    with pytest.raises(Invalid, match=reason):
        find_parser("memcaslap")(output)


def test_a_measured_idle_share_replaces_the_estimate():
    family = family_of(Workload(command="a", family="server", server="b", parser="metrics"))
    stdout = "metric: requests 10 count\nmetric: GET.requests_per_second 10 1/s\n"
    usage = "with-server: server_ns=500000000 client_ns=250000000\n"
    metrics, estimate = family.read(Execution(None, stdout, usage, 2, 0.9))
    assert (metrics["requests_per_second"].value, estimate) == (10, 0.25)
    stdout += "metric: idle_share 0.5 ratio\n"
    assert family.read(Execution(None, stdout, usage, 2, 0.9))[1] == 0.5
    assert family.read(Execution(None, stdout, usage, 2, None))[1] is None


@pytest.mark.kernel_build
def test_objects_are_compared_by_bytes_or_for_another_compiler_by_symbols(project, usual_cache):
    script = '[ "$1" != --version ] || [ -z "$VERSION" ] || exec echo "$VERSION"\n'
    env = wrapping(project, "gcc", script + 'exec "$REAL" "$@" $FLAGS')
    variants = {
        "same": {},
        "other-code": {"FLAGS": "-Os"},
        "other-compiler": {"FLAGS": "-Os", "VERSION": "other"},
        "other-symbols": {"FLAGS": "-Dsort_r=renamed", "VERSION": "other"},
    }
    # A system's variables would reach the build of the objects to compare with, too.
    workloads = {
        name: {"use": "kernel-compile", "env": env | more} for name, more in variants.items()
    }
    samples = run_locally(project, workloads, status=1)
    assert "same bytes" in one(samples, workload="same", failure=None)["stdout"]
    assert "same symbols" in one(samples, workload="other-compiler", failure=None)["stdout"]
    assert "the bytes of lib-" in one(samples, workload="other-code")["failure"]
    assert "the symbols of lib-sort.o" in one(samples, workload="other-symbols")["failure"]


@pytest.mark.kernel_build
def test_all_run_in_one_guest_with_no_idle_time_and_repeat_between_seeds(project, usual_cache):
    workloads = {name: {} for name in [*HEADLINES, "nginx"]}
    pausing = "measure-idle sh -c 'sleep 5 && sh apache/load.sh'"
    workloads["pausing"] = {"use": "apache", "command": pausing}
    target = {"accel": "icount", "memory_mib": 1280}
    project.write(json.dumps({"target": target, "systems": ["a"], "workloads": workloads}))
    project.run("repeats=2", "seed=1", timeout=3600)
    samples = project.stored()
    assert {sample["workload"] for sample in samples} == set(workloads)
    for first in (sample for sample in samples if sample["block"] == 1):
        name = first["workload"]
        second = one(samples, block=2, workload=name, params=first["params"])
        values = [next(iter(s["metrics"].values()))["value"] for s in (first, second)]
        # Redis hashes its commands with a random key, and each collision adds 2% to a request.
        spread = 0.1 if name == "redis" else 0.01
        assert values[0] == pytest.approx(values[1], rel=spread), name
        for sample in (first, second):
            assert (sample["idle_share"] > 0.01) == (name == "pausing"), name
