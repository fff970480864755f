"""`--verbose`, and the logger behind it."""

import ast
import logging
import re

import pytest
from helpers import REPOSITORY, harness

from harness.cli import COMMANDS, main
from harness.cli.verbose import hide_secrets
from harness.support import process

# Only its variable's name tells that the first is a secret, and a shell must escape its quote.
STUDY = """
    target: local
    repeats: 1
    systems: {a: {env: {MY_TOKEN: it's-hunter2, PLAIN: never-shown}}, b: {}}
    workloads:
      w:
        command: echo "it's-hunter2" from-the-caller-7 | made
        build: {name: made, command: "cp /bin/cat made", products: made}
"""


def logged(stderr):
    return [line.partition("$ ") for line in stderr.splitlines() if "$ " in line]


def test_it_shows_builds_and_samples_and_no_secret(project, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "from-the-caller-7")
    monkeypatch.setenv("HARNESS_CACHE", str(project.folder / "cache"))
    project.write(STUDY)
    done = harness(*project.arguments("--verbose", "--json"))
    commands = [command for _, _, command in logged(done.stderr)]
    assert "cp /bin/cat made" in commands
    assert any(command.startswith("git ") for command in commands)
    assert f'{project.folder}$ echo "<redacted>" <redacted> | made' in done.stderr
    assert not any(text in done.stderr for text in ("hunter2", "the-caller", "never-shown"))
    assert "$ echo" not in done.stdout
    assert not logged(harness(*project.arguments("run_dir=quiet")).stderr)


def test_it_shows_commands_over_ssh_and_hides_a_secret_in_quotes(project, sshd):
    project.write(STUDY.replace("target: local", "target: ssh"))
    said = harness("-v", *project.arguments(*sshd.overrides(), "profile=true")).stderr
    assert "$ ssh -F " in said and "lab$ mkdir -p " in said
    assert 'lab$ echo "<redacted>" from-the-caller-7 | made' in said
    assert re.search(r"lab\$ exec /\S*perf record", said) and "hunter2" not in said


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_it(command, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with pytest.raises(SystemExit, match="0"):
        main(["--verbose", command, "-v", "--help"])
    assert "-v, --verbose" in capsys.readouterr().out


def test_a_program_gets_the_commands_from_the_logger(caplog, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "hunter2-hunter2")
    with caplog.at_level(logging.DEBUG, "harness"):
        process.capture(["echo", "a b", "hunter2-hunter2"], "echo", cwd="/")
    assert caplog.messages[-1] == "/$ echo 'a b' hunter2-hunter2"
    hide_secrets(caplog.records[-1])
    assert caplog.records[-1].getMessage() == "/$ echo 'a b' <redacted>"


def test_no_process_starts_where_it_would_not_be_logged():
    starters = ("subprocess.run", "subprocess.call", "subprocess.check", "subprocess.Popen")
    starters += ("os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn")
    found = set()
    for file in (REPOSITORY / "harness").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).startswith(starters):
                found.add(file.name)
    # The launcher's is in a Slurm job, which has no terminal to show it on.
    assert found - {"launcher.py"} == {"process.py", "local.py"}
