"""Recipes that build on Debian's source packages and libraries."""

import pytest
from helpers import harness, one

from harness.build import debian
from harness.store.reader import Run
from harness.support.errors import ToolError

STUDY = """
    target: local
    repeats: 1
    systems: [only]
    workloads:
      version:
        build:
          debian_source: {source}
          command: head -n1 "$SOURCE/debian/changelog" >first-line
          products: first-line
        command: cat "${{PATH%%:*}}/first-line"
"""


def test_a_recipe_reads_a_source_package_and_the_run_records_its_version(project):
    project.write(STUDY.format(source="hostname"))
    project.run()
    name, version = one(project.stored())["stdout"].split()[:2]
    facts = Run(project.run_dir).manifest.systems["only"].facts
    assert name == "hostname"
    assert facts["source of hostname"].startswith(f"Debian's {version.strip('()')} [")


def test_a_source_package_that_does_not_exist_is_named(project):
    project.write(STUDY.format(source="no-such-source"))
    error = harness(*project.arguments(), status=2).stderr
    assert "no source package no-such-source" in error and "apt-cache showsrc" in error


def test_each_listed_source_is_tried_from_the_newest(tmp_path, monkeypatch):
    listed = "".join(f" demo | {v} | mirror Sources\n" for v in ("1-9+u9", "1-9+u12", "1-8"))
    tried = []

    def lacks_the_files(argv, *_, **__):
        tried.append(argv[-1])
        raise ToolError("fetching demo failed:", "Err:1 demo (dsc)\n  404  Not Found")

    monkeypatch.setattr(debian.Archive, "_ask", lambda *_, **__: listed)
    monkeypatch.setattr(debian, "run_logged", lacks_the_files)
    with pytest.raises(debian.NotServed, match="lists the source of demo but lacks it"):
        debian.Archive(tmp_path, tmp_path / "log").download_source("demo", tmp_path / "tree")
    assert tried == ["demo=1-9+u12", "demo=1-9+u9", "demo=1-8"]
