"""Metrics beyond ROUGE, wherever ROUGE appears."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tiny_judges import ARTICLE, save_tiny

import summlab
from summlab import SummlabError, compare, evaluate, load_results

FIXTURE = Path(__file__).parents[1] / "fixtures/formats/results-2"
PAIRS = pd.DataFrame(
    {
        "id": ["copied", "mixed", "invented"],
        "article": [ARTICLE, f"{ARTICLE} It was late.", f"{ARTICLE} It was old."],
        "summary": ["The ferry sank.", "Tom was arrested.", "Repairs will cost."],
    }
)
OUTPUTS = ["The sea was calm.", "The sea was calm.\nZebras graze.", "Zebras graze."]  # no model is asked


def words(output):
    return len(output.split())


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    return f"support:{save_tiny(tmp_path_factory.mktemp('t5'), 't5')}"


@pytest.fixture
def results(judge):
    return evaluate(OUTPUTS, PAIRS, metrics=[judge, words])


def shown(browser):
    return json.loads(browser.viewer.data)


def test_each_metric_is_a_column_with_an_interval(results):
    assert results.examples[["support", "supported", "words"]].to_dict("list") == {
        "support": [1, 0, 0],
        "supported": [True, False, False],
        "words": [4, 6, 2],
    }
    assert results.scores["mean"].dropna().to_dict() == pytest.approx(
        {"supported_share": 1 / 2, "support": 1 / 3, "supported": 1 / 3, "words": 4}
    )
    assert list(results.scores.loc["words", ["mean_low", "mean_high"]]) == [2, 6]
    pd.testing.assert_frame_equal(results.scores.iloc[:4, :9], evaluate(OUTPUTS, PAIRS).scores)
    assert results.slices("supported", "words")["words"].to_dict() == {False: 4, True: 4}
    assert results.slices(metric="supported").at["all", "supported"] == pytest.approx(1 / 3)
    assert "0.33" in repr(results) and "NaN" not in repr(results) + results._repr_html_()


def test_verdicts_are_saved_exported_and_browsed(results, tmp_path):
    loaded = load_results(results.save(tmp_path / "results"))
    pd.testing.assert_frame_equal(loaded.scores, results.scores)
    trace = loaded.summary("mixed").trace
    assert [[trace.article[slice(*span)] for span in one.evidence] for one in trace.support] == [
        ["The sea was calm."],
        [],
    ]
    assert [one.doubts for one in trace.support] == [[], [(18, 31)]]
    loaded.export(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert list(exported["support_doubts"]) == ["", "Zebras graze.", "Zebras graze."]
    assert "support_verdicts" not in exported
    data = shown(loaded.browse())
    assert [column for column, *_ in data["scores"]][3:] == [
        "supported_share",
        "support",
        "supported",
        "words",
    ]
    assert {item["key"]: item["means"][3] for item in data["slices"]}["supported:yes"] == 1
    assert data["example"]["traces"][0]["support"]


def test_format_2_opens_without_a_judge():
    results = load_results(FIXTURE)
    assert list(results.scores["mean"]) == pytest.approx([1 / 3, 1 / 3, 4])
    assert [one.supported for one in results.summary("mixed").trace.support] == [True, False]


def test_support_needs_no_reference(judge, results, tmp_path):
    alone = evaluate(OUTPUTS, PAIRS[["id", "article"]], metrics=judge)
    assert list(alone.scores.index) == ["supported_share", "support", "supported"]
    assert "rouge" not in repr(alone) and not {"density_bin", "rouge1_f1"} & set(alone.examples)
    assert alone.slices().at["all", "supported_share"] == 1 / 2
    assert list(compare(alone.save(tmp_path / "results"), results).scores["ties"]) == [3, 3, 3]
    assert shown(alone.browse())["query"]["sort"] == "supported_share"
    for name in ("a.csv", "a.csv", "a.xlsx", "a.xlsx"):
        alone.export(tmp_path / name)
    assert evaluate("lead-3", PAIRS[["article"]], metrics=judge).examples["supported"].all()
    with pytest.raises(SummlabError, match="bertscore needs references"):
        evaluate(OUTPUTS, PAIRS[["article"]], metrics=[judge, "bertscore"])
    with pytest.raises(SummlabError, match="no metric in common"):
        compare(alone, evaluate(OUTPUTS, PAIRS))
    with pytest.raises(SummlabError, match="another article"):
        compare(alone, evaluate(OUTPUTS, PAIRS.assign(article="Other text."), metrics=judge))


def test_comparisons_pair_every_metric_that_was_measured_alike(judge, results, tmp_path, caplog):
    lead = evaluate("lead-3", PAIRS, metrics=[judge, words])
    comparison = compare(results, lead)
    assert list(comparison.scores.loc["supported", ["a", "b", "losses"]]) == pytest.approx([1 / 3, 1, 2])
    assert list(comparison.losses(metric="support")["id"]) == ["mixed", "invented"]
    assert shown(comparison.browse())["slices"][0]["means"][3:5] == pytest.approx([-1 / 2, -2 / 3], abs=1e-3)
    other = evaluate("lead-3", PAIRS, metrics=[f"support:{save_tiny(tmp_path, 't5', 1)}", words])
    assert list(compare(results, other).scores.index[4:]) == ["words"]
    assert "support, supported" in caplog.text


def test_bertscore_is_the_best_over_references(tmp_path):
    metric = f"bertscore:{save_tiny(tmp_path, 'bert')}"
    both = evaluate(
        OUTPUTS,
        PAIRS.assign(summary=[*map(list, zip(PAIRS["summary"], OUTPUTS, strict=True))]),
        metrics=metric,
    )
    one = evaluate(OUTPUTS, PAIRS, metrics=metric).scores.at["bertscore", "recall"]
    assert one < 99
    assert both.scores.at["bertscore", "recall"] == pytest.approx(100, abs=1e-3)


def test_a_function_gets_the_texts_that_it_names():
    def sizes(reference, /, summary, *, article, scale=1):
        return {
            "reference": len(reference),
            "output": np.int64(len(summary)),
            "article": len(article) * scale,
        }

    def density(output):
        return None if "Zebras" in output else 0.5

    results = evaluate(OUTPUTS, PAIRS, metrics=[sizes, len, density], max_bytes=17)
    row = results.examples.iloc[1]
    assert list(row[["sizes_reference", "sizes_output", "sizes_article", "len"]]) == [
        17,
        17,
        len(ARTICLE) + 13,
        17,
    ]
    assert results.examples["density"].isna().tolist() == [False, False, True]
    assert list(results.scores.loc["density", ["mean", "mean_low"]]) == [0.5, 0.5]
    assert compare(results, results).scores.at["density", "ties"] == 2


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        (["suport"], "did you mean 'support'"),
        ([3], "3 is not a metric"),
        ([lambda a, b: 1], "name its parameters"),
        ([lambda output: 1, lambda output: 2], "Two columns would be named 'lambda'"),
        ([lambda output: "good"], "failed on id 'copied'.*not a finite number"),
        ([lambda output: 1 / ("Z" not in output)], "failed on id 'mixed'.*ZeroDivisionError"),
    ],
)
def test_a_wrong_metric_is_named(metrics, message):
    with pytest.raises(SummlabError, match=message):
        evaluate(OUTPUTS, PAIRS, metrics=metrics)


def test_results_show_the_output_that_was_scored(judge, caplog):
    results = evaluate("lead-3", PAIRS, metrics=judge)
    results._traces.model, results.setup = summlab.load("first-2"), replace(results.setup, origin=None)
    trace = results.summary("copied").trace
    assert (trace.summary, len(trace.support)) == (results.examples.at[0, "output"], 3)
    assert "now writes another" in caplog.text


def test_a_summary_is_judged_in_the_explorer(judge):
    lead = summlab.load("lead-3")
    assert [one.score for one in lead.summarize(ARTICLE).judge(judge).trace.support] == [1, 1, 1]
    assert len(lead.explore(ARTICLE, judge=judge).after.support) == 3


def test_the_commands(cli, judge, tmp_path):
    PAIRS[["id", "article"]].to_csv(tmp_path / "articles.csv", index=False)
    pd.DataFrame({"id": PAIRS["id"], "output": OUTPUTS})[::-1].to_csv(tmp_path / "outputs.csv", index=False)
    (tmp_path / "mine.py").write_text("def lines(output):\n    return len(output.splitlines())\n")
    options = [
        "--data",
        "articles.csv",
        "--outputs",
        "outputs.csv",
        "--metric",
        judge,
        "--metric",
        "mine.py:lines",
    ]
    done = cli("evaluate", *options, "--json", cwd=tmp_path)
    assert json.loads(done.stdout) == {
        "n": 3,
        "support": {"mean": 1 / 3, "supported": 1 / 3},
        "supported_share": {"mean": 1 / 2},
        "lines": {"mean": 4 / 3},
    }
    done = cli("summarize", "--model", "lead-1", "--judge", judge, "--json", input=ARTICLE)
    assert json.loads(done.stdout)["support"][0]["evidence"] == ["The ferry sank off Crete on Monday."]
