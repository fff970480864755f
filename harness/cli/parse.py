import argparse
import json
from pathlib import Path

from harness.cli import shared
from harness.parsers import TOOLS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL", help=", ".join(TOOLS))
    parser.add_argument("file", metavar="FILE", type=Path, help="its output, or - for stdin")
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.importing.outputs import find_tool, read_output
    from harness.importing.readings import as_json, as_text

    readings = read_output(find_tool(arguments.tool), arguments.file)
    print(json.dumps(as_json(readings), indent=1) if arguments.json else as_text(readings))
    return 1 if any(reading.failure for reading in readings) else 0
