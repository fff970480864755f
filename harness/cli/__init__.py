"""The command line. Each command is a module with a `main`, imported on use."""

import argparse
import contextlib
import errno
import importlib
import io
import itertools
import os
import signal
import sys
from collections.abc import Sequence

from harness import __version__
from harness.cli.arguments import COMMANDS, VERBOSE, new_parser, parser_of
from harness.support.errors import HarnessError, suggest

BAD_INPUT = 2
_MODULES = {"check": "run", "import": "import_"}


def _stop(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def _top_parser() -> argparse.ArgumentParser:
    question = "Does an isolation mechanism hold, and what does it cost?"
    commands = "\n".join(f"  {name:11}{summary}" for name, summary in COMMANDS.items())
    parser = new_parser("harness", f"{question}\n\ncommands:\n{commands}")
    parser.usage = "harness COMMAND [ARGUMENTS]"
    parser.epilog = "Start with `harness run experiment=quickstart`. Each command has a --help."
    parser.add_argument("--version", action="version", version=f"harness {__version__}")
    return parser


def _dispatch(argv: Sequence[str]) -> int:
    flags = tuple(itertools.takewhile(lambda word: word in VERBOSE, argv))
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
    arguments = parser_of(name).parse_intermixed_args([*flags, *words])
    if arguments.verbose:
        from harness.cli.verbose import show_commands

        show_commands()
    command = importlib.import_module(f"harness.cli.{_MODULES.get(name, name)}")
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
    except UnicodeEncodeError as error:
        _complain(f"error: {error}. Use a UTF-8 locale, as with LC_ALL=C.UTF-8.", error)
    except KeyboardInterrupt as error:
        _complain("\nInterrupted.", error)
        return 128 + int(next(iter(error.args), signal.SIGINT))
    return BAD_INPUT
