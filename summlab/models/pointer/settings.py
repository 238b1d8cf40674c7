"""The pointer-generator's sizes and switches."""

import math
from dataclasses import dataclass
from typing import Literal

from summlab.base.settings import require


@dataclass(frozen=True)
class PointerSettings:
    """The defaults are the paper's."""

    embedding: int = 128
    hidden: int = 256  # of the decoder, and of each direction of the encoder
    attention: int = 512
    pointer: bool = True
    coverage: bool = True
    generates: int | None = None  # generate only this many of the commonest words; the rest can be copied
    tied: bool = False  # share the embeddings with the output layer
    dropout: float = 0.0
    hints: bool = False  # see `hints.Placement` and `hints.HintedPointerGenerator.attention_bias`
    selector: float = 0.0  # the weight of `hints.Selector`'s loss; 0 leaves it out
    init: Literal["paper", "scaled"] = "paper"

    def __post_init__(self) -> None:
        require(self, 1, 16_384, "embedding", "hidden", "attention")
        require(self, 5, math.inf, "generates")
        require(self, 0, 0.99, "dropout")
        require(self, 0, math.inf, "selector")
