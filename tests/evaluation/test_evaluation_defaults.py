"""Under default settings, an evaluation gives no misleading score and loses no work."""

import json
import resource
import shutil
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from in_process import command
from servers import completion, failure, server  # noqa: F401
from small_runs import train

import summlab
from summlab import SummlabError, evaluate, load_corpus, load_results
from summlab.base.folders import work_dir
from summlab.evaluation.evaluate import kept_results
from summlab.summarizer import System
from summlab.trace import Usage

NEWS = load_corpus("sample-news")
PAIRS = pd.DataFrame(
    {"article": [f"Boat {number} left the pier." for number in range(40)], "summary": "A boat left."}
)
QUICK = {"progress": False, "beam": 1, "min_length": 1, "max_length": 2}


@pytest.fixture(scope="module")
def unsplit(tmp_path_factory):
    """A file, and a run that was trained on it."""
    PAIRS.to_csv(path := tmp_path_factory.mktemp("unsplit") / "boats.csv", index=False)
    return path, summlab.load(train(path.with_name("run"), path, steps=1))


def scored(*arguments, **options):
    return list(evaluate(*arguments, **QUICK | options).examples["article"])


def test_a_runs_own_file_is_scored_on_its_held_out_part(unsplit, tmp_path):
    path, model = unsplit
    corpus = load_corpus(path)
    shouted = PAIRS.assign(article=PAIRS["article"].str.upper())
    for data in (path, corpus, corpus.whole, PAIRS, load_corpus(path, seed=5)):
        assert scored(model, data) == list(corpus.test["article"])
    assert scored(model, shouted) == list(corpus.test["article"].str.upper())
    assert scored(model, corpus, limit=2) == list(corpus.test["article"][:2])
    old = shutil.copytree(model.run.folder, tmp_path / "old")  # as an earlier release stored it
    (old / "articles.safetensors").unlink()
    assert scored(old, corpus) == list(corpus.test["article"])


def test_a_split_that_is_asked_for_by_name_is_scored_whole(unsplit):
    path, model = unsplit
    for split in (load_corpus(path).train.head(3), load_corpus(path).validation):
        assert scored(model, split) == list(split["article"])


def test_training_articles_in_a_test_split_are_left_out_unless_they_are_few(unsplit, tmp_path):
    path, model = unsplit
    known = load_corpus(path).train[["article", "summary"]]

    def test_split(repeated, new):
        fresh = pd.DataFrame({"article": [f"Kite {n} flew." for n in range(new)], "summary": "A kite flew."})
        pd.concat([known[:repeated], fresh]).to_csv(tmp_path / "test.csv", index=False)
        known.to_csv(tmp_path / "train.csv", index=False)
        return load_corpus(tmp_path).test

    assert scored(model, test_split(2, 2)) == ["Kite 0 flew.", "Kite 1 flew."]
    with pytest.raises(SummlabError, match="trained on 4 of these 4 articles"):
        scored(model, test_split(4, 0))
    results = evaluate(model, test_split(1, 99), limit=3, **QUICK)
    assert list(results.examples["trained_on"]) == [True, False, False]
    assert "3 articles" in str(results) and "1 also in the training data" in str(results)


def test_an_export_and_a_fine_tuned_run_know_what_the_run_was_trained_on(unsplit, tmp_path):
    path, model = unsplit
    tuned = train(tmp_path / "tuned", start_from=model.run, steps=1)
    for run in (model.run.export(tmp_path / "export"), tuned):
        assert scored(run.folder, PAIRS) == list(load_corpus(path).test["article"])


def test_misaligned_texts_are_scored_only_on_request():
    frame = NEWS.test.head(12)
    shifted = [*frame["summary"][1:], frame["summary"].iloc[0]]
    for outputs, data, kind in [
        (shifted, frame, "outputs"),
        ("lead-1", frame.assign(summary=shifted), "references"),
    ]:
        with pytest.raises(SummlabError, match=f"The {kind} match other articles.*allow_misaligned"):
            evaluate(outputs, data)
        assert len(evaluate(outputs, data, allow_misaligned=True)) == 12


@pytest.mark.parametrize("name", ["results", "out.csv", "out.xlsx"])
def test_other_results_are_replaced_only_with_overwrite(tmp_path, name):
    def write(model, frame, **options):
        results = evaluate(model, frame)
        (results.export if "." in name else results.save)(tmp_path / name, **options)

    write("lead-1", NEWS.test[:2])
    write("lead-1", NEWS.test[:3])
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for other in [("lead-2", NEWS.test[:3]), ("lead-1", NEWS.validation[:3]), ("lead-1", NEWS.test[:1])]:
        with pytest.raises(SummlabError, match=r"holds other results.*--overwrite"):
            write(*other)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
    write("lead-2", NEWS.test[:3], overwrite=True)
    write("lead-2", NEWS.test[:3])


class Scripted(System):
    """Answers with the query, and ends as the article says."""

    name, origin, made_from = "scripted", "openai:scripted", "scripted"

    def __init__(self):
        self.asked = []

    def _write_one(self, given, settings):
        self.asked.append(given.query)
        trace = self._text_trace(given, summlab.text.tokenize(given.article), given.query)
        return [replace(trace, ending=given.article.split()[0], usage=Usage(10, len(self.asked) - 1))]


ASKED = pd.DataFrame(
    {"article": ["stop here", "length here", "length there", "refusal here"], "summary": "here"}
)
ASKED["query"] = ["Who?", "What?", "When?", "Why?"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
    return work_dir("evaluations")


def test_queries_reach_the_system_and_endings_and_tokens_are_counted(tmp_path, cache, monkeypatch):
    results = evaluate(system := Scripted(), ASKED, save=tmp_path / "results")
    monkeypatch.setattr(summlab, "load", pytest.fail)
    for each in (results, load_results(results.folder)):
        assert each.counts == {
            "hit_max_length": 2,
            "refusals": 1,
            "prompt_tokens": 40,
            "completion_tokens": 6,
        }
        assert "4 articles, 2 cut off at max_length, 1 refused, 40 prompt tokens" in str(each)
        trace = each.summary("1").trace
        assert (trace.summary, trace.query, trace.ending) == ("What?", "What?", "length")
        each.browse()
    assert system.asked == list(ASKED["query"])


def test_a_models_outputs_that_hit_max_length_are_counted_unless_its_length_is_fixed():
    model, frame = summlab.load("wiki"), load_corpus("sample-wiki").test[:3]
    assert evaluate(model, frame, min_length=2, max_length=3, stop_bonus=-1e6).counts == {"hit_max_length": 3}
    assert evaluate(model, frame, min_length=3, max_length=3).counts == {}


def test_summaries_stay_cached_until_they_are_saved(tmp_path, cache):
    system, limits = Scripted(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            evaluate(system, ASKED, save=tmp_path / "results")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    evaluate(system, ASKED).save(tmp_path / "results")
    assert len(system.asked) == 4 and not list(cache.iterdir())


def test_a_folder_of_other_results_is_refused_before_anything_is_decoded(tmp_path, cache):
    evaluate("lead-1", ASKED, save=tmp_path / "results")
    with pytest.raises(SummlabError, match=r"holds other results \(lead-1 on 4 articles\)"):
        evaluate(system := Scripted(), ASKED, save=tmp_path / "results")
    assert not system.asked


def test_a_function_is_called_again_since_it_may_read_a_file(tmp_path):
    def summarize(text):
        return (tmp_path / "answer").read_text()

    for answer in ("one", "two"):
        (tmp_path / "answer").write_text(answer)
        assert set(evaluate(summarize, PAIRS[:2]).examples["output"]) == {answer}


def test_results_are_kept_only_for_the_same_system_data_and_metrics(tmp_path):
    def longer_than(size):
        return lambda output: len(output) > size

    lead, frame = summlab.load("lead-1"), NEWS.test[:3]
    evaluate(lead, frame, metrics=[longer_than(5)], save=tmp_path)
    assert len(kept_results(tmp_path, lead, frame, metrics=[longer_than(5)])) == 3
    for system, data, size in [(summlab.load("lead-2"), frame, 5), (lead, frame[:2], 5), (lead, frame, 6)]:
        assert kept_results(tmp_path, system, data, metrics=[longer_than(size)]) is None


def test_an_imported_output_is_shown_as_it_was_given(tmp_path):
    given = "  Sure! Here it is:\r\n\n## Boats\n\n* **Boat 0** left  the pier &amp; more.\n1. _Late_ \n"
    results = evaluate([given], PAIRS[:1], save=tmp_path)
    assert [each.summary("0").trace.summary for each in (results, load_results(tmp_path))] == [given] * 2


def test_hugging_face_datasets_are_trained_and_scored_on(tmp_path):
    datasets = pytest.importorskip("datasets")
    parts = {"train": PAIRS[:30], "validation": PAIRS[30:36], "test": PAIRS[36:]}
    both = datasets.DatasetDict(
        {name: datasets.Dataset.from_dict(part.to_dict("list")) for name, part in parts.items()}
    )
    run = train(tmp_path, both, steps=1)
    assert scored(run.folder, both) == scored(run.folder, both["test"]) == list(PAIRS["article"][36:])


def test_the_command_counts_and_needs_overwrite(tmp_path):
    def run(model, *more):
        return command(
            "evaluate",
            "--data",
            "sample-wiki",
            "--limit=2",
            "--model",
            model,
            "--json",
            "--save",
            tmp_path,
            *more,
        )

    evaluate("lead-2", NEWS.test[:2], save=tmp_path)
    with pytest.raises(SummlabError, match="holds other results"):
        run("lead-1")
    done = run("wiki", "--overwrite", "--set=min_length=1", "--set=max_length=2", "--set=stop_bonus=-1e6")
    assert json.loads(done)["counts"] == {"hit_max_length": 2}
    assert load_results(tmp_path).setup.origin == "wiki"


def test_the_command_sends_prompts_and_sampling_to_a_server_and_stores_no_key(server, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OPENAI_API_KEY", key := "made-up-key-0123456789")
    ASKED[:2].to_csv(tmp_path / "asked.csv", index=False)
    arguments = ["evaluate", "--data", tmp_path / "asked.csv", "--model", "openai:org/chat-1.5", "--json"]
    arguments += [
        "--set=prompt={query} {article}",
        "--set=system=Be brief.",
        "--set=temperature=0.5",
        "--set=seed=3",
    ]
    server.answer = lambda _: failure(400, "no such model")
    with pytest.raises(SummlabError, match="no such model"):
        command(*arguments, "--save", tmp_path / "results")
    assert not (tmp_path / "results").exists()

    server.answer = lambda _: completion("**Here** it", finish="length")
    counts = json.loads(command(*arguments, "--save", tmp_path / "results"))["counts"]
    assert counts == {"hit_max_length": 2, "prompt_tokens": 22, "completion_tokens": 14}
    sent = server.requests[-1]
    assert (sent["temperature"], sent["seed"], sent["messages"][0]["content"]) == (0.5, 3, "Be brief.")
    assert {each["messages"][-1]["content"] for each in server.requests} == {
        "Who? stop here",
        "What? length here",
    }

    server.requests.clear()
    results = load_results(tmp_path / "results")
    assert results.summary("0").trace.summary == "**Here** it" and not server.requests
    assert key not in repr(results.setup) + results.examples.to_csv()
    assert not [
        path for path in tmp_path.rglob("*.*") if path.is_file() and key.encode() in path.read_bytes()
    ]


@pytest.mark.slow
def test_a_spreadsheet_that_cannot_be_written_is_one_line(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path_factory.mktemp("unused")))  # with nothing to go on from
    arguments = "evaluate", "--data", "sample-news", "--model", "lead-1", "--export", tmp_path / "out.xlsx"
    done = subprocess.run(
        [sys.executable, "-m", "summlab", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "out.xlsx" in done.stderr
    assert not list(tmp_path.iterdir())
