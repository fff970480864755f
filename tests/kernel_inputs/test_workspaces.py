"""A workspace follows its source, overlays and patches, and keeps no stale object."""

import codecs
import contextlib
import json
import os
import subprocess
from typing import ClassVar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_tree import contents, write

from harness.build.cache import Cache
from harness.build.kernel.ccache import COMMAND, Ccache, unseen_by_ccache
from harness.build.kernel.diffs import diffs_of
from harness.build.kernel.seeding import seed
from harness.build.kernel.series import patch_files
from harness.build.kernel.sources import find_source
from harness.build.kernel.workspace import Workspace
from harness.model.system import Kernel
from harness.support.errors import HarnessError
from harness.support.files import digest, files_under

PATCH = "--- a/mm/a.c\n+++ b/mm/a.c\n@@ -1,3 +1,3 @@\n one\n-two\n+TWO\n three\n"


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
