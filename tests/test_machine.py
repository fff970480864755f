"""Booting a machine through GRUB. A guest with a disk, a real GRUB and a real sshd stands in."""

import base64
import contextlib
import json
import shlex
import signal

import pytest
from guest_machine import GuestMachine
from helpers import FIXTURES, REPOSITORY, harness, one, wait_until

pytestmark = pytest.mark.machine

STUDY = """
    target: {use: ssh, reboot: true, boot_timeout: 300}
    kernel: debian-cloud
    repeats: 1
    effort: 1
    systems:
      plain: {}
      other:
        boot_args: init_on_free=1 dummy.numdummies=2 -- mine="a b"
        boot_log_has: "heap free:on"
        modules: dummy
    workloads:
      who: {command: cd /proc; cat cmdline sys/kernel/random/boot_id modules net/dev; nproc}
"""
ANNOUNCE = "echo a workload runs >/dev/console"


def await_workload(machine, run, timeout):
    """By the console, since asking over ssh would starve the guest."""

    def announced():
        return (machine.folder / "console").read_bytes().count(b"a workload runs")

    before = announced()
    wait_until(lambda: announced() > before or run.poll() is not None, timeout)
    assert run.poll() is None, run.stderr.read()


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    with contextlib.closing(GuestMachine(tmp_path_factory.mktemp("machine"))) as started:
        yield started


@pytest.fixture(autouse=True)
def ends_as_it_was(machine):
    before = machine.state()
    yield
    assert machine.state() == before


def test_each_system_gets_a_boot_and_a_panic_falls_back(project, machine):
    project.write(STUDY)
    more = ["+systems.panics.boot_args=rdinit=/none root=/dev/none", "target.smt=off"]
    result = project.run(*machine.overrides(), *more, status=1, timeout=3600)
    plain, other = (one(project.stored(), system=name)["stdout"] for name in ("plain", "other"))
    assert "a b" in other and "\ndummy " in other and "mine" not in plain
    assert "dummy1:" in other
    assert plain.splitlines()[1] != other.splitlines()[1]
    assert plain.endswith("\n1\n")  # Of its two threads.
    assert {m["fidelity"] for m in result["measurements"]} == {"emulated"}
    reason = one(result["failures"], system="panics")["reason"]
    assert "fell back to its own" in reason and "Kernel panic" in reason


def test_under_uefi_the_entry_goes_beside_the_config_on_the_efi_partition(machine):
    """As RHEL 8 lays it out. This guest has a BIOS, so a namespace stands in for its firmware."""
    script = base64.b64encode((REPOSITORY / "guest/machine/grub.sh").read_bytes()).decode()
    steps = f"""set -e
        for folder in /sys/firmware /etc /run; do busybox mount -t tmpfs none $folder; done
        mkdir /sys/firmware/efi /run/redhat
        cp /boot/grub/grub.cfg /boot/grub/grubenv /run/redhat
        ln -s /run/redhat/grub.cfg /etc/grub2-efi.cfg
        mkdir -p /boot/harness/k
        echo {script} | base64 -d >/run/grub.sh
        sh /run/grub.sh arm k quiet
        cat /run/redhat/custom.cfg /run/redhat/grubenv
        ls /boot/grub
        sh /run/grub.sh remove
        ls /run/redhat"""
    said = machine.run(shlex.join(["unshare", "--mount", "sh", "-c", steps]))
    assert "--id harness" in said and "next_entry=harness" in said
    assert "custom.cfg" not in said


def test_another_harness_is_kept_off_while_it_boots(project, machine):
    def boots():
        return (machine.folder / "console").read_bytes().count(b"Linux version")

    project.write(STUDY)
    before = boots()
    with project.started(*machine.overrides(), "~systems.other") as run:
        wait_until(lambda: boots() > before, 1800)
        run.send_signal(signal.SIGSTOP)  # Or it would take its lock again first.
        wait_until(lambda: machine.run("echo up", check=False), 400)
        second = project.arguments(*machine.overrides(), "run_dir=second")
        assert "another harness is rebooting it" in harness(*second, status=2).stderr
        run.send_signal(signal.SIGCONT)
        assert run.wait(3600) == 0, run.stderr.read()
    assert "lease" not in machine.run("ls /var/tmp")


def test_an_argument_that_its_kernel_did_not_take_is_refused(project, machine):
    project.write(STUDY)
    more = ["~systems.other", "systems.plain.boot_args=mitigation=off"]
    said = harness(*project.arguments(*machine.overrides(), *more), status=2, timeout=3600).stderr
    assert "did not take `mitigation=off`" in said


def test_a_hang_under_a_workload_calls_the_power_cycle_command(project, machine):
    project.write(STUDY)
    hang = "echo 0 >/proc/sys/kernel/panic; echo c >/proc/sysrq-trigger"
    more = ["~systems.other", f"workloads.who.command='{hang}'", "target.reconnect_timeout=5"]
    result = project.run(*machine.overrides(), *more, status=1, timeout=3600)
    assert "hung, and its power was cycled" in result["failures"][0]["reason"]


def test_a_killed_harness_leaves_smt_as_it_was_and_resume_goes_home(project, machine):
    project.write(STUDY)
    once = f"[ -e /seen ] || {{ touch /seen; sync; {ANNOUNCE}; sleep 30; }}"
    slow = f"workloads.who={{command:'{once}'}}"
    with project.started(*machine.overrides(), "~systems.other", slow, "target.smt=off") as run:
        await_workload(machine, run, 1800)
        assert machine.run("nproc") == "1"
        run.send_signal(signal.SIGKILL)
    wait_until(lambda: machine.run("nproc") == "2", 300)
    done = harness("resume", project.run_dir, "--json", timeout=1800)
    assert "interrupted run" in done.stderr and json.loads(done.stdout)["status"] == "complete"


@pytest.mark.kernel_build
def test_midas_is_built_from_the_machine_s_config_and_survives_a_cut(project, machine):
    project.write(f"""
        target: {{use: ssh, reboot: true}}
        repeats: 1
        effort: 1
        systems: [baseline, midas]
        workloads: {{who: {{command: "uname -r; {ANNOUNCE}; sleep 20"}}}}
    """)
    smaller = f"kernel.config={FIXTURES}/machine/smaller.config"
    with project.started(*machine.overrides(), smaller) as run:
        await_workload(machine, run, 4 * 3600)
        machine.relay.cut()
        assert "Lost lab" in run.communicate(timeout=3600)[1]
    assert run.returncode == 0
    releases = {sample["stdout"] for sample in project.stored()}
    assert len(releases) == 2 and all("-harness-" in release for release in releases)
    config = (project.run_dir / "systems/midas/kernel.config").read_text()
    assert "CONFIG_MIDAS=y" in config and "CONFIG_VIRTIO_BLK=m" in config
