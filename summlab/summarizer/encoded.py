"""A batch of articles as a model has read them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import torch

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.models.batch import Batch, Example
from summlab.models.protocol import Model
from summlab.search.decoding import Decoding
from summlab.search.interface import Memory, State
from summlab.text import Tokens, summary_words, tokenize


class EncodedBatch(NamedTuple):
    model: Model
    decoding: Decoding
    sources: list[Tokens]  # without what was hidden
    ends: list[int | None]  # the character where reading stopped, if before the article's end
    references: Sequence[str | None]
    batch: Batch  # its targets are the references
    memory: Memory
    state: State

    @property
    def positions(self) -> list[Tokens]:
        """The sources with a token for each column of `batch.extended`, which may be a phrase or a piece."""
        pairs = zip(self.sources, self.batch.examples, strict=True)
        return [merged(source, self.model.codec.positions(example)) for source, example in pairs]


def read_batches(
    model: Model, pairs: Sequence[tuple[str, str | None]], decoding: Decoding
) -> Iterator[tuple[list[int], EncodedBatch]]:
    """Articles and references in batches of like length, with their numbers. Empty articles are left out."""
    model = model.with_decoding(decoding)
    sources = [model.codec.read(article, decoding.source_length) for article, _ in pairs]
    # Most articles are cut to one length, and a batch is forced as far as its longest reference.
    order = [at for at, source in enumerate(sources) if source.words]
    order.sort(key=lambda at: (len(sources[at].words), len(pairs[at][1] or "")))
    part: list[int] = []
    for at in order:
        part.append(at)
        if at == order[-1] or len(part) >= model.articles_at_once(len(sources[at].words), decoding):
            yield part, read(model, [sources[at] for at in part], [pairs[at][1] for at in part], decoding)
            part = []


@torch.no_grad()
def read(
    model: Model, sources: list[Tokens], references: Sequence[str | None], decoding: Decoding
) -> EncodedBatch:
    ends = [source.spans[-1][1] if source.truncated else None for source in sources]
    if decoding.hide:
        sources = [without(source, touched(source, decoding.hide)) for source in sources]
    examples = [example_of(model, *pair) for pair in zip(sources, references, strict=True)]
    batch = model.batch(examples)
    memory, state = model.encode(batch)
    return EncodedBatch(
        model, decoding, sources, ends, references, batch, model.steer(memory, decoding), state
    )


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
        if not 0 <= low <= high:
            raise SummlabError(f"hide has the span ({low}, {high}); give (start, end) in characters, from 0.")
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
