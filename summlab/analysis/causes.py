"""Attention beside influence: whether a model looked at what its words depended on."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from summlab.base.errors import SummlabError
from summlab.text.fragments import Overlap
from summlab.text.spelling import spelled
from summlab.trace import Trace, words_read, words_written

if TYPE_CHECKING:
    import pandas as pd

LEAST_CAUSE = 0.01  # a smaller fall in probability is no cause to agree with
COPIED_RUN = 3  # words in a row; shorter matches happen by chance
_NEARLY = 0.9  # of the greatest influence: two spans that each take a word to zero are both its cause


def unit_ranges(trace: Trace) -> np.ndarray:
    """(spans, 2): the first and the last source unit that each span of influence touches."""
    units, spans = np.array(trace.spans), np.array(trace.influence_spans)
    first, end = units[:, 1].searchsorted(spans[:, 0], "right"), units[:, 0].searchsorted(spans[:, 1])
    return np.stack([first, end - 1], 1).clip(0, len(units) - 1)


def span_attention(trace: Trace) -> np.ndarray:
    """(output, spans): the attention on what each column of influence hid."""
    if trace.influence is None or trace.attention is None:
        raise SummlabError("That needs attention and influence; call explain on a model's summary first.")
    (first, last), totals = unit_ranges(trace).T, np.pad(trace.attention.cumsum(1, float), ((0, 0), (1, 0)))
    groups, summed = _groups(trace), np.zeros(trace.influence.shape)
    np.add.at(summed.T, groups, (totals[:, last + 1] - totals[:, first]).T)
    return summed[:, groups]


def agreement_by_step(trace: Trace) -> np.ndarray:
    """(output,): 1 where the most attended span is the word's cause, and 0 where another span is.

    It is NaN where no measured span is a cause, and where the most attended span was not measured.
    """
    attention, influence = span_attention(trace), np.asarray(trace.influence)
    most_attended = attention >= attention.max(1, keepdims=True) - 1e-9
    attended = np.fmax.reduce(np.where(most_attended, influence, np.nan), 1)  # fmax passes over NaN
    best = np.fmax.reduce(influence, 1)
    return np.where((best >= LEAST_CAUSE) & ~np.isnan(attended), attended >= _NEARLY * best, np.nan)


def source_hits(trace: Trace, pointed: np.ndarray) -> np.ndarray:
    """For each word in a copied run of three or more, whether the source unit `pointed` at is its source.

    `pointed` is (output, ...). A run that the article has several times may come from any of them.
    """
    (read, units), (written, steps) = words_read(trace), words_written(trace)
    hits = [
        np.isin(pointed[steps[start + offset]], [units[origin + offset] for origin in origins])
        for start, length, origins in Overlap(written, read).fragments()
        for offset in range(length * (length >= COPIED_RUN))
    ]
    return np.reshape(hits, (len(hits), *pointed.shape[1:]))


def deletion_curves(model: Any, summaries: Iterable[Any], most: int = 4, words: int = 6) -> "pd.DataFrame":
    """A word's probability as its 0 to `most` best spans are hidden together: best by attention, by
    influence, or at random. The sooner it falls, the better that ranking explains.

    There is a row for each explained summary and number `hidden`, with the mean over `words` random words.
    Spans that were not measured rank last by influence.
    """
    import pandas as pd  # which the explorer does without

    random, tables = np.random.default_rng(0), []
    for summary in summaries:
        trace = summary.trace
        rankings = {"attention": span_attention(trace), "influence": trace.influence}
        groups, spans = _groups(trace), np.array(trace.influence_spans)
        distinct = np.unique(groups)
        rankings["random"] = random.random(trace.influence.shape)
        steps = random.permutation(len(trace.output))[:words]
        hidings = [
            spans[
                np.isin(groups, distinct[np.argsort(-scores[step, distinct], kind="stable")[:count]])
            ].tolist()
            for scores in rankings.values()
            for count in range(1, most + 1)
            for step in steps
        ]
        whole, *found = model._occlusion(summary).probabilities([[], *hidings])
        by_step = np.reshape(found, (len(rankings), most, len(steps), -1))[:, :, range(len(steps)), steps]
        curves = np.pad(by_step.mean(2).T, ((1, 0), (0, 0)), constant_values=whole[steps].mean())
        tables.append(pd.DataFrame(curves, columns=list(rankings)))
    if not tables:
        raise SummlabError("There are no summaries to delete from; give at least one.")
    return pd.concat(dict(enumerate(tables)), names=["summary", "hidden"])


def _groups(trace: Trace) -> np.ndarray:
    """For each span, the first of those that were hidden with it."""
    spans = trace.influence_spans or []
    words = [spelled(trace.article[start:end]).lower() for start, end in spans]
    first: dict[str, int] = {}
    together = trace.influence_by == "occurrences"
    return np.array([first.setdefault(word, at) if together else at for at, word in enumerate(words)])
