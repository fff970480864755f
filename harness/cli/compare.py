import argparse
from pathlib import Path

from harness.cli import shared
from harness.support.errors import HarnessError
from harness.support.files import write_output

_GATE = """fail if a cost is surely more than this, or a result is missing; and do not pass unless a
regression would have shown"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("baseline", type=Path, metavar="BASELINE_RUN")
    parser.add_argument("runs", type=Path, metavar="RUN", nargs="+")
    shared.add_percentage(parser, "--fail-above", _GATE, None)
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="for a pull request")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="for a CI server")
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.analysis.gate import compare_runs, require_judged
    from harness.report import gate as report

    def write(markdown: str, junit: str) -> None:
        for file, text in ((arguments.markdown, markdown), (arguments.junit, junit)):
            if file:
                write_output(file, text)

    try:
        gate = compare_runs([arguments.baseline, *arguments.runs], arguments.fail_above)
    except HarnessError as error:
        write(report.markdown_refusal(str(error)), report.junit_refusal(str(error)))
        raise
    write(report.markdown(gate), report.junit(gate))
    if arguments.json:
        shared.print_json(gate.as_json())
    else:
        report.print_gate(gate)
    if gate.problems:
        return 1
    require_judged(gate.findings)
    return 0
