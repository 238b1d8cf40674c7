"""Why each likelier word lost, against a search written out in plain Python and against transformers."""

import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import torch
from table_models import VOCABULARY, table_summarizer
from tiny_checkpoints import Library, articles, save_checkpoint

import summlab
from summlab.search.rules import Rule
from summlab.text import START, STOP, UNK
from summlab.trace import PIECE_PREFERRED, overruled

ARTICLE = "ox elk ox yak ox elk yak elk"
WORDS = VOCABULARY.words
BEAM, FEWEST, MOST, UNIGRAM = 3, 4, 9, 0.8
NEWS = summlab.load_corpus("sample-news").test["article"].iloc[0]


def ban(path, word):
    if word == UNK:
        return "unknown"
    if word == STOP and len(path) < FEWEST:
        return f"too early to stop: the summary needs at least {FEWEST} tokens"
    return "repeated 2-grams" if path and (path[-1], word) in pairwise(path) else None


def bonus(word):
    return UNIGRAM * (WORDS[word] in ARTICLE.split())


def plain_search(table):
    """Every path that stayed in the beam with its total, and those that the search ended with."""
    beam, kept, finished = [()], {(): 0.0}, []
    while len(finished) < BEAM and len(beam[0]) < MOST:
        totals = {
            (*path, word): kept[path] + table[len(path)][(START, *path)[-1]][word] + bonus(word)
            for path in beam
            for word in range(STOP, len(WORDS))
            if not ban(path, word)
        }
        beam = []
        for path in sorted(totals, key=totals.get, reverse=True):
            if len(beam) < BEAM:
                (finished if path[-1] == STOP else beam).append(path)
                kept[path] = totals[path]
    return kept, finished, beam


def expected_reason(table, search, best, at, rival):
    """Phrases that the reason must hold."""
    kept, finished, unfinished = search
    if barred := ban(best[:at], rival):
        return [barred]
    row, phrases = table[at][(START, *best)[at]], []
    lead, gain = row[rival] - row[best[at]], bonus(best[at]) - bonus(rival)
    if gain > lead:
        phrases += [f"outscored: the model put it {lead:.2f} ahead", f"unigram {gain:+.2f}"]
    through = [path for path in kept if path[: at + 1] == (*best[:at], rival)]
    scores = {path: kept[path] / (len(path) + 1) for path in (best, *through)}
    if ends := [p for p in through if p in finished] or [p for p in through if p in unfinished]:
        end = max(ends, key=scores.get)
        ended = f"ended at step {len(end)} with a score of {scores[end]:.3f}, against {scores[best]:.3f}"
        phrases.append("unfinished" if end not in finished and scores[end] > scores[best] else ended)
    elif through:
        phrases.append(f"fell out of the beam at step {max(map(len, through)) + 1}")
    return phrases


def test_every_reason_is_what_a_plain_search_finds():
    kinds = Counter()
    for seed in range(30):
        model = table_summarizer(
            seed,
            beam=BEAM,
            min_length=FEWEST,
            max_length=MOST,
            block_ngrams=2,
            features=(("unigram", UNIGRAM),),
        )
        trace, table = model.summarize(ARTICLE).trace, model.model.table.tolist()
        kept, finished, unfinished = search = plain_search(table)
        best = max(finished or unfinished, key=lambda path: kept[path] / (len(path) + 1))
        assert trace.output == [WORDS[word] for word in best if word != STOP]
        assert trace.ending == ("stop" if finished else "length")
        for at, reasons in enumerate(trace.reasons):
            row = table[at][(START, *best)[at]]
            likelier = sorted((w for w in range(len(row)) if row[w] > row[best[at]]), key=lambda w: -row[w])
            assert list(reasons) == [WORDS[word] for word in likelier]
            listed = trace.alternatives[at][: len(likelier) + 1]
            assert listed == [(WORDS[w], pytest.approx(math.exp(row[w]))) for w in (*likelier, best[at])]
            for rival in likelier:
                phrases = expected_reason(table, search, best, at, rival)
                assert phrases and all(phrase in reasons[WORDS[rival]] for phrase in phrases)
                kinds.update(phrase.split()[0] for phrase in phrases)
        assert overruled(trace) == [at for at, reasons in enumerate(trace.reasons) if reasons]
    assert kinds.keys() >= {"unknown", "too", "repeated", "outscored:", "fell", "ended"}


def test_the_parts_of_each_nodes_score():
    settings = {"features": (("unigram", UNIGRAM),), "model_weight": 0.5, "stop_bonus": -0.25, "beam": 4}
    model = table_summarizer(**settings)
    paths, table = {-1: (START,)}, model.model.table.tolist()
    for at, node in enumerate(model.summarize(ARTICLE).trace.beam):
        path = paths[at] = (*paths[node.parent], VOCABULARY.ids[node.word])
        log_prob = sum(row[a][b] for row, (a, b) in zip(table, pairwise(path), strict=False))
        parts = {"model": log_prob, "model_weight": -log_prob / 2, "stop_bonus": -0.25 * (STOP in path)}
        parts["unigram"] = sum(map(bonus, path))
        assert node.parts == pytest.approx({name: part for name, part in parts.items() if part}, abs=1e-4)
        assert node.score == pytest.approx(sum(parts.values()), abs=1e-4)


class NoOxen(Rule):
    def __call__(self, scores, beam):
        scores[..., VOCABULARY.ids["ox"]] = -torch.inf
        return scores


class Hens(Rule):
    def __call__(self, scores, beam):
        scores[..., VOCABULARY.ids["hen"]] += 30  # in place, which must not reach the trace
        return scores


def test_a_users_own_rule_and_feature_are_explained():
    model = table_summarizer(beam=1, min_length=3, max_length=3)
    model.model.table[:] = torch.tensor([0, 0, 0, 0, 0.5, 0.3, 0.15, 0.04, 0.01]).log()
    model.rules += [NoOxen(), Hens()]
    model.features["late"] = lambda context: torch.arange(context.last.shape[-1]) == 3
    trace = model.summarize(ARTICLE, features={"late": 2}).trace
    assert trace.output == ["hen"] * 3 and np.exp(trace.log_prob) == pytest.approx(0.04)
    assert trace.reasons[0]["ox"] == "The rule NoOxen barred it."
    assert trace.reasons[0]["elk"].endswith(
        "put it 2.01 ahead, but the written word gained more (Hens +30.00)."
    )
    assert trace.reasons[0]["yak"].endswith("(late -2.00, Hens +30.00).")


def test_a_given_word_and_a_recombined_one():
    trace = table_summarizer(2, block_ngrams=1, min_length=3).summarize(ARTICLE, prefix="cat cat").trace
    assert set(trace.reasons[1].values()) == {"The given prefix barred it."} and 1 not in overruled(trace)
    traces = (
        table_summarizer(seed, recombine=1, min_length=8).summarize(ARTICLE).trace for seed in range(20)
    )
    assert any("recombined" in why for trace in traces for step in trace.reasons for why in step.values())


def test_news_explains_each_word_that_was_not_its_likeliest():
    news = summlab.load("news")
    trace = news.summarize(NEWS).trace
    followed = news.follow(NEWS, trace.summary).trace
    assert followed.output == trace.output and followed.reasons is None
    for at, word in enumerate(trace.output):
        chances = dict(trace.alternatives[at])
        assert chances[word] == pytest.approx(dict(followed.alternatives[at])[word], abs=1e-4)
        assert list(trace.reasons[at]) == [
            rival for rival, chance in chances.items() if chance > chances[word]
        ]
    told = " ".join(why for reasons in trace.reasons for why in reasons.values())
    assert "rule against splicing" in told and re.search(r"salience \+\d", told)


@pytest.mark.parametrize("kind", ["bart", "t5", "llama"])
def test_pieces_have_the_rivals_that_the_library_gives(tmp_path, kind):
    folder, (article,) = save_checkpoint(tmp_path, kind), articles(1)
    model = summlab.load(f"hf:{folder}")
    trace, library = model.summarize(article).trace, Library(folder, model.decoding.prompt)
    ids, pieces = library.ids(article), torch.tensor([trace.pieces])
    with torch.no_grad():
        if kind == "llama":
            logits = library.model(torch.cat([ids, pieces], 1)).logits[0, ids.shape[1] - 1 : -1]
        else:
            logits = library.model(ids, labels=pieces).logits[0]
    likelier = (logits > logits.gather(1, pieces.T)).sum(1)[kind == "bart" :]  # BART's first is no word
    whys = [why for reasons in trace.reasons for why in reasons.values() if why != PIECE_PREFERRED]
    assert 0 < (likelier > 0).sum() <= len(whys) <= likelier.sum()
    for word, listed, reasons, log_prob in zip(
        trace.output, trace.alternatives, trace.reasons, trace.log_prob, strict=True
    ):
        assert listed[len(reasons)] == (word, pytest.approx(np.exp(log_prob)))
        assert list(reasons) == [rival for rival, _ in listed[: len(reasons)]]
        assert all(rival.strip() for rival, _ in listed)
    assert all(node.word.strip() for node in trace.beam)
    assert all(sum(node.parts.values()) == pytest.approx(node.score, abs=1e-3) for node in trace.beam)
    assert [node.word for node in trace.beam if node.fate == "chosen"][: len(trace.output)] == trace.output
