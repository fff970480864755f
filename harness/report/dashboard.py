"""Builds the dashboard: a static site that needs no server and nothing from outside."""

import hashlib
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from harness.analysis import clock, history
from harness.analysis.change_points import Step
from harness.analysis.history import History, Line, Subject
from harness.analysis.machines import Machine, labels
from harness.analysis.result import analyse
from harness.report import page
from harness.report.templating import TEMPLATES
from harness.store import homes
from harness.store.damage import Damaged
from harness.store.published import PublishedRun
from harness.store.reader import Run, runs_under
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import own_folder, write_atomically

_MARKER = "harness-dashboard"

Json = dict[str, Any]


class Site(NamedTuple):
    page: str
    runs: int
    changes: list[Json]
    left_out: list[str]


def _require_ours(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise HarnessError(f"--out {out} is a file. Name a directory.")
    taken = {"index.html", "data.js", "runs", "run.json", *(f.name for f in _assets())}
    found = [name for name in sorted(taken) if (out / name).exists()]
    if found and not (out / _MARKER).exists():
        raise HarnessError(f"{out} has a '{found[0]}' of its own. Choose another --out.")


def _assets() -> list[Path]:
    return [TEMPLATES / "report.css", *sorted((TEMPLATES / "dashboard").iterdir())]


def _describe(run: Run, name: str) -> Json:
    stem = re.sub(r"[^A-Za-z0-9]+", "-", name)[-80:].strip("-")
    unique = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    revision = run.manifest.revision
    return {
        "name": name,
        "page": f"runs/{stem}-{unique}.html",
        "status": run.manifest.status,
        "started": run.manifest.started,
        "commit": revision and revision.commit,
        "subject": revision and revision.subject,
        "hasChanges": bool(revision and revision.has_changes),
    }


def _rounded(value: float) -> float:
    """Within what a chart can do sums on."""
    return float(f"{max(-1e300, min(value, 1e300)):.6g}")


def _line(subject: Subject, line: Line, steps: list[Step], names: dict[Machine, str]) -> Json:
    return {
        **subject._asdict(),
        "host": names[subject.host] if subject.host else "",
        "headline": line.is_headline,
        "stored_unit": line.stored_unit,
        "runs": line.runs.tolist(),
        "values": list(map(_rounded, line.values)),
        "factors": [round(min(factor, 1e6), 5) for factor in line.factors],
        "steps": [
            {
                "before": line.runs[step.start - 1],
                "after": line.runs[step.start],
                "ratio": None if step.ratio == math.inf else _rounded(step.ratio),
                "verdict": "worse" if (step.ratio > 1) == (subject.better == "lower") else "better",
            }
            for step in steps
        ],
    }


def _for_reader(line: Json) -> Json:
    """`--json` keeps the stored names."""
    if line["fidelity"] != "instruction-count":
        return line
    unit = line["stored_unit"]
    named = line | {"metric": clock.shown_name(line["metric"], unit)}
    if line["against"]:
        return named
    values = [_rounded(clock.shown_value(value, unit)) for value in line["values"]]
    named |= {"unit": clock.shown_unit(unit, None), "values": values}
    if clock.is_rate(unit):
        named["better"] = {"higher": "lower", "lower": "higher"}.get(line["better"], "neither")
        named["steps"] = [step | {"ratio": _inverse(step["ratio"])} for step in line["steps"]]
    return named


def _inverse(ratio: float | None) -> float | None:
    """None stands for no bound."""
    return 0 if ratio is None else _rounded(1 / ratio) if ratio else None


def _spans(states: dict[int, str]) -> list[list[Any]]:
    """First run, last run and state, for each stretch in which it stays the same."""
    spans: list[list[Any]] = []
    for run, state in sorted(states.items()):
        if spans and spans[-1][1:] == [run - 1, state]:
            spans[-1][1] = run
        else:
            spans.append([run, run, state])
    return spans


def _experiment(title: str, found: History, runs: list[Json], least_percent: float) -> Json:
    lines, rows = list(found.with_steps(least_percent)), list(found.rows())
    shown = {subject.host for subject, _, _ in lines} | {row.machine for row in rows}
    visited = [machine for visit in found.visits for machine in sorted(visit.machines)]
    names = labels([*visited, *(row.machine for row in rows if row.machine)])
    for run, visit in zip(runs, found.visits, strict=True):
        run["hosts"] = sorted(names[machine] for machine in visit.machines & shown)
    states = []
    for row in rows:
        host = names[row.machine] if row.machine else ""
        spans = _spans(row.states)
        states.append({**row.topic._asdict(), "host": host, "now": row.now, "spans": spans})
    drawn = [_line(*parts, names) for parts in lines]
    return {"title": title, "runs": runs, "lines": drawn, "states": states}


def _changes(experiment: Json) -> Iterator[Json]:
    for line in experiment["lines"]:
        for step in line["steps"]:
            ends = {
                end: {key: experiment["runs"][step[end]][key] for key in ("name", "commit")}
                for end in ("before", "after")
            }
            subject = {name: line[name] for name in Subject._fields}
            yield {"experiment": experiment["title"], **subject, **step, **ends}


def _order(path: Path) -> tuple[float, int, str]:
    try:
        return history.order(Run(path).manifest)
    except HarnessError:  # It is left out when its turn comes.
        return 0, 0, ""


def _why_left_out(error: HarnessError, path: Path) -> str:
    """Only whole runs are shown, so it is no use to advise salvaging a part of one."""
    if isinstance(error, Damaged):
        problem = error.problem
    elif not (path / "run.json").exists():
        problem = f"{path} has lost its run.json."
    else:
        return str(error)
    return f"{problem} Replace its folder with a whole copy or with a new run, or move it away."


def build_site(folder: Path, out: Path, least_percent: float) -> Site:
    folder, out = folder.expanduser().resolve(), out.expanduser().resolve()
    paths = sorted(runs_under(folder), key=_order)
    if not paths:
        raise HarnessError(f"there is no run in {folder}. Name a folder of runs, as results/runs.")
    _require_ours(out)
    own_folder(out / "runs")
    write_atomically(out / _MARKER, "")
    histories: dict[str, tuple[History, list[Json]]] = {}
    left_out = []
    with progress.task("Reading runs", len(paths)) as task:
        for path in paths:
            task.advance()
            name = homes.hidden(str(path.relative_to(folder if path != folder else folder.parent)))
            try:
                run = PublishedRun(path)
                result = analyse(run)
                if result.status == "partial":
                    raise HarnessError(
                        f"{path} was interrupted, or is still running. Try `harness resume`."
                    )
            except HarnessError as error:
                left_out.append(homes.hidden(_why_left_out(error, path).replace(str(path), name)))
                continue
            found, runs = histories.setdefault(history.title(run.manifest), (History(), []))
            found.add(run.manifest, result)
            runs.append(_describe(run, name))
            html = page.render(run.manifest, result, home="../index.html")
            write_atomically(out / runs[-1]["page"], html)
    if not histories:
        raise HarnessError("\n".join(["no run can be shown.", *left_out[:10]]))
    experiments = [_experiment(name, *histories[name], least_percent) for name in sorted(histories)]
    shown = [one | {"lines": list(map(_for_reader, one["lines"]))} for one in experiments]
    data = {"experiments": shown, "leftOut": left_out, "leastPercent": least_percent}
    # A browser lets a page that is opened as a file load a script, but not fetch JSON.
    text = json.dumps(json.dumps(data, separators=(",", ":")))
    write_atomically(out / "data.js", f"const HISTORY = JSON.parse({text});\n")
    for asset in _assets():
        write_atomically(out / asset.name, asset.read_bytes())
    pages = {out / run["page"] for experiment in experiments for run in experiment["runs"]}
    for stale in set((out / "runs").glob("*-????????.html")) - pages:
        stale.unlink()
    changes = [change for experiment in experiments for change in _changes(experiment)]
    return Site(str(out / "index.html"), len(pages), changes, left_out)
