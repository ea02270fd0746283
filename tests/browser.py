"""Playwright on the system's Chromium. A test module imports both fixtures, `browser` and `page`."""

import shutil

import pytest

# The headless shell has no user interface to start, and takes half of the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PROGRAM = next(filter(None, map(shutil.which, _NAMES)), None)


@pytest.fixture(scope="module")
def browser():
    # One for each module: Playwright keeps an event loop running on this thread until it stops.
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if PROGRAM is None:
        pytest.skip(f"no browser is on PATH (looked for {', '.join(_NAMES)})")
    with sync_api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=PROGRAM, timeout=120_000)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A fresh page. A script error, a breach of the page's policy or an alert fails the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(60_000)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(f"a dialog opened: {dialog.message}"), dialog.dismiss()))
    yield page
    context.close()
    assert faults == []
