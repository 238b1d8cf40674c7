"""What every sentence encoder offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.embeddings.embedder import Frozen, batches


class SentenceEncoder(Frozen, ABC):
    """Gives each sentence one vector."""

    _number: Callable[[str], list[int]]  # a sentence in the encoder's own tokens

    def encode(self, sentences: Iterable[str]) -> Tensor:
        """(sentences, width) in float32. A row depends on its sentence alone, and is zero for a blank one."""
        texts = _checked(sentences)
        ids = [self._number(text) if text.strip() else [] for text in texts]
        if (longest := max(map(len, ids), default=0)) > limits.SOURCE_TOKENS:
            raise SummlabError(f"A sentence has {longest:,} tokens; the limit is {limits.SOURCE_TOKENS:,}.")
        vectors = torch.zeros(len(ids), self.width, device=self.device)
        with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            for batch in batches([len(row) for row in ids], 768 if self.device.type == "cpu" else 4096):
                vectors[batch] = self._encode([ids[index] for index in batch])
        return vectors

    def neighbours(self, queries: Iterable[str], sentences: Iterable[str], count: int = 5) -> pd.DataFrame:
        """One query's or each one's `count` nearest `sentences` by cosine; `row` is the place among them."""
        asked, among = _checked([queries] if isinstance(queries, str) else queries), _checked(sentences)
        keys, found = F.normalize(self.encode(among)), []
        for query, vector in zip(asked, F.normalize(self.encode(asked)), strict=True):
            cosines, rows = (keys @ vector).topk(max(0, min(count, len(among))))
            for rank, (cosine, row) in enumerate(zip(cosines.tolist(), rows.tolist(), strict=True), 1):
                found.append((query, rank, among[row], cosine, row))
        return pd.DataFrame(found, columns=["query", "rank", "sentence", "cosine", "row"])

    @abstractmethod
    def _encode(self, sentences: Sequence[list[int]]) -> Tensor:
        """`encode` for one batch, in which no sentence is empty."""


def _checked(sentences: Iterable[str]) -> list[str]:
    """Refuse one text, which would be encoded letter by letter, and lists of words."""
    texts = list(sentences)
    if isinstance(sentences, str) or not all(isinstance(text, str) for text in texts):
        raise SummlabError("Give a list of sentences, each a string, as summlab.text.split_sentences gives.")
    return texts
