"""Reports in real kernels. The command always starts them; `no_kernel` applies only to this process."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from small_reports import executed, read_page, read_rows, sweep, write_notebook

import summlab
from summlab import SummlabError
from summlab.reports.outcome import load_outcome
from summlab.reports.plan import plan
from summlab.reports.prose import markdown
from summlab.reports.runner import run

MARKUP = '</script><img src=x onerror="document.title=1">'
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def showcase(tmp_path_factory, cli):
    """One report made by the command, for a user whose own "python3" kernel is some other program."""
    home = tmp_path_factory.mktemp("showcase")
    (home / "kernels/python3").mkdir(parents=True)
    (home / "kernels/python3/kernel.json").write_text('{"argv": ["false"], "display_name": "Other"}')
    (home / "pairs.csv").write_text(
        "article,summary\n" + "".join(f"Text {n}.,Short {n}.\n" for n in range(5))
    )
    write_notebook(
        home / "show.ipynb",
        'data = "sample-news"\nseed = 0\nloud = True\nlabel = "a=b"\nout = "runs/show"',
        "import sys\nfrom summlab.reports import record\n"
        "record(python=sys.executable, loud=loud, lines=len(open(data).readlines()), out=out)\nprint(label)",
        "from tqdm import auto, tqdm\nfor bar in (tqdm, auto.tqdm):\n    list(bar(range(3)))\n"
        "print('a note', file=sys.stderr)",
        "import ipywidgets\nfrom IPython.display import display\n"
        "html = '<button id=press>0</button><script>press.onclick = () => press.textContent++</script>'\n"
        "display(ipywidgets.IntSlider()._repr_mimebundle_() | {'text/html': html}, raw=True)",
        "ipywidgets.interact(lambda size=3: print(size**2));",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
        prose="# Fractions\n\n$$\\frac{a}{b}$$",
    )
    arguments = ["-p", "loud", "false", "show.ipynb", "-p", "label", MARKUP, "-p", "data", "pairs.csv"]
    environment = os.environ | {"JUPYTER_PATH": str(home), "MPLBACKEND": "Agg"}
    done = cli("report", *arguments, "--parameter", "seed", "-7", "--out", "{odd}", cwd=home, env=environment)
    assert done.returncode == 0, done.stderr
    assert "unknown parameter" not in done.stderr
    return Path(done.stdout.strip())


def test_a_report_records_how_it_was_made(showcase):
    outcome = load_outcome(showcase.parent)
    out = str(Path("{odd}/show/out"))
    assert outcome.figures == {"python": sys.executable, "loud": False, "lines": 6, "out": out}
    assert outcome.parameters == {"data": "pairs.csv", "seed": -7, "loud": False, "label": MARKUP, "out": out}
    assert outcome.seed == -7
    assert outcome.data["test"] == summlab.load_corpus(showcase.parents[2] / "pairs.csv").fingerprint("test")
    assert outcome.versions["numpy"] == np.__version__
    footer = read_page(showcase).footer.text
    assert all(fact in footer for fact in (MARKUP, outcome.data["test"], np.__version__))


def test_progress_bars_and_widget_state_are_dropped(showcase):
    outputs = read_page(showcase).select("main > .output")
    assert [output.text.strip() for output in outputs] == [MARKUP, "a note", "0", "9", ""]
    assert "vnd.jupyter.widget" not in showcase.with_suffix(".ipynb").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_report_works_in_a_browser_with_no_network(showcase):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(showcase.as_uri())
        page.click("#press")
        assert page.inner_text("#press") == "1"
        above, below = (part.bounding_box() for part in page.locator("mfrac > *").all())
        assert above["y"] + above["height"] <= below["y"]
        assert page.locator("img.plot").bounding_box()["width"] > 100
        page.uncheck("#show-code")
        assert not page.locator(".source").first.is_visible()
        assert page.title() == "Fractions"
        assert len(requests) == 1


def test_a_sweep_survives_failures_and_then_runs_only_what_is_left(squares, no_kernel, cli):
    Path("fail-2").touch()
    Path("die-3").touch()
    Path("sweep.yaml").write_text("notebook: squares.ipynb\ngrid:\n  size: [2, 3, 4]")
    done = cli("report", "sweep.yaml")
    assert done.returncode == 1
    assert "2 of 3 runs failed (size-2, size-3)" in done.stderr
    assert "Traceback" not in done.stderr
    assert [(row["status"], row["square"]) for row in read_rows("runs/sweep/runs.csv")] == [
        ("failed", ""),
        ("failed", ""),
        ("finished", "16"),
    ]
    index = read_page(done.stdout.strip())
    assert "asked to fail" in index.text and "Kernel died" in index.text
    assert "asked to fail" in read_page("runs/sweep/size-2/report.html").select_one("#error").text

    Path("fail-2").unlink()
    Path("runs/sweep").rename("moved")
    sweep([2, 4], folder="moved")
    assert executed() == [2, 3, 4, 2]
    assert [(row["square"], row["note"]) for row in read_rows("moved/runs.csv")] == [
        ("4", "'=1+1 | <b>"),
        ("16", "'=1+1 | <b>"),
    ]
    for page in (
        read_page("moved/index.html"),
        BeautifulSoup(markdown(Path("moved/runs.md").read_text(), Path()), "html.parser"),
    ):
        assert [cell.text for cell in page.select("tbody tr:last-child td")][-2:] == ["16", "=1+1 | <b>"]


def test_a_killed_sweep_goes_on_and_a_second_one_is_refused_meanwhile(squares, no_kernel):
    Path("wait-3").touch()
    Path("ledger").touch()
    Path("sweep.yaml").write_text("notebook: squares.ipynb\ngrid:\n  size: [2, 3]")
    with subprocess.Popen(
        [sys.executable, "-m", "summlab", "report", "sweep.yaml", "--out", "sweep"]
    ) as first:
        try:
            while executed() != [2, 3]:
                assert first.poll() is None
                time.sleep(0.05)
            with pytest.raises(SummlabError, match="Another process is writing"):
                sweep([2, 3])
        finally:
            first.kill()
            Path("wait-3").unlink()
    assert [row["status"] for row in read_rows("sweep/runs.csv")] == ["finished", "waiting"]
    assert [outcome.figures["square"] for outcome in sweep([2, 3]).values()] == [4, 9]
    assert executed() == [2, 3, 3]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SUMMLAB_TEST_KILLS", "2"))))
def test_a_sweep_killed_at_a_random_moment_keeps_what_had_finished(squares, no_kernel, seed):
    chance, sizes = random.Random(seed), [2, 3]
    Path("sweep.yaml").write_text(f"notebook: squares.ipynb\ngrid:\n  size: {sizes}")
    # Most of a run is spent waiting for its kernel, so the moment is drawn from just after one of its writes.
    signs = ["report.json", "report.ipynb", "out/power", "report.html"]
    sign = Path(f"sweep/size-{sizes[seed % 2]}", chance.choice(signs))
    with subprocess.Popen(
        [sys.executable, "-m", "summlab", "report", "sweep.yaml", "--out", "sweep"]
    ) as first:
        while not sign.exists() and first.poll() is None:
            time.sleep(0.005)
        time.sleep(chance.random() ** 4)
        first.kill()
    started = [path.parent for path in Path("sweep").glob("*/report.json")]
    homes = [home for home in started if load_outcome(home).status == "finished"]
    kept = {path: path.read_bytes() for home in homes for path in home.rglob("*") if path.is_file()}
    assert len(homes) >= seed % 2

    assert [outcome.figures["square"] for outcome in sweep(sizes).values()] == [4, 9]
    assert {path: path.read_bytes() for path in kept} == kept
    assert all(executed().count(load_outcome(home).parameters["size"]) == 1 for home in homes)
    assert [row["square"] for row in read_rows("sweep/runs.csv")] == ["4", "9"]
    assert all(read_page(path).footer for path in Path("sweep").glob("size-*/report.html"))


@pytest.fixture(scope="module")
def two_reports(tmp_path_factory):
    """The folder of two reports. The first has an expected error and ends itself early; the second fails."""
    home = tmp_path_factory.mktemp("two")
    noting = (
        "import logging, summlab\nfor _ in range(3): logging.getLogger('summlab.x').warning('mind' + ' this')"
    )
    recording = "import summlab.reports as r; r.record(size=size)"
    cutting = "for n in (70, 80): summlab.load('headline').summarize('The ferry sank. ' * n)"
    cells = ["1 / 0", "size = 9", noting, noting, cutting, recording, "raise SystemExit(0)", "1 / 0"]
    write_notebook(home / "a.ipynb", "size = 1", *cells, prose="See [b](b.ipynb) and [c](c.ipynb).")
    write_notebook(home / "b.ipynb", "", "1 / 0", "%unheard_of", "print('not' + ' reached')")
    for name, tags in ("a", ["raises-exception", "injected-parameters"]), ("b", ["raises-exception"]):
        notebook = nbformat.read(home / f"{name}.ipynb", as_version=4)
        for cell, tag in zip(notebook.cells[2:], tags, strict=False):
            cell.metadata.tags = [tag]
        nbformat.write(notebook, home / f"{name}.ipynb")
    run(plan([str(home / "a.ipynb"), str(home / "b.ipynb")]), home / "out")
    return home / "out"


def test_links_between_notebooks_lead_to_their_pages_and_a_cell_says_each_note_once(two_reports):
    page = read_page(two_reports / "a/report.html")
    assert [link["href"] for link in page.select(".prose a")] == ["../b/report.html"]
    assert "and c." in page.text and page.text.count("mind this") == 2
    assert page.text.count("was cut to fit headline") == 1


def test_an_expected_error_or_an_early_exit_is_no_failure_and_old_parameters_are_not_kept(two_reports):
    outcome = load_outcome(two_reports / "a")
    assert (outcome.status, outcome.error, outcome.figures) == ("finished", None, {"size": 1})


def test_a_failure_is_named_by_its_own_cause_though_it_leaves_no_traceback(two_reports):
    outcome, page = load_outcome(two_reports / "b"), read_page(two_reports / "b/report.html")
    assert outcome.status == "failed"
    assert outcome.error == "UsageError: Line magic function `%unheard_of` not found."
    assert "unheard_of" in page.select_one("#error").text and "not reached" not in page.text


def test_an_interrupted_sweep_stops_without_a_traceback(squares):
    Path("wait-2").touch()
    Path("ledger").touch()
    Path("sweep.yaml").write_text("notebook: squares.ipynb\ngrid:\n  size: [2, 3]")
    with subprocess.Popen(
        [sys.executable, "-m", "summlab", "report", "sweep.yaml"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            while not executed():
                assert command.poll() is None
                time.sleep(0.05)
            command.send_signal(signal.SIGINT)
            _, said = command.communicate(timeout=120)
        finally:
            Path("wait-2").unlink()
    assert (command.returncode, executed()) == (130, [2]) and b"Traceback" not in said
