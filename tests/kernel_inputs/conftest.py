"""A source tree of a few files, which stands for a kernel's, and a workspace that follows it."""

import pytest
from small_tree import write

from harness.build.cache import Cache
from harness.build.kernel.diffs import diffs_of
from harness.build.kernel.sources import find_source
from harness.build.kernel.workspace import Workspace
from harness.model.system import Kernel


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
