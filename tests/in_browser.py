"""Headless Chromium, for the tests of pages. A test module imports the fixtures that it needs."""

import shutil

import pytest
from selenium import webdriver

from harness.build import toolchains, tools
from harness.build.cache import Cache
from harness.model.architecture import host_architecture

DESKTOP, PHONE, HEIGHT = 1280, 390, 800
QUIET = [
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
    "disable-quic",
]


@pytest.fixture(scope="module")
def chromium():
    """Ubuntu's own is a snap, which cannot read the tests' folders, so Debian's stands in."""
    driver = shutil.which("chromedriver")
    if driver and not tools.operating_system().startswith("Ubuntu"):
        return shutil.which("chromium"), driver
    (commands,) = toolchains.pinned(Cache(), [["chromium-driver"]], host_architecture()).folders
    return f"{commands}/../tree/usr/lib/chromium/chromium", f"{commands}/chromedriver"


@pytest.fixture(scope="module")
def started_browser(chromium):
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


@pytest.fixture
def browser(started_browser):
    yield started_browser
    assert started_browser.get_log("browser") == []


def visit(browser, file, width=DESKTOP):
    metrics = {"width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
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
