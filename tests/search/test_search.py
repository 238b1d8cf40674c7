"""Beam search on tables small enough to search exhaustively."""

import itertools
import math

import pytest
import searches
import torch

from summlab.base.errors import SummlabError
from summlab.search.decoding import Decoding
from summlab.text import PAD, START, STOP, UNK

A, B, C = 4, 5, 6


def tables(seed, articles=3, words=7):
    """A language model of two words' context for each article, and where each previous word attends."""
    torch.manual_seed(seed)
    return {
        "table": (1.5 * torch.randn(articles, words, words, words)).log_softmax(-1),
        "attention": (2 * torch.randn(articles, words, 2)).softmax(-1),
        "note": "not a tensor",
    }


def step(memory, state, previous):
    rows = torch.arange(len(previous))[:, None]
    return (
        memory["table"][rows, state["older"], previous],
        {"older": previous},
        memory["attention"][rows, previous],
    )


def search(memory, *, min_lengths=None, prefixes=None, **settings):
    decoding, articles = Decoding(**{"min_length": 0, "max_length": 4} | settings), len(memory["table"])
    state = {"older": torch.full((articles, 1), START)}
    return searches.run(
        step, memory, state, decoding, min_lengths or [decoding.min_length] * articles, prefixes
    )


def one(memory, article):
    return memory | {name: memory[name][article, None] for name in ("table", "attention")}


def forced(memory, article, path):
    context = [START, START, *path]
    return sum(memory["table"][article][tuple(context[at : at + 3])].item() for at in range(len(path)))


def exhaustive(memory, article, decoding, prefix=()):
    """(stopped, score, tokens) of everything that may be written, best first."""
    found, n = [], decoding.block_ngrams
    for length in range(max(decoding.min_length, len(prefix)), decoding.max_length + 1):
        for tokens in itertools.product([UNK] * decoding.allow_unk + [A, B, C], repeat=length):
            ngrams = [tokens[at : at + n] for at in range(length - n + 1)] if n else []
            if len(set(ngrams)) == len(ngrams) and tokens[: len(prefix)] == prefix:
                path = [*tokens, STOP][: decoding.max_length]
                covered = memory["attention"][article, [START, *path[:-1]]].sum(0)
                score = forced(memory, article, path) / (1 + len(path)) ** decoding.length_penalty
                score -= decoding.coverage_penalty * (covered - 1).clamp(min=0).sum().item()
                found.append((path[-1] == STOP, score, list(tokens)))
    return sorted(found, reverse=True)


def chain(transitions):
    """One article whose next word depends on the last alone."""
    table = torch.full((1, 7, 7, 7), -math.inf)
    for (previous, word), probability in transitions.items():
        table[0, :, previous, word] = math.log(probability)
    return {"table": table, "attention": torch.zeros(1, 7, 2)}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"length_penalty": 0},
        {"length_penalty": 2},
        {"min_length": 2},
        {"min_length": 4},
        {"coverage_penalty": 1.5},
        {"block_ngrams": 1},
        {"block_ngrams": 2, "max_length": 5},
        {"block_ngrams": 3, "max_length": 5, "min_length": 4},
        {"allow_unk": True},
        {
            "allow_unk": True,
            "block_ngrams": 2,
            "coverage_penalty": 0.4,
            "length_penalty": 0.6,
            "min_length": 1,
        },
    ],
    ids=str,
)
def test_a_wide_beam_equals_exhaustive_search(settings):
    settings = {"min_length": 0, "max_length": 4, "beam": 256, "n_best": 10} | settings
    for seed in range(2):
        memory = tables(seed)
        for article, found in enumerate(search(memory, **settings)):
            expected = exhaustive(memory, article, Decoding(**settings))[:10]
            assert [
                (h.stopped, pytest.approx(h.score, abs=1e-4), h.tokens) for h in found.hypotheses
            ] == expected


def test_a_prefix_is_followed_by_its_best_continuation():
    memory, prefixes = tables(0), [(A, A), (C, B), (B, A)]
    for article, found in enumerate(search(memory, prefixes=prefixes, beam=64, max_length=5)):
        _, score, tokens = exhaustive(
            memory, article, Decoding(min_length=0, max_length=5), prefixes[article]
        )[0]
        assert (found.hypotheses[0].tokens, found.hypotheses[0].score) == (tokens, pytest.approx(score))


def test_a_prefix_overrides_the_bans():
    [found] = search(one(tables(0), 0), prefixes=[(UNK, A, A)], block_ngrams=1, min_length=5, max_length=5)
    assert found.hypotheses[0].tokens in ([UNK, A, A, B, C], [UNK, A, A, C, B])


def test_a_wider_beam_finds_what_greedy_search_misses():
    memory = chain(
        {(START, A): 0.6, (START, B): 0.4, (A, C): 0.55, (A, STOP): 0.45, (B, STOP): 1, (C, STOP): 1}
    )
    greedy, wider = (search(memory, beam=beam, length_penalty=0)[0].hypotheses[0] for beam in (1, 2))
    assert (greedy.tokens, math.exp(greedy.log_prob)) == ([A, C], pytest.approx(0.33))
    assert (wider.tokens, math.exp(wider.log_prob)) == ([B], pytest.approx(0.4))


@pytest.mark.parametrize("words", [7, 64 * 9, 64 * 9 + 17])
def test_a_beam_of_one_is_greedy_in_a_vocabulary_of_any_size(words):
    torch.manual_seed(words)
    table = torch.randn(words, words)
    table[START, -1] = 9
    [found] = searches.run(
        lambda memory, state, previous: (table[previous], state, None),
        {},
        {},
        Decoding(beam=1, min_length=30, max_length=30),
        [30],
    )
    path = [START]
    for _ in range(30):
        path.append(A + table[path[-1], A:].argmax().item())
    assert found.hypotheses[0].tokens == path[1:]


def test_recombination_makes_a_narrow_beam_exact_for_a_model_with_that_context():
    crowded = 0
    for seed in range(8):
        memory = tables(seed)
        memory["table"] = memory["table"][:, :1].expand(-1, 7, -1, -1)
        settings = {"beam": 3, "n_best": 3, "min_length": 5, "max_length": 5}
        results = zip(search(memory, recombine=1, **settings), search(memory, **settings), strict=True)
        for article, (recombined, plain) in enumerate(results):
            best = exhaustive(memory, article, Decoding(**settings))[0][1]
            assert recombined.hypotheses[0].score == pytest.approx(best)
            assert {hypothesis.tokens[-1] for hypothesis in recombined.hypotheses} == {A, B, C}
            crowded += len({hypothesis.tokens[-1] for hypothesis in plain.hypotheses}) < 3
    assert crowded


@pytest.mark.parametrize(
    "settings", [{}, {"coverage_penalty": 0.5, "block_ngrams": 3}, {"recombine": 2}], ids=str
)
@pytest.mark.parametrize("beam", [1, 3, 7])
def test_scores_are_teacher_forced_and_batch_mates_and_n_best_change_nothing(beam, settings):
    memory, shortest = tables(beam, articles=6), [0, 9, 3, 12, 1, 5]
    settings = settings | {"beam": beam, "max_length": 12}
    for article, found in enumerate(search(memory, min_lengths=shortest, n_best=beam, **settings)):
        [alone] = search(one(memory, article), min_length=shortest[article], **settings)
        assert alone.hypotheses == found.hypotheses[:1]
        assert len({tuple(hypothesis.tokens) for hypothesis in found.hypotheses}) == len(found.hypotheses)
        for tokens, log_prob, _, stopped, _ in found.hypotheses:
            assert log_prob == pytest.approx(forced(memory, article, tokens + [STOP] * stopped), abs=1e-4)
            assert shortest[article] <= len(tokens) <= 12
            assert not {UNK, PAD, START, STOP} & set(tokens)


def test_when_every_word_is_banned_the_summary_so_far_is_kept():
    memory = tables(0)
    for article, found in enumerate(search(memory, block_ngrams=1, min_length=5, max_length=9, beam=6)):
        [(tokens, log_prob, score, stopped, _)] = found.hypotheses
        assert log_prob == pytest.approx(
            max(forced(memory, article, p) for p in itertools.permutations([A, B, C]))
        )
        assert (sorted(tokens), score, stopped) == ([A, B, C], pytest.approx(log_prob / 4), False)


def test_an_empty_summary_is_possible():
    assert search(chain({(START, STOP): 1}))[0].hypotheses == [([], 0, 0, True, None)]
    assert search(chain({(START, STOP): 1}), min_length=1)[0].hypotheses == [([], 0, 0, False, None)]


def test_the_record_is_a_tree_that_holds_the_summary():
    memory = tables(3)
    for article, found in enumerate(search(memory, beam=2, min_length=2)):
        survivors = {()}
        for path, log_prob, survived in found.candidates:
            assert path[:-1] in survivors
            assert log_prob == pytest.approx(forced(memory, article, path), abs=1e-4)
            survivors |= {path} if survived else set()
        best = found.hypotheses[0]
        assert tuple(best.tokens + [STOP] * best.stopped) in survivors
        assert len(survivors) <= len(found.candidates)


@pytest.mark.parametrize(
    "settings",
    [
        {"beam": 0},
        {"model_weight": 1e39},
        {"stop_bonus": -1e39},
        {"beam": 10_000},
        {"max_length": 0},
        {"max_length": 10**9},
        {"min_length": -1},
        {"min_length": 101},
        {"n_best": 5},
        {"p_gen": 1.5},
        {"block_ngrams": -1},
        {"length_penalty": math.nan},
        {"coverage_penalty": -1},
        {"source_length": 0},
    ],
    ids=str,
)
def test_bad_settings_are_refused_by_name(settings):
    with pytest.raises(SummlabError, match=next(iter(settings))):
        Decoding(**settings)


@pytest.mark.parametrize(
    "settings", [{}, {"coverage_penalty": 0.5}, {"block_ngrams": 1}, {"recombine": 2}], ids=str
)
@pytest.mark.parametrize("beam", [1, 3, 7])
def test_looking_at_the_device_only_now_and_then_changes_nothing(monkeypatch, beam, settings):
    memory, shortest = tables(beam, articles=9), [0, 9, 3, 12, 1, 5, 20, 2, 8]
    given = {name: memory[name].clone() for name in ("table", "attention")}
    settings = settings | {
        "beam": beam,
        "n_best": beam,
        "max_length": 21,
        "min_lengths": shortest,
    }
    eager = search(memory, **settings)
    monkeypatch.setattr("summlab.search.beam._patience", lambda device: 8)
    for now_and_then, each_step in zip(search(memory, **settings), eager, strict=True):
        assert (now_and_then.hypotheses, now_and_then.candidates) == (
            each_step.hypotheses,
            each_step.candidates,
        )
    assert all(memory[name].equal(given[name]) for name in given)
