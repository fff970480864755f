import os
import subprocess
import sys
import time

import pytest
from helpers import wait_until

from harness.build import pruning, tools
from harness.build.cache import Cache
from harness.build.recipes import build_recipe
from harness.model.program import Recipe
from harness.support.errors import HarnessError

BUILDER = """
import sys
from harness.build.cache import Cache
from harness.build.recipes import build_recipe
from harness.model.program import Recipe
recipe = Recipe(name="r", command=sys.argv[1], products="out")
print((build_recipe(Cache(), recipe, None).path / "bin/out").read_text())
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    return Cache()


def builder(command):
    return subprocess.Popen(
        [sys.executable, "-c", BUILDER, command], stdout=subprocess.PIPE, text=True
    )


def test_two_at_once_build_once(cache, tmp_path):
    both = [builder(f"echo >> {tmp_path}/builds; sleep 1; echo $$ > out") for _ in range(2)]
    first, second = (child.communicate(timeout=120)[0] for child in both)
    assert first == second != ""
    assert (tmp_path / "builds").read_text() == "\n"


def test_a_killed_build_leaves_nothing_that_is_trusted(cache, tmp_path):
    flag = tmp_path / "started"
    command = (
        f"echo half >> out; [ -e {flag} ] || {{ touch {flag}; sleep 600; }}; echo whole >> out"
    )
    with builder(command) as victim:
        wait_until(flag.exists)
        victim.kill()
    assert builder(command).communicate(timeout=120)[0].split() == ["half", "whole"]


def test_every_input_is_in_the_key(cache, tmp_path, monkeypatch):
    source, tool = tmp_path / "in", tmp_path / "my-compiler"
    source.write_text("1")
    tool.write_text("#!/bin/sh\necho version 1")
    tool.chmod(0o755)
    recipe = Recipe(name="r", inputs=source, tools=str(tool), command="cp in out", products="out")

    def build(**changes):
        tools.tool_identity.cache_clear()
        return build_recipe(cache, recipe.model_copy(update=changes), None).path

    paths = [build(), build(command="cat in > out")]
    source.touch()
    assert build() == paths[0]
    source.write_text("2")
    paths.append(build())
    tool.write_text("#!/bin/sh\necho version 1 # rebuilt")
    assert len({*paths, build()}) == 4
    monkeypatch.setenv("LDFLAGS", "unkeyed")
    assert (build(command="echo $LDFLAGS > out") / "bin/out").read_text() == "\n"


def test_pruning_goes_by_last_use_and_waits_for_runs(cache):
    old, used = (cache.entry("recipes", {"n": n}, lambda out: {}).path for n in range(2))
    for path in (old, used):
        os.utime(path, (0, time.time() - 40 * 86_400))
    cache.find("recipes", {"n": 1})
    with cache.in_use(), pytest.raises(HarnessError, match="another harness is using"):
        pruning.remove(cache, ["recipes"])
    assert pruning.remove(cache, ["recipes"], unused_days=30) == 1
    assert (old.exists(), used.exists(), pruning.usage(cache)["recipes"][0]) == (False, True, 1)


def test_a_directory_with_other_files_never_becomes_a_cache(tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/mine.txt").touch()
    with pytest.raises(HarnessError, match="holds other files"):
        Cache(tmp_path).in_use()
    assert pruning.remove(Cache(tmp_path), list(pruning.KINDS)) == 0
    assert [path.name for path in tmp_path.rglob("*")] == ["logs", "mine.txt"]
