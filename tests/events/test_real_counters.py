"""Events from Linux's perf events: whichever this machine has, and an emulated processor's."""

import json
import subprocess

import pytest
from helpers import REPOSITORY, one

PROGRAM = """
    #include <sys/syscall.h>
    #include "measured.h"

    static void call(int count)
    {
        measured_begin();
        for (int i = 0; i < 3 * count; i++)
            syscall(SYS_getppid);
        measured_end();
        measured_operations(count);
    }

    int main(void)
    {
        for (int i = 0; i < 50000; i++)
            syscall(SYS_getppid);
        call(1000);
        measured_subtract();
        call(11000);
    }
"""
STUDY = """
    target: local
    repeats: 2
    systems: [only]
    workloads:
      calls:
        build:
          inputs: [calls.c, "${folder:benchmarks}/measured.h"]
          command: $CC $CFLAGS -o calls calls.c
          products: calls
        command: calls && echo >>runs
"""


def machine_has(event):
    argv = ["perf", "stat", "-x,", "-e", event, "true"]
    done = subprocess.run(argv, capture_output=True, timeout=60)
    return not done.returncode and done.stderr[:1].isdigit() and b":u" not in done.stderr


@pytest.fixture
def study(project):
    project.write(PROGRAM, "calls.c")
    project.write(STUDY)
    return project


def test_by_default_nothing_is_counted_and_nothing_runs_twice(study):
    assert [m["metric"] for m in study.run()["measurements"]] == ["time_seconds"]
    assert (study.folder / "runs").read_text() == "\n" * 2


def test_it_gives_the_events_that_the_machine_has_and_no_others(study):
    has_tracepoints = machine_has("raw_syscalls:sys_enter")  # perf mounts their file system.
    result = study.run("events=true")
    assert (study.folder / "runs").read_text() == "\n" * 4
    names = {m["metric"] for m in result["measurements"]}
    assert ("instructions" in names) == machine_has("instructions")
    assert ("kernel_entries" in names) == has_tracepoints
    if "kernel_entries" in names:
        entries = one(result["measurements"], metric="kernel_entries")
        assert (entries["value"], entries["unit"]) == (pytest.approx(3, abs=0.01), "events/op")
    assert any("No event was counted" in w for w in result["warnings"]) == (len(names) == 1)


def test_they_are_counted_over_ssh_too(study, sshd):
    has_tracepoints = machine_has("raw_syscalls:sys_enter")
    measured = study.run("target=ssh", "events=true", "repeats=1", *sshd.overrides())[
        "measurements"
    ]
    entries = [m["value"] for m in measured if m["metric"] == "kernel_entries"]
    assert entries == [pytest.approx(3, abs=0.01)] * has_tracepoints


def test_a_failure_of_the_second_execution_fails_the_sample(study):
    study.write(STUDY.replace("calls && echo >>runs", 'test -z "${HARNESS_MARKS-}"'))
    (failure,) = study.run("events=true", status=1)["failures"]
    assert failure["reason"].startswith("when it ran again to count its events: exit status 1")


@pytest.mark.events
def test_a_processors_own_counter_gives_the_instructions(project):
    """QEMU's arm64 has one, and none of misses."""
    project.write(f"""
        use: {REPOSITORY}/tests/events/known.yaml
        kernel: {{debian_image: linux-image-cloud-arm64, arch: aarch64}}
        workloads:
          known:
            command: real-counters "known $case"
            params: {{case: [instructions, calls]}}
            build:
              name: known
              inputs:
                - {REPOSITORY}/tests/events/known.c
                - {REPOSITORY}/guest/real-counters
                - {REPOSITORY}/guest/plugin/parts.c
                - {REPOSITORY}/guest/plugin/events.h
                - {REPOSITORY}/benchmarks/bench.h
                - {REPOSITORY}/benchmarks/measured.h
              command: |
                $CC $CFLAGS -o known known.c
                $CC $CFLAGS -o real-counters main.c counters.c parts.c
              products: [known, real-counters]
    """)
    project.run()
    loop, calls = (json.loads(sample["stderr"]) for sample in project.stored())
    assert loop["events"]["user_instructions"] / loop["operations"] == pytest.approx(10, rel=0.01)
    assert calls["events"]["kernel_entries"] / calls["operations"] == pytest.approx(1, rel=0.01)
    assert "cache_misses" not in loop["events"]
