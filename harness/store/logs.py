"""Rewrites the text of logs, which targets write as it comes."""

import codecs
from collections.abc import Callable
from pathlib import Path

from harness.support.files import files_under, write_atomically

Clean = Callable[[str], str]

# What a simulator writes is large, and holds no text of the user's.
TRACES = (".trace", ".vcd")


def cleaned(data: bytes, clean: Clean) -> bytes:
    """An imported file is a log too, and a spreadsheet may have saved it as UTF-16."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = ("utf-16", "replace") if is_utf16 else ("utf-8", "surrogateescape")
    text = data.decode(*encoding)
    kept = clean(text)
    return data if kept == text else kept.encode(*encoding)


def clean_in_place(folder: Path, clean: Clean) -> None:
    for file in files_under(folder, linked_folders=False) if folder.is_dir() else ():
        if file.suffix not in TRACES and not file.is_symlink():
            data = file.read_bytes()
            kept = cleaned(data, clean)
            if kept != data:
                write_atomically(file, kept)
