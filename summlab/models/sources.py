"""An article's tokens as a model is given them: merged into its units, partly hidden, or attended to."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.models.batch import Batch, Example
from summlab.models.protocol import Model
from summlab.search.decoding import Decoding
from summlab.search.interface import Memory, State
from summlab.text import Tokens, summary_words, tokenize


def encode(model: Model, batch: Batch, decoding: Decoding) -> tuple[Memory, State]:
    """Encode a batch, and apply the decoding settings that act inside the model."""
    memory, state = model.encode(batch)
    memory = model.steer(memory, decoding)
    attended = {
        step: model.restrict_attention(memory, _columns(model, batch, span)) for step, span in decoding.attend
    }
    return memory | {"attended": attended} if attended else memory, state


def _columns(model: Model, batch: Batch, span: tuple[int, int]) -> Tensor:
    """(batch, 1, src): the attention's columns that a span touches, or all of them if the span is hidden."""
    rows = []
    for example in batch.examples:
        assert example.article is not None
        words = set(touched(example.article, [span]))
        units = model.codec.units(example)
        rows.append(torch.tensor([not words or not words.isdisjoint(range(*unit)) for unit in units]))
    return pad_sequence(rows, True)[:, None].to(model.device)


def example_of(model: Model, source: Tokens, reference: str | None) -> Example:
    summary = tokenize(reference or "", lines=True) if model.reads_text else None
    target = summary_words(reference or "") if summary is None else summary.words
    example = Example(source.words, source.sentence_starts, target, article=source, summary=summary)
    return example.cut(len(source.words), limits.OUTPUT_TOKENS)


def merged(source: Tokens, units: list[tuple[int, int]]) -> Tokens:
    """A token for each of these stretches of tokens."""
    if len(units) == len(source.words):
        return source
    openers = set(source.sentence_starts)
    return replace(
        source,
        words=[" ".join(source.words[start:end]) for start, end in units],
        spans=[(source.spans[start][0], source.spans[end - 1][1]) for start, end in units],
        sentence_starts=[at for at, (start, _) in enumerate(units) if start in openers],
    )


def touched(source: Tokens, spans: Sequence[tuple[int, int]]) -> list[int]:
    """In order, the tokens that share a character with any of the spans."""
    found: set[int] = set()
    for low, high in spans:
        first = bisect_right(source.spans, low, key=itemgetter(1))
        found.update(range(first, bisect_left(source.spans, high, key=itemgetter(0))))
    return sorted(found)


def without(source: Tokens, gone: Sequence[int]) -> Tokens:
    """The model reads the rest as if these tokens had never been there."""
    words, spans = list(source.words), list(source.spans)
    for at in reversed(gone):
        del words[at], spans[at]
    if not words:
        raise SummlabError("All that the model would read is hidden; show some of the article.")
    starts = {start - bisect_left(gone, start) for start in source.sentence_starts} - {len(words)}
    return replace(source, words=words, spans=spans, sentence_starts=sorted(starts))
