"""What `summlab report` makes of its arguments and parameter files, before anything runs."""

import random
from pathlib import Path

import nbformat
import pytest
import yaml

from summlab import SummlabError
from summlab.reports import notebooks
from summlab.reports.plan import plan

DEFAULTS = """
data = "sample-news"  # a comment with = in it
title: str = "a=b"
seed = 0
rate = 0.5
pointer = True
steps = None
settings = {}
sizes = (1, 2)
"""


def write_notebook(path, parameters=DEFAULTS):
    cell = nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_notebook(tmp_path / "book.ipynb")
    write_notebook(tmp_path / "shipped" / "00_start.ipynb", "limit = 5")
    write_notebook(tmp_path / "shipped" / "08_error_analysis.ipynb", "seed = 0")
    monkeypatch.setattr(notebooks, "bundled", lambda name: tmp_path / "shipped")


def from_file(text, *pairs, encoding="utf-8"):
    Path("sweep.yaml").write_bytes(text.encode(encoding))
    return plan(["sweep.yaml"], pairs)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("pointer", "false", False),
        ("pointer", "no", False),
        ("pointer", "0", False),
        ("pointer", "True", True),
        ("seed", "-3", -3),
        ("seed", "1e3", 1000),
        ("seed", "010", 10),
        ("seed", "08", 8),
        ("seed", "None", None),
        ("rate", "1", 1.0),
        ("rate", "1e-3", 0.001),
        ("title", "007", "007"),
        ("title", "false", "false"),
        ("title", "2026-01-02", "2026-01-02"),
        ("steps", "12", 12),
        ("steps", "null", None),
        ("steps", "lead-3", "lead-3"),
        ("steps", "12:30", "12:30"),
        ("settings", "{coverage: false, rate: 2e-4}", {"coverage": False, "rate": 0.0002}),
        ("sizes", "[3, a]", [3, "a"]),
    ],
)
def test_a_value_takes_the_type_of_the_default(name, text, value):
    typed = plan(["book.ipynb"], [(name, text)]).jobs[0].parameters[name]
    written = from_file(f"notebook: book.ipynb\nparameters:\n  {name}: {text}").jobs[0].parameters[name]
    assert typed == written == value
    assert type(typed) is type(written) is type(value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("pointer", "maybe", "true or false"),
        ("seed", "1.5", "whole number"),
        ("seed", "true", "whole number"),
        ("seed", "", "whole number"),
        ("sizes", "3", "a list"),
        ("steps", "[1", "not plain YAML"),
        ("steps", "!!python/name:os.getcwd", "not plain YAML"),
        ("poniter", "true", "Unknown parameter 'poniter'; did you mean 'pointer'"),
    ],
)
def test_a_wrong_value_or_name_is_refused(name, text, message):
    with pytest.raises(SummlabError, match=message):
        plan(["book.ipynb"], [(name, text)])


@pytest.mark.parametrize(
    "name", ["8", "08", "error_analysis", "08_error_analysis", "08_error_analysis.ipynb"]
)
def test_a_shipped_notebook_by_number_or_name(name):
    assert [job.name for job in plan([name]).jobs] == ["08_error_analysis"]
    assert [job.name for job in from_file(f"notebook: {name}").jobs] == ["08_error_analysis"]


def test_a_parameter_goes_to_the_notebooks_that_declare_it():
    jobs = plan(["tour"], [("seed", "4")]).jobs
    assert {job.name: job.parameters for job in jobs} == {"00_start": {}, "08_error_analysis": {"seed": 4}}


def test_numbers_and_switches_may_stand_in_quotes():
    sweep = from_file("notebook: book.ipynb\nparameters: {rate: '1e-3', seed: '2', pointer: 'false'}")
    assert sweep.jobs[0].parameters == {"rate": 0.001, "seed": 2, "pointer": False}


def test_a_grid_is_a_product_and_variants_add_to_shared_settings():
    sweep = from_file(
        """
        notebook: book.ipynb
        parameters: {settings: {width: 8}, rate: 0.1}
        grid:
          system:
            off: &plain {pointer: false, settings: {coverage: false}}
            covered: {<<: *plain, pointer: true, settings: {coverage: true}}
          seed: [0, 1]
        """,
        ("rate", "0.2"),
        ("settings", "{depth: 2}"),
    )
    names = ["system-off_seed-0", "system-off_seed-1", "system-covered_seed-0", "system-covered_seed-1"]
    assert [job.name for job in sweep.jobs] == names
    settings = {"width": 8, "depth": 2, "coverage": True}
    assert sweep.jobs[3].parameters == {"settings": settings, "rate": 0.2, "pointer": True, "seed": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grid: {seed: [1]}", "names no notebook"),
        ("notebook: strat", "did you mean '00_start'"),
        ("notebook: absent.ipynb", "no notebook at absent.ipynb"),
        ("notebook: book.ipynb\ngird: {}", "Unknown key 'gird'; did you mean 'grid'"),
        ("notebook: book.ipynb\ngrid:\n  sead: [1]", "Unknown parameter 'sead'; did you mean 'seed'"),
        ("notebook: book.ipynb\ngrid:\n  seed: 1", "seed needs a list"),
        ("notebook: book.ipynb\ngrid:\n  seed: []", "seed needs a list"),
        ("notebook: book.ipynb\ngrid:\n  seed: [1, x]", "seed cannot be 'x'; give a whole number"),
        ("notebook: book.ipynb\ngrid:\n  seed: [1]\n  seed: [2]", "a name is repeated in line 3"),
        ("notebook: book.ipynb\ngrid:\n  seed: [1, 1]", "2 runs would be named seed-1"),
        (
            "notebook: book.ipynb\ngrid:\n  seed: [1]\n  v: {a: {seed: 2}}",
            "sets seed, as does -p or another axis",
        ),
        (f"notebook: book.ipynb\ngrid: {{seed: {[*range(40)]}, rate: {[*range(40)]}}}", "1,600 runs"),
        ("notebook: book.ipynb\n\tgrid: 1", "not plain YAML.*line 2"),
        ("- book.ipynb", "sweep.yaml must be"),
    ],
)
def test_a_mistake_in_a_file_is_named(text, message):
    with pytest.raises(SummlabError, match=message):
        from_file(text)


@pytest.mark.parametrize(("name", "text"), [("seed", "3"), ("settings", "{width: 2}")])
def test_the_command_line_cannot_set_what_the_grid_sets(name, text):
    with pytest.raises(SummlabError, match=f"sets {name}"):
        from_file("notebook: book.ipynb\ngrid: {seed: [1, 2], settings: [{width: 1}]}", (name, text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(encoding):
    text = "notebook: book.ipynb\r\nparameters:\r\n  title: café “au lait”\r\n"
    assert from_file(text, encoding=encoding).jobs[0].parameters == {"title": "café “au lait”"}


def test_a_path_in_a_file_is_taken_from_beside_it_if_it_is_there():
    write_notebook(Path("study/own.ipynb"))
    Path("study/corpus").mkdir()
    Path("study/notes.txt").touch()
    Path("study/a.yaml").write_text(
        "notebook: own.ipynb\nparameters: {data: corpus, title: corpus, sizes: [notes.txt, runs/first, ~/x]}"
    )
    sizes = [str(Path("study/notes.txt").absolute()), "runs/first", str(Path.home() / "x")]
    assert plan(["study/a.yaml"]).jobs[0].parameters == {
        "data": str(Path("study/corpus").absolute()),
        "title": "corpus",
        "sizes": sizes,
    }
    assert plan(["study/a.yaml"], [("data", "corpus")]).jobs[0].parameters["data"] == "corpus"


def test_any_label_gives_its_own_folder_inside_the_sweep():
    draw = random.Random(0)
    labels = {"".join(draw.choices("a/.\\ é:*\n-_", k=draw.choice([1, 2, 5, 300]))) for _ in range(300)}
    sweep = from_file(yaml.safe_dump({"notebook": "book.ipynb", "grid": {"title": sorted(labels)}}))
    assert {job.labels["title"] for job in sweep.jobs} == labels
    for job in sweep.jobs:
        Path(job.name).mkdir()
        assert Path(job.name).resolve().parent == Path.cwd()


def test_a_damaged_file_is_planned_or_refused():
    draw = random.Random(0)
    text = "notebook: [book.ipynb]\nparameters: &a\n  steps: {b: 1}\n"
    text += "grid:\n  seed: [1, 2]\n  v:\n    x: {<<: *a}\n"
    refused = 0
    for _ in range(400):
        at = draw.randrange(len(text))
        try:
            from_file(
                text[:at]
                + draw.choice([*"[]{}:&*!?-~ \n\0", "*a", "!!int "])
                + text[at + draw.randrange(4) :]
            )
        except SummlabError as error:
            assert "\n" not in str(error)
            refused += 1
    assert 0 < refused < 400


@pytest.mark.parametrize("source", ["a = 1\nb = a + 1", "a = 1\nimport os", "a = 1\n%time b = 2"])
def test_a_parameters_cell_holds_only_literals(source):
    write_notebook(Path("derived.ipynb"), source)
    with pytest.raises(SummlabError, match="Line 2 of the parameters cell"):
        plan(["derived.ipynb"])


def test_copying_keeps_a_changed_notebook_and_says_so(caplog):
    first, second = notebooks.copy_shipped(Path("mine"))
    first.write_text("my work")
    second.unlink()
    assert notebooks.copy_shipped(Path("mine")) == [second]
    assert first.read_text() == "my work"
    assert f"Kept {first}" in caplog.text
    assert notebooks.copy_shipped(Path("mine"), force=True) == [first]
    assert first.read_bytes() == notebooks.shipped()[0].read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", "[" * 100_000, '{"cells": [{"cell_type": "code"}]}'),
        *('{"nbformat": 9, "cells": []}', '{"nbformat": 4.0, "metadata": {}, "cells": []}'),
        '{"nbformat": 4, "nbformat_minor": "5", "metadata": {}, "cells": []}',
    ],
    ids=range(7),
)
def test_what_is_no_notebook_is_refused_before_any_run(text):
    Path("odd.ipynb").write_text(text)
    with pytest.raises(SummlabError, match="not a Jupyter notebook"):
        plan(["odd.ipynb"])


def test_copying_is_refused_before_any_notebook_is_replaced():
    first, second = notebooks.copy_shipped(Path("mine"))
    first.write_text("my work")
    second.unlink()
    second.mkdir()
    with pytest.raises(SummlabError, match="is a folder"):
        notebooks.copy_shipped(Path("mine"), force=True)
    assert first.read_text() == "my work"
