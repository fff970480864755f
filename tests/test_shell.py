"""A command fails when any of its steps does, and otherwise means what it means in bash."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import shell

PROGRAMS = {
    "crash": "ulimit -c 0; kill -SEGV $$",
    "refuse": "exit 1",
    "lose-socket": "kill -PIPE $$",
    "late-crash": "echo one; cat >/dev/null; exit 3",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    for name, text in PROGRAMS.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)

    def run(command, argv=None):
        argv = argv or ["sh", "-c", shell.for_sh(command)]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        return subprocess.run(argv, cwd=folder, timeout=60, **options)

    return run


@pytest.mark.parametrize("failing", ["./crash", "./refuse", "./lose-socket", "no-such-program"])
@pytest.mark.parametrize(
    "form",
    [
        "X",
        "X | cat",
        "X 2>&1 | cat | cat > /dev/null",
        "X |& cat",
        "X\necho done",
        "X; echo done",
        "X &> /dev/null",
        "X && echo good\necho done",
        "true && X > /dev/null | cat && echo good; echo done",
        "[ -d . ] && X && echo good; echo done",
        "X | grep -q word && echo found; echo done",
        "false || X\necho done",
        "for n in 1 2; do X; done | cat",
        "for n in 1 2; do X && echo good; echo next; done",
        "if true; then X && echo good; fi; echo done",
        "(X; echo done)",
        "f() { X; echo done; }; f",
        "value=$(X); echo done",
        "value=$(X)$(true); echo done",
        "export value=$(X); echo done",
        'echo "took $(X) s"',
        "echo `X | cat`",
        "for n in $(X); do :; done",
        "cat <(X)",
        "cat < <(X) | cat",
        "X & true & wait",
        "X <<END | cat\ntext\nEND\necho done",
        "cat <<END\n$(X)\nEND",
        "time X | cat",
        "(X; echo done) > /dev/null && echo good",
        "for n in 1 2; do X; echo $n; done && echo good",
        "[ -d . ] && { X; echo done; } && echo good",
        "f() { X && echo good; echo done; }; f",
        "f() { local value=$(X); }; f",
        "set +e; set -e; X && echo good; echo done",
        "X & first=$!; true & wait $first $!",
        "X && true & wait",
    ],
)
def test_a_failed_step_fails_the_command(run, form, failing):
    assert run(form.replace("X", failing)).returncode != 0


@pytest.mark.parametrize(
    "command",
    [
        "value=$((1 / 0))\necho done",
        '[ "$(no-such-program)" = leak ] && echo allowed; echo blocked',
        'if [ "$(./crash)" = leak ]; then echo allowed; fi',
    ],
)
def test_an_error_is_no_answer(run, command):
    assert run(command).returncode != 0


def test_a_closed_pipe_excuses_no_other_failure(run):
    assert run("./late-crash | head -1").returncode == 3


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("yes | head -1", "y"),
        ("yes | cat | cat | head -1 && echo next", "y next"),
        ("seq 1000000 | grep -q 1 && echo found", "found"),
        ("if yes | grep -q y; then echo found; fi", "found"),
        ("while :; do echo y; done | head -1\necho next", "y next"),
        ("for n in 1 2; do yes; done | head -1", "y"),
        ("value=$(yes | head -1); echo $value $(yes | head -1)", "y y"),
        ("head -1 <(yes)", "y"),
        ("./crash 2>/dev/null || echo handled", "handled"),
        ("./refuse && echo no || echo handled", "handled"),
        ("./refuse | cat || echo $?", "1"),
        ("./refuse || echo $? | cat", "1"),
        ("(./refuse && echo no) || echo handled", "handled"),
        ("value=$(./refuse) || echo handled", "handled"),
        ("if ./refuse && true; then :; elif ./refuse && true; then :; else echo no; fi", "no"),
        ("until true && true; do :; done; echo done", "done"),
        ("! ./refuse | cat; echo done", "done"),
        ("f() { ./refuse && true; }; f || echo handled", "handled"),
        ("[ -f nothing ] && echo no\ngrep -q x /dev/null && echo no\necho done", "done"),
        ("echo a | grep -q b && echo no; echo done", "done"),
        ('[ -n "$(./refuse)" ] && echo no; echo done', "done"),
        ("set +e; ./refuse && true; echo $? $(./refuse)", "1"),
        ("sleep 60 & kill $!; wait; echo done", "done"),
        ("sleep 60 & kill -9 $!; wait $! 2>/dev/null; echo done", "done"),
        ("IFS=,; true & true & wait; echo done", "done"),
        ("./refuse & wait $! || echo $?", "1"),
        ("[ -f nothing ] && echo no && [ -d . ] && echo no; echo done", "done"),
        ("f() { ./refuse && echo no; echo $?; }; if f; then :; fi", "1"),
        ("if value=$(./crash); then :; else echo handled; fi", "handled"),
        ("true & (true & wait); wait; echo done", "done"),
        ("cat <<END | tr a b\na | a && a\nEND", "b | b && b"),
        ("cat <<END && echo b\na\nEND", "a b"),
        ("echo a | # why\n  cat &&\n  echo é | cat", "a é"),
        ("echo 'a | b && c' \"$((6 & 3 | 8))\"; ((3 & 1)); [[ a && b ]]", "a | b && c 10"),
        ("case b in a|b) echo {1..2} $# ;; esac", "1 2 0"),
        ("echo a &> log; echo $(<log)", "a"),
        ("echo 'a\\tb'; echo -e c", "a b c"),
        ("source /dev/null", ""),
        ("expr $RANDOM / 32768 + 1", "1"),
    ],
)
def test_what_people_type_works(run, command, printed):
    done = run(command)
    assert (done.returncode, " ".join(done.stdout.split())) == (0, printed), done.stderr


def test_the_message_has_the_line_and_each_status(run):
    said = run("true\n./refuse | cat\ntrue").stderr
    assert said == "Line 2 of the command failed, with exit status 1 0.\n"


def _joined(inner):
    forms = [
        *(f"{{}} {operator} {{}}" for operator in ("&&", "||", ";", "\n", "&&\n")),
        "{} | sed s/^/-/; {}",
        "{} 2>&1 | cat && {}",
        "{{ {}; }} | cat; {}",
        "( {} ) 2>/dev/null && {}",
        "if {}; then {}; fi",
        "for n in 1 2; do {}; done; {}",
        'echo "<$( {} )>" && {}',
        'cat <<< "$( {} )"; {}',
    ]
    return st.builds(str.format, st.sampled_from(forms), inner, inner)


@settings(max_examples=150)
@given(st.recursive(st.sampled_from(["echo a", "echo 'b|c'", "N=1 true", "[ x ]"]), _joined))
def test_guards_change_nothing_where_nothing_fails(run, command):
    ours, plain = run(command), run(command, ["bash", "-c", command])
    assert (ours.returncode, ours.stdout) == (plain.returncode, plain.stdout), ours.stderr
