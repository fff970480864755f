"""docs/keys.md, against the records that it is written from."""

import importlib
import pkgutil
import re
import typing

import pytest
from helpers import REPOSITORY

from harness import targets
from harness.config.job import Options
from harness.model.experiment import Experiment
from harness.model.fields import Record

PAGE = REPOSITORY / "docs/keys.md"
ENTRY = re.compile(r"^- \*\*`(\S+)`\*\*: (.*?)\n\n(.*?)(?:\n\n|\Z)", re.DOTALL | re.MULTILINE)


class Described(Record):
    size: int = 3
    """This is the size."""

    colour: str = "red"  # A comment is not a description.


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "scripts")
    return importlib.import_module("key_reference")


def records_in(annotation, found):
    """Adds the records that a value of that type may hold, at any depth."""
    inner = typing.get_args(annotation)
    is_record = not inner and isinstance(annotation, type) and issubclass(annotation, Record)
    if is_record and annotation not in found:
        found.add(annotation)
        inner = typing.get_type_hints(annotation).values()
    for one in inner:
        records_in(one, found)


def settings_of_targets():
    """Those that no other extends, which between them have every setting."""
    found = set()
    for module in pkgutil.walk_packages(targets.__path__, "harness.targets."):
        members = vars(importlib.import_module(module.name)).values()
        own = [one for one in members if isinstance(one, type) and one.__module__ == module.name]
        found.update(one for one in own if Record in one.__mro__)
    return {one for one in found if not one.__subclasses__()}


def writable_records():
    found = set()
    for root in (Experiment, Options, *settings_of_targets()):
        records_in(root, found)
    return found


def in_one_line(text):
    return " ".join(text.split())


def test_the_page_is_what_the_script_writes(script):
    assert PAGE.read_text() == script.page(), "run scripts/key_reference.py"


def test_every_field_that_a_user_can_write_is_on_the_page_with_its_description(script):
    records = writable_records()
    assert {"QemuSettings", "DeclaredMetric", "NeededMachine"} <= {one.__name__ for one in records}
    listed = {(name, in_one_line(text)) for name, _, text in ENTRY.findall(script.page())}
    keys = {script.key_of(record, name) for record in records for name in record.model_fields}
    assert {(key.name, in_one_line(key.description)) for key in keys} - listed == set()


def test_each_description_is_in_sentences():
    texts = [in_one_line(text) for _, _, text in ENTRY.findall(PAGE.read_text())]
    assert len(texts) > 150
    assert [text for text in texts if not re.fullmatch(r"[A-Z`].* .*\.", text)] == []


def test_a_field_with_no_description_is_refused(script):
    size = script.key_of(Described, "size")
    assert (size.kind, size.default) == ("a whole number", "Default: `3`.")
    assert size.description == "This is the size."
    with pytest.raises(ValueError, match=r"Described\.colour needs a docstring"):
        script.key_of(Described, "colour")


def test_the_keys_that_no_record_has_are_on_the_page():
    listed = {name for name, _, _ in ENTRY.findall(PAGE.read_text())}
    assert {"defaults", "use", "vars", "suites", "scales", "hydra.searchpath"} <= listed
    assert {"with_upstream", "upstream_only"} <= listed


def test_the_stated_target_and_kernel_are_those_that_an_experiment_gets(script, project):
    project.write("systems: [a]\nworkloads: [syscalls]")
    stated = [script.key_of(Experiment, name).default for name in ("target", "kernel")]
    target, kernel = (text.split("`")[1] for text in stated)
    named = project.load("seed=1", f"target={target}", f"kernel={kernel}")
    assert project.load("seed=1") == named
