"""Bytes into text, and what each reader keeps of them."""

import codecs

import pytest

from harness.build.kernel.diffs import diffs_of
from harness.store import logs
from harness.support.errors import HarnessError
from harness.support.files import read_text

PATCH = b"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-caf\xe9\n+caf\xc3\xa9\n"
MARKS = {"utf-8": codecs.BOM_UTF8, "utf-16le": codecs.BOM_UTF16_LE, "utf-16be": codecs.BOM_UTF16_BE}


@pytest.mark.parametrize("encoding", MARKS)
def test_the_mark_decides(tmp_path, encoding):
    data = MARKS[encoding] + "é: hunter2\r\n".encode(encoding)
    (tmp_path / "f").write_bytes(data)
    assert read_text(tmp_path / "f", 99) == "é: hunter2\n"
    cut_short = data + b"\n"
    (tmp_path / "f").write_bytes(logs.cleaned(cut_short, lambda text: text.replace("hunter2", "")))
    assert read_text(tmp_path / "f", 99).startswith("é: \n")


def test_another_encoding_is_named_with_its_line(tmp_path):
    (tmp_path / "f").write_bytes(codecs.BOM_UTF8 + b"a\n\xe9\n")
    with pytest.raises(HarnessError, match="f:2: this is not UTF-8"):
        read_text(tmp_path / "f", 99)


def test_a_log_and_a_patch_keep_their_stray_bytes(tmp_path):
    assert logs.cleaned(b"\xe9 key", lambda text: text.replace("key", "x")) == b"\xe9 x"
    (tmp_path / "p.patch").write_bytes(codecs.BOM_UTF8 + PATCH)
    assert diffs_of([tmp_path / "p.patch"])[0].text == PATCH
    (tmp_path / "p.patch").write_bytes("--- a/f".encode("utf-16") + b"\n")
    with pytest.raises(HarnessError, match="damaged UTF-16"):
        diffs_of([tmp_path / "p.patch"])
