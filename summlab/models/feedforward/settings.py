"""The feed-forward model's sizes and switches."""

import math
from dataclasses import dataclass
from typing import Literal

from summlab.base.errors import SummlabError
from summlab.base.settings import require


@dataclass(frozen=True)
class FeedForwardSettings:
    """The defaults are the paper's, except that the embeddings are learned."""

    encoder: Literal["none", "bag", "convolutional", "attention"] = "attention"
    embedding: int = 300  # D
    hidden: int = 1_000  # H
    context: int = 5  # C
    window: int = 2  # Q: the words on each side, in smoothing and in a convolution
    layers: int = 3  # L, of the convolutional encoder
    vectors: str | None = None  # start the embeddings from this GloVe name or text file
    freeze: bool = False  # keep them as they start
    l2: float = 0.0  # times the sum of the squares of the trained matrices, is added to the loss
    phrases: int = 0  # so many collocations become single tokens
    # None of these is in the paper.
    tied: bool = False  # one table serves as E, F and G, and as the output layer
    dropout: float = 0.0
    hints: bool = False  # attention sees positions, and learns the shape of its window
    copy_unknown: bool = False  # attention shares UNK's probability among the article's unknown words

    def __post_init__(self) -> None:
        require(self, 1, 16_384, "embedding", "hidden")
        require(self, 1, 64, "context", "layers")
        require(self, 0, 64, "window")
        require(self, 0, math.inf, "l2", "phrases")
        require(self, 0, 0.99, "dropout")
        if self.freeze and not self.vectors:
            raise SummlabError(
                "freeze keeps pretrained vectors as they are; name vectors, or set freeze=false."
            )
        if self.copy_unknown and self.encoder != "attention":
            raise SummlabError(f"encoder={self.encoder} has no attention to copy by; set copy_unknown=false.")
