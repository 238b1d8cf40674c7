"""What every frozen encoder offers, of words or of sentences."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.base import limits
from summlab.base.errors import SummlabError, unknown
from summlab.base.hardware import Device, choose_device, has_bfloat16

PRECISIONS = ("float32", "bfloat16", "fastest")


class Frozen:
    """A frozen encoder. It is no `nn.Module`, so a model that holds one neither saves nor trains it."""

    name: str  # what its loader opens it by
    width: int
    fingerprint: str  # of the weights, wherever they lie and in whatever precision they run
    device: torch.device
    _model: Any

    def to(self, device: Device) -> Self:
        """Move to a device, in place."""
        self.device = choose_device(device)
        self._model.to(self.device)
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {self.width} wide, on {self.device}>"

    def __deepcopy__(self, memo: object) -> Self:
        """Copies of a model share its frozen encoder."""
        return self


class Embedder(Frozen, ABC):
    """Gives each word a vector in each layer."""

    layers: int
    precision: str

    def embed(self, sentences: Iterable[Sequence[str]], *, batch_tokens: int = 4096) -> list[Tensor]:
        """A float32 tensor (layers, tokens, width) for each sentence, which depends on that sentence alone.

        Sentences of like length run together, about `batch_tokens` tokens at a time.
        """
        given = check_sentences(sentences)
        vectors = [torch.zeros(self.layers, 0, self.width, device=self.device)] * len(given)
        with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            for batch in batches([len(sentence) for sentence in given], batch_tokens):
                for index, layers in zip(batch, self._embed([given[index] for index in batch]), strict=True):
                    # A copy, so that keeping or saving one sentence does not keep its whole batch.
                    vectors[index] = layers.clone(memory_format=torch.contiguous_format)
        return vectors

    @abstractmethod
    def _embed(self, sentences: list[Sequence[str]]) -> Sequence[Tensor]:
        """`embed` for one batch, in which no sentence is empty."""


def check_sentences(sentences: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    """Refuse text that has not been split, which would otherwise be embedded letter by letter."""
    with suppress(TypeError):
        given = [words if isinstance(words, str) else list(words) for words in sentences]
        are_lists = not any(isinstance(each, str) for each in (sentences, *given))
        if are_lists and all(isinstance(word, str) for words in given for word in words):
            return list(given)
    raise SummlabError("Give a list of sentences, each a list of words, as summlab.text.tokenize gives.")


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """The indices of all but the empty sequences, longest first, about `budget` tokens at a time."""
    batch: list[int] = []
    tokens = 0
    for index in sorted(filter(lengths.__getitem__, range(len(lengths))), key=lambda index: -lengths[index]):
        if batch and tokens + lengths[index] > budget:
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += lengths[index]
    if batch:
        yield batch


def fingerprint(model: nn.Module, settings: object) -> str:
    """A digest of a model's weights, and of whatever else decides its vectors."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for values in model.parameters():
        digest.update(values.detach().cpu().flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()[:32]


def check_matrices(name: object, weights: Iterable[tuple[str, Tensor]]) -> None:
    """Refuse weights that an interrupted download or copy has left as zeros, or that are not finite."""
    for key, values in weights:
        if values.ndim > 1 and not (values.any() and values.isfinite().all()):
            raise SummlabError(f"{name} is damaged ({key} is all zeros, or not finite); get it again.")


def choose_precision(precision: str, device: torch.device) -> str:
    """The precision to run in. It is float32 where the hardware would only emulate bfloat16, slowly."""
    if precision not in PRECISIONS:
        raise unknown("precision", precision, PRECISIONS)
    return "bfloat16" if precision != "float32" and has_bfloat16(device) else "float32"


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

    def neighbours(self, queries: Iterable[str], sentences: Iterable[str], count: int = 5) -> Any:
        """One query's or each one's `count` nearest `sentences` by cosine; `row` is the place among them."""
        import pandas as pd  # summarizing need not wait for it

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
