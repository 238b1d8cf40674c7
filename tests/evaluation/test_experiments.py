"""A class in the user's own file: in training, in saved results, in an experiment and in its report."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import torch
from servers import server  # noqa: F401
from small_runs import SMALL, in_process, tensors, train
from typer.testing import CliRunner

import summlab
from summlab import SummlabError
from summlab.cli import app
from summlab.models import PointerGenerator
from summlab.reports.plan import plan

MINE = """
from __future__ import annotations
from dataclasses import dataclass
import torch
from summlab.models.pointer import PointerGenerator, PointerSettings

@dataclass(frozen=True)
class MySettings(PointerSettings):
    pull: float = 0.0

class Mine(PointerGenerator):
    settings: MySettings

    def __init__(self, settings, vocabulary):
        super().__init__(settings, vocabulary)
        self.knob = torch.nn.Parameter(torch.zeros(()))

    def loss_terms(self, *given):
        losses = super().loss_terms(*given) | {"pull": (self.knob - 1) ** 2}
        return losses | {"loss": losses["loss"] + self.settings.pull * losses["pull"]}

class Other(Mine):
    pass
"""
BRIEF = {name: value for name, value in SMALL.items() if name != "progress"} | {"steps": 4, "validations": 1}


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    return f"{tmp_path / 'mine.py'}:Mine"


def test_its_settings_and_its_loss_are_trained_kept_and_resumed(mine, tmp_path):
    assert train(tmp_path / "idle", model=mine).model().knob == 0
    run = train(tmp_path / "run", model=mine, pull=2)
    again = train(run.folder, model=mine, pull=2, steps=14, resume=True)
    assert again.settings.model.pull == 2 and again.model().knob > 0 and "pull" in again.history
    assert summlab.load_run(run.folder).history["step"].iloc[-1] == 14  # with no class, and so no code
    with pytest.raises(SummlabError, match="did you mean 'pull'"):
        train(tmp_path / "typo", model=mine, pul=2)


def test_the_wrong_class_is_refused(mine, tmp_path):
    class Mine(PointerGenerator):
        pass

    folder = train(tmp_path / "run", model=mine, steps=1).folder
    wrong = {
        None: "pass model=Mine",
        mine.replace("Mine", "Other"): "as Mine, not Other",
        Mine: "pull, which this",
    }
    wrong |= {PointerGenerator: "not PointerGenerator", int: "no model class", "Mine": "FILE.py:NAME"}
    for kind, message in wrong.items():
        with pytest.raises(SummlabError, match=message):
            summlab.load(folder, model=kind)
    with pytest.raises(SummlabError, match="as PointerGenerator, not Mine"):
        summlab.load("news", model=mine)


def test_it_starts_from_a_plain_run_and_from_its_own(mine, tmp_path):
    plain, still = train(tmp_path / "plain"), {"steps": 1, "learning_rate": 0, "progress": False}
    first = summlab.train("sample-news", out=tmp_path / "a", start_from=plain, model=mine, pull=3, **still)
    second = summlab.train("sample-news", out=tmp_path / "b", start_from=first.folder, model=mine, **still)
    assert torch.equal(second.model().v, plain.model().v) and second.settings.model.pull == 3
    with pytest.raises(SummlabError, match="pass model=Mine"):
        summlab.train("sample-news", out=tmp_path / "c", start_from=first.folder, **still)


def test_saved_results_run_no_code_until_the_class_is_named(mine, tmp_path):
    run = train(tmp_path / "run", model=mine, steps=1)
    test = summlab.load_corpus("sample-news").test
    folder, key = (
        summlab.evaluate(summlab.load(run), test, limit=2).save(tmp_path / "results"),
        test["id"].iloc[0],
    )
    assert summlab.load_results(folder).summary(key).trace.attention is None
    assert summlab.load_results(folder, model=mine).summary(key).trace.attention is not None
    with pytest.raises(SummlabError, match="no folder"):  # as an origin in a stored file would be opened
        summlab.load(mine)


def test_run_format_4_and_results_format_3_open(mine):
    formats = Path(__file__).parents[1] / "fixtures/formats"
    run, results = (
        summlab.load_run(formats / "own-run-4", model=mine),
        summlab.load_results(formats / "results-3"),
    )
    assert run.settings.model.pull == 2 and run.model().knob > 0
    assert len(results.examples) == 2


def test_the_commands_take_it(mine, cli, tmp_path):
    options = ["--data", "sample-news", "--class", mine]
    done = cli(
        "train",
        *options,
        "--preset",
        "pointer-tiny",
        "--steps",
        2,
        "--set",
        "pull=1",
        "--out",
        tmp_path / "run",
    )
    assert done.returncode == 0, done.stderr
    assert (
        json.loads(cli("evaluate", *options, "--model", tmp_path / "run", "--sample", 2, "--json").stdout)[
            "n"
        ]
        == 2
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"systems": {"a": {"preset": "pointer-tiny"}, "b": {"hiden": 3}}}, "b: Unknown setting 'hiden'"),
        ({"systems": {"a": {"preset": "bilm-quick"}}}, "encoder"),
        ({"systems": {"a": {"seed": 1}}}, "no seed"),
        ({"seeds": [1, 1]}, "seeds that differ"),
        ({"seeds": 3}, "a list of seeds"),
        ({"seeds": [0.5]}, "a list of seeds"),
        ({"systems": {"lead-3": {"preset": "pointer-tiny"}}}, "a different name"),
        ({"systems": {"a": {"model": "wiki", "tempature": 1}}}, "a: Unknown setting 'tempature'"),
        ({"systems": {"a": {"model": "wiki", "seed": 1}}}, "no seed"),
        ({"baselines": ["leed-3"]}, "lead-3"),
        ({"against": "b"}, "choose from a, lead-3"),
        ({"metrics": "suport"}, "support"),
    ],
)
def test_an_experiment_is_checked_before_any_work(changes, message, tmp_path):
    with pytest.raises(SummlabError, match=message):
        summlab.experiment(
            "sample-news", **{"systems": {"a": {"preset": "pointer-tiny"}}} | changes, out=tmp_path
        )
    assert not list(tmp_path.iterdir())


TINY = {"preset": "pointer-tiny", **BRIEF, "steps": 2}


def tried(out, systems, **options):
    options = {"seeds": [0], "baselines": [], "sample": 2, "progress": False} | options
    return summlab.experiment("sample-news", systems, out=out, **options)


def written(folder):
    """When each run's weights and each result were written."""
    paths = [*folder.rglob("weights.safetensors"), *folder.rglob("examples.parquet")]
    return {path.relative_to(folder).parent.as_posix(): path.stat().st_mtime_ns for path in paths}


def test_another_seed_baseline_or_sample_runs_only_the_new_work(tmp_path):
    tried(tmp_path, {32: TINY})
    first = written(tmp_path)
    done = tried(tmp_path, {32: TINY}, seeds=np.arange(2), baselines="lead-1")
    second = written(tmp_path)
    assert first.items() < second.items()
    assert second.keys() - first.keys() == {"32/seed-1/run", "32/seed-1/results", "lead-1/results"}
    assert done.table.scores.xs("rouge1", level="metric")["runs"].to_dict() == {"32": 2, "lead-1": 1}
    noted = done.results["32"][0].examples["id"][0]
    done.results["32"][0].annotate(noted, "odd")
    larger = tried(tmp_path, {32: TINY}, sample=3).results["32"][0].examples.set_index("id")
    assert len(larger) == 3 and larger.at[noted, "note"] == "odd"
    third = written(tmp_path)
    assert third["32/seed-0/run"] == first["32/seed-0/run"]
    assert third["earlier/32/seed-0/results.1"] == first["32/seed-0/results"]


@pytest.mark.parametrize("edit", ["class", "setting removed", "steps", "start"])
def test_an_edited_system_is_trained_as_in_a_fresh_folder_and_its_old_run_is_kept(edit, mine, tmp_path):
    before = after = TINY | {"model": mine, "pull": 1}
    if edit == "start":
        before = after = {"start_from": train(tmp_path / "parent", steps=1).folder, "steps": 2}
    old = tensors(tried(tmp_path / "out", {"a": before}).runs["a"][0])
    if edit == "class":
        (tmp_path / "mine.py").write_text(MINE.replace("self.knob - 1", "self.knob + 1"))
    elif edit == "start":
        train(tmp_path / "parent", steps=1, seed=5, overwrite=True)
    else:
        after = before | {"steps": 3} if edit == "steps" else TINY | {"model": mine}
    again, fresh = (tensors(tried(tmp_path / out, {"a": after}).runs["a"][0]) for out in ("out", "fresh"))
    torch.testing.assert_close(again, fresh, rtol=0, atol=0)
    assert any(not torch.equal(again[name], old[name]) for name in old)
    torch.testing.assert_close(tensors(tmp_path / "out/earlier/a/seed-0/run.1"), old, rtol=0, atol=0)


def test_baselines_of_one_name_get_a_row_each_and_an_edited_one_is_scored_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def outputs(size):
        for name, part in ("a", f":{size}"), ("b", "-9:"):
            Path(f"{name}.py").write_text(f"def cut(text): return text[{part}].strip()")
        baselines = ["a.py:cut", "b.py:cut", lambda text: "one", lambda text: "two"]
        done = tried("out", {"lead": {"model": "lead-1"}}, baselines=baselines)
        return {name: runs[0].examples["output"][0] for name, runs in done.results.items()}

    first, second = outputs(20), outputs(40)
    assert list(first) == ["lead", "a.py:cut", "b.py:cut", "lambda (3)", "lambda (4)"]
    assert len(set(first.values())) == 5
    assert [name for name in first if first[name] != second[name]] == ["a.py:cut"]
    assert len(list(Path("out/earlier").iterdir())) == 1


def test_a_function_of_unknown_identity_is_run_every_time(tmp_path):
    lock, calls = threading.Lock(), []

    def locked(text):
        with lock:
            calls.append(text)
        return text[:30]

    for _ in range(2):
        tried(tmp_path, {"a": {"model": locked}})
    assert len(calls) == 4


def test_a_model_that_is_not_trained_is_sampled_with_each_seed_or_decoded_once(tmp_path):
    sampled = {"model": "headline", "temperature": 1.5, "max_length": 12}
    done = tried(tmp_path, {"sampled": sampled, "searched": {"model": "wiki"}}, seeds=[4, 5])
    assert not done.runs and [len(runs) for runs in done.results.values()] == [2, 1]
    test = summlab.load_corpus("sample-news").test
    alone = summlab.evaluate("headline", test, sample=2, temperature=1.5, max_length=12, seed=5)
    first, second = (list(each.examples["output"]) for each in done.results["sampled"])
    assert first != second == list(alone.examples["output"])


def test_articles_that_one_system_was_trained_on_are_left_out_for_all(tmp_path):
    news = summlab.load_corpus("sample-news")
    parts = {
        "train": news.train,
        "validation": news.validation,
        "test": pd.concat([news.train[:3], news.test[:4]]),
    }
    for split, rows in parts.items():
        rows[["id", "article", "summary"]].to_csv(tmp_path / f"{split}.csv", index=False)
    done = summlab.experiment(
        summlab.load_corpus(tmp_path), {"a": TINY}, seeds=[0], out=tmp_path / ".out", progress=False
    )
    assert [list(runs[0].examples["id"]) for runs in done.results.values()] == [list(news.test["id"][:4])] * 2


def test_the_shipped_prompts_are_compared_over_sampling_seeds(server, tmp_path):  # noqa: F811
    server.answer = lambda request: f"The ferry sank at {request['seed']} in the {'sea ' * request['seed']}."
    cheap = [("sample", "2"), ("metrics", ""), ("shown", "rouge1"), ("out", str(tmp_path / "out"))]
    (job,) = plan([str(Path(__file__).parents[2] / "reports/prompts.yaml")], cheap).jobs
    (notebook := tmp_path / "own.ipynb").write_text(job.notebook.text)
    table = in_process(notebook, job.parameters)["table"]
    assert table.scores["runs"].tolist() == [3, 3, 3, 1]
    assert len({(each["messages"][-1]["content"], each["seed"]) for each in server.requests}) == 3 * 3 * 2
    assert "two sentences" in (latex := (tmp_path / "out/table.tex").read_text()) and "Summarize" not in latex
    in_process(notebook, job.parameters | {"seeds": [0, 1, 2, 3]})
    assert len(server.requests) == 3 * 4 * 2


def test_the_compare_command_groups_seeds_and_nothing_else(mine, tmp_path):
    (tmp_path / "other.py").write_text(MINE.replace("self.knob - 1", "self.knob + 1"))
    systems = {"v1": TINY | {"model": mine}, "v2": TINY | {"model": f"{tmp_path / 'other.py'}:Mine"}}
    tried(tmp_path / "out", {"v1": systems["v1"] | {"steps": 1}})  # which is then set aside
    done = tried(tmp_path / "out", systems, seeds=[0, 1])
    test = summlab.load_corpus("sample-news").test
    twice = summlab.evaluate(summlab.load(done.runs["v1"][0]), test, sample=2, metrics=len, name="v1")
    twice.save(tmp_path / "out/twice")
    found = json.loads(CliRunner().invoke(app, ["compare", str(tmp_path / "out"), "--json"]).stdout)
    assert {row["system"]: row["runs"] for row in found["scores"]} == {"v1": 2, "v2": 2}
    with pytest.raises(SummlabError, match="more than their seed"):
        summlab.compare({"v": [done.results["v1"][0], done.results["v2"][1]]})


def test_one_command_from_a_csv_and_a_class_to_a_table_through_a_kill(mine, cli, tmp_path):
    pairs = summlab.load_corpus("sample-news")
    pd.concat([pairs.train, pairs.test])[["article", "summary"]].to_csv(tmp_path / "mine.csv", index=False)
    command = ["report", "12", "-p", "data", "mine.csv", "-p", "model", "mine.py:Mine", "-p", "sample", "6"]
    command += ["-p", "settings", json.dumps(BRIEF), "--out", "report"]
    out = tmp_path / "report/12_an_experiment/out"
    first = subprocess.Popen([sys.executable, "-m", "summlab", *command], cwd=tmp_path)
    while not (begun := list(out.glob("mine-*/seed-1/run/run.json"))):
        assert first.poll() is None
        time.sleep(0.02)
    for process in psutil.Process(first.pid).children(recursive=True):
        process.kill()
    os.kill(first.pid, signal.SIGKILL)
    first.wait()
    early = out / "pointer-tiny/seed-0/run/weights.safetensors"
    saved = early.stat().st_mtime_ns
    done = cli(*command, "-p", "baselines", "[lead-3, oracle, first-9]", cwd=tmp_path)  # and other parameters
    assert done.returncode == 0 and early.stat().st_mtime_ns == saved, done.stderr

    latex = (out / "table.tex").read_text()
    page = Path(done.stdout.strip()).read_text("utf-8")
    assert "toprule" in page and "Exercises" not in page and "Real seeds" not in page
    test, home = summlab.load_corpus(tmp_path / "mine.csv").test, begun[0].parents[2]
    ours = [summlab.load(home / f"seed-{seed}/run", model=mine) for seed in range(3)]
    for name, systems in {"Mine": ours, "oracle": ["oracle"], "lead-3": ["lead-3"]}.items():
        means = sum(summlab.evaluate(each, test, sample=6).scores["f1"] for each in systems) / len(systems)
        cells = re.search(rf"(?m)^ *{name} .*", latex)[0].split("&")[2:]
        assert [cell.split()[0] for cell in cells] == [f"{mean:.2f}" for mean in means]
    grouped = json.loads(CliRunner().invoke(app, ["compare", str(out), "--json"]).stdout)["scores"]
    assert {row["system"]: row["runs"] for row in grouped if row["runs"] > 1} == {
        "Mine": 3,
        "pointer-tiny": 3,
    }


def test_the_manuals_worked_example_learns_its_tags(tmp_path):
    kind = f"{Path(__file__).parents[2] / 'reports/part_of_speech.py'}:Tagged"
    run = summlab.train(
        "sample-wiki", "feedforward-tiny", out=tmp_path, model=kind, tag_loss=1, steps=60, progress=False
    )
    assert run.history["tag"].iloc[-1] < 0.85 * run.history["tag"].iloc[0]
