"""Evaluation of systems that decode: the shipped model and the baselines."""

import json
from dataclasses import replace

import pytest
from in_process import command

import summlab
from summlab import SummlabError, compare, evaluate, load_results
from summlab.scoring import METRICS, score

DECODING = {"beam": "2", "min_length": 5, "max_length": 20, "source_length": 60}


@pytest.fixture(scope="module")
def frame():
    return summlab.load_corpus("sample-news").test.head(4)


@pytest.fixture(scope="module")
def results(frame):
    return evaluate("news", frame, **DECODING)


def test_a_models_rows_agree_with_its_traces(results, frame):
    examples = results.examples
    assert examples["rouge2_f1"].tolist() == score(examples["output"], frame["summary"])["rouge2_f1"].tolist()
    assert len(examples.filter(regex="^error_").select_dtypes(bool).columns) == 10
    assert examples["error_truncation"].any()
    row = examples.iloc[2]
    trace = results.summary(row["id"]).trace
    assert (trace.summary, trace.truncated_at, len(trace.source)) == (row["output"], row["truncated_at"], 60)
    expected = [trace.p_gen.mean(), trace.score, trace.reference_score]
    assert list(row[["mean_p_gen", "output_score", "reference_score"]]) == pytest.approx(expected, abs=0.02)
    assert trace.alternatives


def test_loaded_results_decode_again_with_the_same_settings(results, tmp_path):
    loaded = load_results(results.save(tmp_path))
    row = loaded.examples.iloc[0]
    trace = loaded.summary(row["id"]).trace
    assert (trace.summary, trace.attention.shape[1]) == (row["output"], 60)
    assert loaded.setup.decoding["beam"] == 2


def test_without_its_model_an_example_is_shown_as_text(results, tmp_path, caplog):
    loaded = load_results(results.save(tmp_path))
    loaded.setup = replace(loaded.setup, origin=str(tmp_path / "moved"))
    row = loaded.examples.iloc[0]
    trace = loaded.summary(row["id"]).trace
    assert (trace.summary, trace.attention) == (row["output"], None)
    assert "Showing only the text" in caplog.text


def test_a_baseline_has_text_labels_and_can_be_viewed_beside_a_model(results, frame):
    lead = evaluate("lead-3", frame)
    assert lead.examples["output_coverage"].eq(1).all()
    assert lead.examples["copy_from_lead"].eq(1).all()
    assert "error_search" not in lead.examples
    view = compare(results, lead).view(frame["id"].iloc[0])
    assert [trace.attention is None for trace in view.traces] == [False, True]
    assert "lead-3" in view._repr_html_()


def test_a_note_typed_in_the_browser_is_saved(frame, tmp_path):
    imported = evaluate(list(frame["summary"]), frame)
    imported.save(tmp_path)
    imported.browse()._act(
        {"action": "annotate", "at": 1, "note": "too long", "tags": "style", "seen": ["", ""]}
    )
    assert load_results(tmp_path).examples.loc[1, ["note", "tags"]].tolist() == ["too long", ["style"]]


def test_mistakes_are_named(results, frame):
    with pytest.raises(SummlabError, match="did you mean 'beam'"):
        evaluate("news", frame, beem=2)
    with pytest.raises(SummlabError, match="No example has id 'absent'"):
        results.summary("absent")


def test_the_command_decodes_as_the_function_does(results):
    settings = [f"--set={key}={value}" for key, value in DECODING.items()]
    printed = command(
        "evaluate", "--data", "sample-news", "--model", "news", "--limit", 4, "--json", *settings
    )
    found = json.loads(printed)
    assert [found[metric]["f1"] for metric in METRICS] == pytest.approx(list(results.scores["f1"]))


def test_lead_3_on_cnn_dailymail(real_data):
    results = evaluate("lead-3", summlab.load_corpus(real_data / "cnn_dailymail").test)
    assert list(results.scores["f1"]) == pytest.approx([40.07, 17.50, 25.03, 36.37], abs=0.15)
