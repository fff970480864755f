"""The command line. Each command is a module with `add_arguments` and `main`, imported on use."""

import argparse
import contextlib
import errno
import importlib
import io
import itertools
import keyword
import os
import signal
import sys
from collections.abc import Sequence

from harness import __version__
from harness.support.errors import HarnessError, suggest

COMMANDS = {
    "run": "build what is missing, run an experiment, store it and report",
    "check": "run an experiment's checks alone",
    "build": "build an experiment's kernels and programs, and print where they are",
    "install": "add an experiment's cores to your Chipyard, or take them out",
    "shell": "boot one system to a prompt",
    "resume": "finish an interrupted run",
    "report": "print a run's result, and write its page and figures",
    "compare": "compare runs with the first, and gate on a regression",
    "dashboard": "build a static site of a folder of runs, over their commits",
    "bisect": "find the commit behind a regression",
    "export": "pack a run with its inputs, for someone else",
    "rerun": "repeat a run or its archive, and list the inputs that have changed",
    "parse": "read a benchmark tool's output",
    "import": "make a run from tools' outputs, or from a CSV of samples",
    "list": "show the experiments, kernels, targets and workloads that are shipped",
    "doctor": "say what is missing, and the command that installs it",
    "cache": "show the cache's size, or prune it",
}
BAD_INPUT = 2
_VERBOSE = ("-v", "--verbose")


class _Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


def _stop(number: int, _frame: object) -> None:
    raise _Stopped(number)


def _top_parser() -> argparse.ArgumentParser:
    question = "Does an isolation mechanism hold, and what does it cost?"
    commands = "\n".join(f"  {name:11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="harness",
        usage="harness COMMAND [ARGUMENTS]",
        description=f"{question}\n\ncommands:\n{commands}",
        epilog="Start with `harness run experiment=quickstart`. Each command has a --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"harness {__version__}")
    _add_verbose(parser)
    return parser


def _add_verbose(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(*_VERBOSE, action="store_true", help="show each command that is run")


def _dispatch(argv: Sequence[str]) -> int:
    flags = tuple(itertools.takewhile(lambda word: word in _VERBOSE, argv))
    argv = argv[len(flags) :]
    if not argv or argv[0].startswith("-"):
        parser = _top_parser()
        parser.parse_args(argv)
        parser.print_help()
        return BAD_INPUT
    name, *words = argv
    if "=" in name:
        raise HarnessError(f"unknown command '{name}'. Did you mean `harness run {name}`?")
    if name not in COMMANDS:
        raise HarnessError(f"unknown command '{name}'. {suggest(name, COMMANDS)}")
    module = f"{name}_" if keyword.iskeyword(name) else name
    command = importlib.import_module(f"harness.cli.{module}")
    parser = argparse.ArgumentParser(
        prog=f"harness {name}",
        description=COMMANDS[name],
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    _add_verbose(parser)
    command.add_arguments(parser)
    arguments = parser.parse_intermixed_args([*flags, *words])
    if arguments.verbose:
        from harness.cli.verbose import show_commands

        show_commands()
    status: int = command.main(arguments)
    sys.stdout.flush()
    return status


def _complain(message: str, error: BaseException) -> None:
    with contextlib.suppress(OSError):  # The terminal may be gone, or the disk full.
        print("\n".join([message, *getattr(error, "__notes__", [])]), file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _stop)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv)
    except HarnessError as error:
        _complain(f"error: {error}", error)
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        fix = " Free some; `harness cache` shows ours." if error.errno == errno.ENOSPC else ""
        _complain(f"error: {where}{error.strerror or error}.{fix}", error)
    except KeyboardInterrupt as error:
        _complain("\nInterrupted.", error)
        return 128 + int(getattr(error, "number", signal.SIGINT))
    return BAD_INPUT
