"""Starts each browser. Selenium is given every driver's path, so it never runs its manager to fetch one."""

import os
import warnings

from selenium import webdriver

from testbed.programs import program
from tests.fixtures.browser import QUIET

WIDTH, HEIGHT = 1366, 850
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,  # the site has an address, and needs no name
    "app.update.enabled": False,
    "extensions.update.enabled": False,
    "toolkit.telemetry.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    # One process for the pages, and fewer frames, save processor time.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "layout.frame_rate": 20,
    "ui.prefersReducedMotion": 1,
    "browser.newtab.preload": False,
    "media.autoplay.default": 1,  # as for a user: no sound before a key or a click
}


def chromium(environment):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium")
    no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    # Without an address bar and a spare process, it takes less processor time.
    lean = "--app=data:,", "--disable-features=SpareRendererForSitePerProcess,PreloadTopChromeWebUI"
    for argument in *QUIET, no_names, *lean, f"--window-size={WIDTH},{HEIGHT}", "--window-position=0,0":
        options.add_argument(argument)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    driver = program("chromedriver", "chromium-driver")
    return webdriver.Chrome(options, webdriver.ChromeService(driver, env=environment))


def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox-esr")
    for argument in f"--width={WIDTH}", f"--height={HEIGHT}":
        options.add_argument(argument)
    for name, value in FIREFOX_SETTINGS.items():
        options.set_preference(name, value)
    driver = program("geckodriver", "firefox-esr, and take geckodriver from conda-forge")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver, env=environment))


def webkit(environment):
    """The driver starts WebKitGTK's MiniBrowser, which has neither telemetry nor updates."""
    driver = program("WebKitWebDriver", "webkit2gtk-driver")
    without_gpu = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService(driver, env=environment | without_gpu)
    # Selenium's class for WebKitGTK itself calls what Selenium has deprecated.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        browser = webdriver.WebKitGTK(service=service)
    browser.set_window_rect(0, 0, WIDTH, HEIGHT)
    return browser
