"""The tables of `openssl speed`. Its metrics are ALGORITHM.BLOCK_SIZE.NAME, or ALGORITHM.NAME."""

import re
from collections.abc import Iterator

from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, matches
from harness.parsers.tool import Tool, cut
from harness.parsers.units import rate

_SIZES = re.compile(r"type(?: \d{1,12} bytes)+$")
# With -multi, the sizes have no header.
_SIZES_OF_MULTI = re.compile(r"Got: \+H:(\d{1,12}(?::\d{1,12})*) from ")
_OPERATIONS = re.compile(r"(?:[a-z]+ )+(?:[a-z]+\.?/s ?)+$")
_CELL = re.compile(r"(?:[\d.]+|-?inf|-?nan)[ks]?")
_MACHINE_READABLE = r"\+(?:DTP?|F\d*|H):"
_TEST_FAILED = (
    r"(?:^[A-Z]{3}|\b(?:[RD]SA|ECDSA|ECDH|EdDSA|SM2|FFDH))\S{0,40} .{0,60}(?:failure|failed)\b"
)
_ERRORS = rf"^speed: |(?<!\w)\w+:error:|(?<!\S)\S+ error!$|{_TEST_FAILED}"
_AT_WORK = re.compile(rf"Doing .+ for \d+s|{_MACHINE_READABLE}|speed: |{_TEST_FAILED}")
_SHORT_NAMES = {"signs": "sign", "verifies": "verify"}


def _row(line: str) -> tuple[str, list[str]]:
    """Its name, and the cells after it."""
    words = line.split()
    end = len(words)
    while end > 1 and _CELL.fullmatch(words[end - 1]):
        end -= 1
    return "_".join(words[:end]), words[end:]


def _throughputs(name: str, sizes: list[str], cells: list[str]) -> Iterator[tuple[str, Metric]]:
    if len(cells) != len(sizes) or not all(cell == "0.00" or cell[-1] == "k" for cell in cells):
        raise Invalid(f"the row of {name[:80]} is cut short")
    for size, cell in zip(sizes, cells, strict=True):
        throughput = rate(amount(cell.removesuffix("k"), 1000), "B/s")
        if throughput.value:  # It has 0.00 for what it did not run.
            yield f"{name}.{size}.bytes_per_second", throughput


def _rates(name: str, operations: list[str], cells: list[str]) -> Iterator[tuple[str, Metric]]:
    if len(cells) != 2 * len(operations) or not re.fullmatch(r".+\.\d+|-?inf|-?nan", cells[-1]):
        raise Invalid(f"the row of {name[:80]} is cut short")
    for operation, cell in zip(operations, cells[len(operations) :], strict=True):
        per_second = rate(amount(cell))
        if per_second.value:
            yield f"{name}.{operation}_per_second", per_second


def _is_header(line: str) -> bool:
    return bool(_SIZES.match(line) or _OPERATIONS.match(line))


def _rows(lines: Lines) -> Iterator[tuple[int, list[str], str, list[str]]]:
    """For each row: where its table starts, the table's header, its name and its cells."""
    header: list[str] = []
    unprinted: list[str] = []
    start = 0
    for number, line in enumerate(lines):
        name, cells = _row(line)
        sizes = _SIZES_OF_MULTI.match(line)
        if sizes:
            unprinted = f"type {sizes[1].replace(':', ' bytes ')} bytes".split()
        elif unprinted and not header and cells and cells[-1].endswith("k"):
            start, header = number - 1, unprinted
        # The line below a header is a row whatever it holds, so that a cut one is noticed.
        is_first = bool(header) and number == start + 1
        has_figures = cells and (cells[0][-1] in "ks" or cells[0] == "0.00")
        if _is_header(line):
            start, header = number, line.split()
            if number + 1 == len(lines):
                yield start, header, "its first algorithm", []
        elif is_first or (header and has_figures):
            yield start, header, name, cells
        else:
            header = []


def _read(lines: Lines) -> Metrics:
    metrics: Metrics = {}
    for _, header, name, cells in _rows(lines):
        if header[0] == "type":
            metrics.update(_throughputs(name, header[1::2], cells))
            continue
        # From 3.2 on, RSA makes keys both in the table of KEMs and in that of signatures.
        names = _SHORT_NAMES | ({"keygen": "kem_keygen"} if "encaps" in header else {})
        operations = [names.get(word, word) for word in header[: len(header) // 2]]
        metrics.update(_rates(name, operations, cells))
    if not metrics and matches(_MACHINE_READABLE, lines):
        raise Invalid("it holds no table. The units of -mr changed between versions, so omit that.")
    if not metrics:
        raise Invalid("the output holds no complete table of `openssl speed`")
    return metrics


def _split(lines: Lines) -> list[Lines]:
    """A run begins where openssl is at work after a table, or at a table with a row seen before."""
    rows = [(start, " ".join([*header, name])) for start, header, name, _ in _rows(lines)]
    at_work = [(number, "") for number, line in enumerate(lines) if _AT_WORK.match(line)]
    starts, seen = [0], set[str]()
    for position, row in sorted(rows + at_work):
        if seen and (not row or row in seen) and position > starts[-1]:
            starts.append(position)
            seen.clear()
        if row:
            seen.add(row)
    return cut(lines, starts) if rows or at_work else []


parse = Tool("openssl speed", _read, _split, errors=_ERRORS)
