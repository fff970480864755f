"""Recipes that build on Debian's source packages and libraries."""

from helpers import harness, one

from harness.store.reader import Run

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
