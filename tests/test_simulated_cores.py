"""The verilator target, short of building a core. `make test-rtl` runs the real ones."""

import shlex

import pytest
from helpers import harness, one
from hypothesis import given
from hypothesis import strategies as st

from harness.support.errors import HarnessError
from harness.targets.bare.command import words

STUDY = """
    target: verilator
    systems: [rocket]
    workloads: {mine: {command: mine.elf}}
"""


def test_words_are_split_as_a_shell_would():
    command = """run $a ${a}b "$a \\$a" '$a' \\$a $empty "$empty" x\\\n y\n"""
    expected = ["run", "1 2", "1 2b", "1 2 $a", "$a", "$a", "", "x", "y"]
    assert words(command, {"a": "1 2", "empty": ""}) == expected


@given(st.lists(st.text(), max_size=4), st.text(min_size=1))
def test_quoted_words_and_values_arrive_unchanged(arguments, value):
    command = f'{shlex.join(["run", *arguments])} $v "$v"'
    assert words(command, {"v": value}) == ["run", *arguments, value, value]


@pytest.mark.parametrize(
    "command", ["a | b", "a; b", "a > b", "a\nb", "$(a)", 'a "`b`"', "a 'b", "a $unset", "''"]
)
def test_what_needs_a_shell_is_refused(command):
    with pytest.raises(HarnessError, match="the simulator cannot run"):
        words(command, {})


@pytest.mark.parametrize(
    ("override", "error"),
    [
        ("workloads.mine.command=other.elf", "there is no program 'other.elf'"),
        ("workloads.mine.packages=nginx", "no operating system"),
        ("systems.rocket.boot_args=quiet", "Add kernel.arch=riscv64"),
        ("+systems.plain.description=x", "systems.plain has no `core`"),
        ("target.llc_ways=7", "llc_ways must divide"),
        ("target.max_cycle=7", "max_cycles"),
        ("target=local", "Use target=verilator"),
        ("target=qemu", "Use target=verilator"),
    ],
)
def test_a_mistake_is_found_before_any_build(project, override, error):
    project.write(STUDY)
    project.write("", "mine.elf")
    assert error in harness(*project.arguments(override), status=2).stderr
    assert not project.run_dir.exists()


def test_a_recipe_is_rebuilt_when_one_that_it_uses_changes(project):
    project.write(
        "inputs: number\ncommand: cat number number > twice\nproducts: twice", "recipe/a.yaml"
    )
    project.write("""
        target: local
        systems: [only]
        repeats: 1
        workloads:
          mine:
            build:
              uses: a
              command: 'echo "echo metric: n $(cat twice) count" > say; chmod +x say'
              products: say
            command: say
            parser: metrics
    """)
    for digit in "12":
        project.write(digit, "recipe/number")
        project.run_dir = project.folder / digit
        assert one(project.run()["measurements"])["value"] == int(2 * digit)


def test_recipes_that_use_each_other_are_refused(project):
    project.write("uses: a\ncommand: 'true'\nproducts: x", "recipe/a.yaml")
    project.write("target: local\nsystems: [only]\nworkloads: {mine: {build: a, command: x}}")
    assert "lead back to itself" in harness(*project.arguments(), status=2).stderr
