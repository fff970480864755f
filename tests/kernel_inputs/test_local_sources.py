"""What counts as a kernel's source, in a user's tree or in a real git repository."""

import os
import time

import pytest
from helpers import git
from small_tree import contents, write

from harness.build.kernel.compiled import KernelBuild
from harness.build.kernel.sources import find_source
from harness.model.system import Kernel, System
from harness.support.errors import HarnessError


def test_an_in_tree_build_and_runs_are_not_source(update, cache, tree):
    clean, key = contents(tree), find_source(cache, Kernel(tree=tree)).content
    litter = [
        ".config",
        "mm/a.o",
        "tool",
        ".tool.cmd",
        "include/generated/x.h",
        "out/.config",
        "out/x",
    ]
    write(
        tree,
        dict.fromkeys(
            [*litter, "run.log", "e.yaml", "results/r/run.json", "results/r/report.html"], "x"
        ),
    )
    assert find_source(cache, Kernel(tree=tree)).content == key
    assert contents(update().source) == clean


def test_an_edit_that_keeps_size_and_mtime_is_seen(cache, tree, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 2**62)  # Every file counts as settled.
    os.utime(tree / "b.c", (0, 0))
    before = find_source(cache, Kernel(tree=tree)).content
    time.sleep(0.05)
    os.utime(write(tree, {"b.c": "x\n"}) / "b.c", (0, 0))
    assert find_source(cache, Kernel(tree=tree)).content != before


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_git_revisions(update, tree, scheme):
    git(tree, "init", "-q", "-b", "main")
    commits = []
    for text in ("first\n", "second\n"):
        git(write(tree, {"b.c": text}), "add", ".")
        git(tree, "commit", "-qm", text)
        commits.append(git(tree, "rev-parse", "HEAD"))
    write(tree, {"b.c": "uncommitted\n"})
    url = f"{scheme}{tree}"
    for revision, text in (
        ("main", "second\n"),
        (commits[0][:9], "first\n"),
        (commits[1], "second\n"),
    ):
        assert contents(update(Kernel(git=url, revision=revision)).source)["b.c"] == text
    assert (tree / "b.c").read_text() == "uncommitted\n"
    with pytest.raises(HarnessError, match="no commit, tag or branch 'mian'"):
        update(Kernel(git=url, revision="mian"))


def test_the_next_commit_does_not_bring_the_whole_tree_again(tree, cache):
    git(write(tree, {f"many/{n}.c": f"{n}\n" for n in range(200)}), "init", "-q")
    packs = []
    for text in ("first\n", "second\n"):
        git(write(tree, {"b.c": text}), "add", ".")
        git(tree, "commit", "-qm", text)
        with find_source(cache, Kernel(git=str(tree), revision="HEAD")).open() as clone:
            assert (clone / "b.c").read_text() == text
            packs.append(len(list(clone.glob(".git/objects/pack/*.pack"))))
    assert packs == [1, 1]  # Git keeps a fetch of under 100 objects loose.


def test_links_out_of_a_tree_or_an_overlay_are_followed(update, cache, tree, tmp_path):
    (tree / "driver").symlink_to("../driver")
    (tree / "d.c").symlink_to(tmp_path / "driver/d.c")
    (tree / "inside").symlink_to("b.c")
    (tree / "source").symlink_to(tree)
    (tmp_path / "overlay").mkdir()
    (tmp_path / "overlay/linked").symlink_to("../driver")
    keys = set()
    for text in ("1", "2"):
        write(tmp_path, {"driver/d.c": text})
        keys.add(find_source(cache, Kernel(tree=tree)).content)
        copy = update(overlay=[tmp_path / "overlay"]).source
        assert {(copy / name).read_text() for name in ("driver/d.c", "d.c", "linked/d.c")} == {text}
    assert len(keys) == 2
    assert (copy / "inside").is_symlink()


@pytest.mark.parametrize(
    ("make_args", "config"),
    [
        (["CC={}/wrapper"], ""),
        (["CC=gcc @{}/flags"], ""),
        (["KCFLAGS=-I{}"], ""),
        ([], 'CONFIG_INITRAMFS_SOURCE="{}/list"'),
        ([], 'CONFIG_EXTRA_FIRMWARE="flags"\nCONFIG_EXTRA_FIRMWARE_DIR="{}"'),
    ],
)
def test_a_file_outside_the_tree_is_in_a_kernels_key(cache, tree, tmp_path, make_args, config):
    own = tmp_path / "own"
    wrapper = f'#!/bin/sh\nexec gcc $(cat {own}/flags) "$@"\n'
    write(own, {"wrapper": wrapper, "list": f"file /init {own}/flags 755 0 0\n"})
    (own / "wrapper").chmod(0o755)
    fragment = write(tmp_path, {"my.config": config.format(own)}) / "my.config"
    kernel = Kernel(tree=tree, make_args=[text.format(own) for text in make_args], config=fragment)
    keys = []
    for flags in ("-O1", "-O2", "-O1"):
        write(own, {"flags": flags})
        keys.append(KernelBuild("mine", kernel, System()).plan(cache).key)
    assert keys[0] == keys[2] != keys[1]
