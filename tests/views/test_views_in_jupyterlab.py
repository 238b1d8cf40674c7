"""The widgets in a running JupyterLab, and what is left of them without its kernel."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from browsers import PATIENCE, drag, opacity, word
from playwright.sync_api import expect
from view_traces import HOSTILE, made_up

from summlab import load_results, views

WHAT_IF = """
from view_traces import *
from summlab import views
views.what_if({"toy": TOY}, ARTICLE, REFERENCE)
"""
# Stored results of `news` under a free search, with the judge's verdicts.
BROWSE = """
import summlab
from summlab.base.folders import bundled
results = summlab.load_results(bundled("data") / "judged/free")
results.save(FOLDER)
results.browse()
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The folder and the record of a JupyterLab of our own, on loopback."""
    folder = tmp_path_factory.mktemp("lab")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(homes, str(folder / "home"))
    environment |= {"PYTHONPATH": str(Path(__file__).parents[1]), "JUPYTER_TOKEN": secrets.token_hex()}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment)
    try:
        while not list(folder.glob("home/jpserver-*-open.html")):  # written just after its record
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.1)
        yield folder, json.loads(next(folder.glob("home/jpserver-*.json")).read_text())
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def notebook(web, lab):
    """Writes cells as a new notebook, and gives the function that opens it in a tab."""
    (folder, record), name, tabs = lab, secrets.token_hex(4), []

    def open_tab():
        tabs.append(tab := web.new_page(viewport={"width": 1500, "height": 3000}))
        tab.set_default_timeout(PATIENCE)
        tab.goto(f"{record['url']}lab/workspaces/{name}{len(tabs)}/tree/{name}.ipynb?token={record['token']}")
        tab.get_by_text(re.compile(r"\| Idle")).wait_for()
        return tab

    def write(source, *others):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(source), *others]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")
        tab = open_tab()
        tab.locator(".jp-CodeCell .cm-content").first.click()
        tab.keyboard.press("Control+Enter")
        return tab, open_tab

    yield write
    for tab in tabs:
        tab.close()


def command(tab, name):
    tab.evaluate("name => window.jupyterapp.commands.execute(name).then(() => null)", name)


def live(tab):
    view = tab.locator(".jupyter-widgets .summlab")
    expect(view).to_be_visible(timeout=PATIENCE)
    return view


def test_what_if(notebook):
    saved = nbformat.v4.new_output("display_data", {"text/html": views.fragment(made_up(HOSTILE))})
    tab, _ = notebook(WHAT_IF, nbformat.v4.new_code_cell("saved", outputs=[saved]))
    editor = live(tab)
    expect(tab.get_by_text("This is a copy to read")).to_be_hidden()
    word(editor, "Freya").click()
    for key in "ArrowRight", "c", "a":  # to the notebook, "a" means "add a cell"
        tab.keyboard.press(key)
    editor.get_by_role("button", name="rival2").click()
    after = editor.locator(".panel").nth(1)
    expect(after.locator(".summary")).to_contain_text("named Freya rival2")
    drag(after, "Oslo", "Monday")
    after.get_by_role("button", name="Hide these 3 words").click()
    expect(after.locator("del")).to_have_text("Oslo on Monday")
    editor.get_by_role("button", name="Undo").click()
    expect(editor.locator("del")).to_have_count(0)
    word(after, "A").click()
    after.get_by_role("button", name="Let it choose").click()
    expect(editor.locator(".panel")).to_have_count(1)
    for key in "Shift+Home", "Shift+ArrowDown", "h":
        tab.keyboard.press(key)
    expect(editor.locator("del")).to_have_text("A walrus")

    tab.get_by_placeholder("Paste any article").fill("Snow shut the pass.")
    tab.get_by_role("button", name="Summarize").click()
    expect(editor.locator(".summary")).to_have_text(["Snow shut the pass."])
    expect(tab.get_by_placeholder("A reference summary")).to_have_value("")
    expect(editor.locator(".reference")).to_have_count(0)

    expect(tab.locator(".jp-Cell")).to_have_count(2)
    untrusted = tab.locator(".summlab").last
    expect(untrusted).to_contain_text(HOSTILE)  # neither run as markup nor typeset by MathJax
    assert opacity(untrusted.locator("span").first) > 0


def test_without_its_kernel_a_view_shows_its_last_summary_and_no_controls(notebook):
    def is_a_still():
        expect(tab.get_by_text("This is a copy to read")).to_be_visible()
        expect(tab.locator(".summary").filter(visible=True)).to_have_text(["Snow shut the pass."])
        expect(tab.get_by_role("button", name="Summarize")).to_be_hidden()
        expect(tab.get_by_text("model not found")).to_be_hidden()

    tab, _ = notebook(WHAT_IF)
    editor = live(tab)
    tab.get_by_placeholder("Paste any article").fill("Snow shut the pass.")
    tab.get_by_role("button", name="Summarize").click()
    expect(editor.locator(".summary")).to_have_text(["Snow shut the pass."])
    command(tab, "docmanager:save")
    tab.reload()
    expect(live(tab).locator(".summary")).to_have_text(["Snow shut the pass."])
    tab.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => null)")
    is_a_still()
    tab.reload()
    tab.get_by_text(re.compile(r"\| Idle")).wait_for()
    is_a_still()


def test_by_clicks_from_the_least_supported_summary_to_its_cause_and_without_it(notebook, tmp_path):
    tab, _ = notebook(BROWSE.replace("FOLDER", repr(str(tmp_path))))
    view = live(tab)
    view.get_by_label("Sort by").select_option("support")
    least = load_results(tmp_path).examples.sort_values("support", kind="stable").iloc[0]
    expect(view.locator(".examples tbody tr").first).to_contain_text(least["id"])
    view.locator(".examples tbody tr").first.click()
    expect(view.locator(".example > header")).to_contain_text(least["id"])
    view.locator(".verdict.failed").first.click()
    view.locator(".summary .word:not(.later)").nth(2).click()
    view.get_by_role("button", name="each sentence").click()
    view.locator(".causes .meter").first.click()
    cause = view.locator(".subject strong").inner_text()
    view.get_by_role("button", name="Hide this sentence").click()
    expect(view.locator("del")).to_have_text(cause)
    before, after = view.locator(".summary").all_inner_texts()
    assert (
        re.sub(r"[✓✗] \d\.\d\d|\s", "", before)
        == re.sub(r"\s", "", least["output"])
        != re.sub(r"\s", "", after)
    )


def test_notes_from_two_tabs_and_a_click_straight_after_typing(notebook, tmp_path):
    tab, open_tab = notebook(BROWSE.replace("FOLDER", repr(str(tmp_path))))
    view = live(tab)
    command(tab, "docmanager:save")
    other = live(open_tab())
    name = view.locator(".example > header .system").inner_text()
    other.get_by_label("Note").press_sequentially("second")
    tab.bring_to_front()
    view.get_by_label("Note").press_sequentially("first")
    view.locator(".slices tr", has_text="splice").click(delay=600)  # the note is saved while it is pressed
    expect(view.locator(".slices [aria-current]")).to_contain_text("splice")
    other.page.bring_to_front()
    other.get_by_label("Tags").press_sequentially("odd\n")
    expect(view.locator(".slices")).to_contain_text("odd")
    kept = load_results(tmp_path).examples.set_index("id").loc[name]
    assert "first" in kept["note"] and "second" in kept["note"] and kept["tags"] == ["odd"]
    expect(view.get_by_label("Note")).to_have_value(kept["note"])
