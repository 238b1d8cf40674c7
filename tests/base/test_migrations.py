"""Files that each release stored open whole. The fixtures were written by those releases."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import summlab
from summlab import trace
from summlab.base import migrations
from summlab.base.records import RUN_VERSION
from summlab.corpora.pairs import article_digest
from summlab.evaluation import files, notes
from summlab.search.decoding import Decoding

FORMATS = Path(__file__).parents[1] / "fixtures/formats"
RESULTS = sorted(path.parent for path in FORMATS.glob("*/examples.parquet"))


def test_every_version_has_a_fixture():
    found = {kind: set() for kind in ("run", "trace", "notes", "results")}
    records = [json.loads(path.read_bytes()) for path in FORMATS.rglob("*.json")]
    records += [
        json.loads(files.pq.read_schema(path / "examples.parquet").metadata[b"summlab"]) for path in RESULTS
    ]
    for record in records:
        found.get(record.get("format", "").removeprefix("summlab-"), set()).add(record.get("version"))
    newest = {"run": RUN_VERSION, "trace": trace.VERSION, "notes": notes.VERSION, "results": files.VERSION}
    assert found == {kind: set(range(1, version + 1)) for kind, version in newest.items()}


@pytest.mark.parametrize("stored", RESULTS, ids=lambda path: path.name)
def test_results_keep_every_column_and_note_and_can_be_saved_again(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "results")
    raw, written = (
        pd.read_parquet(folder / "examples.parquet"),
        json.loads((folder / "notes.json").read_bytes()),
    )
    first = summlab.load_results(folder)
    for results in (first, summlab.load_results(first.save(folder))):
        pd.testing.assert_frame_equal(results.examples[raw.columns], raw)
        assert set(results.examples["note"]) - {""} == {
            each["note"] for each in written["notes"].values()
        } - {""}
        assert results.setup == first.setup and "article" in str(results)
        assert results.summary(raw.at[0, "id"]).trace.summary == raw.at[0, "output"]


@pytest.mark.parametrize("version", [3, 4])
def test_a_stored_example_is_decoded_again_as_it_was(version):
    results = summlab.load_results(FORMATS / f"model-results-{version}")
    again = results.summary("ferry").trace
    assert again.attention.shape[1] == 40 and again.truncated_at == results.examples.at[0, "truncated_at"]


def test_old_results_of_a_users_class_are_not_taken_for_seeds_of_one_system():
    def identity(origin):
        record = {"version": 3, "setup": {"origin": str(origin), "recipe": "abc", "decoding": {"beam": 4}}}
        return migrations.upgrade("results", record)["setup"].get("identity")

    first, second = (identity(FORMATS / name / "run") for name in ("run-2", "run-3"))
    assert first[0] == second[0] and first[1] != second[1]
    assert identity(FORMATS / "own-run-4") is None


def test_a_run_of_a_renamed_class_writes_what_it_wrote():
    article = summlab.load_results(FORMATS / "model-results-3").examples.at[0, "article"]
    summary = summlab.load(FORMATS / "sentences-run-4").summarize(article)
    assert str(summary) == "Passengers were given soup while they waited in the terminal."


def test_an_old_run_keeps_its_search_whatever_the_defaults_become(monkeypatch):
    defaults = dict(zip(Decoding.__dataclass_fields__, Decoding.__init__.__defaults__, strict=True))
    defaults |= {"splicing": "asides", "dangling_pronouns": False}
    monkeypatch.setattr(Decoding.__init__, "__defaults__", tuple(defaults.values()))
    decoding = summlab.load_run(FORMATS / "run-1/run").settings.decoding
    assert (Decoding().splicing, decoding.splicing, decoding.dangling_pronouns) == ("asides", "free", True)
    assert not decoding.in_order


def test_the_digests_of_a_stored_run_still_name_its_articles():
    known = summlab.load_run(FORMATS / "run-5/run").articles["train"].numpy().astype("uint64").tolist()
    train = summlab.load_corpus(FORMATS / "run-1/pairs.csv").train
    assert sorted(known) == sorted(map(article_digest, train["article"]))
