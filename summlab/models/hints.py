"""What the laptop recipes add to See et al.'s model, so that it need not spend its minutes learning to count.

None of this is in the paper, and `pointer-paper` has none of it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.models.batch import Batch
from summlab.text import PAD

_SENTENCES, _COUNTS, _FIRST_SEEN = 24, 12, 8
_LONGEST_RUN = 3
TRAILS = 2 * (_LONGEST_RUN + 1)


class Placement(nn.Module):
    """Embeds a token's sentence number, its word's count in the article, and where the word first appears."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(_SENTENCES * 2 + _COUNTS * _FIRST_SEEN, width)

    def forward(self, batch: Batch) -> Tensor:
        position = torch.arange(batch.source.shape[1], device=batch.source.device).expand_as(batch.source)
        per_type = torch.zeros_like(batch.types)
        count = per_type.scatter_add(1, batch.type_of, batch.mask.long()).gather(1, batch.type_of)
        first = per_type.scatter_reduce(1, batch.type_of, position, "amin", include_self=False)
        first = first.gather(1, batch.type_of)
        where = batch.sentence.clamp(max=_SENTENCES - 1) * 2 + (first == position)
        first_sentence = batch.sentence.gather(1, first).clamp(max=_FIRST_SEEN - 1)
        what = _SENTENCES * 2 + (count.clamp(1, _COUNTS) - 1) * _FIRST_SEEN + first_sentence
        return self.table(where) + self.table(what)


def extend_trail(trail: Tensor, source: Tensor, previous: Tensor) -> Tensor:
    """Update each source position's trail (batch, beam, src) for one more written word.

    A trail's low bits count how many of the last written words lead straight up to the position, which is how
    a copied phrase would go on. Its high bit says that the position's own word has been written.
    """
    written = source[:, None] == previous[..., None].to(source.dtype)
    run = ((trail & _LONGEST_RUN) + 1).clamp_(max=_LONGEST_RUN) * written
    return (
        F.pad(run[..., :-1], (1, 0))
        | (trail & (_LONGEST_RUN + 1))
        | written.to(trail.dtype) * (_LONGEST_RUN + 1)
    )


class Selector(nn.Module):
    """Guesses which source words and word pairs the summary holds (after Gehrmann et al. 2018)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.word = nn.Linear(width, 2)
        self.sentence = nn.Sequential(nn.Linear(2 * width, width // 2), nn.ReLU(), nn.Linear(width // 2, 2))

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        """(batch, src, 2) logits: that the summary has the word, and that it follows the same word there."""
        numbers = torch.arange(2 * _SENTENCES, device=states.device)
        members = batch.sentence.clamp(max=2 * _SENTENCES - 1)[..., None] == numbers
        members = (members & batch.mask[..., None]).to(states.dtype)
        sizes, sums = members.sum(1)[..., None], members.mT @ states
        sentences = sums / sizes.clamp(min=1)
        article = sums.sum(1, keepdim=True) / sizes.sum(1, keepdim=True)
        return (
            self.word(states) + members @ self.sentence(torch.cat([sentences, sentences * article], -1))
        ).float()

    @staticmethod
    def loss(logits: Tensor, batch: Batch) -> Tensor:
        same = batch.extended[:, :, None] == batch.target.masked_fill(batch.target == PAD, -1)[:, None]
        pair = F.pad((same[:, 1:, 1:] & same[:, :-1, :-1]).any(-1), (1, 0))
        labels = torch.stack([same.any(-1), pair], -1).float()
        losses = F.binary_cross_entropy_with_logits(logits, labels, reduction="none").sum(-1)
        return ((losses * batch.mask).sum(1) / batch.mask.sum(1)).mean()
