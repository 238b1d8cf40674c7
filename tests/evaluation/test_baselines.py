"""The baselines, a function as a system, and random samples of a test set."""

import json
from itertools import combinations

import networkx
import numpy as np
import pandas as pd
import pytest

import summlab
from summlab import SummlabError, evaluate
from summlab.scoring import score
from summlab.scoring.rouge import stems
from summlab.scoring.words import is_content
from summlab.text import split_sentences
from summlab.text.articles import article_tokens

TEST = summlab.load_corpus("sample-news").test
SHORT = TEST[TEST["article"].str.len() < 1_000]


def both(outputs, reference):
    return score(outputs, [reference] * len(outputs)).eval("rouge1_f1 + rouge2_f1")


@pytest.mark.parametrize("count", [1, 3])
def test_the_oracle_against_exhaustive_search(count):
    ours, best = [], []
    for article, reference in zip(SHORT["article"], SHORT["summary"], strict=True):
        sentences = split_sentences(str(summlab.load("lead-99").summarize(article)), lines=True)
        every = ["\n".join(each) for size in range(1, count + 1) for each in combinations(sentences, size)]
        ours.append(both([str(summlab.load(f"oracle-{count}").summarize(article, reference))], reference)[0])
        best.append(both(every, reference).max())
    assert len(ours) > 5 and (np.array(ours) <= np.array(best) + 1e-6).all()
    assert np.mean(ours) >= np.mean(best) * (0.999 if count == 1 else 0.97)


def test_the_oracle_needs_a_reference():
    with pytest.raises(SummlabError, match="reference"):
        summlab.load("oracle").summarize("A kite flew.")


def test_textrank_takes_the_hub_of_a_star():
    text = "Apples grow. Rivers flood. Apples, rivers and trains all matter. Trains run. Nothing else."
    assert str(summlab.load("textrank-1").summarize(text)) == "Apples, rivers and trains all matter."
    assert len(str(summlab.load("textrank").summarize(text)).splitlines()) == 3


def test_textrank_agrees_with_networkx():
    for article in TEST["article"].head(12):
        source = article_tokens(article)
        bags = [
            {stem for word in filter(is_content, source.words[part]) for stem in stems(word)}
            for part in source.sentences
        ]
        graph = networkx.empty_graph(len(bags))
        for a, b in combinations(range(len(bags)), 2):
            if shared := len(bags[a] & bags[b]):
                graph.add_edge(a, b, weight=shared / max(np.log(len(bags[a]) * len(bags[b])), 1))
        ranks = networkx.pagerank(graph, max_iter=1_000)
        best = sorted(sorted(ranks, key=lambda at: -round(ranks[at], 9))[:3])
        expected = [word for at in best for word in source.words[source.sentences[at]]]
        assert summlab.load("textrank").summarize(article).trace.output == expected


def test_textrank_takes_the_opening_of_a_text_without_content_words():
    traces = summlab.load("textrank-1").traces(["It is. It was.", "?!", ""])
    assert [trace.summary for trace in traces] == ["It is.", "?!", ""]


def test_textrank_ranks_every_sentence_of_a_long_text():
    hub = "Apples, rivers and trains all matter."
    text = " ".join(f"Crate{n} {['apples', 'rivers', 'trains'][n % 3]}." for n in range(3_000)) + f" {hub}"
    assert str(summlab.load("textrank-1").summarize(text)) == hub


def test_a_function_that_fails_on_the_last_article_keeps_the_others():
    calls = []

    def flaky(text):
        calls.append(text)
        return text[: 80 // (len(calls) != 20)]

    with pytest.raises(SummlabError, match="ZeroDivisionError"):
        evaluate(flaky, TEST, limit=20)
    assert list(evaluate(flaky, TEST, limit=20).examples["output"].str[:9]) == list(
        TEST["article"].str[:9][:20]
    )
    assert len(calls) == 21


def test_a_function_may_take_the_query():
    def answer(article, query):
        return query

    assert evaluate(answer, SHORT.assign(query=SHORT["summary"])).scores.at["rouge1", "f1"] == 100
    with pytest.raises(SummlabError, match="needs a query"):
        evaluate(answer, SHORT)


def test_random_sentences_are_even_in_order_and_the_same_in_any_company():
    articles = [" ".join(f"Story {n} part {part}." for part in range(6)) for n in range(300)]
    outputs = [trace.summary for trace in summlab.load("random-2").traces(articles)]
    parts = np.array([[int(line[-2]) for line in output.splitlines()] for output in outputs])
    assert (parts[:, 0] < parts[:, 1]).all() and np.ptp(np.bincount(parts.flat)) < 40
    assert str(summlab.load("random-2").summarize(articles[7])) == outputs[7]


def test_a_function_is_a_system(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def opening(text):\n    return text[:80]\n")
    expected = evaluate([text[:80] for text in SHORT["article"]], SHORT).scores
    assert evaluate(lambda text: text[:80], SHORT).scores.equals(expected)
    SHORT.to_json(tmp_path / "data.jsonl", orient="records", lines=True)
    done = cli("evaluate", "--data", "data.jsonl", "--model", "mine.py:opening", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["rouge1"]["f1"] == pytest.approx(expected.at["rouge1", "f1"])
    for function, message in (len, "make it return the summary"), (int, "int failed on the article"):
        with pytest.raises(SummlabError, match=message):
            evaluate(function, SHORT)


def test_a_sample_is_pandas_own_for_models_and_for_outputs():
    wanted = TEST.sample(9, random_state=0).sort_index()
    by_id = dict(zip(TEST["id"], TEST["summary"], strict=True))
    assert list(evaluate("lead-1", TEST, sample=9).examples["id"]) == list(wanted["id"])
    for outputs in (
        list(TEST["summary"]),
        list(wanted["summary"]),
        by_id,
        pd.Series(by_id)[wanted["id"]].to_dict(),
    ):
        results = evaluate(outputs, TEST, sample=9)
        assert (len(results), results.scores.at["rouge2", "f1"]) == (9, 100)
    assert len(evaluate("lead-1", TEST, sample=999)) == len(TEST)
    with pytest.raises(SummlabError, match="not both"):
        evaluate("lead-1", TEST, sample=2, limit=2)
