"""Tools' output files."""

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
    is_stdin = str(path) == "-"
    with open(0 if is_stdin else path, "rb", closefd=not is_stdin) as file:
        data = file.read(LARGEST_FILE + 1)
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
    if first.failure and not first.metrics and not more:
        return [first._replace(failure=_with_hint(first.failure, tool, text))]
    return [first, *more]


def _with_hint(failure: str, tried: Tool, text: str) -> str:
    if len(text) <= _LOOKED_AT_FOR_A_HINT and plain_lines(text):
        for name in TOOLS:
            other = find_tool(name)
            if other is not tried and not other.readings(text)[0].failure:
                return f"{failure.rstrip('.')}. Is the tool {name}?"
    return failure
