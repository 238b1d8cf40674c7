"""An article as a sequence of frozen sentence vectors, which is what both of the paper's extensions read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError
from summlab.embeddings.sentences import load_sentence_encoder
from summlab.models.batch import Example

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
