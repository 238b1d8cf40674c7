"""Real browsers for the tests of pages and widgets."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # milliseconds; only a failing test waits this long
expect.set_options(timeout=PATIENCE / 2)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def web(request):
    with sync_playwright() as playwright:
        if request.param == "firefox":
            if not (path := os.environ.get("FIREFOX")):
                pytest.skip("needs Firefox, newer than 140: set FIREFOX to its path")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            names = ["chromium", "chromium-browser", "google-chrome"]
            if not (path := next(filter(None, map(shutil.which, names)), None)):
                pytest.skip("needs Chromium on PATH")
            yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(web, tmp_path):
    """Open HTML from a file with the network off. An error in any script fails the test."""
    errors, tabs = [], []

    def open_file(html, width=1200, **options):
        if options and web.browser_type.name != "chromium":
            pytest.skip("only Chromium's driver changes the theme or turns scripts off")
        (path := tmp_path / f"{len(tabs)}.html").write_text(html, "utf-8")
        tabs.append(tab := web.new_page(offline=True, viewport={"width": width, "height": 900}, **options))
        tab.set_default_timeout(PATIENCE / 2)
        tab.on("pageerror", lambda error: errors.append(error.stack))
        tab.goto(path.as_uri())
        return tab

    yield open_file
    for tab in tabs:
        tab.close()
    assert not errors


def word(view, text, where=".summary"):
    return view.locator(f"{where} .word").get_by_text(text, exact=True).first


def figure(view, name):
    return view.locator(".meter").filter(has_text=re.compile(f"^{name}")).first.locator(".value")


def opacity(element):
    colour = element.evaluate("element => getComputedStyle(element).backgroundColor")
    return float(([*re.findall(r"[\d.]+", colour), 1])[3])


def drag(view, first, last):
    """Over the article, from one word to another."""
    mouse = getattr(view, "page", view).mouse
    word(view, first, ".article").hover()
    mouse.down()
    box = word(view, last, ".article").bounding_box()
    mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=6)
    mouse.up()


def percent(share):
    """As the page writes it."""
    return "≈0%" if 0 < share < 0.0005 else f"{share:.{int(0 < share < 0.0995)}%}"
