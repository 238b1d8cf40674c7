"""Get To The Point: Summarization with Pointer-Generator Networks (See, Liu and Manning 2017), section 2.

The order and the equation numbers are the paper's; where it is silent, this follows the authors' code.
Probabilities are kept as logarithms, so that a saturated gate cannot make the loss infinite. To try a change,
override a method in a subclass of `PointerGenerator`: the faster code that stands in for it then stands down.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.base.settings import require
from summlab.models.batch import Batch
from summlab.models.protocol import Followed, Model, per_summary
from summlab.models.recurrent import BiLSTM
from summlab.search.interface import MASKED, Memory, State, Step
from summlab.text import Vocabulary

TINY = 1e-37  # the least attention whose logarithm is taken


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


class Decoded(NamedTuple):
    """The decoder at step t. Tensors are (batch, beam, ...)."""

    state: State  # s_t as `hidden` and `cell`, the `context` h*_t, and the `coverage` c^(t+1)
    inputs: Tensor  # x_t
    scores: Tensor  # e^t
    attention: Tensor  # a^t


class PaperPointerGenerator(Model):
    settings: PointerSettings

    def __init__(self, settings: PointerSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.copies = settings.pointer
        if settings.pointer and settings.generates:
            self.generates = min(settings.generates, len(vocabulary))
        self.embedding = self.word_vectors()
        self._add_encoder(settings.embedding, settings.hidden)
        self._add_decoder(settings.embedding, settings.hidden, settings.attention)
        self._add_output(settings.embedding, settings.hidden, settings.hidden)
        self.dropout = nn.Dropout(settings.dropout)  # 0 in the paper
        with torch.no_grad():
            self._initialise()

    # 2.1 The encoder: a bidirectional LSTM reads the article into the states h_i.

    def word_vectors(self) -> nn.Module:
        return nn.Embedding(len(self.vocabulary), self.settings.embedding)

    def _add_encoder(self, width: int, hidden: int) -> None:
        self.encoder = BiLSTM(width, hidden)

    def embed_source(self, batch: Batch) -> tuple[Tensor, Memory]:
        """The encoder's input, and whatever `embed_written` will need to know about these articles."""
        shared = torch.arange(self.generates, device=self.device).expand(len(batch.source), -1)
        return self.embedding(batch.source), {"vocabulary_ids": torch.cat([shared, batch.extra_ids], 1)}

    def encoder_states(self, batch: Batch, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.encoder(self.dropout(words), batch.mask)

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        words, memory = self.embed_source(batch)
        h, hidden, cell = self.encoder_states(batch, words)
        memory |= {"values": h, "keys": self.key(h), "bias": torch.where(batch.mask, 0, MASKED)[:, None]}
        memory |= {"source": batch.extended, "extras": batch.extra_ids.shape[1]}
        return memory, {
            "hidden": self.reduce_hidden(hidden).relu()[:, None],
            "cell": self.reduce_cell(cell).relu()[:, None],
            "context": torch.zeros_like(h[:, :1]),
            "coverage": torch.zeros_like(memory["bias"]),
        }

    # 2.1 and 2.3 The decoder, its attention, and coverage.

    def _add_decoder(self, width: int, hidden: int, attention: int) -> None:
        self.reduce_hidden, self.reduce_cell = nn.Linear(2 * hidden, hidden), nn.Linear(2 * hidden, hidden)
        self.feed = nn.Linear(width + 2 * hidden, width)
        self.decoder = nn.LSTMCell(width, hidden)
        self.key = nn.Linear(2 * hidden, attention, bias=False)  # W_h
        self.query = nn.Linear(2 * hidden, attention)  # W_s and b_attn
        self.v = nn.Parameter(torch.empty(attention).uniform_(-1, 1) * (3 / attention) ** 0.5)
        w_c = torch.zeros(attention)  # zero until the coverage phase, so that equation 11 is equation 1
        self.w = nn.Parameter(w_c) if self.settings.coverage else nn.Buffer(w_c, persistent=False)

    def embed_written(self, memory: Memory, words: Tensor) -> Tensor:
        """The decoder's input for extended ids. A copied word outside the vocabulary is read as UNK."""
        return self.embedding(memory["vocabulary_ids"].gather(1, words))

    def attention_scores(self, keys: Tensor, query: Tensor, coverage: Tensor) -> Tensor:
        """Equations 1 and 11: e_i = v . tanh(W_h h_i + W_s s_t + w_c c_i + b_attn).

        `keys` is (batch, src, attention), `query` (batch, beam, attention); `coverage` and the result are
        (batch, beam, src).
        """
        return torch.tanh(keys[:, None] + query[:, :, None] + coverage[..., None] * self.w) @ self.v

    def attention_bias(self, memory: Memory, state: State, s: Tensor) -> Tensor:
        """Added to the scores. Here it only rules out padding."""
        return memory["bias"]

    def _attend(self, memory: Memory, query: Tensor, coverage: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
        scores = self.attention_scores(memory["keys"], query, coverage) + bias
        attention = scores.softmax(-1)  # equation 2
        return scores, attention, attention @ memory["values"]  # equation 3: the context h*

    def decoder_step(self, memory: Memory, state: State, previous: Tensor, word: Tensor) -> Decoded:
        """All of a step that the next one needs. `word` is the `previous` word's embedding."""
        x = self.feed(torch.cat([word, state["context"]], -1))
        flat = self.decoder(x.flatten(0, 1), (state["hidden"].flatten(0, 1), state["cell"].flatten(0, 1)))
        hidden, cell = (part.view_as(state["hidden"]) for part in flat)
        s, coverage = torch.cat([cell, hidden], -1), state["coverage"]
        bias = self.attention_bias(memory, state, s)
        scores, attention, context = self._attend(memory, self.query(s), coverage, bias)
        coverage = coverage + attention  # equation 10
        state = state | {"hidden": hidden, "cell": cell, "context": context, "coverage": coverage}
        return Decoded(state, x, scores, attention)

    # 2.1 and 2.2 Generating, the gate, and the final distribution.

    def _add_output(self, width: int, hidden: int, features: int) -> None:
        self.gate = (
            nn.Linear(4 * hidden + width, 1) if self.settings.pointer else None
        )  # w_h*, w_s, w_x, b_ptr
        self.readout = nn.Linear(3 * hidden, features)  # V and b
        self.output_weight = nn.Parameter(torch.empty(self.generates, features))  # V'
        self.output_bias = nn.Parameter(torch.zeros(self.generates))  # b'

    def _output_layer(self) -> tuple[Tensor, Tensor]:
        return self.output_weight, self.output_bias

    def _readout(self, hidden: Tensor, context: Tensor) -> Tensor:
        return self.readout(self.dropout(torch.cat([hidden, context], -1)))

    def vocabulary_distribution(self, hidden: Tensor, context: Tensor) -> Tensor:
        """Equation 4: log P_vocab = log softmax(V'(V [s_t, h*_t] + b) + b')."""
        return F.linear(self._readout(hidden, context), *self._output_layer()).float().log_softmax(-1)

    def gate_logit(self, context: Tensor, s: Tensor, x: Tensor) -> Tensor:
        """Equation 8 before its sigmoid: w_h* . h*_t + w_s . s_t + w_x . x_t + b_ptr, as (batch, beam, 1)."""
        assert self.gate is not None
        return self.gate(torch.cat([context, s, x], -1))

    def _gate(self, memory: Memory, state: State, x: Tensor) -> Tensor:
        return self.gate_logit(state["context"], torch.cat([state["cell"], state["hidden"]], -1), x).float()

    def final_distribution(
        self, log_p_vocab: Tensor, gate: Tensor, attention: Tensor, source: Tensor
    ) -> Tensor:
        """Equation 9: P(w) = p_gen P_vocab(w) + (1 - p_gen) (the sum of a_i wherever w_i is w)."""
        places = source[:, None].expand_as(attention)
        copied = torch.zeros_like(log_p_vocab).scatter_add(2, places, attention.float().clamp(min=TINY))
        log_copied = copied.clamp(min=TINY).log().masked_fill(copied == 0, MASKED)
        return torch.logaddexp(F.logsigmoid(gate) + log_p_vocab, F.logsigmoid(-gate) + log_copied)

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        word = self.dropout(self.embed_written(memory, previous))
        state, x, _, attention = self.decoder_step(memory, state, previous, word)
        log_p_vocab = self.vocabulary_distribution(state["hidden"], state["context"])
        log_p_vocab = F.pad(log_p_vocab, (0, memory["extras"]), value=MASKED)  # the extended vocabulary
        if not self.settings.pointer:
            return Step(log_p_vocab, state, attention)  # equation 5
        gate = self._gate(memory, state, x)
        log_probs = self.final_distribution(log_p_vocab, gate, attention, memory["source"])
        return Step(log_probs, state, attention, gate.sigmoid()[..., 0])

    # 2.1 and 2.3 The loss. `Model.follow` has run `step` along the reference.

    def loss_terms(
        self, batch: Batch, memory: Memory, followed: Followed, coverage_weight: float
    ) -> dict[str, Tensor]:
        log_probs, attention, p_gen = followed
        losses = {"nll": -per_summary(log_probs, batch.target_mask)}  # equations 6 and 7
        losses["loss"] = losses["nll"]
        if attention is not None:
            losses["coverage"] = per_summary(coverage_loss(attention), batch.target_mask)
            if coverage_weight and self.settings.coverage:
                losses["loss"] = losses["nll"] + coverage_weight * losses["coverage"]  # equation 13
        return losses | ({} if p_gen is None else {"p_gen": per_summary(p_gen.detach(), batch.target_mask)})

    # 5 Training: coverage comes in a last phase, and w_c learns nothing before it.

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        learns = self.w.requires_grad
        self.w.requires_grad_(learns and coverage_weight > 0)
        try:
            return super().forward(batch, coverage_weight)
        finally:
            self.w.requires_grad_(learns)

    def _initialise(self) -> None:
        paper = self.settings.init == "paper"  # the other values suit AdamW
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                if module.bias is not None:
                    module.bias.zero_()
            elif isinstance(module, nn.LSTM | nn.LSTMCell):
                input_weights, hidden_weights, bias, second_bias = module.parameters()
                if paper:
                    input_weights.uniform_(-0.02, 0.02)
                    hidden_weights.uniform_(-0.02, 0.02)
                second_bias.zero_()
                bias.zero_().view(4, -1)[1] = 1  # the forget gate
        small = [module.weight for module in self.modules() if isinstance(module, nn.Embedding)]
        small += [] if self.settings.tied else [self.output_weight]
        if paper:
            small += [self.output_bias, *self.reduce_hidden.parameters(), *self.reduce_cell.parameters()]
        deviation = 1e-4 if paper else 0.15
        for tensor in small:
            nn.init.trunc_normal_(tensor, std=deviation, a=-2 * deviation, b=2 * deviation)


def coverage_loss(attention: Tensor) -> Tensor:
    """Equation 12, the sum over i of min(a_i, c_i), for each step of `attention` (batch, tgt, src)."""
    coverage = F.pad(attention[:, :-1].cumsum(1), (0, 0, 1, 0))
    return torch.where(attention < coverage, attention, coverage).sum(-1)
