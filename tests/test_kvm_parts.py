"""How a guest is set up for KVM, and what its figures may judge. `test_kvm.py` boots them."""

import dataclasses
import json
import os
import shutil
from pathlib import Path

import pytest
from helpers import harness, one

from harness.config.load import load_one
from harness.model.architecture import ARM64, X86_64, host_architecture
from harness.model.hardware import Hardware, NeededMachine
from harness.runner.plan import Plan
from harness.support.errors import HarnessError
from harness.targets import host
from harness.targets.qemu import kvm, machine, pinning


@pytest.mark.parametrize(
    ("flags", "device", "obstacle"),
    [
        ("fpu", "/dev/null", "no vmx or svm"),
        ("vmx", "/dev/null", "lacks pku"),
        ("svm pku", "/dev/none", "not exist"),
        ("vmx pku", "/dev/null", "makes no virtual machine"),
    ],
)
def test_the_device_alone_does_not_prove_kvm(monkeypatch, flags, device, obstacle):
    monkeypatch.setattr(host, "_cpuinfo", lambda field: flags)
    native = dataclasses.replace(X86_64, name=host_architecture().name)
    assert obstacle in kvm.obstacle(native, ["pku"], Path(device))


@pytest.mark.parametrize("has_tags", [0, 1])
def test_an_arm64_host_needs_memory_tags(monkeypatch, has_tags):
    def ioctl(device, request, number):
        return has_tags if number == 205 else os.dup(device)

    monkeypatch.setattr(kvm.fcntl, "ioctl", ioctl)
    native = dataclasses.replace(ARM64, name=host_architecture().name)
    found = kvm.obstacle(native, device=Path("/dev/null"))
    assert found is None if has_tags else "MTE" in found


def test_auto_picks_kvm_only_where_it_works(monkeypatch):
    monkeypatch.setattr(kvm, "obstacle", lambda *_: None)
    timing = machine.Machine(machine.QemuSettings(jobs=4), X86_64).traits()
    assert (timing.fidelity, timing.side_by_side) == ("hardware", 1)
    monkeypatch.setattr(kvm, "obstacle", lambda *_: "no flag")
    counting = machine.Machine(machine.QemuSettings(jobs=4), X86_64).traits()
    assert (counting.fidelity, counting.side_by_side) == ("instruction-count", 4)
    with pytest.raises(HarnessError, match="KVM does not work here: no flag"):
        machine.Machine(machine.QemuSettings(accel="kvm"), X86_64)


@pytest.mark.parametrize("name", ["quickstart", "mechanisms-x86", "midas"])
def test_a_shipped_experiment_takes_the_hosts_processor(monkeypatch, name):
    monkeypatch.setattr(kvm, "obstacle", lambda *_: None)
    plan = Plan(load_one([f"experiment={name}"]).experiment)
    assert {one.target.machine.cpu for one in plan.placements if one.steps} == {"host"}


def test_whole_and_fast_cores_are_given_first(monkeypatch, tmp_path):
    cores = {0: "0-1", 1: "0-1", 2: "2-3", 3: "2-3", 4: "4", 5: "5"}
    for cpu, siblings in cores.items():
        speed = 5_000_000 if "-" in siblings else 3_000_000
        files = {"topology/thread_siblings_list": siblings, "cpufreq/cpuinfo_max_freq": speed}
        for name, value in files.items():
            file = tmp_path / f"cpu{cpu}" / name
            file.parent.mkdir(parents=True)
            file.write_text(f"{value}\n")
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(cores))
    assert pinning.candidates(1, (), tmp_path) == [2, 0, 5, 4, 3, 1]
    assert pinning.candidates(2, (3, 4), tmp_path) == [4, 3]
    for count, chosen, why in ((7, (), "only 6"), (2, (1,), "only 1"), (1, (9,), "target.pin")):
        with pytest.raises(HarnessError, match=why):
            pinning.candidates(count, chosen, tmp_path)


def test_two_harnesses_never_share_a_processor(monkeypatch, tmp_path):
    for cpu in range(3):
        (tmp_path / f"cpu{cpu}").mkdir()
    monkeypatch.setattr(pinning, "CPU_SYSFS", tmp_path)
    monkeypatch.setattr(pinning, "PATIENCE_SECONDS", 0)
    among = [2, 1, 0]
    with pinning.reserved(2, among) as first:
        with pytest.raises(HarnessError, match="other harnesses"), pinning.reserved(2, among):
            pass
        with pinning.reserved(1, among) as second:
            assert (first, second) == ([2, 1], [0])
    with pinning.reserved(3, among) as every:
        assert every == among


@pytest.mark.parametrize(
    ("found", "why"),
    [
        (("x86_64", 8, 0), None),
        (("x86_64", 8, 1), "bare metal"),
        (("x86_64", 1, 0), "needs 8 processors, and this had 1"),
        (("x86_64", 64, 0), "needs 8 processors"),
        (("aarch64", 8, 0), "needs x86_64"),
        (None, "does not say"),
    ],
)
def test_what_a_machine_lacks_is_named(found, why):
    needed = NeededMachine(arch="x86_64", processors=8, bare_metal=True)
    hardware = found and Hardware(**dict(zip(Hardware.model_fields, found, strict=True)))
    assert why in needed.unmet_by(hardware) if why else needed.unmet_by(hardware) is None


def test_a_claim_is_judged_only_on_its_machine(project):
    project.write(f"""
        target: {{use: local, pin: {min(os.sched_getaffinity(0))}}}
        repeats: 2
        systems: [a]
        workloads: {{w: {{command: 'echo metric: time 2.000 s', parser: metrics}}}}
        claims:
          one: &claim {{source: s, of: value, published: 2, tolerance: 1, fidelity: hardware,
                       system: a, workload: w, machine: {{processors: 1}}}}
          eight: {{<<: *claim, machine: {{processors: 8}}}}
    """)
    claims = project.run()["claims"]
    assert one(claims, id="one")["verdict"] == "reproduced"
    assert one(claims, id="eight", verdict="not-comparable")["measured"] == pytest.approx(2)


@pytest.mark.parametrize("name", ["midas suite=full", "utiles", "capacity", "hakc"])
def test_each_published_time_states_its_machine(name):
    claims = load_one(f"experiment={name}".split()).experiment.claims.values()
    timed = [claim for claim in claims if claim.fidelity == "hardware"]
    assert timed and all(claim.machine.bare_metal for claim in timed)


def test_a_run_is_not_resumed_on_fewer_processors(project):
    project.write("target: local\nrepeats: 1\nsystems: [a]\nworkloads: {w: {command: 'true'}}")
    project.run()
    manifest = json.loads((project.run_dir / "run.json").read_text())
    manifest["systems"]["a"]["hardware"]["processors"] += 1
    (project.run_dir / "run.json").write_text(json.dumps(manifest | {"status": "partial"}))
    shutil.rmtree(project.run_dir / "blocks")
    assert "a: hardware processors was" in harness("resume", project.run_dir, status=2).stderr
