"""Another's run or experiment is data, and a page holds no home's path."""

import json
import os
import shutil

import pytest
from helpers import FIXTURES, Project, git, harness

from harness.store import homes
from harness.store.reader import Run, runs_at
from harness.support.errors import HarnessError

MINE = "my own work"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A run from a home in no usual place, whose path is in all that a page shows."""
    home = tmp_path_factory.mktemp("people") / "made_up_maker"
    project = Project(home / "bench")
    project.write(f"""
        target: local
        repeats: 2
        systems: {{a: {{}}, b: {{env: {{CFLAGS: -I{home}/include}}}}}}
        workloads:
          good: {{command: "echo metric: time 1 s", parser: metrics, params: {{data: {home}/d}}}}
          bad: {{command: ls {home}/absent}}
        checks:
          probe: {{command: ls {home}/absent, expect: {{a: allowed}}}}
    """)
    project.run(status=1, env=os.environ | {"HOME": str(home)})
    return project.run_dir


@pytest.fixture
def theirs(made, tmp_path):
    return shutil.copytree(made, tmp_path / "runs/theirs")


@pytest.fixture
def mine(tmp_path):
    """A folder of the reader's, which must stay as it is."""
    folder = tmp_path / "mine"
    folder.mkdir()
    for name in ("notes", "costs.png", "costs.csv"):
        (folder / name).write_text(MINE)
    yield folder
    assert [file.read_text() for file in folder.iterdir()] == [MINE] * 3


def link(path, target):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def edit_manifest(run, change):
    tree = json.loads((run / "run.json").read_text())
    change(tree)
    (run / "run.json").write_text(json.dumps(tree))


def test_no_page_holds_the_makers_or_the_readers_home(made, tmp_path):
    home, out = tmp_path / "made_up_reader", tmp_path / "out"
    first, second, damaged = (shutil.copytree(made, home / "sweep" / name) for name in "012")
    (damaged / "run.json").write_text("{")
    as_reader = {"env": os.environ | {"HOME": str(home)}}
    harness("dashboard", home, "--out", out, **as_reader)
    files = ("--markdown", out / "gate.md", "--junit", out / "gate.xml")
    harness("compare", first, second, damaged, *files, status=1, **as_reader)
    harness("export", first, "--out", out / "export", **as_reader)
    shutil.rmtree(damaged)
    harness("report", home / "sweep", status=1, **as_reader)
    pages = [*out.rglob("*"), *home.rglob("report.html"), *home.rglob("tables/*")]
    texts = {file: file.read_text() for file in [*pages, made / "report.html"] if file.is_file()}
    assert [file for file, text in texts.items() if "maker" in text or "_reader" in text] == []
    assert "-I~/include" in texts[made / "report.html"]
    assert "-I&lt;home-1&gt;/include" in texts[first / "report.html"]


def test_homes_in_the_usual_places_are_hidden_and_stay_apart():
    shown = homes.hidden("/home/ann/a /nfs/home/bo/a /home/ann/b http://host/home/index.html")
    ann, bo, again, address = shown.split()
    assert "ann" not in shown and "bo" not in shown
    assert (ann != bo, ann[:-1] == again[:-1]) == (True, True)
    assert address == "http://host/home/index.html"


def test_report_and_dashboard_write_through_no_link(theirs, mine, tmp_path):
    link(theirs / "tables", mine)
    link(theirs / "report.html", mine / "notes")
    link(theirs / "figures/costs.pdf", mine / "notes")
    link(theirs / "figures/notebook-theirs.png", mine / "notes")
    (theirs / "figures/costs.png").unlink()
    (theirs / "figures/costs.png").hardlink_to(mine / "costs.png")
    harness("report", theirs / "report.html", status=1)
    assert "notebook-theirs" not in (theirs / "report.html").read_text()
    assert (theirs / "tables/costs.csv").read_text().startswith("system")
    for name, target in (("runs", ""), ("harness-dashboard", "notes"), ("index.html", "notes")):
        link(tmp_path / "site" / name, mine / target)
    harness("dashboard", theirs, "--out", tmp_path / "site")


def test_export_reads_through_no_link(theirs, mine, tmp_path):
    link(theirs / "logs/boot.log", mine / "notes")
    link(theirs / "systems/c", mine)
    link(theirs / "inputs/own", mine)
    edit_manifest(theirs, lambda tree: tree["inputs"]["files"].update({"own/notes": ""}))
    said = harness("export", theirs, "--out", tmp_path / "export").stderr
    assert "logs/boot.log, since it is a link" in said and "own/notes, since it is a link" in said
    assert not any(MINE in file.read_text() for file in (tmp_path / "export").rglob("*.*"))


@pytest.mark.parametrize(
    "name", ["run.json", "blocks", "blocks/0000001.jsonl", "checks.jsonl", "systems/a"]
)
def test_results_are_read_through_no_link(made, theirs, name):
    link(theirs / name, made / name)
    with pytest.raises(HarnessError, match=f"{name} is a link"):
        run = Run(theirs)
        list(run.samples()), run.observations(), run.kernel_config("a")


def test_a_sweeps_run_is_no_link(made, tmp_path):
    link(tmp_path / "0", made)
    with pytest.raises(HarnessError, match="0 is a link"):
        runs_at(tmp_path)


@pytest.mark.parametrize(
    "change",
    [
        lambda tree: tree["inputs"]["files"].update({"own/../../../out": ""}),
        lambda tree: tree["inputs"]["files"].update({"/out": ""}),
        lambda tree: tree["systems"].update({"../../out": tree["systems"]["a"]}),
    ],
)
def test_a_name_that_climbs_out_is_damage(theirs, change):
    edit_manifest(theirs, change)
    with pytest.raises(HarnessError, match=r"is damaged.*/out"):
        Run(theirs)


def test_resume_appends_through_no_link(theirs, mine, tmp_path):
    edit_manifest(theirs, lambda tree: tree.update(status="partial"))
    link(theirs / "logs/0001-a.log", mine / "notes")
    assert "0001-a.log is a link" in harness("resume", theirs, status=2).stderr
    (theirs / "logs/0001-a.log").unlink()
    (theirs / "checks.jsonl").unlink()
    (theirs / "checks.jsonl").hardlink_to(mine / "notes")
    harness("resume", theirs, status=1)
    assert len(Run(theirs).observations()) == 1


def test_a_dry_run_executes_nothing_of_the_experiment(project, tmp_path):
    mark = tmp_path / "executed"
    project.write(f"open({str(mark)!r}, 'w')", "mine.py")
    for tool in ("ldd", "hook"):
        project.write(f"#!/bin/sh\ntouch {mark}\n", f"bin/{tool}", executable=True)
    shutil.copy(FIXTURES / "upstream/osbench.sh", project.folder / "bin/create_files")
    project.write(f'Match exec "touch {mark}"\n', "ssh_config")
    project.write("""
        target: local
        systems:
          a: {}
          b: {baseline: b, target: {kind: "mine.py:Target"}}
          c: {baseline: c, target: {kind: ssh, host: example.invalid, ssh_config: ssh_config}}
        workloads:
          osbench: {upstream: bin, params: {test: files}}
          w: {command: "true", parser: "mine.py:parse", family: "mine.py:Family"}
          built: {command: "true", build: {tools: hook, command: hook, products: p}}
        checks: {probe: {command: hook, expect: {a: allowed}}}
    """)
    git(project.folder, "init", "--quiet")
    git(project.folder, "add", ".")
    git(project.folder, "commit", "--message", "The first")
    for setting in ("core.fsmonitor", "filter.theirs.clean"):
        git(project.folder, "config", setting, f"touch {mark}; false")
    project.write("* filter=theirs", ".gitattributes")
    os.utime(project.file, (0, 0))  # So that git would read it again.
    env = os.environ | {"PATH": f"{project.folder}/bin:{os.environ['PATH']}"}
    for command in ("run", "build"):
        plan = harness(*project.arguments("dry_run=true", command=command), env=env).stdout
        assert "System b, on Target (unknown)" in plan
    assert not mark.exists()
    harness(*project.arguments(), status=2, env=env)  # The plug-in lacks what is named.
    assert mark.exists()


def test_a_reruns_dry_run_makes_no_folder_outside_its_own(theirs, tmp_path):
    def climb(tree):
        tree["inputs"]["roots"]["own"] = "<own>"
        tree["experiment"]["workloads"]["good"]["directory"] = f"<own>{'/..' * 20}{tmp_path}/made"

    edit_manifest(theirs, climb)
    assert "is not a directory" in harness("rerun", theirs, "dry_run=true", status=2).stderr
    assert not (tmp_path / "made").exists()
