"""The manual's examples, as a reader would copy them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from helpers import REPOSITORY, harness, one

import harness as library

PATTERNS = ("*.md", "*/*.md", "kernel/*/*.md", "benchmarks/*/*.md", "results/reference/*.md")
PAGES = [page for pattern in PATTERNS for page in REPOSITORY.glob(pattern)]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def follow(page, folder):
    """Saves each block whose first line names a file, and returns the blocks of commands."""
    blocks = BLOCK.findall((REPOSITORY / "docs" / page).read_text())
    for _, text in blocks:
        if named := re.match(r"(?:#|//) (\S+\.\w+)\n", text):
            (folder / named[1]).write_text(text)
    return [text for language, text in blocks if language == "sh"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text()))
    ]
    assert len(links) > 100
    broken = []
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.relative_to(REPOSITORY)}: {link}")
    assert broken == []


def test_the_guide_adds_a_back_end_and_a_workload(project):
    follow("adding-a-mechanism.md", project.folder)
    project.file = project.folder / "mine.yaml"
    probes = ",".join(project.load().checks)
    fewer = ["~systems.processes", "~systems.pkeys", f"only=[tally,{probes}]"]
    report = project.run("target=local", "repeats=1", "notebook=null", *fewer)
    assert one(report["comparisons"], system="hiding", workload="tally")["cost"] > 0
    seen = {(check["system"], check["name"]): check["observed"] for check in report["checks"]}
    assert (seen["x86-none", "read"], seen["hiding", "read"]) == ("allowed", "blocked")
    assert seen["hiding", "execute"] == "unsupported"
    assert {name for system, name in seen if system == "hiding"} == set(probes.split(","))


@pytest.mark.boot
def test_page_table_isolation_shows_in_the_events_of_each_null_call(project):
    follow("events.md", project.folder)
    project.file = project.folder / "calls.yaml"
    report = project.run("+workloads.syscalls={use: syscalls, params: {test: null-call}}")
    for workload in ("calls", "syscalls"):
        found = {c["metric"]: c for c in report["comparisons"] if c["workload"] == workload}
        added = {name: c["value"] - c["baseline_value"] for name, c in found.items()}
        assert added["address_space_switches"] == pytest.approx(2, abs=0.01)
        assert added["kernel_entries"] == pytest.approx(0, abs=0.01)
        assert added["tlb_misses"] > 10
        assert found["address_space_switches"]["verdict"] == "worse"
        assert found["tlb_misses"]["verdict"] == "worse"
        assert found["instructions"]["baseline_value"] < 1000  # So the sleep is not in it.


@pytest.mark.parametrize("name", ["tuned.yaml", "sized.yaml"])
def test_the_examples_of_composing_have_a_plan(tmp_path, name):
    follow("composing.md", tmp_path)
    assert "Workload" in harness("run", f"experiment={name}", "dry_run=true", cwd=tmp_path).stdout


def test_the_tutorial_has_a_plan(tmp_path):
    follow("tutorial.md", tmp_path)
    assert (
        "hide.patch" in harness("run", "experiment=hide.yaml", "dry_run=true", cwd=tmp_path).stdout
    )


@pytest.mark.kernel_build
def test_the_tutorial_ends_with_a_cheaper_patch(tmp_path):
    _installing, *commands = follow("tutorial.md", tmp_path)
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HARNESS_CACHE": str(platformdirs.user_cache_path("harness")),
    }
    subprocess.run(
        ["sh", "-ec", "".join(commands)], cwd=tmp_path, env=env, check=True, timeout=3600
    )
    assert (tmp_path / "cost.png").stat().st_size
    first = library.compare(tmp_path / "first").query("headline").set_index("test")
    assert first.verdict["null-call"] == "worse"
    both = library.compare(tmp_path / "first", tmp_path / "second").query("headline")
    assert both.set_index(["system", "test"]).verdict["patched", "null-call"] == "better"
