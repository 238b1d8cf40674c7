"""Tuning the search features' weights."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import summlab
from summlab import SummlabError
from summlab.evaluation.tuning import ABS_PLUS, Pool, _n_best, best_weights, feature_totals, tune
from summlab.models.feedforward import FeedForward, FeedForwardSettings
from summlab.search.decoding import Decoding
from summlab.search.lattice import Hypothesis
from summlab.summarizer import Summarizer
from summlab.summarizer.encoded import read
from summlab.text import Vocabulary, tokenize
from summlab.trace import Verdict

ARTICLES = ["a b C d e 7 f", "f e D c g", "b h a Z"]


@pytest.fixture
def untrained():
    torch.manual_seed(0)
    settings = FeedForwardSettings(embedding=4, hidden=4, copy_unknown=True)
    decoding = Decoding(beam=6, min_length=2, max_length=2, length_penalty=0, block_ngrams=1)
    return Summarizer(FeedForward(settings, Vocabulary("abcdefghijklmnop")), decoding)


def test_feature_totals_of_a_worked_example(untrained):
    reading = read(untrained.model, [tokenize("a b C d e")], [None], untrained.decoding)
    written = [
        Hypothesis(untrained.model.vocabulary.encode(words), 0, 0, True, []) for words in ("bcdka", "eb")
    ]
    totals = feature_totals(reading, [written], [untrained.features[name] for name in ABS_PLUS])
    # unigram, bigram, trigram, reorder, entity
    assert totals.tolist() == [[[4, 2, 1, 0, 1], [2, 0, 0, 1, 0]]]


@pytest.mark.parametrize("length_penalty", [0, 0.7])
def test_without_its_features_a_hypothesis_has_the_models_own_score(untrained, length_penalty):
    weights = dict(zip(ABS_PLUS, [0.9, 0.7, -0.4, -1.1, 0.3], strict=True))
    decoding = replace(
        untrained.decoding, features=tuple(weights.items()), max_length=5, length_penalty=length_penalty
    )
    checked = 0
    for at, found in _n_best(untrained, ARTICLES, decoding, list(weights)):
        for (text, ids), (base, _) in found.items():
            trace = untrained.follow(ARTICLES[at], text).trace
            stopped = len(ids) < 5
            total = trace.score * (len(ids) + 1) if stopped else trace.log_prob.sum()
            assert base == pytest.approx(total / (len(ids) + stopped + 1) ** length_penalty, abs=1e-4)
            checked += 1
    assert checked >= 6


def test_the_line_search_recovers_planted_weights():
    random = np.random.default_rng(0)
    base, values, planted = (
        random.normal(size=(300, 8)),
        random.normal(size=(300, 8, 3)),
        np.array([1, -0.6, 0]),
    )
    pool = Pool(base, values, base + values @ planted)
    assert best_weights(pool, np.zeros(3), random) == pytest.approx(planted, abs=0.15)


def test_a_feature_of_ones_own_is_tuned_and_the_history_is_what_evaluate_finds(untrained):
    def early(context):
        return torch.arange(context.last.shape[-1]) < 2

    untrained.features["early"] = early
    pairs = pd.DataFrame({"article": ARTICLES, "summary": [text[:3] for text in ARTICLES]})
    tuned = tune(untrained, pairs, ["early"], rounds=8)
    before, after = (
        summlab.evaluate(each, pairs).scores.at["rouge1", "f1"] for each in (untrained, tuned.summarizer)
    )
    assert before < 50 and after == 100 and tuned.weights["early"] > 0
    assert [tuned.history["score"][0], tuned.history["score"].max()] == pytest.approx([before, after])
    assert untrained.decoding.features == ()


@pytest.mark.parametrize(("share", "wanted"), [(0.01, "a b"), (100, "e f")])
def test_rouge_and_support_are_weighed_as_asked(untrained, monkeypatch, share, wanted):
    """The reference is the article's start, and the judge passes only its end."""

    def judge(articles, outputs):
        return [[Verdict((0, 3), len({"e", "f"} & set(text.split())) / 2, True, [])] for text in outputs]

    monkeypatch.setattr("summlab.evaluation.tuning.Judge", lambda: judge)
    untrained.features["late"] = lambda context: torch.arange(context.last.shape[-1]) - 2.5
    pairs = pd.DataFrame({"article": ["a b c d e f"], "summary": ["a b"]})
    metric = {"rouge1": 1, "support": share}
    tuned = tune(untrained, pairs, ["late"], metric=metric, rounds=8, beam=30)
    assert sorted(tuned.summarizer.summarize("a b c d e f").trace.output) == wanted.split()
    assert tuned.history["score"].max() == pytest.approx(100 * max(1, share) / (1 + share))


def test_other_features_keep_their_weights(untrained):
    untrained.decoding = replace(untrained.decoding, features=(("entity", 0.25),))
    pairs = pd.DataFrame({"article": ARTICLES, "summary": ARTICLES})
    assert tune(untrained, pairs, {"unigram": 2}, rounds=1).weights == {"entity": 0.25, "unigram": 2}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"features": ["bigrams"]}, "did you mean 'bigram'"),
        ({"features": []}, "choose from"),
        ({"metric": "rouge-1"}, "did you mean 'rouge1'"),
        ({"metric": {"rouge1": 0}}, "not above 0"),
        ({"rounds": 0}, "at least 1"),
        ({"model": "first-20"}, "no search to tune"),
    ],
)
def test_mistakes(untrained, keywords, message):
    with pytest.raises(SummlabError, match=message):
        tune(**{"model": untrained, "frame": pd.DataFrame({"article": ["a"], "summary": ["a"]})} | keywords)


def test_the_shipped_model_is_neural_and_tuned():
    wiki, test = summlab.load("wiki"), summlab.load_corpus("sample-wiki").test
    assert wiki.model.settings.vectors is None and wiki.decoding.model_weight == 1
    assert any(weight for _, weight in wiki.decoding.features)
    traces = list(wiki.traces(list(test["article"])))
    # It cuts asides, which few of these short first sentences have. The real pairs below have many.
    assert sum(trace.output != trace.source[: len(trace.output)] for trace in traces) >= 3
    assert sum(path.stat().st_size for path in summlab.load_run("wiki").folder.iterdir()) <= 4e6


def test_the_shipped_model_does_more_than_copy_the_first_sentence(real_data):
    pairs = summlab.load_corpus(real_data / "wikipedia").validation[:100]
    own, first = (summlab.evaluate(name, pairs).examples for name in ("wiki", "lead-1"))
    assert (own["output"] != first["output"]).mean() > 1 / 3
    assert own["rouge1_f1"].mean() > first["rouge1_f1"].mean()


def test_the_shipped_model_on_real_pairs(real_data):
    test = summlab.load_corpus(real_data / "wikipedia").test[:100]
    on, off = (
        summlab.evaluate("wiki", test, beam=4, model_weight=weight).scores.loc["rouge1"] for weight in (1, 0)
    )
    assert on["recall"] >= 45 and on["f1"] > off["f1"]
