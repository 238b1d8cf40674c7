"""Tokenised pairs as tensors.

Shapes throughout the models are written with `batch`, `beam`, `src` (source tokens), `tgt` (target tokens),
`types` (an article's distinct words) and `words` (the extended vocabulary).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, count, pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.search.interface import Specials
from summlab.text import PAD, STOP, UNK, Tokens, Vocabulary


@dataclass(frozen=True)
class Example:
    source: list[str]
    sentence_starts: list[int]
    target: list[str] = field(default_factory=list)
    stops: bool = True  # False for a target that was cut short, which gets no stop token
    # For a model with a tokenizer of its own: the two as they were typed, of which as many words count.
    article: Tokens | None = field(default=None, compare=False, repr=False)
    summary: Tokens | None = field(default=None, compare=False, repr=False)

    @property
    def sentences(self) -> list[list[str]]:
        return [self.source[a:b] for a, b in pairwise([*self.sentence_starts, len(self.source)])]

    def cut(self, source_length: int, target_length: int) -> "Example":
        starts = [start for start in self.sentence_starts if start < source_length]
        stops = self.stops and len(self.target) < target_length
        source, target = self.source[:source_length], self.target[:target_length]
        return Example(source, starts, target, stops, self.article, self.summary)


@dataclass(frozen=True)
class Batch:
    """A model writes *extended* ids: first the words it can generate, then each article's other words."""

    examples: Sequence[Example]
    generated: list[str]  # the words behind the shared ids
    extras: list[list[str]]  # each article's words behind the ids that follow
    source: Tensor  # (batch, src) vocabulary ids
    mask: Tensor  # (batch, src) False at padding
    sentence: Tensor  # (batch, src) which sentence a token is in
    types: Tensor  # (batch, types) extended ids of an article's distinct words
    type_of: Tensor  # (batch, src) each token's place in `types`
    extra_ids: Tensor  # (batch, most extras) vocabulary ids of `extras`: UNK where there is none
    target: Tensor  # (batch, tgt) extended ids, ending in STOP
    target_mask: Tensor  # (batch, tgt)
    specials: Specials = field(default_factory=Specials)

    @classmethod
    def of_ids(
        cls,
        examples: Sequence[Example],
        tokens: list[str],
        specials: Specials,
        sources: Sequence[list[int]],
        targets: Sequence[list[int]],
    ) -> "Batch":
        """For a model that numbers its own `tokens` and copies none. The stop token is added here."""
        targets = [ids + [specials.stop] * each.stops for ids, each in zip(targets, examples, strict=True)]
        source, target = (_padded(rows, specials.pad) for rows in (sources, targets))
        mask, target_mask = (_padded([[1] * len(ids) for ids in rows], 0) > 0 for rows in (sources, targets))
        places = torch.arange(source.shape[1]).expand_as(source)
        words = source, mask, torch.zeros_like(source), source, places, source[:, :0]
        return cls(examples, tokens, [[] for _ in examples], *words, target, target_mask, specials)

    @classmethod
    def of(cls, examples: Sequence[Example], vocabulary: Vocabulary, generates: int, copies: bool) -> "Batch":
        """For a model that generates the first `generates` words of the vocabulary, and perhaps copies."""
        columns: dict[str, list] = {name: [] for name in ("types", "type_of", "source", "target")}
        extras = []
        for example in examples:  # few loops are in Python, or a GPU would wait for them
            places = dict(zip(dict.fromkeys(example.source), count(), strict=False))
            known = np.array(vocabulary.encode(places), np.int64)
            rare = (known == UNK) | (known >= generates)
            extras.append(list(compress(places, rare.tolist())) if copies else [])
            type_of = np.fromiter(map(places.__getitem__, example.source), np.int64, len(example.source))
            columns["type_of"].append(type_of)
            columns["source"].append(known[type_of])
            columns["types"].append(np.where(rare, generates - 1 + rare.cumsum() if copies else UNK, known))
            extended = dict(zip(extras[-1], count(generates), strict=False))
            written = _extend(example.target, vocabulary, generates, extended)
            columns["target"].append(written + [STOP] * example.stops)
        starts = np.zeros((len(examples), max(len(example.source) for example in examples)), np.int64)
        for row, example in zip(starts, examples, strict=True):
            row[example.sentence_starts[1:]] = 1
        source, target = _padded(columns["source"], PAD), _padded(columns["target"], PAD)
        return cls(
            examples=examples,
            generated=vocabulary.words[:generates],
            extras=extras,
            source=source,
            mask=source != PAD,
            sentence=torch.from_numpy(starts.cumsum(1)),
            types=_padded(columns["types"], PAD),
            type_of=_padded(columns["type_of"], 0),
            extra_ids=_padded([vocabulary.encode(words) for words in extras], UNK),
            target=target,
            target_mask=target != PAD,
        )

    @property
    def extended(self) -> Tensor:
        """(batch, src): the source in extended ids."""
        return self.types.gather(1, self.type_of).masked_fill(~self.mask, self.specials.pad)

    @property
    def previous(self) -> Tensor:
        """(batch, tgt): what the decoder reads when the target is forced."""
        return F.pad(self.target[:, :-1], (1, 0), value=self.specials.start)

    def word(self, row: int, extended_id: int) -> str:
        extra = extended_id - len(self.generated)
        return self.generated[extended_id] if extra < 0 else self.extras[row][extra]

    def to(self, device: torch.device) -> "Batch":
        moved: dict = {
            name: value.to(device) for name, value in vars(self).items() if isinstance(value, Tensor)
        }
        return replace(self, **moved)


def _extend(words: list[str], vocabulary: Vocabulary, generates: int, extended: dict[str, int]) -> list[int]:
    ids = vocabulary.encode(words)
    return [
        at if UNK < at < generates else extended.get(word, UNK) for word, at in zip(words, ids, strict=True)
    ]


def _padded(rows: Sequence[Sequence[int]], fill: int) -> Tensor:
    table = np.full((len(rows), max(1, *map(len, rows))), fill, np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table)
