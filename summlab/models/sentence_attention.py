"""The feed-forward paper's refined extension (section 7.2): write words, and attend over sentences.

Both of its extensions read an article as a sequence of frozen sentence vectors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError
from summlab.embeddings.sentences import load_sentence_encoder
from summlab.embeddings.sentences.loading import SHIPPED, settled
from summlab.models.batch import Batch, Example
from summlab.models.feedforward import FeedForward, FeedForwardSettings
from summlab.text import Vocabulary

_REMEMBERED_BYTES = 2**29


@lru_cache(3)
def _remembered(_fingerprint: str, _device: torch.device) -> dict[str, Tensor]:
    """An encoder's vectors so far, which later epochs and other seeds need again."""
    return {}


class SentenceVectors(nn.Module):
    """The paper's F. A run stores the projection and the encoder's fingerprint, but not the encoder."""

    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        self.encoder = load_sentence_encoder(name, device="cpu")
        self.fingerprint = nn.Buffer(torch.tensor(list(self.encoder.fingerprint.encode()), dtype=torch.uint8))
        self.projection = nn.Linear(self.encoder.width, width)

    def forward(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """(batch, sentences, width), zero at padding, and the mask (batch, sentences)."""
        vectors, mask = self.frozen(examples)
        return self.projection(F.layer_norm(vectors, vectors.shape[2:])) * mask[..., None], mask

    def frozen(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """The same before the projection."""
        if self.encoder.device != self.fingerprint.device:
            self.encoder.to(self.fingerprint.device)
        known = _remembered(self.encoder.fingerprint, self.encoder.device)
        articles = [[" ".join(words) for words in example.sentences] for example in examples]
        if len(known) * self.encoder.width * 4 > _REMEMBERED_BYTES:
            known.clear()
        new = list(dict.fromkeys(text for article in articles for text in article if text not in known))
        known.update(zip(new, self.encoder.encode(new), strict=True))
        rows = [torch.stack([known[text] for text in article]) for article in articles]
        return pad_sequence(rows, True), pad_sequence(
            [row.new_ones(len(row), dtype=torch.bool) for row in rows], True
        )

    def _load_from_state_dict(self, weights: dict[str, Tensor], prefix: str, *others: Any) -> None:
        stored = weights.get(f"{prefix}fingerprint")
        if stored is not None and stored.tolist() != self.fingerprint.tolist():
            raise SummlabError(
                f"The sentence encoder {self.encoder.name} is not the one that this model was trained on; "
                "restore that one, or train the model again."
            )
        super()._load_from_state_dict(weights, prefix, *others)


@dataclass(frozen=True)
class SentenceAttentionSettings(FeedForwardSettings):
    sentence_encoder: str = SHIPPED

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "sentence_encoder", settled(self.sentence_encoder))
        if self.copy_unknown:
            raise SummlabError("This model sees no source words to copy; set copy_unknown=false.")
        if self.phrases:
            raise SummlabError("Phrases would change what the sentence encoder reads; set phrases=0.")
        if self.encoder == "none":
            raise SummlabError("With encoder=none no sentence is read; use a feedforward preset for that.")


class SentenceAttention(FeedForward):
    """Rush's model, with sentence vectors in the place of the article's word embeddings."""

    def __init__(self, settings: SentenceAttentionSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.codec.unit = "sentence"
        self.sentences = SentenceVectors(settings.sentence_encoder, settings.embedding)
        if settings.tied:  # a sentence's vector does not start out as any word's, so favour none by it
            self.output.weight.detach()[:, settings.hidden :] *= 0.1
        if len(self.tables) > 1:
            self.tables[1].requires_grad_(False)  # F, which nothing reads here

    def embed_source(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.sentences(batch.examples)
