"""An entry is reused for as long as all that its build read stays the same, and no longer."""

import os
import re

import pytest

from harness.build import recipes
from harness.build.cache import Cache
from harness.build.variables import SystemVariables
from harness.model.program import Recipe
from harness.support.errors import HarnessError
from harness.support.files import files_under


@pytest.fixture
def build(tmp_path):
    cache = Cache(tmp_path / "cache")
    return lambda recipe: recipes.build_recipe(cache, recipe, None).path


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / 'out "sidé" <1>'
    folder.mkdir()
    return folder


def recipe_of(command, **more):
    return Recipe(**{"name": "r", "command": command, "products": "out"} | more)


def product(entry):
    return (entry / "bin/out").read_text().strip()


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    "command",
    [
        "echo '#include \"value\"' | $CC -E -P -I'{}' - >out",
        "here=$PWD; cd '{}'; ./tool >\"$here/out\"",
        "ln -s '{}' link; cat link/value >out; rm link",
        "make -s -C '{0}' copy; cp '{0}/copy' out",
    ],
)
def test_a_file_outside_the_inputs_counts_by_its_contents(build, outside, command):
    script(outside / "tool", "cat value")
    (outside / "Makefile").write_text(".PHONY: copy\ncopy:\n\tcat value >copy\n")
    recipe = recipe_of(command.format(outside))
    (outside / "value").write_text("1\n")
    first = build(recipe)
    (outside / "value").write_text("2\n")
    assert (product(first), product(build(recipe))) == ("1", "2")
    (outside / "value").write_text("1\n")
    assert build(recipe) == first


def test_a_new_file_counts_where_the_build_looked_for_one(build, outside):
    listing = recipe_of(f"cd '{outside}'; echo * >\"$OLDPWD/out\"")
    probing = recipe_of(f"if [ -e '{outside}/a' ]; then echo yes; fi >out")
    assert (product(build(listing)), product(build(probing))) == ("*", "")
    (outside / "a").touch()
    assert (product(build(listing)), product(build(probing))) == ("a", "yes")


def test_a_command_counts_by_what_the_path_gives(build, tmp_path, monkeypatch):
    def search(*folders):
        path = ":".join([*(str(tmp_path / folder) for folder in folders), os.defpath])
        monkeypatch.setattr(recipes, "SEARCH_PATH", path)

    recipe = recipe_of("env my-tool >out")
    script(tmp_path / "old/my-tool", "echo old")
    script(tmp_path / "new/my-tool", "echo new")
    search("old")
    first = build(recipe)
    search("unrelated", "old")
    assert build(recipe) == first
    search("new", "old")
    assert (product(first), product(build(recipe))) == ("old", "new")


def test_an_interpreter_counts_and_so_does_a_used_recipe(build, tmp_path):
    (tmp_path / "program").write_text(f"#!{tmp_path}/interpreter\n")
    (tmp_path / "program").chmod(0o755)
    used = recipe_of(f"{tmp_path}/program >part", name="used", products="part")
    recipe = recipe_of("wc -c <part >out", uses=used)
    (tmp_path / "interpreter").symlink_to("/bin/true")
    assert product(build(recipe)) == "0"
    (tmp_path / "interpreter").unlink()
    (tmp_path / "interpreter").symlink_to("/bin/echo")
    assert product(build(recipe)) == str(len(f"{tmp_path}/program\n"))


def test_what_the_build_made_or_left_running_does_not_count(build, tmp_path):
    scratch = tmp_path / "scratch"
    recipe = recipe_of(f"sleep 600 & echo $$ >{scratch}; cat {scratch} /proc/uptime >out")
    first = build(recipe)
    scratch.unlink()
    assert build(recipe) == first


def test_a_build_is_not_reused_if_a_file_changed_under_it(build, tmp_path, monkeypatch):
    value, run = tmp_path / "value", recipes.run_logged

    def run_and_edit(*arguments, **options):
        run(*arguments, **options)
        value.write_text("2")

    value.write_text("1")
    recipe = recipe_of(f"cat {value} >out")
    with monkeypatch.context() as patch:
        patch.setattr(recipes, "run_logged", run_and_edit)
        assert product(build(recipe)) == "1"
    assert product(build(recipe)) == "2"


def test_linked_folders_are_inputs_and_cycles_end(build, tmp_path, outside):
    source = tmp_path / "src"
    source.mkdir()
    (source / "vendor").symlink_to(outside)
    for name, target in {"back": source, "itself": ".", "up": "..", "loop": "loop"}.items():
        (outside / name).symlink_to(target)
    for value in "12":
        (outside / "value").write_text(value)
        assert product(build(recipe_of("cp vendor/value out", inputs=source))) == value
    assert files_under(source) == [source / "vendor/value"]
    assert files_under(source, linked_folders=False) == []


def planned(recipe, **environments):
    variables = SystemVariables(environments)
    return [variables.given_to(recipe, system) for system in environments]


@pytest.mark.parametrize(
    ("name", "command", "file", "text"),
    [
        ("N", "echo ${N-} >out", "unused", ""),
        ("N", "echo $((N + 0)) >out", "unused", ""),
        ("N", "bash a.sh >out", "a.sh", "if [[ N -gt 1 ]]; then echo 2; else echo 1; fi"),
        ("N", "make -s", "Makefile", "N ?= 0\nout:\n\techo $(N) >out\n"),
        ("N", "awk -f a.awk >out", "a.awk", 'BEGIN { print ENVIRON["N"] }'),
        ("CPPFLAGS", "make -n a.o | grep -ow '[12]' >out", "a.c", ""),
    ],
)
def test_a_variable_reaches_a_recipe_that_reads_it(build, tmp_path, name, command, file, text):
    (tmp_path / file).write_text(text)
    recipe = recipe_of(command, inputs=tmp_path / file)
    one, two, same = planned(recipe, a={name: "1"}, b={name: "2"}, c={name: "1", "OTHER": "x"})
    assert (product(build(one)), product(build(two))) == ("1", "2")
    assert one == same
    assert one.name != two.name


def test_a_variable_for_run_time_costs_no_build(build, tmp_path):
    (tmp_path / "a.c").write_text('char *mode() { return getenv("MODE"); }')
    recipe = recipe_of("# Not $MODE.\nenv | grep -c ^MOD >out || true", inputs=tmp_path / "a.c")
    one, two = planned(recipe, a={"MODE": "1", "LDFLAGS": "-s"}, b={"MODE": "2"})
    assert one == two
    assert (build(one), product(build(one))) == (build(recipe), "0")


def test_a_wrapper_on_a_systems_path_gets_its_variables(build, tmp_path):
    script(tmp_path / "wrappers/date", 'echo "$LEVEL"')
    env = {"PATH": f"{tmp_path}/wrappers:/usr/bin:/bin", "LEVEL": "3"}
    (recipe,) = planned(recipe_of("date >out"), a=env)
    assert product(build(recipe)) == "3"


def test_a_variable_that_only_an_outside_script_reads_is_refused(build, tmp_path):
    script(tmp_path / "wrapper", 'echo "$LEVEL"')
    command = f"{tmp_path}/wrapper >out"
    with pytest.raises(HarnessError, match="runs wrapper, which reads LEVEL") as refusal:
        build(*planned(recipe_of(command), a={"LEVEL": "3"}))
    advice = re.search("with `(.*?)`", str(refusal.value))[1]
    assert product(build(*planned(recipe_of(advice + command), a={"LEVEL": "3"}))) == "3"


def test_no_value_is_left_in_the_cache(build, tmp_path):
    recipe = recipe_of('echo "$API_TOKEN"; echo ${#API_TOKEN} >out')
    assert product(build(*planned(recipe, a={"API_TOKEN": "opensesame"}))) == "10"
    assert not [f for f in files_under(tmp_path / "cache") if b"opensesame" in f.read_bytes()]
