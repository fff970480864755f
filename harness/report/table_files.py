"""Writes `tables/`: CSV with whole numbers for a program, Markdown and LaTeX for a paper."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from harness.analysis import clock
from harness.analysis.result import Result
from harness.analysis.shown import result as as_shown
from harness.model.sample import describe
from harness.report import events, markup, tables
from harness.report.tables import Table
from harness.support.files import own_folder, write_atomically


def flat(record: Any) -> dict[str, object]:
    fields = dataclasses.asdict(record)
    row: dict[str, object] = {}
    for name, value in fields.items():
        if name.endswith("interval"):
            stem = name.removesuffix("interval") or "cost_" * ("cost" in fields)
            row[f"{stem}low"], row[f"{stem}high"] = value or (None, None)
        else:
            row[name] = describe(value) if name == "params" else value
    if "unit" in fields:  # The stored names stay, for programs.
        is_count = record.fidelity == "instruction-count" and not record.flaw
        is_count &= clock.shown_unit(record.unit, None) != record.unit
        for name in (name for name in fields if name.endswith("value")):
            count = clock.shown_value(fields[name], record.unit) if is_count else None
            row[name.replace("value", "instructions")] = count
    return row


def write_table(stem: Path, shown: Iterable[Table], rows: Sequence[dict[str, object]]) -> None:
    shown = list(shown)
    own_folder(stem.parent)
    texts = {
        "csv": markup.as_csv(list(rows[0]) if rows else [], (list(row.values()) for row in rows)),
        "md": "\n".join(map(markup.as_markdown, shown)),
        "tex": "\n".join(map(markup.as_latex, shown)),
    }
    for suffix, text in texts.items():
        write_atomically(stem.with_name(f"{stem.name}.{suffix}"), text)


def write_tables(result: Result, folder: Path) -> None:
    for_reader = as_shown(result)
    kinds: dict[str, tuple[Iterable[Table], Sequence[object]]] = {
        "checks": (tables.checks(result, in_full=True), result.checks),
        "claims": (tables.claims(result), result.claims),
        "costs": (tables.costs(for_reader), result.comparisons),
        "events": (events.counts(result), [m for m in result.measurements if m.is_event]),
        "means": (tables.means(result), result.means),
        "values": (tables.values(for_reader, uncompared_only=False), result.measurements),
    }
    for name, (shown, records) in kinds.items():
        if records:
            write_table(folder / name, shown, list(map(flat, records)))
