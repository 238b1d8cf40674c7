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
import numpy as np
import pytest
from browsers import PATIENCE, drag, figure, opacity, percent, word
from playwright.sync_api import expect
from view_traces import HOSTILE, made_up

from summlab import load_results, views
from summlab.trace import Trace, overruled

WHAT_IF = """
from view_traces import *
from summlab import views
(editor := views.what_if({"toy": TOY}, ARTICLE, REFERENCE))
"""
# Stored results of `news` under a free search, with the judge's verdicts.
BROWSE = """
import summlab
from dataclasses import replace
from summlab.base.folders import bundled
results = summlab.load_results(bundled("data") / "stored/truth/rule-off")
results.save({folder!r})
results.browse()
"""
# A judge that needs no download, and doubts each summary's first word.
DOUBTING = """
from summlab.summarizer import Summary
from summlab.trace import Verdict
def judge(self, name):
    verdict = Verdict((0, len(self.trace.summary)), 0.25, False, [(0, 9)], self.trace.output_spans[:1])
    return Summary(replace(self.trace, support=[verdict]))
Summary.judge = judge
"""
TOY_BROWSER = """
from view_traces import *
from summlab import views
notes = {}
views.browser(scored_examples(), browsed(annotate=lambda id, typed, _: (notes.setdefault(id, typed), True)))
"""
HARBOUR = (
    "The council approved a new harbour on Monday. Mayor Ilse Brandvold said the work would take two years. "
    "Fishermen welcomed the plan. Some residents fear the noise. A second vote is due in March. "
    "The old pier will be pulled down. Ferries will stop for a month. The bill is not yet known."
)
LAPTOP = {"width": 1366, "height": 680}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The folder and the record of a JupyterLab of our own, on loopback."""
    folder = tmp_path_factory.mktemp("lab")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(homes, str(folder / "home"))
    environment |= {"PYTHONPATH": os.pathsep.join(map(str, Path(__file__).parents[1:3]))}
    environment |= {"JUPYTER_TOKEN": secrets.token_hex()}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    (settings := folder / "home/lab/user-settings/@jupyterlab/apputils-extension").mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')  # or it asks
    process = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment)
    try:
        while not list(folder.glob("home/jpserver-*-open.html")):  # written just after its record
            assert process.poll() is None, "JupyterLab did not start"
            time.sleep(0.1)
        yield folder, json.loads(next(folder.glob("home/jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait()


class Notebook:
    """One open notebook and kernel, shared by all the tests. Each runs its own code in the first cell."""

    def __init__(self, web, folder, record):
        self._web, self._record, self.path = web, record, folder / f"{secrets.token_hex(4)}.ipynb"
        cells = [nbformat.v4.new_code_cell()]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.path)
        self.tab = self.open_tab()
        self.cell = self.tab.locator(".jp-Cell").first

    def open_tab(self):
        tab = self._web.new_page(viewport=LAPTOP)
        tab.set_default_timeout(PATIENCE)
        url, token = self._record["url"], self._record["token"]
        tab.goto(f"{url}lab/workspaces/{secrets.token_hex(4)}/tree/{self.path.name}?token={token}")
        tab.get_by_text(re.compile(r"\| Idle")).wait_for()
        return tab

    def panel(self, script, argument=None):
        """Run JavaScript on JupyterLab's notebook panel."""
        wrapped = f"async (given) => {{ const panel = jupyterapp.shell.currentWidget; return {script}; }}"
        return self.tab.evaluate(wrapped, argument)

    def start(self, source):
        self.panel("void panel.model.cells.get(0).sharedModel.setSource(given)", source)
        self.panel("void (panel.content.activeCellIndex = 0, panel.model.cells.get(0).outputs.clear())")
        self.panel("void jupyterapp.commands.execute('notebook:run-cell')")

    def run(self, source):
        self.start(source)
        return live(self.tab)

    def send(self, code, wait=True):
        request = "panel.sessionContext.session.kernel.requestExecute({ code: given })"
        if wait:
            reply = self.panel(f"(await {request}.done).content", code)
            assert reply["status"] == "ok", reply
        else:
            self.panel(f"void {request}", code)

    def trace(self, expression):
        self.send(f"{expression}.save('trace.json')")
        return Trace.load(self.path.with_name("trace.json"))

    def saves(self, text):
        """Press Ctrl+S, and wait for the file to hold the text."""
        self.tab.keyboard.press("Control+s")
        deadline = time.monotonic() + PATIENCE / 2000
        while text not in self.path.read_text("utf-8"):
            assert time.monotonic() < deadline, f"{text!r} was not saved"
            self.tab.wait_for_timeout(200)

    def reload(self):
        self.tab.reload()
        self.tab.get_by_text(re.compile(r"\| Idle")).wait_for()


@pytest.fixture(scope="module")
def notebook(web, server):
    return Notebook(web, *server)


def live(tab):
    view = tab.locator(".jupyter-widgets .summlab")
    expect(view).to_be_visible(timeout=PATIENCE)
    return view


def step(panel, number):
    return panel.locator(f".summary [data-step='{number}']")


def paste(tab, article):
    tab.get_by_placeholder("Paste any article").fill(article)
    tab.get_by_role("button", name="Summarize").click()


def test_what_if(notebook):
    editor, tab = notebook.run(WHAT_IF), notebook.tab
    expect(tab.get_by_text("This is a copy to read")).to_be_hidden()
    word(editor, "Freya").click()
    for key in "ArrowRight", "c", "a":  # to the notebook, "a" means "add a cell"
        tab.keyboard.press(key)
    editor.get_by_role("button", name="rival2 10%").click()
    after = editor.locator(".panel").nth(1)
    expect(after.locator(".summary")).to_contain_text("named Freya rival2")

    longest = tab.locator(".widget-slider", has_text="Max tokens").locator(".widget-readout")
    longest.fill("3")
    longest.press("Enter")
    expect(notebook.cell.get_by_role("alert")).to_contain_text("The prefix is too long")
    expect(longest).to_have_text("8")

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

    paste(tab, "Snow shut the pass.")
    expect(editor.locator(".summary")).to_have_text(["Snow shut the pass."])
    expect(tab.get_by_placeholder("A reference summary")).to_have_value("")
    expect(editor.locator(".reference")).to_have_count(0)
    editor.get_by_role("button", name="Undo").click()
    expect(editor.locator("del")).to_have_text("A walrus")
    expect(tab.get_by_placeholder("Paste any article")).to_have_value(re.compile("^A walrus"))

    expect(tab.locator(".jp-Cell")).to_have_count(1)


def test_an_untrusted_output_is_static_text(notebook):
    saved = nbformat.v4.new_output("display_data", {"text/html": views.fragment(made_up(HOSTILE))})
    cell = nbformat.v4.new_code_cell("saved", outputs=[saved], metadata={"trusted": False})
    notebook.panel("void panel.model.sharedModel.insertCell(0, given)", cell)
    try:
        notebook.panel("void await panel.content.scrollToItem(0)")
        untrusted = notebook.cell.locator(".summlab")
        expect(untrusted).to_contain_text(HOSTILE)  # neither run as markup nor typeset by MathJax
        assert opacity(untrusted.locator("span").first) > 0 and untrusted.locator(".explorer").count() == 0
    finally:  # a notebook that is saved with it would show no widget when it is opened again
        notebook.panel("void panel.model.sharedModel.deleteCell(0)")


@pytest.mark.parametrize("model", ["news", "wiki"])
def test_a_word_s_reason_and_moving_its_attention(notebook, model):
    editor = notebook.run(f"import summlab\n(editor := summlab.load({model!r}).explore({HARBOUR!r}))")
    before = notebook.trace("editor.before")
    expect(editor.locator(".summary .overruled")).to_have_count(len(overruled(before)))
    at = overruled(before)[0]
    step(editor, at).click()
    expect(editor.locator(".why")).to_contain_text(next(iter(before.reasons[at].values())))

    step(editor, 2).click()
    drag(editor, "Mayor", "Brandvold")
    editor.get_by_role("button", name="Attend here").click()
    expect(editor.locator(".summary-card h3")).to_have_text(["Before", "After"])
    after, panel = notebook.trace("editor.after"), editor.locator(".panel").last
    start = HARBOUR.index("Mayor")
    assert after.attended == {2: (start, start + len("Mayor Ilse Brandvold"))}
    assert after.output[:2] == before.output[:2]
    notebook.tab.mouse.move(0, 0)
    expect(panel.locator(".why")).to_contain_text("Its attention was moved to “Mayor Ilse Brandvold”.")
    expect(figure(panel, "probability")).to_have_text(percent(np.exp(after.log_prob[2])))
    expect(panel.locator(".looked .value").first).to_have_text(percent(after.attention[2].max()))

    step(panel, 0).evaluate("word => word.scrollIntoView({ block: 'start' })")
    step(panel, 0).click()
    expect(panel.locator(".alternatives")).to_be_in_viewport(ratio=0.99)
    editor.get_by_role("button", name="Undo").click()
    expect(editor.locator(".summary")).to_have_text([before.summary])


def test_a_transformer_s_causes_and_heads(notebook, tmp_path):
    editor = notebook.run(f"""
import summlab, tiny_checkpoints
model = summlab.load(f"hf:{{tiny_checkpoints.save_checkpoint({str(tmp_path)!r}, 't5')}}")
(editor := model.explore({HARBOUR!r}))
""")
    editor.get_by_role("button", name="each sentence").click()
    expect(editor.get_by_role("button", name="Measure the other 2")).to_be_visible()
    missing = np.flatnonzero(np.isnan(notebook.trace("editor.after").influence[0]))
    editor.locator(".article .unmeasured").first.click()
    expect(editor.get_by_role("button", name="Measure the other 1")).to_be_visible()
    trace = notebook.trace("editor.after")
    assert np.flatnonzero(np.isnan(trace.influence[0])).tolist() == [missing[1]]
    unmeasured = "".join(editor.locator(".article .unmeasured").all_text_contents())
    assert unmeasured == HARBOUR[slice(*trace.influence_spans[missing[1]])].replace(" ", "")
    step(editor, 0).click()
    expect(editor.locator(".causes")).to_contain_text("1 of 8 not measured")

    editor.get_by_role("button", name="Heads", exact=True).click()
    editor.get_by_role("button", name="Measure each head").click()
    expect(editor.locator(".detail .ramp")).to_be_visible()
    effect = notebook.trace("editor.after").head_effects[1, 2]
    editor.get_by_label("Layer 2, head 3").click()
    said = f"{'rises' if effect < 0 else 'falls'} by {abs(effect):.2f}"
    expect(editor.locator(".caption").first).to_contain_text(said)
    editor.get_by_role("button", name="Turn this head off").last.click()
    panel = editor.locator(".panel").nth(1)
    expect(panel.locator(".off")).to_have_text("off: layer 2 head 3")
    after = notebook.trace("editor.after")
    step(panel, 0).click()
    expect(figure(panel, "entropy")).to_have_text(f"{after.entropy[0]:.2f}")
    assert after.heads_off == [(2, 3)] and after.log_prob[0] != trace.log_prob[0]
    panel.get_by_role("button", name="Turn this head on").first.click()
    expect(editor.locator(".panel")).to_have_count(1)


def test_by_clicks_from_the_least_supported_summary_to_its_cause_and_without_it(notebook, tmp_path):
    view = notebook.run(DOUBTING + BROWSE.format(folder=str(tmp_path)))
    view.get_by_label("Sort by").select_option("support")
    least = load_results(tmp_path).examples.sort_values("support", kind="stable").iloc[0]
    expect(view.locator(".examples tbody tr").first).to_contain_text(least["id"])
    view.locator(".examples tbody tr").first.click()
    expect(view.locator(".example > header")).to_contain_text(least["id"])
    view.locator(".verdict.failed").first.click()
    view.locator(".summary .word:not(.later)").nth(2).click()
    view.get_by_role("button", name="each sentence").click()
    fall = view.locator(".causes .value").first.inner_text()
    at = int(view.locator(".summary .pinned").get_attribute("data-step"))
    explained = notebook.trace(f"summlab.load('news').explain(results.summary({least['id']!r}))")
    assert fall == "−" + percent(explained.influence[at].max())
    view.locator(".causes .meter").first.click()
    cause = view.locator(".subject strong").inner_text()
    view.get_by_role("button", name="Hide this sentence").click()
    expect(view.locator("del")).to_have_text(cause)
    before, after = (
        re.sub(r"[✓✗] \d\.\d\d|\s", "", text) for text in view.locator(".summary").all_inner_texts()
    )
    assert before == re.sub(r"\s", "", least["output"]) != after
    expect(view.locator(".panel").last.locator(".verdict")).to_have_text("✗ 0.25")
    expect(view.locator(".panel").last.locator(".summary .doubted")).to_have_count(1)
    view.locator(".examples tbody tr").first.click()
    notebook.send("pass")
    expect(view.locator("del")).to_have_text(cause)


def test_notes_from_two_tabs_and_a_click_straight_after_typing(notebook, tmp_path):
    view, tab = notebook.run(BROWSE.format(folder=str(tmp_path))), notebook.tab
    name = view.locator(".example > header .system").inner_text()
    view.get_by_label("Note").click()
    notebook.saves(tmp_path.name)
    other = live(notebook.open_tab())
    other.get_by_label("Note").press_sequentially("second")
    tab.bring_to_front()
    view.get_by_label("Note").press_sequentially("first")
    row = view.locator(".slices tr[tabindex]").nth(1)
    row.click(delay=600)  # the note is saved while it is pressed
    expect(row).to_have_attribute("aria-current", "true")
    other.page.bring_to_front()
    other.get_by_label("Tags").press_sequentially("odd\n")
    expect(view.locator(".slices")).to_contain_text("odd")
    other.page.close()
    kept = load_results(tmp_path).examples.set_index("id").loc[name]
    assert "first" in kept["note"] and "second" in kept["note"] and kept["tags"] == ["odd"]
    expect(view.get_by_label("Note")).to_have_value(kept["note"])


def test_the_loss_curve_follows_training_and_is_complete_after_an_interrupt(notebook, tmp_path):
    notebook.start(f"""
import small_runs, summlab.training.curves as module
drawn, curves = [], module.curves
module.curves = lambda history: drawn.append(len(history)) or curves(history)
run = small_runs.train({str(tmp_path / "run")!r}, steps=None, minutes=2, progress=True)
""")
    expect(notebook.cell.locator("img")).to_be_visible(timeout=PATIENCE)
    notebook.panel("await panel.sessionContext.session.kernel.interrupt()")
    notebook.send("assert run.interrupted and drawn[-1] == len(run.history) > drawn[0]")
    expect(notebook.cell.locator(".jupyter-widgets")).to_have_count(0)  # which would be an error on reopening


def test_a_saved_notebook_has_the_edits_made_after_a_reload(notebook):
    def is_a_still():
        expect(tab.get_by_text("This is a copy to read")).to_be_visible()
        expect(tab.locator(".summary-card h3").filter(visible=True)).to_have_text(["Before", "After"])
        expect(tab.locator(".summary").filter(visible=True).last).to_have_text("Shut the road.")
        expect(tab.get_by_role("button", name="Summarize")).to_be_hidden()
        expect(tab.get_by_text("model not found")).to_be_hidden()

    editor, tab = notebook.run(WHAT_IF), notebook.tab
    paste(tab, "Snow shut the pass.")
    word(editor, "pass").click()
    notebook.saves("Snow shut the pass.")
    notebook.reload()
    paste(tab, "Ice shut the road.")
    word(editor, "Ice", ".article").click()
    tab.keyboard.press("h")
    expect(editor.locator("del")).to_have_text("Ice")
    notebook.saves("Shut the road.")
    notebook.panel("void await panel.sessionContext.restartKernel()")
    is_a_still()
    notebook.reload()
    is_a_still()


def test_a_note_outlives_a_busy_or_restarted_kernel(notebook):
    def note_on(row, text):
        view.locator(".examples tbody tr").nth(row).click()
        view.get_by_label("Note").press_sequentially(text + "\n")

    view = notebook.run(TOY_BROWSER)
    notebook.send("import os, time\nwhile not os.path.exists('go'): time.sleep(0.1)", wait=False)
    note_on(3, "while busy")
    expect(view.locator(".noted")).to_contain_text("Not saved: the kernel is busy")
    notebook.path.with_name("go").touch()
    expect(view.locator(".noted")).to_have_text("Noted on id-3.")
    notebook.send("assert notes == {'id-3': ('while busy', [])}, notes")
    notebook.send("time.sleep(600)", wait=False)
    note_on(4, "never answered")
    notebook.panel("void await panel.sessionContext.restartKernel()")
    view = notebook.run(TOY_BROWSER)
    for row, text in ((3, ""), (4, "never answered")):
        view.locator(".examples tbody tr").nth(row).click()
        expect(view.get_by_label("Note")).to_have_value(text)
    expect(view.locator(".noted")).to_contain_text("is not saved yet")
    view.get_by_role("button", name="Save").click()
    expect(view.locator(".noted")).to_have_text("Noted on id-4.")
