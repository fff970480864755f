"""The dashboard and the report, in headless Chromium."""

import json
import shutil

import pytest
from helpers import REPOSITORY, harness, one, wait_until
from made_up import HOSTILE, make_run
from selenium import webdriver
from selenium.webdriver.support.select import Select

from harness.build import toolchains, tools
from harness.build.cache import Cache
from harness.model.architecture import host_architecture
from harness.report.dashboard import build_site

DESKTOP, PHONE = 1280, 375
QUIET = [
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
    "disable-quic",
]
SLOWER_FROM, GUARD_LOST_AT = 8, 11


@pytest.fixture(scope="module")
def chromium():
    """Ubuntu's own is a snap, which cannot read the tests' folders, so Debian's stands in."""
    driver = shutil.which("chromedriver")
    if driver and not tools.operating_system().startswith("Ubuntu"):
        return shutil.which("chromium"), driver
    (commands,) = toolchains.pinned(Cache(), [["chromium-driver"]], host_architecture()).folders
    return f"{commands}/../tree/usr/lib/chromium/chromium", f"{commands}/chromedriver"


@pytest.fixture(scope="module")
def browser(chromium):
    options = webdriver.ChromeOptions()
    options.binary_location, driver_path = chromium
    for flag in ("headless", "disable-gpu", "disable-dev-shm-usage", "no-first-run", *QUIET):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    # It needs privileges that containers and Ubuntu withhold, and the pages are our own.
    options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver_path)) as driver:
        driver.set_page_load_timeout(120)
        yield driver


@pytest.fixture(autouse=True)
def no_console_errors(browser):
    yield
    assert browser.get_log("browser") == []


def visit(browser, file, width=DESKTOP):
    metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.get("about:blank")
    browser.get(file.as_uri())


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
    return browser.execute_script(script, selector)


def assert_sound(browser):
    """Nothing sticks out of the window, nothing is fetched, and no text became markup."""
    page = "document.documentElement"
    assert browser.execute_script(f"return {page}.scrollWidth <= {page}.clientWidth")
    assert not browser.execute_script(
        "return document.querySelector('img[src=x], [href*=\"//\"], [src^=http]')"
    )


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


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name in ("midas-breakdown", "securecells-instructions"):
        harness("report", shutil.copytree(REPOSITORY / "results/reference" / name, folder / name))
    levels = {HOSTILE: 1, "broken": HOSTILE}
    harness("report", make_run(folder / "odd", levels, checks={"guard": "error"}), status=1)
    return folder


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_report_opens_with_its_verdict(browser, reports, width):
    visit(browser, reports / "securecells-instructions/report.html", width)
    assert_sound(browser)
    assert texts(browser, ".verdict dt")[:2] == ["Checks", "Claims"]
    sections = browser.execute_script(
        "return [...document.querySelectorAll('h2')].map((h) => h.id)"
    )
    assert sections == ["checks", "claims", "costs", "values", "systems", "repeat"]
    visit(browser, reports / "midas-breakdown/report.html", width)
    browser.execute_script("document.querySelectorAll('details').forEach((d) => (d.open = true))")
    assert_sound(browser)
    assert any(hint.startswith("midas_protect:") for hint in texts(browser, ".flame title"))
    visit(browser, reports / "odd/report.html", width)
    assert_sound(browser)
    assert f"calls test={HOSTILE}" in texts(browser, "td")
    assert texts(browser, ".verdict .bad")[0] == "1 of 1 outcomes are not as expected."
