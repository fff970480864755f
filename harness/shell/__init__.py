"""How a user's command is started: in a bash that fails when any of its steps does."""

import functools
import re
import shlex

from harness.support.paths import DATA

# `-p` and `--norc` keep the user's start-up files out. `xpg_echo` reads `\n`, as sh's echo does.
_OPTIONS = ("-O", "inherit_errexit", "-O", "xpg_echo", "-O", "extglob")
_BASH = ("bash", "--norc", "-p", "-e", "-o", "pipefail", *_OPTIONS)

_PLAIN_WORDS = re.compile(r"[\w./+-]+( +[\w./+=,:@%-]+)*")
# One program with variables and redirections, which sh reads as bash does and starts sooner.
_SIMPLE = re.compile(r'[\w./+-]+( ([\w./+=,:@%"<> -]|\$\w|\$\{\w+\})*)?')
_ONLY_IN_BASH = re.compile(r"<<|\$\{?(BASH|EPOCH|S?RANDOM|SECONDS|E?UID|HOST|OSTYPE|MACHTYPE)")
# Bash has its own of these, which sh or the program of that name would not match.
_BUILT_IN = {".", "echo", "eval", "kill", "printf", "pwd", "source", "test", "time", "ulimit"}


def plain_words(command: str) -> list[str] | None:
    """The words of a command that needs no shell, whose start-up would add to its time."""
    command = command.strip()
    if not _PLAIN_WORDS.fullmatch(command):
        return None
    words = command.split()
    return None if words[0] in _BUILT_IN else words


def _needs_bash(command: str) -> bool:
    command = command.strip()
    if not _SIMPLE.fullmatch(command) or _ONLY_IN_BASH.search(command):
        return True
    return command.split()[0] in _BUILT_IN


@functools.cache
def argv(command: str) -> tuple[str, ...]:
    if not _needs_bash(command):
        return ("/bin/sh", "-c", command)

    from harness.shell import guards  # Most runs are spared the parser's import.

    if guards.is_one_step(command):
        return (*_BASH, "-c", command)
    # On the command's first line, so that a message has the user's own line numbers. Without
    # the braces, bash would go on to the next line after an error such as a division by zero.
    script = f'{{ eval "$1"; shift; {guards.guarded(command)}\n}}'
    return (*_BASH, "-c", script, "bash", _helpers())


def for_sh(command: str) -> str:
    """The same, for a machine that hands each command to `sh -c`."""
    if not _needs_bash(command):
        return command
    return f"exec {shlex.join(argv(command))}"


def _helpers() -> str:
    lines = (DATA / "guest/shell/strict.bash").read_text().splitlines()
    return "\n".join(line.strip() for line in lines if line and not line.startswith("#"))
