"""What the names of a table's columns mean."""

import re
from collections.abc import Sequence

from harness.support.errors import HarnessError

MEANINGFUL = ("system", "workload", "metric", "value", "unit", "better", "status", "failure")
OTHER_NAMES = {"benchmark": "workload", "units": "unit", "direction": "better"}
COUNTING = {"repetition", "repeat", "rep", "run", "trial", "sample", "iteration"}
_NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "date", "timestamp"}
_FROM_LOAD = {"experiment", "block", "seed", "position", "idle_share", "target", "fidelity"}
_SUMMARY = re.compile(
    r"(geo(metric)?|harmonic|grand)? ?(mean|average|avg|median|total|sum|min(imum)?|max(imum)?"
    r"|variance|sd|std|st(d|andard)?\W*(dev|err)\w*)\W*",
    re.IGNORECASE,
)
_BRACKET = re.compile("[(\\[\uff08]")
_PASSED = ("", "ok", "passed", "pass", "success")
_FAILED = ("fail", "failed", "error")

Cells = dict[str, str]


def name_of(title: str) -> str:
    """`Peak RSS (MB)` is the column peak_rss."""
    return "_".join(re.findall(r"\w+", without_remark(title).lower()))


def without_remark(title: str) -> str:
    return _BRACKET.split(title)[0].strip()


def remark_in(title: str) -> str:
    return "".join(_BRACKET.split(title, maxsplit=1)[1:]).strip(" )]\uff09")


def is_summary(text: str) -> bool:
    return bool(_SUMMARY.fullmatch(text))


def says_failed(text: str) -> bool:
    return text.lower() in (*_FAILED, "crash", "crashed", "timeout", "timed out")


def failure_in(cells: Cells, place: str) -> str | None:
    status = cells.get("status", "").lower()
    if status not in (*_PASSED, *_FAILED):
        raise HarnessError(f"{place}: the status '{status[:40]}' is neither ok nor failed")
    if cells.get("failure", "").lower() not in ("", "no", "false", "0", "none"):
        return cells["failure"]
    return "its status is failed" if status in _FAILED else None


def passed_over(rows: Sequence[tuple[str, Cells]]) -> set[str]:
    """The columns that only number or annotate a row."""
    columns = rows[0][1].keys()
    for column in (COUNTING | _NOTES) & columns:
        texts = [(place, cells.get(column, "")) for place, cells in rows]
        # Among numbered rows, a word is a summary in any language.
        is_numbered = column in COUNTING and any(text.isdecimal() for _, text in texts)
        for place, text in texts:
            if is_summary(text) or (is_numbered and text and not re.search(r"\d", text)):
                raise HarnessError(f"{place}: '{text[:40]}' is a summary and no sample. Remove it.")
    # Row numbers never repeat. A column of the same name that does is a parameter.
    numbering = {
        column
        for column in {"row", "id", "index"} & columns
        if all(cells.get(column, "").isdecimal() for _, cells in rows)
        and len({cells[column] for _, cells in rows}) == len(rows)
    }
    return COUNTING | _NOTES | numbering | (_FROM_LOAD if columns >= _FROM_LOAD else set())
