"""The parts of the qemu target that a boot here cannot reach."""

import base64
import io
import os
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.build.kernel.product import BootableKernel
from harness.model.architecture import X86_64
from harness.model.program import Program
from harness.support.errors import HarnessError
from harness.targets import host
from harness.targets.qemu import machine
from harness.targets.qemu.console import Console, GuestLost


@pytest.mark.skipif(not X86_64.is_native, reason="needs an x86-64 host")
@pytest.mark.parametrize(
    ("flags", "device", "obstacle"),
    [
        ("fpu", "/dev/null", "no vmx or svm"),
        ("svm", "/dev/none", "not exist"),
        ("vmx", "/dev/null", None),
    ],
)
def test_the_device_alone_does_not_prove_kvm(monkeypatch, flags, device, obstacle):
    monkeypatch.setattr(host, "_cpuinfo", lambda field: flags)
    found = host.why_no_kvm(X86_64, Path(device))
    assert obstacle in found if obstacle else found is None


def test_auto_picks_kvm_only_where_it_works(monkeypatch):
    monkeypatch.setattr(machine, "why_no_kvm", lambda arch: None)
    kvm = machine.Machine(machine.QemuSettings(jobs=4), X86_64)
    assert (kvm.traits().fidelity, kvm.traits().side_by_side) == ("hardware", 1)
    assert "-accel kvm -cpu host" in " ".join(kvm.options(Path("k"), "i", "", 1))
    monkeypatch.setattr(machine, "why_no_kvm", lambda arch: "no flag")
    counting = machine.Machine(machine.QemuSettings(jobs=4), X86_64).traits()
    assert (counting.fidelity, counting.side_by_side) == ("instruction-count", 4)
    with pytest.raises(HarnessError, match="KVM does not work here: no flag"):
        machine.Machine(machine.QemuSettings(accel="kvm"), X86_64)


def test_another_kernel_is_noticed():
    kernel = BootableKernel(Path(), {"banner": "5.10.1 (harness@abc)"})
    assert kernel.is_running("Linux version 5.10.1 (harness@abc) (gcc) #1")
    assert not kernel.is_running("Linux version 5.10.1 (harness@abd) (gcc) #1")
    assert not kernel.is_running("Linux version 5.10.12 (harness@abc) (gcc) #1")


def step_from(lines):
    reader, writer = os.pipe()
    os.write(writer, "".join(f"[  1.5] {line}\r\n" for line in lines).encode())
    os.close(writer)
    try:
        return Console(reader, -1, io.BytesIO(), threading.Event()).await_step(
            Program(command="x"), True
        )
    finally:
        os.close(reader)


@given(
    chunks=st.lists(st.text("abc \n", min_size=1), max_size=5),
    chatter=st.sampled_from(["random: crng init done", "RETBleed: WARNING: no mitigation", ""]),
    fate=st.sampled_from(["fine", "warning", "lost line", "cut off"]),
)
def test_a_step_counts_only_if_its_report_is_whole_and_the_kernel_quiet(chunks, chatter, fate):
    records = [f"@harness out {base64.b64encode(text.encode()).decode()}" for text in chunks]
    lines = [line for record in records for line in (chatter, record)]
    lines += ["WARNING: CPU: 0 PID: 1 at x.c:1 f+0x1/0x2"] * (fate == "warning")
    size = len("".join(chunks)) + (fate == "lost line")
    lines += [f"@harness done exit 0 1000 250 {size}"] * (fate != "cut off")
    if fate in ("lost line", "cut off"):
        with pytest.raises(GuestLost):
            step_from(lines)
        return
    execution = step_from(lines)
    assert (execution.stdout, execution.seconds, execution.idle_share) == (
        "".join(chunks),
        750e-9,
        0.25,
    )
    assert "f+0x1" in execution.fault if fate == "warning" else execution.fault is None
