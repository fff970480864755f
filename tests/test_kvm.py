"""Guests under real KVM. Where it is nested in an emulator, their times mean nothing."""

import json
import shlex

import kvm_host
import platformdirs
import pytest
from helpers import HARNESS, harness, one

pytestmark = pytest.mark.kvm

FIDELITY = "emulated" if kvm_host.IS_NESTED else "hardware"
BRIEF = ["repeats=1", "effort=1", "seed=1", "target.boot_timeout=1800"]
# Once the guest is up: QEMU's memory in kB, and where each virtual processor may run.
WATCH = r"""
until grep -qs 'watch me' run/logs/0001-*; do sleep 1; done
qemu=$(dirname "$(grep -l '^qemu-system' /proc/[0-9]*/comm | tail -n 1)")
sed -n 's/^RssAnon:\s*\([0-9]*\).*/\1/p' "$qemu/status"
for name in $(grep -l '^CPU ./KVM' "$qemu"/task/*/comm); do
    sed -n 's/^Cpus_allowed_list:\s*//p' "${name%comm}status"
done
"""


@pytest.fixture(autouse=True)
def usual_cache(monkeypatch):
    """Kernels take minutes to build."""
    monkeypatch.setenv("HARNESS_CACHE", platformdirs.user_cache_dir("harness"))


def under_kvm(project, *overrides, status=0, beside="true"):
    """With `accel: auto`, so that the harness itself must find KVM."""
    harness(*project.arguments(*overrides, command="build"), timeout=7200)
    command = shlex.join([*HARNESS, *project.arguments(*BRIEF, *overrides), "--json"])
    script = f"sh -c {shlex.quote(beside)} >seen & {command}; status=$?; kill $!; exit $status"
    ended, said = kvm_host.run(script, project.folder)
    printed = (project.folder / "out").read_text()
    assert (ended, "Traceback" in said) == (status, False), said + printed
    for log in project.run_dir.glob("logs/*.log"):
        assert "-accel kvm -cpu host" in log.read_text()
    return json.loads(printed)


def test_the_quickstart(project):
    project.write("use: quickstart")
    report = under_kvm(project, "workloads.nginx.params.size=20")
    assert {m["fidelity"] for m in report["measurements"]} == {FIDELITY}
    for system in ("baseline", "hardened"):
        served = one(report["measurements"], system=system, workload="nginx", headline=True)
        assert served["value"] > 0
    manifest = json.loads((project.run_dir / "run.json").read_text())
    is_guest = manifest["host"]["virtual machine"] == "yes"
    assert is_guest or not kvm_host.IS_NESTED
    assert manifest["systems"]["baseline"]["hardware"]["hypervisors"] == 1 + is_guest
    assert any("itself a virtual machine" in text for text in report["warnings"]) == is_guest


def test_local_times_are_hardware_only_on_a_real_processor(project):
    project.write("target: local\nsystems: [a]\nworkloads: {w: {command: 'true'}}")
    command = shlex.join([*HARNESS, *project.arguments("repeats=1"), "--json"])
    ended, said = kvm_host.run(command, project.folder)
    assert ended == 0, said
    report = json.loads((project.folder / "out").read_text())
    assert {m["fidelity"] for m in report["measurements"]} == {FIDELITY}


def test_a_patched_kernel_with_its_checks_and_a_profile(project):
    project.write("use: hardening\nworkloads: {syscalls: {params: {test: stat}}}")
    only = "only=[syscalls,writable-code-mmap,writable-code-mprotect]"
    report = under_kvm(project, only, "profile=true", "target.cpus=2")
    observed = {(check["system"], check["observed"]) for check in report["checks"]}
    assert observed == {("baseline", "allowed"), ("hardened", "blocked")}
    profiles = (project.run_dir / "profiles.jsonl").read_text().splitlines()
    assert len(profiles) == 2
    for profile in map(json.loads, profiles):
        assert any("do_syscall_64" in stack for stack in profile["stacks"]), profile["failure"]
    console = (project.run_dir / "logs/0001-baseline.log").read_text()
    for line in ("kvm-clock", "x2apic enabled", "PV spinlocks enabled", "x86/PAT: Conf"):
        assert line in console


def test_a_guest_is_pinned_and_has_its_memory_and_may_fail(project):
    project.write("""
        kernel: debian-cloud
        target: {cpus: 2}
        systems: [a]
        workloads:
          watched: {command: echo '<4>watch me' >/dev/kmsg; sleep 30}
          hangs: {command: sleep 9999, timeout: 5}
          panics: {command: echo c >/proc/sysrq-trigger}
          after: {command: cat /sys/devices/system/clocksource/*0/available_clocksource}
    """)
    report = under_kvm(project, status=1, beside=WATCH)
    assert "timed out" in one(report["failures"], workload="hangs")["reason"]
    assert "Kernel panic" in one(report["failures"], workload="panics")["reason"]
    assert "kvm-clock" in one(project.stored(), workload="after", failure=None)["stdout"]
    kilobytes, *processors = (project.folder / "seen").read_text().split()
    assert int(kilobytes) > 512 << 10
    assert len(set(processors)) == 2 and all(map(str.isdecimal, processors))
