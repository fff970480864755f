"""Jobs and builds that run side by side."""

import re
import sys
import threading

import pytest
from helpers import processes_in, wait_until

from harness.build.cache import Cache
from harness.support import locks, process, progress
from harness.support.errors import HarnessError
from harness.support.threads import side_by_side

PATIENCE = 60
FOR_EVER = 10**6


def test_jobs_overlap_and_results_keep_their_order():
    meeting = threading.Barrier(3, timeout=PATIENCE)

    def job(number):
        meeting.wait()
        return number

    assert side_by_side([lambda number=number: job(number) for number in range(3)]) == [0, 1, 2]
    assert side_by_side([]) == []


def test_the_first_error_ends_every_wait_and_every_child(tmp_path):
    sleep = ["sleep", str(FOR_EVER)]

    def compiles():
        process.run_logged(sleep, "make", tmp_path / "log", FOR_EVER, cwd=tmp_path)

    def unpacks():
        process.capture(sleep, "tar", FOR_EVER, cwd=tmp_path)

    def queues():
        with locks.locked(tmp_path / "lock", "busy", FOR_EVER):
            pass

    def slips():
        wait_until(lambda: len(processes_in(tmp_path)) == 2, PATIENCE)
        raise HarnessError("a slip")

    with locks.locked(tmp_path / "lock", "busy", 0), pytest.raises(HarnessError, match="a slip"):
        side_by_side([lambda: side_by_side([compiles, unpacks]), queues, slips])
    assert not processes_in(tmp_path)


def test_an_entry_that_two_threads_want_is_made_once_and_quietly(tmp_path, capsys):
    cache, made = Cache(tmp_path / "cache"), []
    meeting = threading.Barrier(4, timeout=PATIENCE)

    def want():
        meeting.wait()
        return cache.entry("roots", {}, lambda out: made.append(out) or {}).path

    assert len(set(side_by_side([want] * 4))) == len(made) == 1
    assert capsys.readouterr().err == ""


def test_a_terminal_shows_every_running_task_in_one_display(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = []

    def has_both_rows():
        shown.append(capsys.readouterr().err)
        return re.search(r"first .*\nsecond .*so far", "".join(shown))

    with progress.task("first"), progress.task("second"):
        wait_until(has_both_rows, PATIENCE)
    assert "".join(shown).count("\x1b[?25l") == 1  # Each display hides the cursor.
