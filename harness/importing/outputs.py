"""Tools' output files."""

import sys
from pathlib import Path

from harness.parsers import TOOLS, Invalid
from harness.parsers.text import decode, plain_lines
from harness.parsers.tool import Reading, Tool
from harness.support import plugins
from harness.support.errors import HarnessError

LARGEST_FILE = 64 << 20
_LOOKED_AT_FOR_A_HINT = 1 << 16


def find_tool(name: str) -> Tool:
    tool = plugins.find("tool", name, TOOLS)
    if not isinstance(tool, Tool):
        raise HarnessError(f"{name} is not a `harness.parsers.tool.Tool`")
    return tool


def read_text(path: Path) -> str:
    """Raises `Invalid` for a file that is not text."""
    if path.is_dir():
        raise HarnessError(f"{path} is a directory. Name a file in it.")
    with (
        open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.open("rb") as f
    ):
        data = f.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise HarnessError(
            f"{path} is larger than the limit of {LARGEST_FILE >> 20} MiB. Cut out the part with "
            "the results, as with `tail`."
        )
    return decode(data)


def read_output(tool: Tool, path: Path) -> list[Reading]:
    try:
        text = read_text(path)
    except Invalid as error:
        return [Reading(str(error), {}, {})]
    first, *more = tool.readings(text)
    if first.failure and not first.metrics and not more and (other := _other_tool(tool, text)):
        first = first._replace(failure=f"{first.failure.rstrip('.')}. Is the tool {other}?")
    return [first, *more]


def _other_tool(tried: Tool, text: str) -> str | None:
    if len(text) > _LOOKED_AT_FOR_A_HINT or not plain_lines(text):
        return None
    others = ((name, tool) for name in TOOLS if (tool := find_tool(name)) is not tried)
    return next((name for name, tool in others if not tool.readings(text)[0].failure), None)
