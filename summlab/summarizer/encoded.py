"""A batch of articles as a model has read them."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import torch

from summlab.base.errors import SummlabError
from summlab.models.batch import Batch
from summlab.models.protocol import Model
from summlab.models.sources import encode, example_of, merged, touched, without
from summlab.search.decoding import Decoding
from summlab.search.interface import Memory, State
from summlab.text import Tokens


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
    for source, (_, span) in product(sources, decoding.attend):
        if span[1] > len(source.text) or not touched(source, [span]):
            raise SummlabError(
                f"attend has the span {span}; choose characters of words that the model reads."
            )
    examples = [example_of(model, *pair) for pair in zip(sources, references, strict=True)]
    batch = model.batch(examples)
    return EncodedBatch(model, decoding, sources, ends, references, batch, *encode(model, batch, decoding))
