"""Agreement with people, against a count of every pair."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tiny_judges import ARTICLE, save_tiny

from summlab import SummlabError, agreement


@pytest.fixture(scope="module")
def judged():
    """One system is nearly always wrong, and `name` knows only which system wrote a summary."""
    random, rows = np.random.default_rng(0), np.arange(400)
    good = rows % 2 == 0
    label = random.random(400) < np.where(good, 0.9, 0.1)
    return pd.DataFrame(
        {
            "dataset": np.where(rows < 300, "news", "talk"),
            "system": np.where(good, "good", "bad"),
            "split": np.where(rows % 8 < 2, "validation", "test"),
            "article": [f"The ferry sank at pier {row // 2} today." for row in rows],
            "summary": np.where(label, "The ferry sank.", "Sank ferry the [UNK]"),
            "label": label.astype(int),
            "name": good,
            "noisy": (label + random.normal(size=400)).round(),
        }
    )


def counted(*parts):
    pairs = [
        (a > b) + (a == b) / 2
        for part in parts
        for a in part["noisy"][part["label"] == 1]
        for b in part["noisy"][part["label"] == 0]
    ]
    return pytest.approx(np.mean(pairs))


def test_each_dataset_and_system_stands_apart(judged):
    table = agreement(judged, ["noisy", "name"])
    news = judged[judged["dataset"] == "news"]
    good, bad = news[news["name"]], news[~news["name"]]
    areas = table.set_index(["dataset", "system", "metric"])["auc"].to_dict()
    assert areas["news", "all", "noisy"] == counted(news)
    assert areas["news", "bad", "noisy"] == counted(bad)
    assert areas["news", "within systems", "noisy"] == counted(good, bad)
    assert areas["news", "all", "name"] > 0.85 and areas["news", "within systems", "name"] == 0.5
    assert areas["talk", "all", "copied_bigrams"] == 1


def test_the_interval_is_about_hanley_and_mcneils(judged):
    *_, n, share, area, low, high = agreement(judged, "noisy").iloc[1]
    good, bad = n * share, n * (1 - share)
    spread = (
        area * (1 - area)
        + (good - 1) * (area / (2 - area) - area**2)
        + (bad - 1) * (2 * area**2 / (1 + area) - area**2)
    )
    assert (high - low) / 2 == pytest.approx(1.96 * (spread / good / bad) ** 0.5, rel=0.2)


def test_labels_and_functions_are_measured_too(judged):
    def brevity(output):
        return -len(output)

    table = agreement(judged, ["error_unk", "unk_count", brevity], split="validation")
    table = table.query("dataset == 'news' and system == 'all'").set_index("metric")
    assert table["auc"].to_dict() == {"copied_bigrams": 1, "error_unk": 1, "unk_count": 0, "brevity": 1}
    assert set(table["n"]) == {76}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "nosy"}, "did you mean 'noisy'"),
        ({"metrics": "system"}, "does not hold numbers"),
        ({"metrics": "error_truncation"}, "add it to the judgements"),
        ({"label": "votes"}, "no column 'votes'"),
        ({"label": "dataset"}, "row 1 has 'news'"),
        ({"split": "tset"}, "did you mean 'test'"),
    ],
)
def test_mistakes_are_named(judged, options, message):
    with pytest.raises(SummlabError, match=message):
        agreement(judged, **options)


def test_the_command_reads_a_plain_table(cli, judged, tmp_path):
    judged.drop(columns=["dataset", "system"]).to_csv(tmp_path / "judged.csv", index=False)
    done = cli("agreement", tmp_path / "judged.csv", "--metric", "noisy", "--metric", "name", "--json")
    assert json.loads(done.stdout.splitlines()[1])["auc"] == counted(judged)


def test_a_table_as_people_save_it_gives_the_same_figures(judged, tmp_path):
    clean = judged.head(80).assign(noisy=judged["noisy"].mask(judged.index == 2) + 0.5)
    typed = clean.assign(
        split=clean["split"].str.title() + " ",
        system=clean["system"].mask(clean.index > 70, clean["system"].str.upper()),
    )
    typed = typed.rename(columns={"article": "source"}).rename(columns=str.title)
    typed.to_csv(tmp_path / "typed.csv", sep=";", decimal=",", na_rep="n/a", index=False)
    found = agreement(tmp_path / "typed.csv", "noisy", split="Test")
    pd.testing.assert_frame_equal(found, agreement(clean, "noisy", split="test"))
    assert found["n"].iloc[1] == 59


def test_ratings_are_correlated(judged):
    rated = judged.head(60).drop(columns="system").assign(rating=judged["label"] * 2 + judged.index % 3 + 1)
    row = agreement(rated, "noisy", label="rating").iloc[1]
    assert row["kendall"] == pytest.approx(stats.kendalltau(rated["noisy"], rated["rating"]).statistic)
    assert row["spearman"] == pytest.approx(stats.spearmanr(rated["noisy"], rated["rating"]).statistic)
    assert row["low"] < row["kendall"] < row["high"]


def test_peoples_spans_are_compared_with_the_doubts(tmp_path):
    """A copy has no doubts, and a sentence with none of the article's words is doubted whole."""
    rows = [
        ("The sea was calm.", 1, "[]"),
        ("The sea was calm.", 0, "[[4, 7]]"),
        ("Zebras graze. Lions sleep.", 0, '[{"start": 0, "end": 6}]'),
        ("Zebras graze.", 0, "[[0, 3], [7, 9]]"),
    ]
    table = pd.DataFrame(rows, columns=["summary", "label", "spans"]).assign(article=ARTICLE)
    row = agreement(table, f"support:{save_tiny(tmp_path, 't5')}").set_index("metric").loc["support"]
    assert (row["span_precision"], row["span_recall"]) == (2 / 3, 3 / 4)


def test_resamples_are_not_held_in_memory():
    numbers = np.arange(1_000)
    table = pd.DataFrame({"article": numbers.astype(str), "summary": "It sank.", "label": numbers % 2})
    tracemalloc.start()
    agreement(table, [])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(table) * 1_000 / 2
