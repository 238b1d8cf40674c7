"""What only a trace says about an output, reduced to a few values so that the trace need not be kept."""

from collections.abc import Iterable
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from summlab.analysis.causes import COPIED_RUN, agreement_by_step, source_hits
from summlab.base.errors import SummlabError
from summlab.scoring.words import content_words
from summlab.text import tokenize
from summlab.text.fragments import Overlap
from summlab.text.sentences import ENDS
from summlab.trace import Trace, origins_by_step, words_read

KINDS = ("starts a sentence", "continues a copy", "jumps elsewhere", "was not read", "ends a sentence")


def token_table(traces: Iterable[Trace]) -> pd.DataFrame:
    """A row for each token that the traces wrote: its `kind`, and the figures that its trace has for it."""
    tables = [_tokens(trace).assign(trace=number) for number, trace in enumerate(traces)]
    if not tables:
        raise SummlabError("There are no traces to put in a table; give at least one.")
    return pd.concat(tables, ignore_index=True)


def alignment(trace: Trace, pointed: np.ndarray | None = None) -> float:
    """Of the words in copied runs of three or more, the share whose source is the unit `pointed` at.

    By default that is the most attended. A run that the article has several times may come from any of them.
    """
    if pointed is None:
        if trace.attention is None:
            raise SummlabError("This trace has no attention to align; use a model that attends.")
        pointed = trace.attention.argmax(1)
    hits = source_hits(trace, np.asarray(pointed))
    return float(hits.mean()) if hits.size else nan


def source_positions(article: str, summary: str, bins: int) -> np.ndarray:
    """(bins,): the share of the summary's copied words that come from each equal stretch of the article.

    A run that the article has several times is shared among its places. All are NaN if nothing was copied.
    """
    source, counts = tokenize(article).words, np.zeros(bins)
    for _, length, origins in Overlap(tokenize(summary).words, source).fragments():
        if length >= COPIED_RUN:
            places = np.add.outer(origins, np.arange(length)) + 0.5
            counts += np.histogram(places, bins, (0, len(source)))[0] / len(origins)
    return counts / (counts.sum() or nan)


def trace_columns(trace: Trace) -> dict[str, Any]:
    """A column for each thing that this system recorded; a baseline has none."""
    per_word = {"p_gen": trace.p_gen, "copy_share": trace.copy_share}
    columns: dict[str, Any] = {
        f"mean_{name}": float(values.mean()) if values.size else nan
        for name, values in per_word.items()
        if values is not None
    }
    if trace.attention is not None:
        # The centre of all attention, from 0 at the article's first character to 1 at its last.
        weights, middles = trace.attention.sum(axis=0), [(start + end) / 2 for start, end in trace.spans]
        columns["attention_position"] = float(weights @ middles / (weights.sum() * len(trace.article) or nan))
    if trace.attention is not None or trace.score is not None:
        columns["truncated_at"] = nan if trace.truncated_at is None else float(trace.truncated_at)
    if trace.unknown is not None and trace.reference is not None:
        missing = set(trace.unknown).difference(words_read(trace)[0])
        wanted = dict.fromkeys(tokenize(trace.reference).words)
        columns["unreachable_words"] = " ".join(word for word in wanted if word in missing)
        content = content_words(wanted)
        columns["unreachable_share"] = len(missing.intersection(content)) / max(len(content), 1)
    scores = {"output_score": trace.score, "reference_score": trace.reference_score}
    return columns | {name: score for name, score in scores.items() if score is not None}


def _tokens(trace: Trace) -> pd.DataFrame:
    origins = origins_by_step(trace)
    steps = range(len(origins))

    def kind(step: int) -> str:
        starts, continues, jumps, unread, ends = KINDS
        if trace.output[step] in ENDS:
            return ends
        if step == 0 or trace.summary[trace.output_spans[step][0] - 1] == "\n":
            return starts
        if (origin := origins[step]) is None:
            return unread
        return continues if origins[step - 1] == origin - len(trace.output[step - 1].split()) else jumps

    figures = {name: getattr(trace, name) for name in ("p_gen", "copy_share", "log_prob", "entropy")}
    if trace.attention is not None and (coverage := trace.coverage) is not None:
        figures["coverage_loss"] = np.minimum(trace.attention, coverage).sum(axis=1)
        if trace.influence is not None:
            figures |= {"influence": np.fmax.reduce(trace.influence, 1), "agrees": agreement_by_step(trace)}
    table = pd.DataFrame(
        {"step": steps, "word": trace.output, "kind": pd.Categorical([*map(kind, steps)], KINDS)}
    )
    return table.assign(**{name: values for name, values in figures.items() if values is not None})
