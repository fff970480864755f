"""Patches as mailing lists, quilt and kernel.org give them, applied by real git."""

import base64
import bz2
import gzip
import lzma
import quopri

import pytest
from helpers import git, harness

from harness.build.kernel import changes
from harness.build.kernel.diffs import diffs_of
from harness.support.errors import HarnessError


def edit(old, new, name="mm/a.c"):
    return f"--- a/{name}\n+++ b/{name}\n@@ -1,3 +1,3 @@\n one\n-{old}\n+{new}\n three\n"


def mail(subject, body, encoding="8bit"):
    return (
        f"From {'1' * 40} Mon Sep 17 00:00:00 2001\nFrom: A <a@example.org>\n"
        f"Subject: {subject}\nContent-Transfer-Encoding: {encoding}\n\n{body}\n"
    )


def indented(text):
    return "".join(f"  {line}\n" for line in text.splitlines())


WANTED = edit("two", "x = 2")
OTHER = edit("two", "wrong")
RENAME = "diff --git a/mm/a.c b/mm/b.c\nrename from mm/a.c\nrename to mm/b.c\n"
IN_BASE64 = mail("[PATCH]", base64.encodebytes(WANTED.encode()).decode(), "base64")
PRINTABLE = mail("[PATCH]", quopri.encodestring(WANTED.encode()).decode(), "quoted-printable")


@pytest.fixture
def apply(tmp_path):
    """Gives the second line of each changed file, with these files as a folder of patches."""
    for folder in ("source/mm", "patches", "out"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "source/mm/a.c").write_text("one\ntwo\nthree\n")

    def run(files):
        for name, data in files.items():
            content = data if isinstance(data, bytes) else data.encode()
            (tmp_path / "patches" / name).write_bytes(content)
        out = tmp_path / "out"
        names = changes.stage(tmp_path / "source", [], diffs_of([tmp_path / "patches"]), out)
        return {n: (out / n).read_text().split("\n")[1] for n in names if (out / n).exists()}

    return run


FORMS = {
    "base64": {"p.patch": IN_BASE64},
    "base64 with CRLF": {"p.eml": IN_BASE64.replace("\n", "\r\n")},
    "quoted-printable": {"p.patch": PRINTABLE},
    "quoted diff": {"p.patch": mail("[PATCH]", f"Try:\n{indented(OTHER)}---\n{WANTED}")},
    "interdiff": {"p.patch": mail("[PATCH v2]", f"---\nInterdiff:\n{indented(OTHER)}\n{WANTED}")},
    "thread": {
        "p.mbox": mail("[PATCH v2 0/1] cover", f"Interdiff:\n{OTHER}")
        + IN_BASE64
        + mail("Re: [PATCH]", indented(OTHER))
    },
    "brackets in a subject": {"p.patch": mail("[PATCH 2/2] clear regs[0/1]", f"---\n{WANTED}")},
    "no context": {"p.diff": "--- a/mm/a.c\n+++ b/mm/a.c\n@@ -2 +2 @@\n-two\n+x = 2\n"},
    "xz": {"p.patch.xz": lzma.compress(WANTED.encode())},
    "gzip": {"p.diff.gz": gzip.compress(WANTED.encode(), mtime=0)},
    "bzip2": {"p.patch.bz2": bz2.compress(WANTED.encode())},
    "-p0": {"series": "a#b -p0 # why\n", "a#b": WANTED.replace(" a/", " ").replace(" b/", " ")},
    "-R": {"series": "my fix\t-R -p2\n", "my fix": edit("x = 2", "two", "linux/mm/a.c")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_source(apply, form):
    assert apply(FORMS[form]) == {"mm/a.c": "x = 2"}


def test_a_renamed_file_can_be_edited(apply):
    mailbox = mail("[PATCH 1/2]", RENAME) + mail("[PATCH 2/2]", edit("two", "2", "mm/b.c"))
    assert apply({"p.patch": mailbox}) == {"mm/b.c": "2"}


FAULTS = {
    "p.patch is empty": {"p.patch": ""},
    "is damaged.*corrupt patch": {"p.patch": WANTED.replace(" three", "wrapped")},
    r"\(\[PATCH 2/2\]\) is not a unified diff": {"p.mbox": IN_BASE64 + mail("[PATCH 2/2]", "Hi")},
    "reply with a diff": {"p.mbox": IN_BASE64 + mail("Re: [PATCH]", OTHER)},
    "quotes a diff": {"p.patch": mail("[PATCH]", f"{OTHER}\n---\n mm/a.c | 2 +-\n\n{WANTED}")},
    "only a cover letter": {"p.patch": mail("[PATCH 0/3]", "Hello")},
    "fix.txt looks like a patch": {"p.patch": WANTED, "fix.txt": OTHER},
    "compressed data is damaged": {"p.patch.xz": lzma.compress(WANTED.encode())[:-20]},
    "series:2: .* not --fuzz=3": {"series": "\np --fuzz=3", "p": WANTED},
    "series:1 lists q, which": {"series": "q -p0"},
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(apply, message):
    with pytest.raises(HarnessError, match=message):
        apply(FAULTS[message])


def test_a_patch_that_is_set_aside_is_mentioned(apply, capsys):
    assert apply({"p.patch": WANTED, "p.patch.orig": OTHER}) == {"mm/a.c": "x = 2"}
    assert "p.patch.orig looks like a patch, and is not applied" in capsys.readouterr().err


def test_no_repository_or_setting_sways_git(apply, tmp_path, monkeypatch):
    git(tmp_path, "init", "-q")
    git(tmp_path, "config", "apply.ignoreWhitespace", "change")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / ".git/config"))
    (tmp_path / "source/mm/a.c").write_text("one\nt  wo\nthree\n")
    with pytest.raises(HarnessError, match="does not match"):
        apply({"p.patch": "diff --git a/mm/a.c b/mm/a.c\n" + edit("t wo", "2")})


def test_a_dry_run_refuses_a_web_page(project):
    project.write("{systems: {mine: {patches: p.patch}}, workloads: {w: {command: 'true'}}}")
    project.write("<html>@@ -1 +1 @@</html>", "p.patch")
    said = harness(*project.arguments(), "dry_run=true", status=2).stderr
    assert "p.patch is not a unified diff" in said
