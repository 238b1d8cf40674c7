"""ABS+: the search features' weights, tuned for ROUGE or support by minimum error rate training (Och 2003).

Each round decodes n-best lists and adds them to a pool. A hypothesis's score is linear in the weights, so the
weights that pick the best summaries from the pool are found without decoding again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.evaluation.evaluate import _pairs
from summlab.scoring import COLUMNS, METRICS, score
from summlab.scoring.support import Judge, overall
from summlab.search.decoding import Decoding
from summlab.search.ending import ending_of
from summlab.search.features import Feature, Features
from summlab.search.lattice import Hypothesis
from summlab.summarizer import Summarizer, load
from summlab.summarizer.encoded import EncodedBatch, read_batches
from summlab.summarizer.searching import Search, empty_beam
from summlab.summarizer.system import System

ABS_PLUS = ("unigram", "bigram", "trigram", "reorder", "entity")
_REACH = 1.5  # how far a weight may move in a round: the pool says little about distant weights
_STEPS = np.linspace(-1, 1, 21) * _REACH
_SWEEPS = 4


class Tuned(NamedTuple):
    summarizer: Summarizer  # with the best round's weights as its defaults
    weights: dict[str, float]
    history: pd.DataFrame  # a row for each round: the weights, and the `score` that the search got with them


class Pool(NamedTuple):
    """Each article's hypotheses, padded. The search scores one as `base + values @ weights`."""

    base: NDArray  # (articles, hypotheses) -inf at padding
    values: NDArray  # (articles, hypotheses, features)
    gain: NDArray  # (articles, hypotheses) its score by the metric


def tune(
    model: Summarizer | StrPath,
    frame: pd.DataFrame,
    features: Sequence[str] | Mapping[str, float] = ABS_PLUS,
    *,
    metric: str | Sequence[str] | Mapping[str, float] = "rouge1",
    rounds: int = 6,
    seed: int = 0,
    progress: bool = True,
    **decoding: Any,
) -> Tuned:
    """Tune the weights of `features` on `frame`, which should be a validation split.

    They start from a mapping's weights, or the model's own, or 0. The model's other features keep theirs.
    `metric` is such as "rouge2" (its F1) or "rouge1_recall", or "support" (times 100); several are averaged,
    with a mapping's weights. Other keywords are decoding settings.
    """
    summarizer = model if isinstance(model, System) else load(model)
    if not isinstance(summarizer, Summarizer):
        raise SummlabError("A baseline has no search to tune; give a trained model.")
    names = _known("feature", features, summarizer.features)
    gain = _gain(metric)
    if rounds < 1:
        raise SummlabError(f"rounds is {rounds}; make it at least 1.")
    settings, pairs = summarizer.settings(decoding), _pairs(frame)
    given = dict(settings.features) | (dict(features) if isinstance(features, Mapping) else {})

    def weighted(weights: NDArray) -> Decoding:
        return replace(
            settings, features=tuple((given | dict(zip(names, weights.tolist(), strict=True))).items())
        )

    articles = list(pairs["article"])
    references = list(pairs["references" if "references" in pairs else "summary"])
    seen: list[dict[tuple, tuple]] = [{} for _ in references]
    weights, random = np.array([given.get(name, 0) for name in names], float), np.random.default_rng(seed)
    tried: dict[tuple, float] = {}
    for _ in tqdm(range(rounds), "Tuning", delay=2, leave=False, disable=not progress):
        found = dict(_n_best(summarizer, articles, weighted(weights), names))
        new = [(at, key) for at, entries in found.items() for key in entries if key not in seen[at]]
        gains = gain(
            [articles[at] for at, _ in new], [text for _, (text, _) in new], [references[at] for at, _ in new]
        )
        for (at, key), value in zip(new, gains, strict=True):
            seen[at][key] = *found[at][key], value
        best = [seen[at][next(iter(entries))][-1] for at, entries in found.items()]
        tried[tuple(weights)] = sum(best) / len(references)
        start = np.array(max(tried, key=tried.__getitem__))
        weights = best_weights(_pooled(seen), start, random)
        while tuple(weights) in tried:  # the pool has nothing new to say, so look elsewhere
            weights = (start + random.uniform(-1, 1, len(names)) * _REACH / 2).round(2)

    history = pd.DataFrame(list(tried), columns=names).assign(score=list(tried.values())).rename_axis("round")
    tuned = copy(summarizer)
    tuned.name, tuned.decoding = f"{summarizer.name}+", weighted(start)
    tuned.features, tuned.rules = dict(summarizer.features), list(summarizer.rules)
    return Tuned(tuned, dict(tuned.decoding.features), history)


def _gain(metric: str | Sequence[str] | Mapping[str, float]) -> Callable[[list, list, list], NDArray]:
    """What is to be raised, as a function of articles, outputs and references."""
    names = _known("metric", metric, [*COLUMNS, *METRICS, "support"])
    shares = np.array([metric[name] if isinstance(metric, Mapping) else 1 for name in names], float)
    if not (shares > 0).all():
        raise SummlabError("A metric's weight is not above 0; raise it, or leave that metric out.")
    judge = Judge() if "support" in names else None

    def gain(articles: list, outputs: list, references: list) -> NDArray:
        table = score(outputs, references)
        if judge:
            table["support"] = [100 * overall(verdicts)[0] for verdicts in judge(articles, outputs)]
        return (
            table[[f"{name}_f1" if name in METRICS else name for name in names]].to_numpy()
            @ shares
            / shares.sum()
        )

    return gain


def best_weights(pool: Pool, start: NDArray, random: np.random.Generator) -> NDArray:
    """Line searches from `start`, along each weight and in random directions, for the best mean gain."""
    weights, size = start, len(start)
    for _ in range(_SWEEPS):
        for direction in (*np.eye(size), *random.uniform(-1, 1, (size, size))):
            line = (weights + _STEPS[:, None] * direction).clip(start - _REACH, start + _REACH).round(2)
            chosen = (pool.base[..., None] + pool.values @ line.T).argmax(1)  # (articles, steps)
            gains = np.take_along_axis(pool.gain, chosen, 1).mean(0)
            weights = line[np.argmax(gains - 1e-6 * abs(_STEPS))]  # of equals, the nearest
    return weights


def feature_totals(
    encoded: EncodedBatch, found: Sequence[Sequence[Hypothesis]], features: Sequence[Feature]
) -> NDArray:
    """(batch, hypotheses, features): each feature's sum over the words of each hypothesis."""
    most, specials, beam = max(map(len, found)), encoded.batch.specials, empty_beam(encoded)
    paths = [[specials.start, *each[min(at, len(each) - 1)].tokens] for each in found for at in range(most)]
    words = pad_sequence(list(map(torch.tensor, paths)), True, specials.pad).view(len(found), most, -1)
    words, totals = words.to(encoded.model.device), np.zeros((len(found), most, len(features)))
    rule = Features(encoded.batch.extended, encoded.positions, [("", feature, 1) for feature in features])
    rule.begin(beam)
    kinds = beam.memory["features.words"].masked_fill(beam.memory["features.special"], -1)[:, None]
    for at in range(1, words.shape[-1]):
        beam.tokens, written = words[..., :at], kinds == words[..., at, None]
        totals += (
            torch.stack([each.where(written, 0).sum(-1) for each in rule.bonuses(beam)], -1).cpu().numpy()
        )
    return totals


def _n_best(
    summarizer: Summarizer, articles: list[str], decoding: Decoding, names: list[str]
) -> Iterator[tuple[int, dict[tuple, tuple]]]:
    """Each article's number, and its hypotheses from the best down, as {(text, ids): (base, values)}."""
    weights, model = [dict(decoding.features)[name] for name in names], summarizer.model
    search = Search(summarizer.features, summarizer.rules, summarizer.decoding)
    for part, encoded in read_batches(model, [(article, None) for article in articles], decoding):
        found = search.run(encoded).n_best(decoding.beam)
        totals = feature_totals(encoded, found, [summarizer.features[name] for name in names])
        for row, (at, hypotheses) in enumerate(zip(part, found, strict=True)):
            entries = {}
            for (ids, _, total, stopped, _), sums in zip(hypotheses, totals[row], strict=False):
                if stopped == hypotheses[0].stopped:  # whatever the weights, the others rank last
                    values = sums / ending_of(decoding).scale(max(1, len(ids) + stopped))
                    text = encoded.model.codec.decode(encoded.batch, row, ids, encoded.sources[row], ()).text
                    entries[text, tuple(ids)] = total - values @ weights, values
            yield at, entries


def _pooled(seen: list[dict[tuple, tuple]]) -> Pool:
    lists = [list(entries.values()) for entries in seen if entries]
    most = max(map(len, lists))
    rows = [entries + [(-np.inf, *entries[0][1:])] * (most - len(entries)) for entries in lists]
    return Pool(*(np.array([[entry[part] for entry in row] for row in rows]) for part in range(3)))


def _known(kind: str, given: Any, known: Any) -> list[str]:
    names = [given] if isinstance(given, str) else list(dict.fromkeys(given))
    for name in names or [""]:
        if name not in known:
            raise unknown(kind, name, known)
    return names
