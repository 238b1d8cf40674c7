"""The search writes all that the cuts of a sentence allow, and nothing else."""

import itertools
import random

import pytest
import searches
import torch

import summlab
from summlab.search import splicing
from summlab.search.decoding import Decoding
from summlab.search.grammar.clauses import Cuts
from summlab.text import Vocabulary, tokenize

ARTICLE = (
    "Mara Quist, the harbour's only pilot, resigned on Monday after a row over pay. "
    "She had worked there for twenty years. "
    "The port manager, Owen Reed, was arrested in March, police said. "
    "Ships will wait outside the bay until a new pilot is found."
)
SAMPLE = summlab.load_corpus("sample-news").test


def allowed(words, cuts):
    """Every sentence that these cuts make, written out one choice at a time."""

    def onward(at):
        if at + 1 in cuts.ends or any(a == at + 1 and b in cuts.ends[:-1] for a, b in cuts.skips):
            yield (words[at], *["."] * (at + 1 < len(words)))
        for following in {at + 1, *(b for a, b in cuts.skips if a == at + 1)} - {len(words)}:
            yield from ((words[at], *rest) for rest in onward(following))

    return {sentence for start in cuts.starts for sentence in onward(start)}


@pytest.mark.parametrize("seed", range(18))
def test_a_wide_beam_finds_exactly_the_summaries_that_the_cuts_allow(monkeypatch, seed):
    draw, in_order = random.Random(seed), seed >= 12
    sentences = [[first, *draw.choices(["ox", "elk", "yak"], k=3), "."] for first in ("ann", "bob")]
    cuts = [
        Cuts((0, draw.randint(1, 2)), (draw.choice([(1, 3), (2, 3), (3, 4)]),), (draw.randint(2, 3), 5))
        for _ in sentences
    ]
    monkeypatch.setattr(splicing, "sentence_cuts", lambda *_: cuts)
    source, vocabulary = (
        tokenize("\n\n".join(map(" ".join, sentences))),
        Vocabulary(["ann", "bob", "ox", "elk", "yak", "."]),
    )
    decoding = Decoding(
        beam=256, n_best=256, min_length=1, max_length=14, splicing="asides", in_order=in_order
    )
    route = splicing.route(source, list(itertools.pairwise(range(11))), decoding)
    ids = torch.tensor([vocabulary.encode(source.words)])
    rule = splicing.Splices(ids, ids[:, -1], [route], decoding, insists=False)
    (found,) = searches.run(
        lambda _, state, last: (torch.zeros(*last.shape, 10), state), {}, {}, decoding, [1], last=[rule]
    )
    written = {tuple(vocabulary.words[at] for at in each.tokens) for each in found.hypotheses if each.stopped}

    first, second = map(allowed, sentences, cuts)
    both = first & second  # such a sentence is counted as taken from the first
    assert (
        first
        | second
        | {a + b for a in first for b in second}
        | {b + a for a in first for b in second - both if not in_order}
        == written
    )


@pytest.fixture(scope="module")
def news():
    return summlab.load("news")


def sentences(summary):
    return [tokenize(line).words for line in str(summary).splitlines()]


def is_within(words, sentence):
    rest = iter([*sentence, "."])
    return all(word in rest for word in words)


@pytest.mark.parametrize("kind", ["sentence", "clauses", "asides"])
def test_each_sentence_stays_inside_one_of_the_articles_however_the_features_push(news, kind):
    pushed = {
        "features": {"salience": 20, "pair_salience": 10},
        "beam": 3,
        "min_length": 20,
        "max_length": 60,
    }

    def inside(kind):
        for trace in news.traces(list(SAMPLE["article"].head(3)), splicing=kind, **pushed):
            source = tokenize(trace.article)
            for words in sentences(trace.summary):
                yield any(is_within(words, source.words[part]) for part in source.sentences)

    assert all(inside(kind))
    assert not all(inside("free"))


def every_summary(news, **settings):
    best = news.summarize(
        ARTICLE, beam=128, n_best=128, min_length=1, features={}, model_weight=0, **settings
    )
    return [str(each) for each in (best, *best.others)]


def test_a_name_keeps_its_own_predicate(news):
    lines = {line for text in every_summary(news, splicing="asides") for line in text.splitlines()}
    assert "Mara Quist resigned on Monday." in lines
    assert all("Quist" in line for line in lines if "resigned" in line)
    assert not any("Quist" in line and "arrested" in line for line in lines)


@pytest.mark.slow
def test_a_pronoun_comes_only_after_the_sentence_that_it_leans_on(news):
    def before_she(allowed):
        texts = every_summary(news, splicing="asides", dangling_pronouns=allowed, in_order=False)
        pairs = (pair for text in texts for pair in itertools.pairwise(["", *text.splitlines()]))
        return {"Quist" in before for before, line in pairs if line.startswith("She")}

    assert (before_she(False), before_she(True)) == ({True}, {True, False})


def test_the_rule_gives_way_to_what_the_user_asks_for(news):
    ruled = {"splicing": "asides", "dangling_pronouns": False}
    assert str(news.summarize(ARTICLE, prefix="Sadly, Owen Reed", **ruled)).startswith(
        "Sadly, Owen Reed, was arrested"
    )
    for length in (4, 25, 80):
        assert (
            len(news.summarize(ARTICLE, min_length=length, max_length=length, **ruled).trace.output) == length
        )
    words = news.summarize(ARTICLE, block_ngrams=1, **ruled).trace.output
    assert len(words) == len(set(words)) > 3
    assert str(news.summarize("Rain", **ruled)).startswith("Rain")


def test_batch_mates_change_nothing(news):
    articles, ruled = (
        [ARTICLE, *SAMPLE["article"].head(2), "It rained."],
        {"splicing": "asides", "block_ngrams": 3},
    )
    assert [trace.summary for trace in news.traces(articles, **ruled)] == [
        str(news.summarize(each, **ruled)) for each in articles
    ]


def test_sentences_keep_the_articles_order_and_skipping_has_its_price(news):
    lines = [
        "Floods closed both bridges over the river at Hull on Monday.",
        "Police said the damage was the worst in years.",
        "Ferries carried ten thousand people.",
        "Ferries will run all week.",
    ]
    settings = {"beam": 64, "n_best": 64, "min_length": 1, "features": {}, "model_weight": 0}
    best, prices = news.summarize(" ".join(lines), **settings), {}
    for each in (best, *best.others):
        if set(written := str(each).splitlines()) <= set(lines):
            last = [node for node in each.trace.beam if node.fate == "chosen"][-1]
            prices[tuple(map(lines.index, written))] = -last.parts.get("skipped_sentences", 0)
    every = [chosen for size in range(1, 5) for chosen in itertools.combinations(range(4), size)]
    # "The damage" cannot open a summary, and a start after the lead costs 30 more.
    assert prices == pytest.approx(
        {chosen: chosen[-1] + 1 - len(chosen) + 30 * (chosen[0] > 0) for chosen in every if chosen[0] != 1}
    )


def test_a_sentence_from_the_middle_of_a_quotation_is_not_stated_as_a_fact():
    source = tokenize(
        'Lee was charged on Monday. "He is innocent. The officers planted the knife. We will appeal," '
        "his lawyer said. The trial starts in June."
    )
    assert [bool(cuts.starts) for cuts in splicing.sentence_cuts(source, "asides")] == [1, 0, 0, 0, 1]
