"""`harness compare` as tables, as Markdown for a pull request, and as JUnit XML."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness.analysis.across import Contrasted
from harness.analysis.cautions import some
from harness.analysis.costs import Comparison
from harness.analysis.gate import Gate
from harness.analysis.power import ceiling, is_regression, more
from harness.analysis.shown import figure as as_shown
from harness.report import formats, terminal
from harness.report.markup import as_markdown, markdown_text
from harness.report.table import Row, Table
from harness.report.templating import template

MOST_PROBLEMS_LISTED = 30
MOST_CHARACTERS = 80
MOST_MARKDOWN = 60_000  # GitHub refuses a comment of over 65,536 characters.


def _name(gate: Gate, run: str) -> str:
    paths = [gate.baseline, *(one.run for one in gate.runs), run]
    return formats.short_names(list(map(Path, paths)))[Path(run)]


def headline(gate: Gate) -> str:
    count = len(gate.problems)
    if count:
        return f"Failed, with {count} problem{'s' * (count > 1)}"
    if gate.fail_above is None:
        return "No check or workload failed"
    if gate.unjudged:
        return "Cannot judge: a regression could have gone unseen"
    if not any(run.comparisons or run.held for run in gate.runs):
        return "Passed: every check is as expected. There is no cost to compare"
    return f"Passed: no cost is over {gate.fail_above:g}% beyond its noise, and nothing is missing"


def reach(gate: Gate) -> str:
    """The smallest regression that the gate could have seen."""
    if gate.fail_above is None:
        return ""
    if not gate.smallest_visible:
        unknown = "There is no size of regression that the gate would have seen in every figure."
        return unknown if gate.unjudged else ""
    percent, name = gate.smallest_visible
    size = more(1 + percent / 100)
    text = f"The smallest regression that the gate could have seen is {size}, set by {name}."
    if gate.passed:
        text += f" Each cost that it judged is surely under {ceiling(gate.fail_above):g}%."
    return text


def _problems(gate: Gate) -> list[str]:
    are_several = bool(gate.runs[1:] or gate.left_out)
    lines = []
    for found in (*gate.problems, *gate.unjudged):
        line = f"{found.name}: " + (found.problem or f"not judged: {found.doubt}")
        lines.append(f"{_name(gate, found.run)}: {line}" if are_several else line)
    rest = len(lines) - MOST_PROBLEMS_LISTED
    return lines[:MOST_PROBLEMS_LISTED] + [f"And {rest} more."] * (rest > 0)


def _fails(gate: Gate, comparison: Comparison) -> bool:
    return gate.fail_above is not None and is_regression(comparison, gate.fail_above)


def _costs(gate: Gate, run: Contrasted, shown: list[Comparison]) -> Iterator[Table]:
    columns = ("Workload", "System", "Metric", "Before", "After", "Cost", "95% interval", "Verdict")
    by_fidelity: defaultdict[str, list[Row]] = defaultdict(list)
    for c in map(as_shown, shown):
        if c.only_explains and c.verdict not in ("worse", "better") and not _fails(gate, c):
            continue
        values = [formats.quantity(one, c.unit, c.metric) for one in (c.baseline_value, c.value)]
        cost = (f"{formats.ratio(c.cost)}×", formats.cost_interval(c))
        verdict = "FAILED" if _fails(gate, c) else c.verdict
        by_fidelity[c.fidelity].append((c.point, c.system, c.metric, *values, *cost, verdict))
    for fidelity, rows in by_fidelity.items():
        title = f"{_name(gate, run.run)} against {_name(gate, gate.baseline)} ({fidelity})"
        yield Table(title, columns, rows)


def _excerpts(old: str, new: str) -> tuple[str, str]:
    """Of long texts, the part where they begin to differ."""
    start = 0
    if max(len(old), len(new)) > MOST_CHARACTERS:
        alike = len(os.path.commonprefix([old, new]))  # noqa: RUF071 - they are no paths
        start = max(alike - MOST_CHARACTERS // 4, 0)

    def excerpt(text: str) -> str:
        end = start + MOST_CHARACTERS
        shown = "…" * bool(start) + text[start:end] + "…" * bool(text[end:])
        return shown.replace("\n", " ⏎ ") or "(none)"

    return excerpt(old), excerpt(new)


def _differences(gate: Gate, run: Contrasted) -> Iterator[Table]:
    rows = [(d.what, d.system, *_excerpts(d.baseline_value, d.value)) for d in run.differences]
    if rows:
        columns = ("What", "System", "Was", "Is")
        yield Table(f"What differs in {_name(gate, run.run)}", columns, rows)


def _warnings(gate: Gate) -> list[str]:
    found = [f"Left out: {reason}" for reason in gate.left_out]
    remarked = [finding.name for finding in gate.findings if finding.remark]
    if remarked:
        found.append(
            f"A regression could go unseen in {some(remarked)}. These are not their workloads' "
            "`metric`, and the size that the gate states leaves them out."
        )
    for run in gate.runs:
        found += run.warnings
        if run.missing and gate.fail_above is None:
            found.append(f"{_name(gate, run.run)} lacks {some(run.missing)}.")
    return list(dict.fromkeys(found))


def print_gate(gate: Gate) -> None:
    screen = terminal.Screen()
    for run in gate.runs:
        screen.tables([*_differences(gate, run), *_costs(gate, run, run.comparisons)])
    screen.say()
    screen.warn(_warnings(gate))
    screen.say(f"{headline(gate)}.", "good" if gate.passed else "bad")
    for line in _problems(gate):
        screen.say(f"  {line}")
    if reach(gate):
        screen.say(reach(gate))


def markdown(gate: Gate) -> str:
    """What moved comes first. The rest is folded away, or left out if there is no room."""
    parts = [f"### {markdown_text(headline(gate))}\n"]
    parts += ["".join(f"- {markdown_text(line[:500])}\n" for line in _problems(gate))]
    if reach(gate):
        parts.append(f"{markdown_text(reach(gate)[:1000])}\n")
    parts += (f"> {markdown_text(warning[:1000])}\n" for warning in _warnings(gate))
    for run in gate.runs:
        moved = [c for c in run.comparisons if c.verdict in ("worse", "better") or _fails(gate, c)]
        moved.sort(key=lambda c: -c.cost)
        parts += map(as_markdown, _costs(gate, run, moved[:MOST_PROBLEMS_LISTED]))
    for run in gate.runs:
        folded = {
            "All costs": _costs(gate, run, run.comparisons),
            "What differs between the runs": _differences(gate, run),
        }
        for title, tables in folded.items():
            body = "\n".join(map(as_markdown, tables))
            if body and sum(map(len, parts)) + len(body) >= MOST_MARKDOWN:
                body = "There is no room here. Use `--json`.\n"
            if body:
                parts.append(f"<details><summary>{title}</summary>\n\n{body}\n</details>\n")
    return "\n".join(filter(None, parts))


def junit(gate: Gate) -> str:
    return template("junit.xml").render(gate=gate, name_of=_name, reach=reach(gate))


def refusal(reason: str) -> tuple[str, str]:
    """The Markdown and the JUnit for runs that could not be compared."""
    text = f"### Not compared\n\n{markdown_text(reason[:2000])}\n"
    return text, template("junit.xml").render(refusal=reason)
