"""Noise control. These machines have no governor and no turbo, so a folder stands in for sysfs."""

import subprocess
import sys

import pytest
from helpers import harness, one, wait_until

from harness.support.errors import HarnessError
from harness.targets import noise

FILES = {
    "smt/control": "on",
    "cpufreq/policy0/scaling_governor": "powersave",
    "cpufreq/policy1/scaling_governor": "schedutil",
    "intel_pstate/no_turbo": "0",
}
QUIET = noise.Noise(governor="performance", turbo=False, smt=False)
HOLDER = """
import sys, time
from harness.targets import noise
noise.CPU_SYSFS, noise.JOURNAL = sys.argv[1:]
with noise.quietened(noise.Noise(governor="performance", turbo=False, smt=False)):
    print(flush=True)
    time.sleep(600)
"""


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """Reads them."""
    for name, value in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    for policy in tmp_path.glob("cpufreq/policy*"):
        (policy / "scaling_available_governors").write_text("performance powersave schedutil\n")
    (tmp_path / "sudo").write_text('#!/bin/sh\nshift\nexec "$@"\n')
    (tmp_path / "sudo").chmod(0o755)
    monkeypatch.setattr(noise, "CPU_SYSFS", str(tmp_path))
    monkeypatch.setattr(noise, "JOURNAL", str(tmp_path / "journal"))
    path = f"{tmp_path}:/usr/bin:/bin"
    monkeypatch.setattr("harness.support.process.SEARCH_PATH", path)
    monkeypatch.setenv("PATH", path)
    return lambda: {name: (tmp_path / name).read_text().strip() for name in FILES}


def test_each_is_set_and_then_restored(settings):
    with noise.quietened(QUIET):
        assert list(settings().values()) == ["off", "performance", "performance", "1"]
    assert settings() == FILES


def test_they_are_restored_when_the_harness_is_killed(settings):
    argv = [sys.executable, "-c", HOLDER, noise.CPU_SYSFS, noise.JOURNAL]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert settings() != FILES
        child.kill()
    wait_until(lambda: settings() == FILES)


def test_what_a_killed_holder_left_is_not_taken_for_the_machine_s_own(settings):
    subprocess.run(QUIET.change(str(noise.SCRIPTS), []).start, shell=True, check=True)
    with noise.quietened(noise.Noise(turbo=False)):
        assert settings() == FILES | {"intel_pstate/no_turbo": "1"}
    assert settings() == FILES


def test_one_that_cannot_be_set_undoes_the_others(settings):
    wanted = noise.Noise(smt=False, governor="fast")
    with pytest.raises(HarnessError, match="no governor fast"), noise.quietened(wanted):
        pass
    assert settings() == FILES


def test_turbo_under_amd_pstate(settings, tmp_path):
    (tmp_path / "intel_pstate/no_turbo").unlink()
    (tmp_path / "amd_pstate").mkdir()
    (tmp_path / "amd_pstate/status").write_text("active\n")
    without_turbo = noise.Noise(turbo=False)
    with pytest.raises(HarnessError, match="amd_pstate=passive"), noise.quietened(without_turbo):
        pass
    files = [policy / "boost" for policy in tmp_path.glob("cpufreq/policy*")]
    for file in files:
        file.write_text("1\n")
    with noise.quietened(without_turbo):
        assert [file.read_text() for file in files] == ["0\n", "0\n"]
    assert [file.read_text() for file in files] == ["1\n", "1\n"]


def test_pinning_holds_and_is_recorded(project):
    project.write("""
        target: {use: local, pin: 0}
        repeats: 1
        systems: [a]
        workloads: {w: {command: 'echo metric: room $(nproc) B', parser: metrics}}
    """)
    assert one(project.run()["measurements"], metric="room")["value"] == 1
    assert '"pinned to": "0"' in (project.run_dir / "run.json").read_text()
    refused = harness(*project.arguments("target.pin=1000", "run_dir=other"), status=2)
    assert "has only the processors" in refused.stderr
