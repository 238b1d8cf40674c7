"""A Neural Attention Model for Abstractive Sentence Summarization (Rush, Chopra and Weston 2015), section 3.

The order and the symbols are the paper's, which does not number these equations. To try a change, override a
method in a subclass of `FeedForward`: the faster code that stands in for it then stands down.
"""

import math
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.base.errors import SummlabError
from summlab.base.settings import require
from summlab.models.batch import Batch
from summlab.models.protocol import Model
from summlab.search.interface import Memory, State, Step
from summlab.text import START, UNK, Vocabulary

DEVIATION = 0.3  # of a new embedding's numbers
_E, _F, _G = range(3)  # the tables that embed the context, the article, and the context for attention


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


# 3.1 The neural language model. Its loss, of section 3.3, is `Model.loss_terms`: the negative log-likelihood.


class PaperFeedForward(Model):
    settings: FeedForwardSettings

    def __init__(self, settings: FeedForwardSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self._add_layers(Attentive, {"none": 1, "attention": 3}.get(settings.encoder, 2), len(vocabulary))
        self.bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.dropout = nn.Dropout(settings.dropout)  # 0 in the paper

    def _add_layers(self, attentive: type["Attentive"], tables: int, outputs: int) -> None:
        settings, width, words = self.settings, self.settings.embedding, len(self.vocabulary)
        self.encoder: BagOfWords | Convolutional | Attentive | None = None
        if settings.encoder == "bag":
            self.encoder = BagOfWords()
        elif settings.encoder == "convolutional":
            self.encoder = Convolutional(width, settings.window, settings.layers)
        elif settings.encoder == "attention":
            self.encoder = attentive(width, settings.context, settings.window)
        self.tables = nn.ParameterList(torch.randn(words, width) * DEVIATION for _ in range(tables))
        self.hidden = nn.Linear(settings.context * width, settings.hidden)  # U
        inputs = settings.hidden + (width if self.encoder else 0)
        self.output = nn.Linear(inputs, outputs, bias=False)  # V and W side by side

    def _known(self, words: Tensor) -> Tensor:
        return words.where(words < self.generates, UNK)

    def _embed(self, words: Tensor, table: int) -> Tensor:
        return F.embedding(self._known(words), self.tables[table % len(self.tables)])

    def embed_source(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """x̃ = F x, zero at padding; and the mask."""
        return self._embed(batch.source, _F) * batch.mask[..., None], batch.mask

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        y_c = batch.source.new_full((len(batch.source), 1, self.settings.context), START)
        return self.encoder.read(*self.embed_source(batch)) if self.encoder else {}, {"context": y_c}

    def output_features(self, memory: Memory, y_c: Tensor) -> tuple[Tensor, Tensor | None]:
        """[h, enc(x, y_c)] and the attention, for contexts (batch, beam, C). h = tanh(U ỹ_c), ỹ_c = E y_c."""
        embedded = self.dropout(self._embed(y_c, _E)).flatten(2)
        h = self.dropout(self.hidden(embedded).tanh())
        if not self.encoder:
            return h, None
        if len(self.tables) > _G:
            embedded = self.dropout(self._embed(y_c, _G)).flatten(2)
        encoded, attention = self.encoder(memory, embedded)
        return torch.cat([h, encoded.expand(-1, y_c.shape[1], -1)], -1), attention

    def _output_layer(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The last product's input and weights."""
        return features, self.output.weight

    def word_distribution(self, features: Tensor) -> Tensor:
        """log p(y | y_c, x), where p ∝ exp(V h + W enc(x, y_c))."""
        return F.linear(*self._output_layer(features), self.bias).log_softmax(-1, dtype=torch.float32)

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        y_c = torch.cat([state["context"][..., 1:], previous[..., None]], -1)
        features, attention = self.output_features(memory, y_c)
        return Step(self.word_distribution(features), state | {"context": y_c}, attention)

    def source_weights(self, attention: Tensor) -> Tensor:
        """p chooses windows, so a word's weight in enc(x, y_c) comes from all the windows that hold it."""
        if not isinstance(self.encoder, Attentive):
            return attention
        return F.normalize(self.encoder.spread(attention), 1, -1)


# 3.2 The encoders. `read` sees an article once. `forward` takes embedded contexts (batch, beam, C D), and
# gives enc(x, y_c) with the weight on each source word, if there is one.


class BagOfWords(nn.Module):
    """enc1 = p . x̃, with p uniform: the mean of the article's embeddings."""

    def read(self, words: Tensor, mask: Tensor) -> Memory:
        """`words` is (batch, src, embedding), and zero at padding."""
        uniform = mask / mask.sum(1, keepdim=True)
        return {"encoded": uniform[:, None].to(words.dtype) @ words, "uniform": uniform[:, None]}

    def forward(self, memory: Memory, context: Tensor) -> tuple[Tensor, Tensor | None]:
        return memory["encoded"], memory["uniform"].expand(-1, context.shape[1], -1)


class Convolutional(nn.Module):
    """enc2: layers of convolution, pooling by two and tanh, then the maximum over time."""

    def __init__(self, width: int, window: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Conv1d(width, width, 2 * window + 1, padding=window) for _ in range(layers)
        )

    def read(self, words: Tensor, mask: Tensor) -> Memory:
        states, padding = words.mT, ~mask[:, None]
        for layer in self.layers:
            states = layer(states.masked_fill(padding, 0)).masked_fill(padding, -torch.inf)
            states, padding = F.max_pool1d(states, 2, ceil_mode=True).tanh(), padding[..., ::2]
        return {"encoded": states.amax(-1)[:, None]}  # padding is at -1, the least that tanh gives

    def forward(self, memory: Memory, context: Tensor) -> tuple[Tensor, Tensor | None]:
        return memory["encoded"], None


class Attentive(nn.Module):
    """enc3 = p . x̄, where p ∝ exp(x̃ P ỹ'_c), and x̄_i is the mean of x̃ from i - Q to i + Q."""

    def __init__(self, width: int, context: int, window: int) -> None:
        super().__init__()
        self.query, self.size = nn.Linear(context * width, width, bias=False), 2 * window + 1  # P
        self.query.weight.detach()[:, -width:] += torch.eye(width) * 2  # start at the word just written

    def keys(self, words: Tensor) -> Tensor:
        return words * words.shape[-1] ** -0.5  # scaled, so that the softmax starts unsaturated

    def shares(self) -> Tensor:
        """The weight of each word of a window."""
        return self.query.weight.new_full((self.size,), 1 / self.size)

    def spread(self, p: Tensor) -> Tensor:
        return smoothed(p, self.shares().flip(0))

    def read(self, words: Tensor, mask: Tensor) -> Memory:
        values = smoothed(words.mT, self.shares()).mT
        return {"words": words, "keys": self.keys(words), "values": values, "mask": mask[:, None]}

    def forward(self, memory: Memory, context: Tensor) -> tuple[Tensor, Tensor | None]:
        scores = (self.query(context) @ memory["keys"].mT).float()  # (batch, beam, src)
        p = scores.masked_fill(~memory["mask"], -torch.inf).softmax(-1)
        return p @ memory["values"], p


def smoothed(values: Tensor, shares: Tensor) -> Tensor:
    """Along the last dimension, the weighted sum of the window around each value."""
    size, padded = values.shape[-1], F.pad(values, (len(shares) // 2,) * 2)
    return sum((share * padded[..., at : at + size] for at, share in enumerate(shares)), torch.zeros(()))
