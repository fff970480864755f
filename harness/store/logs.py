"""Rewrites the text of a log, whatever encoding hides it."""

import base64
import codecs
import re
from collections.abc import Callable
from pathlib import Path

from harness.support.files import files_under, write_atomically

Clean = Callable[[str], str]

# What a simulator writes is large, and holds no text of the user's.
TRACES = (".trace", ".vcd")
# A guest sends a program's output over its console in base64, in as many lines as it takes.
_END_OF_PROGRAM = re.compile(r"(@harness (?:ready|done))")
_OUTPUTS = [re.compile(rf"(?<=@harness {kind} )[A-Za-z0-9+/=]+") for kind in ("out", "err")]


def _decoded(line: str) -> bytes:
    digits = line.rstrip("=")
    return base64.b64decode(digits[: len(digits) - (len(digits) % 4 == 1)] + "==")


def _with_output_cleaned(console: str, output: re.Pattern[str], clean: Clean) -> str:
    said = b"".join(map(_decoded, output.findall(console))).decode(errors="surrogateescape")
    if (kept := clean(said)) == said:
        return console
    lines = iter([base64.b64encode(kept.encode(errors="surrogateescape")).decode()])
    return output.sub(lambda _: next(lines, ""), console)


def cleaned(data: bytes, clean: Clean) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
        return data if clean(text) == text else clean(text).encode("utf-16")
    parts = _END_OF_PROGRAM.split(data.decode(errors="surrogateescape"))
    for output in _OUTPUTS:
        parts = [_with_output_cleaned(part, output, clean) for part in parts]
    return clean("".join(parts)).encode(errors="surrogateescape")


def clean_in_place(folder: Path, clean: Clean) -> None:
    for file in files_under(folder, linked_folders=False) if folder.is_dir() else ():
        if file.suffix not in TRACES and not file.is_symlink():
            data = file.read_bytes()
            if (kept := cleaned(data, clean)) != data:
                write_atomically(file, kept)
