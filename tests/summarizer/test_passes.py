"""How often the model runs, and what the search's settings do at their extremes."""

from collections import Counter

import pytest

import summlab

PAIR = summlab.load_corpus("sample-news").test.iloc[0]


@pytest.fixture
def news():
    return summlab.load("news")


def test_a_summary_takes_one_reading_one_search_and_one_pass_over_the_reference(news):
    calls = Counter()
    for name in ("encode", "step", "follow"):
        method = getattr(news.model, name)
        setattr(
            news.model, name, lambda *given, name=name, method=method: calls.update([name]) or method(*given)
        )
    news.summarize(PAIR.article, min_length=12, max_length=12, n_best=3)
    assert calls == {"encode": 1, "step": 12}
    calls.clear()
    news.follow(PAIR.article, "A late goal won it.")
    assert calls == {"encode": 1, "step": 7}
    calls.clear()
    news.summarize(PAIR.article, PAIR.summary)
    assert (calls["encode"], calls["follow"]) == (1, 1)


def test_a_batch_is_smaller_when_its_attention_would_take_too_much_memory(news):
    longest = news.settings({"max_length": 1000})
    assert news.model.articles_at_once(400, news.decoding) == 64
    assert news.model.articles_at_once(400, longest) * longest.beam * 400 * 1000 <= 2**27


def test_a_shut_gate_stays_shut_when_every_other_word_is_banned(news):
    trace = news.summarize(PAIR.article, p_gen=0, block_ngrams=1, source_length=5, min_length=30).trace
    assert trace.output and set(trace.output) <= set(trace.source)
    trace = news.summarize(PAIR.article, p_gen=1, features={"unigram": 100}).trace
    assert trace.output and not set(trace.output) & set(trace.unknown)


def test_evaluate_takes_a_length_as_summarize_does():
    results = summlab.evaluate("news", summlab.load_corpus("sample-news").test, limit=2, max_length=30)
    assert results.examples["output_length"].max() <= 30
