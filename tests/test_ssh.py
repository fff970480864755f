"""The ssh target, against a real sshd."""

import contextlib
import getpass
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import harness, one, processes_with, skip_unless_perf_samples, wait_until
from sshd import new_key

from harness.support.errors import HarnessError
from harness.targets.remote.link import Dropped, Overran
from harness.targets.remote.machine import Machine, MachineSettings, Unreachable

SIMPLE = "target: ssh\nrepeats: 1\nsystems: [a]\nworkloads: {w: {command: 'true'}}"


def refusal(project, *overrides):
    return harness(*project.arguments(*overrides), status=2).stderr


def connection_folder(sshd):
    for link in Path("/tmp").glob("harness-ssh-*/theirs"):
        if link.resolve() == sshd.config.resolve():
            return link.parent
    return None


def test_it_deploys_measures_judges_and_leaves_nothing(project, sshd):
    project.write('#!/bin/sh\necho "metric: size $(($(wc -c <data/é) * N)) B"', "m.sh", True)
    project.write("12345", "data/é").chmod(0o600)
    project.write("""
        target: ssh
        repeats: 1
        systems: {one: {env: {N: "1", MY_TOKEN: hunter2-hunter2}}, two: {env: {N: "2"}}}
        workloads:
          own: {command: ./m.sh, files: data, parser: metrics}
          private: {command: 'test "$(stat -c %a data/é)" = 600', files: data}
          pinned: {command: "grep -q 'allowed_list:.0$' /proc/self/status && echo $MY_TOKEN"}
          hangs: {command: "setsid sleep 9871 & echo so far; sleep 9872", timeout: 1, systems: one}
          floods: {command: "yes", systems: one}
        checks:
          guard: {command: "echo outcome: allowed", expect: {one: allowed}}
    """)
    result = project.run(*sshd.overrides(), "target.pin=0", status=1)
    assert one(result["comparisons"], workload="own")["cost"] == pytest.approx(2)
    assert {(m["target"], m["fidelity"]) for m in result["measurements"]} == {("ssh", "hardware")}
    reasons = {failure["workload"]: failure["reason"] for failure in result["failures"]}
    assert reasons.keys() == {"hangs", "floods"}
    assert "timed out after 1 s" in reasons["hangs"] and "so far" in reasons["hangs"]
    assert "more than the limit" in reasons["floods"]
    assert result["checks"][0]["ok"]
    assert one(project.stored(), workload="pinned", system="one")["stdout"] == "<redacted>\n"
    assert not processes_with("sleep 987") and not list(sshd.scratch.iterdir())

    harness("export", project.run_dir, "--out", project.folder / "out")
    assert '"lab"' in (project.run_dir / "run.json").read_text()
    exported = (project.folder / "out/run.json").read_text()
    assert not any(text in exported for text in ('"lab"', "=lab", str(sshd.folder), "hunter2"))


@pytest.mark.parametrize("tell_server", [True, False])
def test_a_cut_connection_loses_no_sample_and_repeats_none(project, sshd, tell_server):
    starts, go = project.folder / "starts", project.folder / "go"
    wait = f"echo >>'{starts}'; until [ -e '{go}' ]; do sleep 0.05; done; echo metric: n 7 B"
    project.write(SIMPLE.replace("'true'", json.dumps(wait) + ", parser: metrics"))
    with project.started(*sshd.overrides(), "repeats=2") as run:
        wait_until(starts.exists)
        sshd.relay.is_open = False
        sshd.relay.cut(tell_server)
        go.touch()
        wait_until(lambda: not processes_with(str(go)))  # It ends with nobody listening.
        sshd.relay.is_open = True
        assert "Lost lab" in run.communicate(timeout=300)[1]
    assert run.returncode == 0
    assert [sample["metrics"]["n"]["value"] for sample in project.stored()] == [7, 7]
    assert starts.read_text() == "\n\n"
    assert not processes_with(str(sshd.scratch))


def test_the_far_side_keeps_the_deadline_when_the_harness_is_killed(project, sshd):
    project.write(SIMPLE.replace("'true'", "sleep 9873, timeout: 3"))
    with project.started(*sshd.overrides()) as run:
        wait_until(lambda: processes_with("sleep 9873"))
        folder = wait_until(lambda: connection_folder(sshd))
        run.kill()
    wait_until(lambda: not processes_with("sleep 9873") and not processes_with(str(sshd.scratch)))
    wait_until(lambda: not processes_with(str(folder)))
    shutil.rmtree(folder)


def test_ctrl_c_stops_the_step_and_a_second_harness_is_kept_off(project, sshd):
    project.write(SIMPLE.replace("'true'", "sleep 9874"))
    with project.started(*sshd.overrides()) as run:
        wait_until(lambda: processes_with("sleep 9874"))
        assert "another harness" in refusal(project, *sshd.overrides(), "run_dir=second")
        run.send_signal(signal.SIGINT)
        assert "harness resume" in run.communicate(timeout=120)[1]
    assert not processes_with("sleep 9874") and not list(sshd.scratch.iterdir())


def test_ctrl_c_at_a_terminal_spares_the_proxy_command(project, sshd):
    project.write(SIMPLE.replace("'true'", "sleep 9875"))
    sshd.configure(f"Host lab\n  ProxyCommand ssh -F {sshd.config} -W %h:%p gate")
    with project.started(*sshd.overrides()) as run:
        wait_until(lambda: processes_with("sleep 9875"))
        os.killpg(run.pid, signal.SIGINT)
        assert "Lost lab" not in run.communicate(timeout=120)[1]
    assert (sshd.folder / "log").read_text().count("Accepted publickey") == 2
    assert not processes_with("sleep 9875") and not list(sshd.scratch.iterdir())
    assert not processes_with(f"{sshd.config} -W")


def machine(sshd, host="lab"):
    return contextlib.closing(Machine(MachineSettings(host=host, ssh_config=sshd.config)))


def test_a_key_s_name_may_hold_the_user_and_a_variable(sshd, monkeypatch):
    monkeypatch.setenv("KEYS", str(sshd.folder))
    (sshd.folder / "id").rename(sshd.folder / getpass.getuser())
    sshd.configure("IdentityFile ${KEYS}/%u")
    with machine(sshd) as lab:
        assert lab.ask("echo in", "logging in") == "in\n"


def test_a_command_s_own_255_is_no_lost_connection_and_all_of_its_data_arrives(sshd):
    data = os.urandom(5 << 20)
    with machine(sshd) as lab:
        done = lab.attempt("cat; echo why >&2; sh -c 'exit 255'", data)
        assert (done.status, done.err) == (254, b"why\n") and done.out == data
    assert sshd.relay.connections == 1


def test_every_wait_has_a_deadline_and_no_ssh_is_left(sshd):
    with machine(sshd) as lab:
        channel = lab.link.start("cat", None)
        with pytest.raises(Overran):
            channel.wait(0.5)
        socket = lab.link.socket
        assert len(processes_with(socket)) == 2
    with pytest.raises(Dropped):
        channel.wait(60)
    channel.close()
    assert not processes_with(socket) and not os.path.lexists(socket)

    sshd.configure("ConnectTimeout 1")
    # While the relay is locked, the port is open and nothing answers.
    with sshd.relay.lock, machine(sshd) as lab, pytest.raises(Unreachable, match="timed out"):
        lab.await_answer(1)


@pytest.mark.parametrize("stranger", ["gate", "inner"])
def test_no_setting_of_the_user_s_lets_an_unknown_key_through(sshd, stranger):
    lax = f"Host {stranger}\n  HostKeyAlias stranger\n  StrictHostKeyChecking no\n"
    sshd.configure(f"{lax}Host inner\n  ProxyJump gate\n  Port {sshd.port}")
    known = sshd.known_hosts.read_text()
    with machine(sshd, "inner") as inner, pytest.raises(HarnessError, match="known for stranger"):
        inner.describe()
    assert sshd.known_hosts.read_text() == known
    # The same config does let OpenSSH itself in.
    subprocess.run(["ssh", "-F", sshd.config, "inner", "true"], check=True, timeout=60)


def test_a_prompt_has_the_files_and_keeps_variables_off_command_lines(project, sshd):
    project.write("mine", "data")
    project.write(SIMPLE.replace("[a]", "{a: {env: {MY_TOKEN: it's-hunter2}}}"))
    # grep's own status would say whether some other process ended meanwhile.
    typed = "cat data; echo $MY_TOKEN; grep -la 'hunte[r]2' /proc/[0-9]*/cmdline; exit 1\n"
    arguments = [f"experiment={project.file}", *sshd.overrides(), "workloads.w.files=data"]
    assert harness("shell", *arguments, input=typed, status=1).stdout == "mineit's-hunter2\n"


def test_only_the_old_folders_of_dead_harnesses_are_swept(project, sshd):
    project.write(SIMPLE)
    old, paying, new = (sshd.scratch / f"harness-{digit * 12}" for digit in "123")
    for folder in (old, paying, new):
        (folder / "steps").mkdir(parents=True)
        (folder / "hold.sh").touch()
    (paying / "paying").touch()
    for path in (old, paying, *old.iterdir(), *paying.iterdir()):
        os.utime(path, (0, 0))
    project.run(*sshd.overrides())
    assert set(sshd.scratch.iterdir()) == {paying, new}
    assert json.loads((project.run_dir / "run.json").read_text())["systems"]["a"]["load"] >= 0


def test_a_machine_that_stays_away_leaves_a_run_to_resume(project, sshd):
    flag = project.folder / "flag"
    project.write(SIMPLE.replace("'true'", json.dumps(f"touch '{flag}'; sleep 1")))
    with project.started(*sshd.overrides(), "target.reconnect_timeout=2") as run:
        wait_until(flag.exists)
        sshd.relay.is_open = False
        sshd.relay.cut()
        assert "lab did not answer within 2 s" in run.communicate(timeout=120)[1]
    sshd.relay.is_open = True
    assert json.loads(harness("resume", project.run_dir, "--json").stdout)["status"] == "complete"


def test_only_a_known_host_key_and_a_key_of_ours_are_accepted(project, sshd):
    project.write(SIMPLE)
    for known, why in (
        (f"the-machine {new_key(project.folder / 'other')}", "host key of lab has changed"),
        ("", "host key of lab is not known"),
        (f"the-machine {sshd.host_key}\n@revoked * {sshd.host_key}", "is revoked"),
    ):
        sshd.known_hosts.write_text(f"{known}\n")
        assert why in refusal(project, *sshd.overrides())
        assert sshd.known_hosts.read_text() == f"{known}\n"
    assert "publickey" not in (sshd.folder / "log").read_text()
    other = (project.folder / "other.pub").read_text()
    sshd.known_hosts.write_text(f"the-machine {sshd.host_key}\nthe-machine {other}")
    (sshd.folder / "id.pub").write_text("")
    assert "accepts none of your keys" in refusal(project, *sshd.overrides())


def test_an_included_config_with_a_jump_host_an_agent_and_hashed_hosts(project, sshd):
    project.write(SIMPLE)
    socket = sshd.folder / "agent"
    (sshd.folder / "more").write_text(
        f"Host inner\n  ProxyJump gate\n  Port {sshd.port}\nHost *\n  IdentityAgent {socket}\n"
    )
    sshd.configure(f"Include {sshd.folder}/more")
    subprocess.run(["ssh-keygen", "-qH", "-f", sshd.known_hosts], check=True, capture_output=True)
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
        try:
            wait_until(socket.exists)
            env = os.environ | {"SSH_AUTH_SOCK": str(socket)}
            subprocess.run(["ssh-add", "-q", sshd.folder / "id"], env=env, check=True)
            (sshd.folder / "id").unlink()
            assert project.run(*sshd.overrides("inner"))["status"] == "complete"
        finally:
            agent.terminate()
    assert sshd.relay.connections == 1  # To the jump host alone.
    assert (sshd.folder / "log").read_text().count("Accepted publickey") == 2


def test_a_second_host_loads_the_server(project, sshd):
    project.write("""
        target: {use: ssh, load_host: loader, server_address: 127.0.0.2}
        repeats: 1
        effort: 1
        systems: [a]
        workloads:
          nginx: {params: {size: 20}}
          dead: {family: server, server: "echo no luck; false", command: "true", parser: wrk}
    """)
    result = project.run(*sshd.overrides(), status=1)
    assert one(result["measurements"], metric="server_seconds_per_request")["value"] > 0
    assert "http://127.0.0.2:" in one(project.stored(), workload="nginx")["stdout"]
    assert "no luck" in one(result["failures"], workload="dead")["reason"]
    assert sshd.relay.connections == 2
    loopback = "workloads.dead.command=curl localhost"
    assert "$SERVER_ADDRESS" in refusal(project, *sshd.overrides(), loopback, "run_dir=other")


def test_a_profile_is_taken_on_the_far_side(project, sshd):
    skip_unless_perf_samples()
    project.write(SIMPLE.replace("[a]", "[a, b]").replace("'true'", "seq 9000000 | tail -n 1"))
    (profile,) = project.run(*sshd.overrides(), "profile=true")["profiles"]
    assert (profile["system"], profile["fidelity"]) == ("b", "hardware")
    assert '"seq;' in (project.run_dir / "profiles.jsonl").read_text()


@pytest.mark.parametrize(
    ("override", "why"),
    [
        ("target.reboot=true", "is the machine that the harness runs on"),
        ("systems.a.boot_args=quiet", "add target.reboot=true"),
        ("workloads.w.packages=no-such-package", "--no-install-recommends no-such-package"),
        ("target.host=-oProxyCommand", "target.host"),
        ("target.host=null", "target.host=NAME"),
        ("target.pin=0-999", "lab has no processor"),
        ("target.pin=3-1", "expected processors such as"),
    ],
)
def test_what_cannot_work_is_refused(project, sshd, override, why):
    project.write(f"{SIMPLE}\nkernel: debian-cloud")
    assert why in refusal(project, *sshd.overrides(), override)
    assert not project.run_dir.exists()


def test_a_closed_port_is_named_at_once(project, sshd):
    project.write(SIMPLE)
    sshd.relay.is_open = False
    assert "cannot reach lab" in refusal(project, *sshd.overrides())
