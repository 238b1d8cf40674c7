"""Sampling draws from the right distribution, and a seed decides what it draws."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare
from table_models import VOCABULARY, table_summarizer
from tiny_checkpoints import articles, save_checkpoint

import summlab
from summlab.text import START, STOP

SAMPLE = list(summlab.load_corpus("sample-news").test["article"].head(3))
FIRST = STOP + 1


def nucleus(log_probs, temperature, top_p):
    weights = np.exp(log_probs / temperature)
    chances, kept = weights / weights.sum(), np.zeros(len(weights))
    for word in np.argsort(-chances):
        if kept.sum() < top_p:
            kept[word] = chances[word]
    return kept / kept.sum()


@pytest.mark.parametrize(("temperature", "top_p"), [(1, 1), (0.6, 1), (2, 0.7), (None, 0.8)])
def test_pairs_of_words_come_as_often_as_the_table_says(temperature, top_p):
    model, draws = table_summarizer(4, min_length=2, max_length=2), 1500
    model.model.use_kernels = lambda build: None
    texts = [f"ox {number}" for number in range(draws)]
    counts = Counter(tuple(t.output) for t in model.traces(texts, temperature=temperature, top_p=top_p))
    table = model.model.table.double().numpy()[..., FIRST:]
    first, *seconds = (nucleus(row, temperature or 1, top_p) for row in (table[0, START], *table[1, FIRST:]))
    expected = (first[:, None] * seconds).flatten() * draws
    found = np.array([counts[a, b] for a in VOCABULARY.words[FIRST:] for b in VOCABULARY.words[FIRST:]])
    assert not found[expected == 0].any()
    common = np.argsort(expected)[(expected < 5).sum() + 1 :]  # the rare pairs are pooled, with one other
    pooled = ([*each[common], draws - each[common].sum()] for each in (found, expected))
    assert chisquare(*pooled).pvalue > 0.001


@pytest.fixture(params=["news", "wiki", "t5"])
def sampler(request, tmp_path):
    if request.param == "t5":
        return summlab.load(f"hf:{save_checkpoint(tmp_path, 't5')}"), articles(3), {"temperature": 1.5}
    free = {"splicing": "free", "features": {}, "min_length": 5, "max_length": 20}
    return summlab.load(request.param), SAMPLE, free | {"temperature": 1.2, "top_p": 0.95}


def test_a_seed_gives_one_summary_in_any_batch_and_n_best_gives_more(sampler):
    model, texts, settings = sampler
    together, other_seed = (
        [t.summary for t in model.traces(texts, seed=seed, **settings)] for seed in (1, 2)
    )
    assert together == [str(model.summarize(text, seed=1, **settings)) for text in texts] != other_seed
    first = model.summarize(texts[0], seed=1, n_best=12, **settings)
    assert str(first) == together[0] and len(first.others) == 11 and len(set(map(str, first.others))) > 5
    assert any("Sampling passed it over." in reasons.values() for reasons in first.trace.reasons)


def test_the_coldest_sample_is_the_greedy_summary_and_the_rules_still_hold():
    news = summlab.load("news")
    greedy = str(news.summarize(SAMPLE[0], beam=1))
    assert (
        str(news.summarize(SAMPLE[0], temperature=1e-30)) == str(news.summarize(SAMPLE[0], top_p=0)) == greedy
    )
    assert str(news.summarize(SAMPLE[0], temperature=0, top_p=0.5)) == str(news.summarize(SAMPLE[0]))
    trace = news.summarize(SAMPLE[0], temperature=5).trace
    assert set(trace.output) <= set(trace.source) and trace.summary != greedy
