"""Which pairs each step trains on. The seed and the step alone decide, so a resumed run repeats them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from summlab.corpora import Corpus
from summlab.models.batch import Example
from summlab.text import tokenize
from summlab.text.articles import article_tokens
from summlab.training.tokenised import Tokenised

_SIDES = ["article", "summary"]
_WORD_CHARACTERS = 4  # about; lengths only sort pairs into batches
_POOL = 100  # batches' worth of pairs that are sorted together, as in See et al.
_SOURCE_BUCKET = 50  # within sources this alike in length, pairs are sorted by their targets


@dataclass
class Texts(Sequence[Example]):
    """A split as it was typed, for a model with a tokenizer of its own. It is held in memory."""

    pairs: pa.Table
    source_length: int
    counts: dict[str, int] = field(default_factory=dict)  # it chooses no vocabulary

    @classmethod
    def of(cls, corpus: Corpus, split: str, source_length: int, progress: bool = False) -> "Texts":
        batches = [batch.select(_SIDES) for batch in corpus.batches(split)]
        return cls(pa.Table.from_batches(batches), source_length)

    @property
    def lengths(self) -> np.ndarray:
        sizes = np.stack([compute.utf8_length(self.pairs[side]).to_numpy() for side in _SIDES], 1)
        return (sizes // _WORD_CHARACTERS).clip(max=self.source_length)

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return replace(self, pairs=self.pairs[index])
        article, summary = (self.pairs[side][int(index)].as_py() for side in _SIDES)
        source, target = article_tokens(article, self.source_length), tokenize(summary, lines=True)
        return Example(source.words, source.sentence_starts, target.words, article=source, summary=target)


Pairs = Tokenised | Texts


class Batches:
    def __init__(self, data: Pairs, size: int, seed: int, processes: int = 1) -> None:
        self.data, self.seed = data, seed
        self.size = max(1, min(size, len(data) // processes)) * processes
        self._epoch, self._order = -1, np.zeros((0, 0), np.int64)

    def at(self, step: int) -> Sequence[int]:
        epoch, place = divmod(step, max(1, len(self.data) // self.size))
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._shuffled(epoch)
        return self._order[place].tolist()

    def _shuffled(self, epoch: int) -> np.ndarray:
        """(batches, size). The few pairs left over are others in each epoch."""
        random = np.random.default_rng([self.seed, epoch])
        order = np.resize(random.permutation(len(self.data)), max(1, len(self.data) // self.size) * self.size)
        source, target = self.data.lengths[order].T
        pool = np.arange(len(order)) // (_POOL * self.size)
        return random.permutation(
            order[np.lexsort((target, source // _SOURCE_BUCKET, pool))].reshape(-1, self.size)
        )


def validation_batches(data: Pairs, count: int, size: int) -> list[list[Example]]:
    """`count` pairs from all through a split, in batches of like length."""
    chosen = np.linspace(0, len(data) - 1, min(count, len(data))).astype(int)
    examples = sorted((data[index] for index in chosen), key=lambda example: len(example.target))
    return [examples[start : start + size] for start in range(0, len(examples), size)]
