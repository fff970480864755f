"""Rewrites the text of logs, which targets write as it comes."""

from collections.abc import Callable
from pathlib import Path

from harness.support.files import decode, files_under, write_atomically

Clean = Callable[[str], str]

# What a simulator writes is large, and holds no text of the user's.
TRACES = (".trace", ".vcd")


def cleaned(data: bytes, clean: Clean) -> bytes:
    """An imported file is a log too, and a spreadsheet may have saved it as UTF-16."""
    text, encoding = decode(data, "replace")
    if encoding != "utf-8":
        kept = clean(text)
        return data if kept == text else kept.encode("utf-16")
    # A console's stray bytes stay as they are, and a secret may hold some.
    return clean(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def clean_in_place(folder: Path, clean: Clean) -> None:
    if not folder.is_dir():
        return
    for file in files_under(folder, linked_folders=False):
        if file.suffix not in TRACES and not file.is_symlink():
            data = file.read_bytes()
            kept = cleaned(data, clean)
            if kept != data:
                write_atomically(file, kept)
