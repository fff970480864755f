"""Sources, patches and workspaces, with real git and tar on a tree of a few files."""

import codecs
import contextlib
import functools
import gzip
import http.server
import json
import os
import socket
import subprocess
import threading
import time
from typing import ClassVar
from unittest import mock

import pytest
from helpers import git
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.build import debian
from harness.build.cache import Cache
from harness.build.debian_inputs import source_package
from harness.build.kernel import kconfig
from harness.build.kernel.ccache import COMMAND, Ccache, unseen_by_ccache
from harness.build.kernel.compiled import KernelBuild
from harness.build.kernel.diffs import diffs_of
from harness.build.kernel.seeding import seed
from harness.build.kernel.series import patch_files
from harness.build.kernel.sources import find_source
from harness.build.kernel.workspace import Workspace
from harness.model.architecture import ARCHITECTURES
from harness.model.kernel import Tarball
from harness.model.system import Kernel, System
from harness.support.errors import HarnessError
from harness.support.files import digest, file_digest, files_under

PATCH = "--- a/mm/a.c\n+++ b/mm/a.c\n@@ -1,3 +1,3 @@\n one\n-two\n+TWO\n three\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def contents(root):
    files = (file for file in files_under(root) if file.name != ".index.json")
    return {str(file.relative_to(root)): file.read_text() for file in files}


@pytest.fixture
def tree(tmp_path):
    return write(
        tmp_path / "ma source", {"Kconfig": "", "mm/a.c": "one\ntwo\nthree\n", "b.c": "b\n"}
    )


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def update(cache, tmp_path, tree):
    def run(kernel=None, overlay=(), patches=()):
        workspace = Workspace(tmp_path / "workspace")
        source = find_source(cache, kernel or Kernel(tree=tree))
        workspace.update(cache, source, overlay, diffs_of(patches))
        return workspace

    return run


@pytest.mark.parametrize(
    "data",
    [
        PATCH.encode(),
        codecs.BOM_UTF8 + PATCH.replace("\n", "\r\n").encode(),
        PATCH.encode("utf-16"),
    ],
)
def test_overlay_and_patches_leave_the_users_tree_alone(update, tree, tmp_path, data):
    before = digest(tree)
    removal = "--- a/b.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n"
    write(
        tmp_path,
        {
            "p/0000-cover-letter.patch": "Hello",
            "p/1.patch": data,
            "p/2.patch": removal,
            "overlay/new/c.c": "c\n",
        },
    )
    workspace = update(overlay=[tmp_path / "overlay"], patches=[tmp_path / "p"])
    assert contents(workspace.source) == {
        "Kconfig": "",
        "mm/a.c": "one\nTWO\nthree\n",
        "new/c.c": "c\n",
    }
    assert digest(tree) == before
    assert contents(update().source) == contents(tree)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PATCH.replace(" three", " four"), r"hunk at line 1 of mm/a.c .*\n +four"),
        (PATCH.replace("-two\n+TWO", "-2\n+two"), "already in the source"),
        (PATCH.replace("mm/a.c", "mm/z.c"), "no file mm/z.c"),
        (PATCH.replace("mm/a.c", "../../x.c"), "does not apply"),
        ("hello", "not a unified diff"),
    ],
)
def test_a_bad_patch_is_explained(update, tmp_path, text, message):
    with pytest.raises(HarnessError, match=f"(?s)bad.patch.*{message}"):
        update(patches=[write(tmp_path, {"bad.patch": text}) / "bad.patch"])


def test_a_series_file_gives_the_order(tmp_path):
    write(tmp_path, {"a.patch": "", "b.patch": "", "series": "# first\r\nb.patch\r\na.patch\r\n"})
    assert [patch.name for patch in patch_files([tmp_path])] == ["b.patch", "a.patch"]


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


@pytest.mark.parametrize("edited", ["b.c", "mm/a.c"])
def test_an_edit_after_the_key_was_taken_is_refused(cache, tree, tmp_path, edited):
    source = find_source(cache, Kernel(tree=tree))
    write(tree, {edited: "one\ntwo\nthree\nfour\n"})
    patch = write(tmp_path, {"p.patch": PATCH}) / "p.patch"
    with pytest.raises(HarnessError, match=f"{edited} changed while"):
        Workspace(tmp_path / "workspace").update(cache, source, [], diffs_of([patch]))


STATES = st.dictionaries(st.sampled_from(["a", "b", "d/c", "d/e/f"]), st.sampled_from("xy"))


@settings(max_examples=40)
@given(st.lists(STATES, min_size=2, max_size=4))
def test_a_workspace_follows_any_edits_and_touches_only_them(tmp_path_factory, states):
    root = tmp_path_factory.mktemp("edits")
    cache, previous = Cache(root / "cache"), {}
    for state in ({"Kconfig": "", **state} for state in states):
        for file in files_under(write(root / "tree", state)):
            if str(file.relative_to(root / "tree")) not in state:
                file.unlink()
        workspace = Workspace(root / "workspace")
        workspace.update(cache, find_source(cache, Kernel(tree=root / "tree")), [], [])
        assert contents(workspace.source) == state
        for name, text in state.items():
            assert ((workspace.source / name).stat().st_mtime == 0) == (previous.get(name) == text)
            os.utime(workspace.source / name, (0, 0))
        previous = state


def test_an_interrupted_builds_objects_are_discarded(update):
    workspace = update()
    os.utime(write(workspace.objects, {"old.o": ""}) / "old.o", (0, 0))
    with pytest.raises(KeyboardInterrupt), workspace.building():
        write(workspace.objects, {"torn.o": ""})
        raise KeyboardInterrupt
    with workspace.building():
        assert list(contents(workspace.objects)) == ["old.o"]


def test_a_new_header_renews_those_that_it_may_hide(update, tree):
    """<linux/x.h> is now the new one, and neither make nor ccache would look."""
    write(tree, {"include/uapi/linux/x.h": "x\n", "include/linux/y.h": "y\n"})
    workspace = update()
    hidden, other = workspace.source / "include/uapi/linux/x.h", workspace.source / "b.c"
    for file in (hidden, other):
        os.utime(file, (0, 0))

    def space_after(files):
        write(tree, files)
        return unseen_by_ccache(json.loads(update().index.read_text()))

    before = space_after({})
    assert space_after({"include/linux/z.h": "", "include/linux/y.h": "edited\n"}) == before
    assert hidden.stat().st_mtime == 0
    assert space_after({"include/linux/x.h": ""}) != before
    assert (hidden.stat().st_mtime > 0, other.stat().st_mtime) == (True, 0)


@pytest.mark.parametrize(("name", "kept"), [("scripts/a.pl", True), ("scripts/p/a.cpp", False)])
def test_a_changed_plugin_discards_every_object(update, tree, name, kept):
    write(update().objects, {"a.o": ""})
    write(tree, {name: ""})
    assert (update().objects / "a.o").exists() == kept


class TestSeeding:
    FAMILY: ClassVar = {"tools": "ours"}

    @pytest.fixture
    def prepared(self, cache, tree):
        @contextlib.contextmanager
        def run(name, overlay=(), family=self.FAMILY):
            with cache.workspace("kernel", {"name": name}, family=family) as folder:
                workspace = Workspace(folder)
                seed(cache, workspace, family)
                workspace.update(cache, find_source(cache, Kernel(tree=tree)), overlay, [])
                yield workspace

        return run

    def test_only_what_differs_is_new_and_the_donor_stays(self, prepared, tree, tmp_path):
        overlay = write(tmp_path / "overlay", {"b.c": "patched\n", "new.c": ""})
        with prepared("patched", [overlay]) as donor:
            write(donor.objects, {"vmlinux": "patched"})
            for file in files_under(donor.source):
                os.utime(file, (0, 0))
        before = digest(donor.source)
        with prepared("baseline") as workspace:
            assert contents(workspace.source) == contents(tree) | {".objects/vmlinux": "patched"}
            times = {n: (workspace.source / n).stat().st_mtime for n in contents(workspace.source)}
            assert [name for name, time in times.items() if time] == ["b.c"]
            write(workspace.objects, {"vmlinux": "baseline"})
        assert digest(donor.source) == before

    def test_no_donor_that_is_busy_interrupted_or_of_other_tools(self, prepared):
        def is_seeded(name, **options):
            with prepared(name, **options) as workspace:
                return workspace.was_compiled

        with prepared("donor") as donor:
            write(donor.objects, {"vmlinux": ""})
            assert not is_seeded("while busy")
        assert not is_seeded("other", family={"tools": "others"})
        donor.marker.touch()
        assert not is_seeded("after a kill")
        donor.marker.unlink()
        assert is_seeded("while busy")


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


@pytest.fixture
def served(tree, tmp_path):
    """A server with a source tarball, and no Debian archive."""
    subprocess.run(["tar", "-czf", "linux.tar.gz", tree.name], cwd=tmp_path, check=True)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield (
            url,
            {"tarball": f"{url}/linux.tar.gz", "sha256": file_digest(tmp_path / "linux.tar.gz")},
        )
        server.shutdown()


def test_a_tarball_is_verified(update, served, tree):
    url, tarball = served
    with pytest.raises(HarnessError, match=f"has the checksum {tarball['sha256']}"):
        update(Kernel(**tarball | {"sha256": "0" * 64}))
    with pytest.raises(HarnessError, match=r"cannot download .*kernel\.tarball=PATH"):
        update(Kernel(**tarball | {"tarball": f"{url}/gone"}))
    assert contents(update(Kernel(**tarball)).source) == contents(tree)


@pytest.mark.parametrize("host", ["debian", "ubuntu"])
def test_the_upstream_tarball_stands_in(cache, served, monkeypatch, host):
    url, tarball = served
    monkeypatch.setattr(
        debian, "host_mirror", lambda: debian.Mirror(url, None) if host == "debian" else None
    )
    with pytest.raises(debian.NotServed):
        find_source(cache, Kernel(debian="linux-source-5.10"))
    facts = find_source(cache, Kernel(debian="linux-source-5.10", upstream=tarball)).facts
    assert facts["source"] == "the tarball linux.tar.gz"
    assert facts["stands in for"] == "Debian's linux-source-5.10"


def test_every_architecture_gets_the_same_source(cache, served, monkeypatch):
    monkeypatch.setenv("HARNESS_DEBIAN_MIRROR", served[0])
    asked = []
    monkeypatch.setattr(
        debian.Archive, "update", lambda a: asked.append((a.folder / "sources.list").read_text())
    )
    for arch in ARCHITECTURES:
        with pytest.raises(debian.NotServed):
            find_source(cache, Kernel(debian="linux-source-5.10", arch=arch))
    assert len(asked) > 1
    assert all("arch=amd64" in sources for sources in asked)


def test_an_unreachable_mirror_is_an_error_and_nothing_stands_in(cache, served, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HARNESS_DEBIAN_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(HarnessError, match="apt-get update failed"):
            find_source(cache, Kernel(debian="linux-source-5.10", upstream=served[1]))


def test_the_mirror_comes_from_apts_sources():
    ubuntu = "deb http://u/ubuntu noble main\ndeb http://u/ubuntu noble-updates main\n"
    others = "deb http://vendor/deb stable main\ndeb http://vendor/debian bookworm main\n"
    own = "deb http://m/d bookworm-updates main\ndeb [a=b] http://s/d bookworm-security main\n"
    assert debian.mirror_in(ubuntu + "deb http://vendor/deb stable main") is None
    assert debian.mirror_in(others + own) == debian.Mirror("http://m/d", "http://s/d")


def test_fragments(tmp_path):
    text = (
        '\ufeff# note\r\nCONFIG_A=y\r\n# CONFIG_B is not set\r\n CONFIG_C="x # y" # z\r\nCONFIG_A=m'
    )
    write(tmp_path, {"good": text, "bad": "CONFIG_A=y\nSMP=y"})
    options = kconfig.read_options([tmp_path / "good"])
    assert [(name, o.value) for name, o in options.items()] == [
        ("B", "n"),
        ("C", '"x # y"'),
        ("A", "m"),
    ]
    with pytest.raises(HarnessError, match="bad:2: 'SMP=y' is neither"):
        kconfig.read_options([tmp_path / "bad"])


def test_each_indented_member_of_a_choice_is_defined(tmp_path):
    members = "".join(f'\tconfig {name}\n\t\tbool "{name}"\n' for name in ("ALWAYS", "MADVISE"))
    (tmp_path / "Kconfig").write_text(f"choice\n{members}endchoice\n")
    assert kconfig.definitions(tmp_path, ["Kconfig"]) == {
        name: f'\t\tbool "{name}"\n\n' for name in ("ALWAYS", "MADVISE")
    }


def test_a_compressed_config_is_read(tmp_path):
    write(tmp_path, {"config.gz": gzip.compress(b"CONFIG_A=y\n")})
    assert kconfig.read_options([tmp_path / "config.gz"])["A"].value == "y"


@pytest.mark.parametrize("name", ["RETIRED", "HARDENED_USERCOPY_FALLBACK"])
def test_an_option_that_the_kernel_lacks_is_off(tmp_path, capsys, name):
    write(tmp_path, {"mine": f"# CONFIG_{name} is not set", "final": "CONFIG_HARDENED_USERCOPY=y"})
    kconfig.require_kept(kconfig.read_options([tmp_path / "mine"]), tmp_path / "final", {})
    assert f"mine:1: this kernel has no option CONFIG_{name}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "real"),
    [("HARDEND_USERCOPY", "HARDENED_USERCOPY"), ("SPM", "SMP"), ("SLS", "MITIGATION_SLS")],
)
def test_turning_off_a_misspelt_option_is_refused(tmp_path, typed, real):
    write(tmp_path, {"mine": f"# CONFIG_{typed} is not set", "final": f"CONFIG_{real}=y"})
    with pytest.raises(HarnessError, match=f"mine:1: .* but CONFIG_{real} is on"):
        kconfig.require_kept(kconfig.read_options([tmp_path / "mine"]), tmp_path / "final", {})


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


@pytest.mark.parametrize(
    ("wanted", "stands_in"),
    [
        ({"debian": "linux-source-5.10", "version": "5.10.262-1"}, True),
        ({"debian": "linux-source-5.10"}, True),
        ({"debian": "linux-source-5.10", "version": "5.10.26-1"}, False),
        ({"debian": "linux-source-5.1"}, False),
        ({"debian": "linux-source-6.1"}, False),
    ],
)
def test_only_the_release_that_was_asked_for_stands_in(cache, served, tmp_path, wanted, stands_in):
    file = (tmp_path / "linux.tar.gz").rename(tmp_path / "linux-5.10.262.tar.gz")
    kernel = Kernel(**wanted, upstream=served[1] | {"tarball": str(file)})
    refusal = contextlib.nullcontext() if stands_in else pytest.raises(debian.NotServed)
    with mock.patch.object(debian, "host_mirror", lambda: None), refusal:
        assert "stands in for" in find_source(cache, kernel).facts


def test_a_version_of_another_package_is_refused():
    with pytest.raises(ValueError, match=r"Use kernel=linux-6\.1,"):
        Kernel(debian="linux-source-6.1", version="5.10.262-1")


def test_a_tarball_stands_in_for_a_source_package_whose_suite_is_gone(
    cache, served, tree, monkeypatch
):
    monkeypatch.setenv("HARNESS_DEBIAN_MIRROR", served[0])
    asked = (cache, "demo", "bullseye", ARCHITECTURES["x86_64"])
    with pytest.raises(debian.NotServed):
        source_package(*asked)
    entry = source_package(*asked, Tarball(**served[1]))
    assert contents(entry.path / "tree") == contents(tree)
    assert entry.facts["source of demo"].startswith("the tarball linux.tar.gz [")


INCLUDING = 'asm(".incbin \\"blob\\"");\n'


@pytest.mark.parametrize(
    "files",
    [
        {"a.S": '.incbin "blob"\n'},
        {"a.c": INCLUDING},
        {"a.c": '#include "a.h"\n', "a.h": INCLUDING},
        {"a.c": '#include "part.c"\n', "part.c": INCLUDING},
    ],
)
def test_ccache_sees_a_change_to_what_the_assembler_includes(cache, update, tree, files):
    """A compressed kernel and the vDSO get into their objects in this way."""
    write(tree, files)
    workspace = update()
    for file in files_under(workspace.source):  # ccache does not trust a file that is new.
        os.utime(file, (0, 0))
    ccache = Ccache(cache, workspace, json.loads(workspace.index.read_text()), "gcc")
    trusting = {"CCACHE_SLOPPINESS": "include_file_ctime"}
    argv = [ccache.folder / COMMAND, "gcc", "-Wp,-MMD,a.d", "-c", "-o", "a.o", next(iter(files))]
    for blob in ("the baseline", "the variant"):
        (workspace.source / "blob").write_text(blob)
        env = os.environ | ccache.environment | trusting
        subprocess.run(argv, cwd=workspace.source, env=env, check=True, timeout=120)
        assert blob.encode() in (workspace.source / "a.o").read_bytes()
