"""Tarballs and Debian's source packages, from a server on loopback."""

import contextlib
import functools
import http.server
import socket
import subprocess
import threading
from unittest import mock

import pytest
from small_tree import contents

from harness.build import debian
from harness.build.debian_inputs import source_package
from harness.build.kernel.sources import find_source
from harness.model.architecture import ARCHITECTURES
from harness.model.kernel import Tarball
from harness.model.system import Kernel
from harness.support.errors import HarnessError
from harness.support.files import file_digest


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
