"""The dashboard, in headless Chromium."""

import json
import shutil

import pytest
from helpers import harness, one, wait_until
from in_browser import DESKTOP, PHONE, assert_sound, texts, visit
from made_up import HOSTILE, make_run
from selenium import webdriver
from selenium.webdriver.support.select import Select

from harness.report.dashboard import build_site

SLOWER_FROM, GUARD_LOST_AT = 8, 11


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    for commit in range(12):
        levels = {"read": 1.02 if commit >= SLOWER_FROM else 1, HOSTILE: 3e-7, "write": 2}
        checks = {"guard": "allowed" if commit == GUARD_LOST_AT else "blocked"}
        # Their names sort against the order of their commits.
        make_run(
            folder / f"runs/é #{99 - commit}", levels, seed=commit, commit=commit, checks=checks
        )
    make_run(folder / "runs/newer", {"read": 9}, format=99)
    make_run(folder / "runs/half", {"read": 9}, status="partial")
    (make_run(folder / "runs/deep/torn", {"read": 9}) / "run.json").write_text('{"for')
    done = harness("dashboard", folder / "runs", "--out", folder / "site", "--json")
    return folder / "site/index.html", json.loads(done.stdout)


def test_the_change_point_has_its_commit_range(site):
    _, built = site
    change = one(built["changes"], system="old")
    assert (change["point"], change["verdict"]) == ("calls test=read", "worse")
    assert (change["before"]["commit"], change["after"]["commit"]) == ("07" * 20, "08" * 20)
    assert (built["runs"], len(built["changes"])) == (12, 2)


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_dashboard_shows_the_history_and_names_what_it_left_out(browser, site, width):
    visit(browser, site[0], width)
    assert_sound(browser)
    assert len(texts(browser, ".card")) == len(texts(browser, ".card .band")) == 6
    assert [round(float(text[2:-1])) for text in texts(browser, ".step.worse")] == [2, 2]
    assert texts(browser, "#changes code") == ["0707070707..0808080808"] * 2
    assert f"calls test={HOSTILE}" in texts(browser, ".card figcaption b")
    assert texts(browser, "#states td")[:2] == ["check guard on new", "FAILED"]
    reasons = " ".join(texts(browser, "#left-out p"))
    assert all(why in reasons for why in ("torn/run.json is damaged", "half was", "has format 99"))


def test_the_filters_filter_and_survive_a_reload(browser, site):
    visit(browser, site[0])

    def cards_after(name, value):
        before = len(texts(browser, ".card"))
        Select(browser.find_element("name", name)).select_by_value(value)
        wait_until(lambda: len(texts(browser, ".card")) != before, 30)
        return len(texts(browser, ".card"))

    assert (cards_after("metrics", "changed"), cards_after("system", "new")) == (2, 1)
    assert (cards_after("view", "costs"), cards_after("metrics", "all")) == (0, 3)
    browser.find_element("name", "search").send_keys("WRITE calls")
    wait_until(lambda: len(texts(browser, ".card")) == 1, 30)
    browser.refresh()
    assert texts(browser, ".card small") == [
        "cost in time against old, lower is better; instruction-count"
    ]


def test_a_point_leads_to_its_run_and_back(browser, site):
    visit(browser, site[0])
    browser.find_element("css selector", ".card .chart").send_keys(webdriver.Keys.ARROW_LEFT)
    browser.find_element("css selector", ".card .reading a").click()
    assert f"070707070707: 7 {HOSTILE}" in browser.find_element("tag name", "body").text
    assert_sound(browser)
    browser.find_element("partial link text", "Dashboard").click()
    assert texts(browser, "h1") == ["made-up"]


def test_two_machines_have_their_own_lines_and_a_zero_is_drawn(browser, tmp_path):
    record = {"fidelity": "hardware", "target": "local", "deterministic": False}
    for commit in range(8):
        is_small = commit % 2 == 0
        options = {"host": {"memory": "4 GiB" if is_small else "64 GiB"}, "record": record}
        options["checks"] = {"guard": "allowed" if is_small else "blocked"}
        options["experiment"] = {"systems": {"new": {}}}
        levels = {"serve": 0 if commit == 7 else 1 if is_small else 2}
        make_run(tmp_path / f"runs/{commit}", levels, better="higher", commit=commit, **options)
    build_site(tmp_path / "runs", tmp_path / "site", 1)
    visit(browser, tmp_path / "site/index.html", PHONE)
    assert_sound(browser)
    assert texts(browser, ".card .host") == ["machine 2 (64 GiB)", "machine 1 (4 GiB)"]
    assert texts(browser, ".step.worse") == ["▲ to zero"]
    assert "1 FAILED" in texts(browser, "#verdict dd")
    lines = browser.find_elements("css selector", ".card .level")
    assert [line.get_attribute("d").count("M") for line in lines] == [1, 1]


def test_it_overwrites_only_its_own_files(site, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    runs = site[0].parent.parent / "runs"
    assert "of its own" in harness("dashboard", runs, "--out", tmp_path, status=2).stderr
    assert "there is no run" in harness("dashboard", tmp_path, "--out", "x", status=2).stderr


@pytest.mark.parametrize("damage", ["line", "block", "manifest", "no manifest"])
def test_the_advice_on_a_damaged_run_works(tmp_path, damage):
    for commit in range(2):
        run = make_run(tmp_path / f"runs/{commit}", {"read": 1}, commit=commit)
    copy = shutil.copytree(run, tmp_path / "copy")
    file = run / ("run.json" if "manifest" in damage else "blocks/0000002.jsonl")
    file.unlink() if damage in ("block", "no manifest") else file.write_text("{\n")
    (reason,) = build_site(tmp_path / "runs", tmp_path / "site", 1).left_out
    assert reason.endswith(
        "Replace its folder with a whole copy or with a new run, or move it away."
    )
    assert "partial" not in reason  # The dashboard would leave that out too.
    shutil.rmtree(run)
    shutil.copytree(copy, run)
    assert build_site(tmp_path / "runs", tmp_path / "site", 1)[1:] == (2, [], [])
