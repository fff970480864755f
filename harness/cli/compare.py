import argparse

from harness.analysis.gate import compare_runs, require_judged
from harness.cli import shared
from harness.report import gate as report
from harness.support.errors import HarnessError
from harness.support.files import write_output


def main(arguments: argparse.Namespace) -> int:
    def write(markdown: str, junit: str) -> None:
        for file, text in ((arguments.markdown, markdown), (arguments.junit, junit)):
            if file:
                write_output(file, text)

    try:
        gate = compare_runs([arguments.baseline, *arguments.runs], arguments.fail_above)
    except HarnessError as error:
        write(*report.refusal(str(error)))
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
