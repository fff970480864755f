"""`harness export` and `harness rerun`."""

import io
import json
import os
import shutil
import socket
import tarfile

import pytest
from helpers import REPOSITORY, Project, git, harness, one

from harness.store import archive
from harness.support.errors import HarnessError

STUDY = """
    target: static
    repeats: 1
    systems: {one: {env: {N: "1"}}, two: {env: {N: "2"}}}
    workloads:
      sizes:
        build: {inputs: tools, command: cp size.sh size, products: size}
        command: sh measure.sh
        files: data
        parser: mine.py:parse
      shipped: {build: syscalls, command: "echo metric: size 3 B", parser: metrics}
"""
PARSER = """
    from harness.model.sample import Metric
    def parse(output):
        return {"size": Metric(float(output), "B", "lower")}
"""


def prepare(project):
    project.write(STUDY)
    project.write(PARSER, "mine.py")
    project.write('#!/bin/sh\necho $((N * $(wc -c <"$1")))\n', "tools/size.sh", executable=True)
    project.write("pwd >&2; uname -n >&2; size data/text\n", "measure.sh")
    project.write("12345", "data/text")


def size(report):
    return one(report["measurements"], system="two", workload="sizes")["value"]


def rerun(run, folder, *more, **options):
    return json.loads(harness("rerun", run, f"run_dir={folder}", "--json", *more, **options).stdout)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The user's directory is gone afterwards."""
    folder = tmp_path_factory.mktemp("author")
    project = Project(folder / "mon étude")
    prepare(project)
    project.run()
    project.write("edited after the run", "data/text")
    harness("export", project.run_dir, cwd=folder)
    shutil.rmtree(project.folder)
    return folder / "run.tar.gz"


def test_an_archive_alone_repeats_the_run_from_an_empty_cache(exported, tmp_path):
    env = os.environ | {"HARNESS_CACHE": str(tmp_path / "cache")}
    report = rerun(exported, tmp_path / "again", cwd=tmp_path, env=env)
    assert (size(report), report["agreement"]["agrees"], report["changes"]) == (10, True, [])
    harness("export", tmp_path / "again", "--out", tmp_path / "second")
    assert size(rerun(tmp_path / "second", tmp_path / "third", "systems.two.env.N=3")) == 15


def test_an_archive_names_no_path_and_no_host(exported):
    with tarfile.open(exported) as packed:
        text = b"".join(packed.extractfile(member).read() for member in packed).decode()
        assert {member.uname for member in packed} == {""}
    assert '"stderr":"<own>\\n' in text
    for private in (str(exported.parent), str(REPOSITORY), f"\\n{socket.gethostname()}\\n"):
        assert private not in text or private == "\\nlocalhost\\n"


def test_changed_inputs_are_listed_and_the_runs_own_are_used(project):
    prepare(project)
    project.run()
    project.write("123456", "data/text")
    project.write("", "tools/extra")
    report = rerun(project.run_dir, project.folder / "same")
    assert size(report) == 10
    assert [change.removeprefix(str(project.folder)) for change in report["changes"]] == [
        f"{what}. The run's own copy was used."
        for what in ("/data/text has changed", "/tools/extra is new")
    ]
    report = rerun(project.run_dir, project.folder / "now", "--current")
    assert (size(report), report["agreement"]["agrees"]) == (12, False)
    assert any("file data/text was [" in change for change in report["changes"])


def test_a_run_keeps_neither_a_secret_nor_other_runs(project):
    project.write(
        "target: local\nrepeats: 1\nsystems: [a]\nworkloads: {w: {command: ls, files: .}}"
    )
    project.write("TOKEN=hunter2hunter2", ".env")
    project.write("{}", "earlier/run.json")
    project.run(env=os.environ | {"MY_TOKEN": "hunter2hunter2"})
    assert [file.name for file in project.run_dir.glob("inputs/*/*")] == ["study.yaml"]


def test_a_run_records_its_commit(project):
    prepare(project)
    git(project.folder, "init", "--quiet")
    git(project.folder, "add", ".")
    git(project.folder, "commit", "--message", "The first")
    project.write("", "data/text")
    project.run("only=shipped")
    revision = json.loads((project.run_dir / "run.json").read_text())["revision"]
    assert revision["commit"] == git(project.folder, "rev-parse", "HEAD")
    assert (revision["subject"], revision["has_changes"]) == ("The first", True)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("run/../../out", tarfile.REGTYPE), ("/out", tarfile.REGTYPE), ("run/a", tarfile.SYMTYPE)],
)
def test_only_plain_files_come_out_of_an_archive(tmp_path, name, kind):
    with tarfile.open(tmp_path / "odd.tar.gz", "w:gz") as packed:
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, ".."
        packed.addfile(member, io.BytesIO())
    (tmp_path / "in").mkdir()
    with pytest.raises(HarnessError, match="no plain file"):
        archive.unpack(tmp_path / "odd.tar.gz", tmp_path / "in")
    assert {path.name for path in tmp_path.rglob("*")} == {"in", "odd.tar.gz"}


def test_bad_input_is_refused_and_leaves_nothing(exported, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes(exported.read_bytes()[:-9])
    for arguments, why in (
        (["rerun", "cut.tar.gz"], "not a whole archive"),
        (["rerun", exported, "only=nope", "run_dir=new"], "unknown workload or check"),
        (["rerun", exported, "suite=full"], "cannot take suite="),
        (["report", exported], "Unpack it first"),
    ):
        assert why in harness(*arguments, status=2, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["cut.tar.gz"]
