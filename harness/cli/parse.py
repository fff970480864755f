import argparse
import json

from harness.importing.outputs import as_json, as_text, find_tool, read_output


def main(arguments: argparse.Namespace) -> int:
    readings = read_output(find_tool(arguments.tool), arguments.file)
    print(json.dumps(as_json(readings), indent=1) if arguments.json else as_text(readings))
    return 1 if any(reading.failure for reading in readings) else 0
