"""The tables of `openssl speed`. Its metrics are ALGORITHM.BLOCK_SIZE.NAME, or ALGORITHM.NAME."""

import re
from collections.abc import Iterator

from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.text import Lines, field, matches
from harness.parsers.tool import Tool, by_repeated_test
from harness.parsers.units import amount, rate

_SIZES = re.compile(r"type(?: \d{1,12} bytes)+$")
_OPERATIONS = re.compile(r"(?:[a-z]+ )+(?:[a-z]+\.?/s ?)+$")
_CELL = re.compile(r"(?:[\d.]+|-?inf|-?nan)[ks]?")
_MACHINE_READABLE = r"\+(?:DTP?|F\d*|H):"
_ERROR = r"((?:\w+:error:|speed: |.{0,80}(?:failure|failed)\b).{0,200})"


def _row(line: str) -> tuple[str, list[str]]:
    """Its name, and the cells after it."""
    words = line.split()
    end = len(words)
    while end > 1 and _CELL.fullmatch(words[end - 1]):
        end -= 1
    return "_".join(words[:end]), words[end:]


def _test_of(line: str) -> str | None:
    name, cells = _row(line)
    if not cells or line.startswith("Doing ") or not re.fullmatch(r".+k|0\.00|.+\.\d", cells[-1]):
        return None
    # ML-DSA and RSA each stand in several tables, which differ in their width.
    return f"{name} {len(cells)}" if cells[0].endswith(("k", "s")) or cells[0] == "0.00" else None


def _throughputs(name: str, sizes: list[str], cells: list[str]) -> Iterator[tuple[str, Metric]]:
    if len(cells) != len(sizes) or not all(cell == "0.00" or cell[-1] == "k" for cell in cells):
        raise Invalid(f"the row of {name[:80]} is cut short")
    for size, cell in zip(sizes, cells, strict=True):
        if value := amount(cell.removesuffix("k"), 1000):  # It has 0.00 for what it did not run.
            yield f"{name}.{size}.bytes_per_second", rate(value, "B/s")


def _rates(name: str, operations: list[str], cells: list[str]) -> Iterator[tuple[str, Metric]]:
    if len(cells) != 2 * len(operations) or not re.fullmatch(r".+\.\d+|-?inf|-?nan", cells[-1]):
        raise Invalid(f"the row of {name[:80]} is cut short")
    for operation, cell in zip(operations, cells[len(operations) :], strict=True):
        if value := amount(cell):
            yield f"{name}.{operation}_per_second", rate(value)


def _read(lines: Lines) -> Metrics:
    if error := field(_ERROR, (line for line in lines if not line.startswith("compiler:"))):
        raise Invalid(f"openssl reported {error}")
    if matches(_MACHINE_READABLE, lines):
        raise Invalid("the units of -mr changed between versions. Run `openssl speed` without it.")
    metrics: Metrics = {}
    header: list[str] = []
    is_filled = True
    for line in lines:
        name, cells = _row(line)
        if _SIZES.match(line) or _OPERATIONS.match(line):
            header, is_filled = line.split(), False
        elif not header or not cells or line.startswith("Doing "):
            header = header if not is_filled else []
        elif header[0] == "type":
            metrics.update(_throughputs(name, header[1::2], cells))
            is_filled = True
        else:
            metrics.update(_rates(name, header[: len(header) // 2], cells))
            is_filled = True
    if not metrics or not is_filled:
        raise Invalid("the output holds no complete table of `openssl speed`")
    return metrics


_HEADERS = rf"Doing .+ for \d+s|The 'numbers' are in|{_SIZES.pattern}|{_OPERATIONS.pattern}"
parse = Tool(
    "openssl speed", _read, by_repeated_test(_test_of, f"{_HEADERS}|{_MACHINE_READABLE}|speed: ")
)
