"""What a sweep reuses, sets aside and compares. The cells run in this process, with no kernel."""

import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from small_reports import SQUARES, executed, read_page, read_rows, sweep, write_notebook

import summlab
from summlab import SummlabError
from summlab.reports import record
from summlab.reports.outcome import VERSION, load_outcome
from summlab.reports.plan import plan
from summlab.reports.runner import run

FORMATS = Path(__file__).parents[1] / "fixtures/formats"
pytestmark = pytest.mark.usefixtures("squares", "no_kernel")


def test_other_parameters_data_or_code_run_again_and_earlier_files_are_kept():
    Path("pairs.csv").write_text("article,summary\nA b.,A.\n")
    sweep([3], ("data", "pairs.csv"))
    Path("pairs.csv").write_text("article,summary\nC d.,C.\n")
    sweep([3], ("data", "pairs.csv"))
    assert sweep([3], ("power", "3"))["size-3"].figures["square"] == 27
    Path("squares.ipynb").write_text(Path("squares.ipynb").read_text().replace("**power", "*power"))
    assert sweep([3], ("power", "3"))["size-3"].figures["square"] == 9
    assert executed() == [3, 3, 3, 3]
    assert [path.read_text() for path in Path("sweep/earlier").glob("*/out/power")] == ["2", "2"]


def test_record_outside_a_report_only_checks(tmp_path, capsys):
    record(score=np.float32(0.5), results=Path("saved"))
    assert [path.name for path in tmp_path.iterdir()] == ["squares.ipynb"] and capsys.readouterr() == ("", "")
    with pytest.raises(SummlabError, match="one number"):
        record(scores=np.zeros(2))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("index.html", '<!DOCTYPE html>\n<html lang="en">\n<body>summlab</body>'),
        ("runs.md", "# Runs\n\n| size | status |\n"),
        ("runs.csv", "size,status,seconds\n"),
        ("size-3/report.html", "<p>Mine</p>"),
        ("size-3/report.ipynb", '{"metadata": {"papermill": {}}}'),
        ("size-3/report.json", "{}"),
        ("size-3/kernel.log", "Mine"),
        ("size-3", "Mine"),
    ],
)
def test_a_file_of_the_users_stops_a_sweep_before_any_run(name, text):
    (path := Path("sweep", name)).parent.mkdir(parents=True)
    path.write_text(text)
    with pytest.raises(SummlabError, match=path.name):
        sweep([2, 3])
    assert [found for found in Path("sweep").rglob("*") if found.is_file()] == [path]
    assert path.read_text() == text and not Path("ledger").exists()


def test_a_report_neither_replaces_nor_moves_its_inputs():
    sweep([2])
    with pytest.raises(SummlabError, match=r"runs\.csv is also an input"):
        sweep([2], ("data", "sweep/runs.csv"))
    Path("sweep/size-2").rename("sweep/report")
    with pytest.raises(SummlabError, match=r"report\.ipynb is also an input"):
        run(plan(["sweep/report/report.ipynb"]), Path("sweep"))
    home = Path("sweep/report").rename("squares")
    mine = Path("squares.ipynb").rename(home / "squares.ipynb")
    run(plan([str(mine)]), Path())
    assert mine.exists() and load_outcome(Path("earlier/squares.1")).figures["square"] == 4


def test_saved_results_are_compared_with_those_of_the_same_articles():
    pairs = pd.DataFrame({"id": ["a", "b"], "article": "Some text.", "summary": "red green blue gold"})
    for name, output in [("half", "red green cat dog"), ("whole", "red green blue gold")]:
        summlab.evaluate([output] * 2, pairs, metrics=len).save(name)
    summlab.evaluate(["red"] * 2, pairs.assign(id=["c", "d"])).save("apart")
    write_notebook("score.ipynb", 'system = ""', "from summlab.reports import record\nrecord(results=system)")
    Path("s.yaml").write_text("notebook: score.ipynb\ngrid:\n  system: [half, whole, apart, lost]")
    run(plan(["s.yaml"]), Path("out"))
    page = read_page("out/index.html")
    _, scores, differences, apart = (
        [[c.text.strip() for c in row("td")] for row in table.select("tbody tr")] for table in page("table")
    )
    assert [row[0] for row in scores] == ["half", "whole"] and [row[0] for row in apart] == ["apart"]
    assert [differences[0][at].split("‡")[0] for at in (1, 2, 5)] == ["+50.00", "+66.67", "+2.00"]
    assert page.select("img.plot")
    for text in (page.text, Path("out/runs.md").read_text()):
        assert "(50.00, 50.00)" in text and "system-lost is not compared" in text


def test_a_sweep_goes_on_from_another_folder_but_not_after_what_it_names_has_changed(monkeypatch):
    Path("elsewhere").mkdir()
    Path("pairs.csv").write_text("article,summary\nA b.,A.\n")
    Path("mine.py").write_text("class Mine: pass\nclass Other: pass\n")
    Path("s.yaml").write_text("notebook: squares.ipynb\ngrid: {size: [2]}")
    write_notebook("squares.ipynb", "size = 1\npairs = ''\nkind = None\nout = ''", "power = 2", SQUARES)
    run(plan(["s.yaml"], [("pairs", "pairs.csv"), ("kind", "mine.py:Mine")]), Path("sweep"))
    monkeypatch.chdir("elsewhere")

    def again(kind="Mine"):
        run(
            plan(["../s.yaml"], [("pairs", "../pairs.csv"), ("kind", f"../mine.py:{kind}")]), Path("../sweep")
        )

    again()
    assert not list(Path().iterdir())
    for name, text in (
        ("pairs.csv", "article,summary\nC d.,C.\n"),
        ("mine.py", "class Mine: size = 1\nclass Other: pass"),
    ):
        Path("..", name).write_text(text)
        again()
    again("Other")  # the same file, and another class in it
    assert executed() == [2, 2, 2]


def test_a_model_is_known_by_its_settings_as_well_as_its_weights():
    write_notebook("squares.ipynb", "size = 1\nmodel = ''\nout = ''", "power = 2", SQUARES)
    for name, beam in ("one", 1), ("two", 2):
        summlab.load_run("wiki").export(name, beam=beam)
    for name in "one", "one", "two":
        sweep([2], ("model", name))
    assert executed() == [2, 2]


def test_no_score_or_row_of_an_earlier_run_stays():
    Path("given").mkdir()
    sweep([2, 3], ("out", "given"))
    Path("given/size-2/stale").touch()
    sweep([2], ("out", "given"), ("power", "3"))
    assert not Path("given/size-2/stale").exists() and list(Path("sweep/earlier").rglob("stale"))
    assert [row["square"] for row in read_rows("sweep/runs.csv")] == ["8"]
    write_notebook("other.ipynb", "size = 1", prose="# Other")
    run(plan(["squares.ipynb", "other.ipynb"], [("size", "5")]), Path("both"))
    run(plan(["squares.ipynb"], [("size", "6")]), Path("both"))
    links = [link["href"] for link in read_page("both/index.html").select("a.card")]
    assert (
        links == ["squares/report.html", "other/report.html"]
        and "25" not in read_page("both/index.html").main.text
    )
    assert load_outcome(Path("both/squares")).figures["square"] == 36


def test_a_lone_report_leaves_a_sweep_in_its_folder_as_it_is():
    sweep([2, 3])
    before = {path: path.read_bytes() for path in Path("sweep").rglob("*") if path.is_file()}
    run(plan(["squares.ipynb"]), Path("sweep"))
    assert Path("sweep/runs.csv") in before and {path: path.read_bytes() for path in before} == before


def test_a_sweep_over_seeds_gives_a_table_only_of_what_are_seeds():
    test = summlab.load_corpus("sample-news").test.head(9)
    for seed in (1, 2):
        summlab.evaluate([text[: 90 * seed] for text in test["article"]], test).save(f"seeds{seed}")
        summlab.evaluate(f"first-{20 + seed}", test).save(f"systems{seed}")
    write_notebook(
        "n.ipynb", 'kind = ""\nseed = 0', "import summlab.reports as r\nr.record(results=f'{kind}{seed}')"
    )
    Path("s.yaml").write_text("notebook: n.ipynb\ngrid: {seed: [1, 2]}")
    run(plan(["s.yaml"], [("kind", "seeds")]), Path("out"))
    assert r"\pm" in Path("out/table.tex").read_text() and "±" in read_page("out/index.html").text
    run(plan(["s.yaml"], [("kind", "systems")]), Path("out"))
    assert "more than their seed" in read_page("out/index.html").text and not Path("out/table.tex").exists()


def test_a_title_replaces_the_notebooks_and_parameters_leave_the_lesson_out():
    write_notebook("mine.ipynb", "size = 1", "taught = 1", prose="# A lesson\n\nIt stays.")
    notebook = nbformat.read("mine.ipynb", 4)
    notebook.cells[2].metadata.tags = ["lesson"]
    nbformat.write(notebook, "mine.ipynb")
    Path("mine.yaml").write_text("title: Mine <b>\nnotebook: mine.ipynb\nparameters: {size: 2}")
    for targets, title, taught in [
        (["mine.ipynb"], "A lesson", True),
        (["mine.yaml"], "Mine <b>", False),
    ]:
        run(plan(targets), Path("out"))
        page = read_page("out/mine/report.html")
        assert [each.text.strip("¶") for each in page("h1")] == [title] == [page.title.text]
        assert "It stays." in page.text and ("taught" in page.text) == taught


def test_each_report_format_opens_and_a_newer_one_is_refused():
    for version in range(1, VERSION + 1):
        outcome = load_outcome(FORMATS / f"report-{version}")
        assert (outcome.status, outcome.seed, outcome.figures) == ("finished", 7, {"square": 9})
    newer = json.loads((FORMATS / "report-1/report.json").read_text()) | {"version": VERSION + 1}
    Path("report.json").write_text(json.dumps(newer))
    with pytest.raises(SummlabError, match=f"report format {VERSION + 1}"):
        load_outcome(Path())


def test_a_report_of_unknown_identity_is_set_aside_and_never_reused():
    sweep([3])
    shutil.copy(FORMATS / "report-1/report.json", "sweep/size-3")
    sweep([3])
    assert executed() == [3, 3] and load_outcome(Path("sweep/earlier/size-3.1")).seed == 7
