"""Every shipped notebook is stored clean, and runs on its defaults."""

import ast
import re
import signal
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from lesson_cells import set_up
from small_runs import BRIEF, acting_at, in_process
from tiny_checkpoints import save_checkpoint

import summlab
from summlab.analysis.causes import deletion_curves
from summlab.analysis.traces import token_table
from summlab.base.folders import bundled
from summlab.base.tensors import read_tensors
from summlab.reports import notebooks, recorded
from summlab.reports.plan import plan
from summlab.reports.runner import run
from summlab.training.setup import check_recipe

ROOT = Path(__file__).parents[2]
RELEASED = """
    00_start 01_scraping 02_elmo_cache 03_train_pointer 04_train_feedforward 05_decode_and_score
    06_attention_and_pgen 07_elmo_layers 08_error_analysis 09_sentence_vectors 10_is_it_true
    11_two_ways_to_copy 12_an_experiment
"""
each_notebook = pytest.mark.parametrize("path", notebooks.shipped(), ids=lambda path: path.stem)


def test_the_notebooks_are_numbered_once_each():
    numbers = [re.match(r"(\d\d)_\w+$", path.stem)[1] for path in notebooks.shipped()]
    assert numbers[0] == "00"
    assert len(set(numbers)) == len(numbers)


@pytest.mark.parametrize("name", RELEASED.split())
def test_a_released_notebook_keeps_its_number_and_name(name):
    assert [path.stem for path in notebooks.find(name[:2])] == [name]


@each_notebook
def test_stored_without_outputs_or_widget_state(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not {"widgets", "papermill"} & notebook.metadata.keys()
    for cell in notebook.cells:
        assert not cell.get("outputs"), cell.source
        assert cell.get("execution_count") is None, cell.source


@each_notebook
def test_has_one_parameters_cell_of_literals(path):
    assert notebooks.read(path).defaults  # `read` refuses a second cell, and anything but literals


def answers(path):
    prose = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")
    return prose, re.findall(
        r"<summary>Answer</summary>.*?(?:```python\n(.*?)```.*?)?</details>", prose, re.DOTALL
    )


@each_notebook
def test_has_the_parts_of_a_lesson(path):
    (prose, found), book = answers(path), notebooks.read(path)
    assert book.question and "**Sources.**" in prose and "$$" in prose
    assert all(part in book.text for part in ("diagram(", "finding("))
    assert len(found) == len(re.findall(r"(?m)^\*\*\d\.\*\*", prose)) >= 2
    assert all("assert " in code for code in found)
    assert all((path.parent / name).exists() for name in re.findall(r"\]\((.*?)\)", prose))


@each_notebook
def test_imports_only_documented_names(path):
    """A name is documented if a line of the manual has it together with its module."""
    lines = [line for page in ROOT.glob("docs/*.md") for line in page.read_text("utf-8").splitlines()]
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    nodes = list(ast.walk(ast.parse("\n".join([*cells, *answers(path)[1]]))))
    imported = [
        (node.module, alias.name)
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    imported += [(alias.name, "") for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    undocumented = [
        (module, name)
        for module, name in imported
        if module.startswith("summlab")
        and not any(module in line and re.search(rf"\b{name}\b", line) for line in lines)
    ]
    assert undocumented == []
    private = [
        node.attr for node in nodes if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr)
    ]
    assert private == []


@each_notebook
@pytest.mark.slow
def test_runs_on_its_defaults_and_its_claims_and_answers_hold(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    notebook = nbformat.read(path, 4)
    notebook.cells += map(nbformat.v4.new_code_cell, answers(path)[1])
    nbformat.write(notebook, copy := tmp_path / path.name)
    outcome = run(plan([str(copy)]), tmp_path / "reports")[path.stem]
    assert outcome.error is None
    assert set(tmp_path.iterdir()) == {copy, tmp_path / "reports"}, "a notebook writes under `out` only"
    if "data" in outcome.parameters:
        assert outcome.data

    page = BeautifulSoup((tmp_path / "reports" / path.stem / "report.html").read_text("utf-8"), "html.parser")
    assert page.select(".output blockquote")
    assert [each.text for each in page.select(".output blockquote") if "Not so" in each.text] == []
    assert page.select("code.tex") == [], "an equation was not converted"
    assert [each["alt"] for each in page.select("img") if len(each["alt"]) < 20 or "<" in each["alt"]] == []
    fetched = [tag.get("src") or tag["href"] for tag in page.select("[src], [href]")]
    assert [address for address in fetched if not address.startswith(("data:", "#"))] == []


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Runs of the kinds that are not shipped, and a pretrained model."""
    folder = tmp_path_factory.mktemp("models")
    recipes = {
        "no pointer": {"preset": "pointer-tiny", "pointer": False},
        "naive": {"preset": "sentences-naive"},
    }
    recipes |= {
        "refined": {"preset": "sentences-refined"},
        "blind": {"preset": "feedforward-tiny", "encoder": "none"},
    }
    runs = {
        name: summlab.train("sample-news", out=folder / name, **BRIEF, **own) for name, own in recipes.items()
    }
    return {name: str(run.folder) for name, run in runs.items()} | {
        "hf": f"hf:{save_checkpoint(folder / 'hf', 'bart')}"
    }


MODELS = ["wiki", "news-elmo", "lead-3", "no pointer", "naive", "refined", "blind", "hf"]
PRESETS = ["elmo-tiny", "feedforward-tiny", "sentences-naive", "sentences-refined", "bilm-quick", "fine-tune"]
# For each notebook and parameter: what is tried, and what of that is refused.
MATRIX = {
    ("00", "model"): (MODELS, []),
    ("05", "model"): (MODELS, []),
    ("06", "model"): (MODELS, ["lead-3", "blind"]),
    ("07", "model"): (MODELS, set(MODELS) - {"news-elmo"}),
    ("08", "model"): (MODELS, []),
    ("11", "pointer"): (MODELS, set(MODELS) - {"wiki", "news-elmo"}),
    ("03", "preset"): (PRESETS, PRESETS[-2:]),
    ("03", "settings"): ([{"pointer": False}, {"coverage": False}], []),
    ("04", "preset"): (PRESETS, set(PRESETS) - {"feedforward-tiny"}),
    ("07", "preset"): (PRESETS[1:], PRESETS),
}


def given(name, value, models, tmp_path):
    few = {"limit": 2, "sample": 2, "explained": 1, "by": "sentence", "seeds": [0], "rounds": 1}
    return few | {
        name: value if name == "settings" else models.get(value, value),
        "out": str(tmp_path / "out"),
    }


@pytest.mark.slow
@pytest.mark.parametrize(("number", "name"), MATRIX)
def test_each_takes_what_makes_sense_and_refuses_the_rest_before_any_work(number, name, models, tmp_path):
    tried, refused = MATRIX[number, name]
    for value in (value for value in tried if value in refused):
        with pytest.raises(summlab.SummlabError, match=r"try|name another|give start_from|encoder"):
            set_up(notebooks.find(number)[0], given(name, value, models, tmp_path))
    assert not list(tmp_path.iterdir())
    for value in (value for value in tried if value not in refused):
        set_up(notebooks.find(number)[0], given(name, value, models, tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_each_kind_of_model_takes_the_calls_that_the_lessons_make(name, models):
    system, test = summlab.load(models.get(name, name)), summlab.load_corpus("sample-headlines").test.head(2)
    pair = test.iloc[0][["article", "summary"]]
    results = summlab.evaluate(system, test)
    comparison = summlab.compare(results, summlab.evaluate("lead-1", test))
    assert results.slices().at["all", "count"] == len(comparison.examples) == 2
    summary = system.summarize(*pair)
    views = [summary, system.explore(*pair), results.browse(), comparison.view(test["id"].iloc[0])]
    if name != "lead-3":
        assert system.summarize(pair["article"], beam=1).trace.output
        views.append(summary := system.explain(summary, "sentence"))
    for view in views:
        assert "Nepal" in DisplayFormatter().format(view)[0]["text/html"]
    if name not in ("lead-3", "blind"):
        assert summary.heatmap().axes and len(deletion_curves(system, [summary])) == 5
        assert "agrees" in token_table([summary.trace, system.follow(*pair).trace])


@pytest.mark.parametrize("preset", PRESETS[-2:])
def test_an_experiment_refuses_a_preset_that_gives_no_summarizer(preset, tmp_path):
    with pytest.raises(summlab.SummlabError, match=r"try|name another|give start_from|encoder"):
        in_process(notebooks.find("12")[0], {"preset": preset, "out": str(tmp_path / "out")})
    assert not list(tmp_path.iterdir())


# Each takes a way through its lesson that the defaults do not.
BRANCHES = [
    ("00", "model", "lead-3"),
    ("03", "settings", {"pointer": False}),
    ("03", "preset", "feedforward-tiny"),
    ("05", "model", "lead-3"),
    ("06", "model", "hf"),
    ("08", "model", "lead-3"),
    ("12", "preset", "sentences-naive"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("number", "name", "value"), BRANCHES)
def test_runs_to_its_end_on_a_model_that_lacks_something(number, name, value, models, tmp_path, briefly):
    path, parameters = notebooks.find(number)[0], given(name, value, models, tmp_path)
    assert in_process(path, parameters)[name] == parameters[name]


@pytest.mark.slow
@pytest.mark.parametrize("presses", [1, 2])
def test_the_cells_below_an_interrupted_training_work_and_say_so(presses, tmp_path, monkeypatch, capsys):
    stopping = acting_at(3, lambda *_: [signal.raise_signal(signal.SIGINT) for _ in range(presses)])
    said = []
    monkeypatch.setattr("summlab.lessons.finding", lambda text, holds=True: said.append(text))
    monkeypatch.setenv("SUMMLAB_FIGURES", str(tmp_path / "figures"))
    in_process(notebooks.find("03")[0], {"out": str(tmp_path), "limit": 2, "model_class": stopping})
    assert "This run is unfinished" in said[0] and not (tmp_path / "figures").exists()


@pytest.mark.slow
def test_what_notebook_03_records_is_what_evaluate_gives(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_FIGURES", str(tmp_path / "figures"))
    given = {
        "out": str(tmp_path),
        "limit": 5,
        "split": "test",
        "steps": 10,
        "settings": {"learning_rate": 0.3},
    }
    names = in_process(notebooks.find("03")[0], given)
    figures, run = recorded(tmp_path / "figures"), names["run"]
    assert (
        figures["rouge1"]
        == summlab.evaluate(run.folder, names["corpus"].test, sample=5).scores.at["rouge1", "f1"]
    )
    assert figures["validation_nll"] == pytest.approx(
        read_tensors(run.folder / "checkpoint.safetensors")[1]["best"], rel=1e-4
    )


def test_the_stored_runs_hold_no_text():
    for path in bundled("data").glob("real/*/*.parquet"):
        assert list(
            pd.read_parquet(path)
            .select_dtypes(exclude=["number", "bool", "category"])
            .filter(regex="^(?!error_|.*_bin)")
        ) == ["system"]


@pytest.mark.parametrize("name", ["headline", "rule-on", "rule-off"])
def test_the_stored_verdicts_are_of_what_the_shipped_models_write(name):
    stored = summlab.load_results(bundled("data") / "stored/truth" / name)
    rows = stored.examples.head(4)
    written = summlab.load(stored.setup.origin).traces(list(rows["article"]), **stored.setup.decoding)
    assert sum(rows["output"] == [trace.summary for trace in written]) >= 3  # rounding may break a near tie


def test_each_altered_paraphrase_differs_from_its_twin_in_one_detail():
    for twin in pd.read_json(bundled("data") / "stored/paraphrases.jsonl", lines=True).itertuples():
        before, after = twin.faithful.rsplit(twin.right, 1)
        assert twin.altered == before + twin.wrong + after != twin.faithful


@pytest.mark.parametrize("path", sorted(ROOT.glob("reports/*.yaml")), ids=lambda path: path.stem)
def test_each_shipped_experiment_names_only_settings_that_exist(path):
    jobs = plan([str(path)]).jobs
    for given in (job.notebook.defaults | job.parameters for job in jobs):
        for name, own in given.get("systems", {}).items():
            recipe = given["settings"] | own
            if not given["model"].startswith("openai:"):  # tests/reports runs those against a mock
                check_recipe(name, {"preset": given["preset"]} | recipe, given["seeds"])
    assert jobs
