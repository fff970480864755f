import argparse
import typing
from pathlib import Path

from harness.cli import shared
from harness.model.fields import Direction, Fidelity
from harness.parsers import TOOLS
from harness.support.errors import HarnessError, suggest

_EXAMPLES = """examples:
  harness import wrk baseline=old/*.txt patched=new/*.txt
  harness import pts composite.xml
  harness import csv samples.csv"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("format", metavar="FORMAT", help=f"csv, {', '.join(TOOLS)}")
    parser.add_argument("files", nargs="+", metavar="[SYSTEM=]FILE", help="or a folder or pattern")
    parser.add_argument("--run-dir", type=Path, help="default: a new directory in results/runs")
    parser.add_argument("--name", default="imported", help="the experiment's name in the report")
    parser.add_argument("--baseline", help="default: the system named baseline, or else the first")
    parser.add_argument("--fidelity", choices=typing.get_args(Fidelity), default="unknown")
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="NAME", help="a column or a setting"
    )
    shared.add_json(parser)
    table = parser.add_argument_group("for csv")
    table.add_argument("--unit", help="where no column gives it")
    table.add_argument("--better", choices=typing.get_args(Direction), help="likewise")
    table.add_argument("--decimal", choices=("point", "comma"), help="where the file leaves doubt")
    table.add_argument(
        "--value", action="append", default=[], metavar="COLUMN", help="a measured column, likewise"
    )


def main(arguments: argparse.Namespace) -> int:
    from harness.importing import from_csv, from_tools, run
    from harness.importing.records import Measured
    from harness.store.reader import Run

    known = ["csv", *TOOLS]
    if arguments.format not in known and ".py:" not in arguments.format:
        hint = suggest(arguments.format, known)
        raise HarnessError(f"unknown format '{arguments.format}'. {hint}")
    words, run_dir = [], arguments.run_dir
    for word in arguments.files:  # As `harness run` takes it.
        if word.startswith("run_dir="):
            run_dir = Path(word.partition("=")[2]).expanduser()
        else:
            words.append(word)
    assigned = from_tools.assign(words)
    told = from_csv.Hints(
        arguments.unit, arguments.better, arguments.decimal, arguments.ignore, arguments.value
    )
    found: list[Measured] = []
    if arguments.format == "csv":
        spellings: dict[tuple[str, str], str] = {}
        for system, file in assigned:
            found += from_csv.measurements(file, system, told, spellings)
    elif told.unit or told.better or told.decimal or told.values:
        raise HarnessError(
            "--unit, --better, --decimal and --value are for csv. A tool states its own."
        )
    else:
        ignored = {name.lower() for name in told.ignore}
        for system, file in assigned:
            for one in from_tools.measurements(arguments.format, system, file):
                params = {name: value for name, value in one.params.items() if name not in ignored}
                found.append(one._replace(params=params))
        found = from_tools.with_failures_at_each_point(found)
    labels = run.Labels(arguments.name, arguments.fidelity, arguments.baseline)
    path = run.store(found, [file for _, file in assigned], labels, run_dir)
    return shared.present(Run(path), arguments.json)
