"""Decode-time features, against their definitions written out word by word."""

import itertools

import pytest
import searches
import torch

import summlab
from summlab.base.errors import SummlabError
from summlab.search import features
from summlab.search.decoding import Decoding
from summlab.text import PAD, STOP, tokenize

NAMES = ["[unk]", "[pad]", "[start]", "[stop]", "lee", "met", "7", "away"]
ARTICLES = [tokenize("Met Lee 7 met Lee met"), tokenize("Lee 7 7")]
SOURCE = torch.tensor([[5, 4, 6, 5, 4, 5], [4, 6, 6, PAD, PAD, PAD]])
ENTITIES = [{"lee", "7"}, {"7"}]
SALIENCE = torch.tensor([[0.1, 0.2, 0.3, 0.4, 0.5, 0.6], [0.9, 0.8, 0.7, 1, 1, 1]])
TABLE = torch.randn(8, 8, generator=torch.Generator().manual_seed(0)).log_softmax(-1)


def holds(words, ngram):
    return any(words[at : at + len(ngram)] == ngram for at in range(len(words)))


def defined(name, row, written):
    """The feature's value for the last of the words written so far."""
    source, word, pair = ARTICLES[row].words, written[-1], written[-2:]
    places = [at for at, other in enumerate(source) if other == word]
    if name == "entity":
        return word in ENTITIES[row]
    if name == "salience":
        return max((SALIENCE[row, at].item() for at in places if word not in written[:-1]), default=0)
    if name == "pair_salience":
        new = [
            at for at in places if at and source[at - 1 : at + 1] == pair and not holds(written[:-1], pair)
        ]
        return max((SALIENCE[row, at].item() for at in new), default=0)
    if name == "reorder":
        return (
            len(pair) == 2 and not holds(source, pair) and any(pair[0] in source[at + 1 :] for at in places)
        )
    n = ["unigram", "bigram", "trigram"].index(name) + 1
    return len(written) >= n and holds(source, written[-n:])


def search(own=None, memory=None, **settings):
    """With a beam so wide that it returns every summary of up to three words."""
    decoding = Decoding(**{"beam": 256, "n_best": 256, "min_length": 0, "max_length": 4} | settings)
    known, memory = (
        features.FEATURES | (own or {}),
        {"salience": SALIENCE, "pair_salience": SALIENCE} if memory is None else memory,
    )
    weighted = [(name, known[name], weight) for name, weight in decoding.features]
    rule = features.Features(SOURCE, ARTICLES, weighted, decoding.model_weight, decoding.stop_bonus)
    found = searches.run(
        lambda memory, state, previous: (TABLE[previous], state), memory, {}, decoding, [0, 0], first=[rule]
    )
    return [{(*h.tokens, *[STOP] * h.stopped): h.log_prob for h in result.hypotheses} for result in found]


def log_prob(path):
    return sum(TABLE[pair].item() for pair in itertools.pairwise([2, *path]))


@pytest.mark.parametrize(
    "name", ["unigram", "bigram", "trigram", "reorder", "entity", "salience", "pair_salience"]
)
@pytest.mark.parametrize("weight", [1.5, -0.5])
def test_a_summary_scores_its_log_probability_plus_its_features(name, weight):
    totals = []
    for row, scores in enumerate(search(features=((name, weight),))):
        assert len(scores) == 256
        for path, score in scores.items():
            words = [NAMES[token] for token in path if token != STOP]
            totals.append(sum(defined(name, row, words[: end + 1]) for end in range(len(words))))
            assert score == pytest.approx(log_prob(path) + weight * totals[-1], abs=1e-4), words
    assert min(totals) == 0 < max(totals)


@pytest.mark.parametrize("model_weight", [0, 0.5])
def test_the_model_and_the_stop_token_have_weights_too(model_weight):
    for path, score in search(model_weight=model_weight, stop_bonus=2.0)[0].items():
        assert score == pytest.approx(model_weight * log_prob(path) + 2 * (STOP in path), abs=1e-4)


def test_a_feature_of_ones_own_follows_its_article_as_others_finish():
    def first_word(context):
        marks = torch.zeros_like(context.entity)
        for row, article in enumerate(context.tokens):
            marks[row, 0, article.words.index("lee")] = True
        return marks

    for scores in search({"lee": first_word}, features=(("lee", 3.0),), beam=2, n_best=2, max_length=9):
        assert any(4 in path for path in scores)
        for path, score in scores.items():
            assert score == pytest.approx(log_prob(path) + 3 * path.count(4), abs=1e-4)


def test_a_misspelt_feature_is_refused():
    with pytest.raises(SummlabError, match="did you mean 'bigram'"):
        summlab.load("news").summarize("Lee met Ann.", features={"bigrams": 1})


def test_salience_is_nothing_to_a_model_with_no_selector():
    assert search(memory={}, features=(("salience", 1.0), ("pair_salience", 1.0))) == search()
