"""What the laptop recipes add to See et al.'s model, so that it need not spend its minutes learning to count.

None of this is in the paper, and `pointer-paper` has none of it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.base.errors import SummlabError
from summlab.models.batch import Batch
from summlab.models.pointer.paper import Decoded, PaperPointerGenerator
from summlab.models.protocol import Followed
from summlab.search.decoding import Decoding
from summlab.search.features import copying
from summlab.search.interface import MASKED, Memory, State
from summlab.text import PAD

_SENTENCES, _COUNTS, _FIRST_SEEN = 24, 12, 8
_RUNS = 4  # attention tells runs of 0, 1, 2 and more words apart


class HintedPointerGenerator(PaperPointerGenerator):
    """A checkpoint numbers the weights, so each part is added at its place among the paper's."""

    def _add_encoder(self, width: int, hidden: int) -> None:
        self.placement = Placement(width) if self.settings.hints else None
        super()._add_encoder(width, hidden)
        self.selector = Selector(2 * hidden) if self.settings.selector else None

    def _add_decoder(self, width: int, hidden: int, attention: int) -> None:
        super()._add_decoder(width, hidden, attention)
        self.trail_scores = nn.Linear(2 * hidden, 2 * _RUNS) if self.settings.hints else None

    def _add_output(self, width: int, hidden: int, features: int) -> None:
        super()._add_output(width, hidden, width if self.settings.tied else features)
        if self.settings.tied:
            self.register_parameter("output_weight", None)

    def _output_layer(self) -> tuple[Tensor, Tensor]:
        if not self.settings.tied:
            return super()._output_layer()
        return self.embedding.get_parameter("weight")[: self.generates], self.output_bias

    def _initialise(self) -> None:
        super()._initialise()
        if self.trail_scores:
            self.trail_scores.bias.copy_(torch.tensor([0.0, 3, 4, 5, 0, 2, 3, 4]))

    def encoder_states(self, batch: Batch, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return super().encoder_states(batch, words + self.placement(batch) if self.placement else words)

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        memory, state = super().encode(batch)
        if self.trail_scores:
            memory["source32"], nothing = memory["source"].int(), state["coverage"].to(torch.uint8)
            state |= {"run": nothing, "written": nothing}
        if self.selector:
            memory["selected"] = self.selector(memory["values"], batch)
            memory["salience"], memory["pair_salience"] = memory["selected"].sigmoid().unbind(-1)
            memory["bias"] = memory["bias"] + F.logsigmoid(memory["selected"][..., 0])[:, None]
        return memory, state

    def decoder_step(self, memory: Memory, state: State, previous: Tensor, word: Tensor) -> Decoded:
        if self.trail_scores:
            _, run, written = copying(memory["source32"], state["run"], state["written"], previous)
            state = state | {"run": run.clamp_(max=_RUNS - 1), "written": written}
        return super().decoder_step(memory, state, previous, word)

    def attention_bias(self, memory: Memory, state: State, s: Tensor) -> Tensor:
        """Scores each position's *trail*: how long a copy it would continue, and if its word is written."""
        bias = super().attention_bias(memory, state, s)
        if not self.trail_scores:
            return bias
        return bias + self.trail_scores(s).gather(2, state["run"].add(state["written"], alpha=_RUNS).long())

    def steer(self, memory: Memory, decoding: Decoding) -> Memory:
        if decoding.p_gen is None:
            return memory
        if not self.settings.pointer:
            raise SummlabError("This model was trained with pointer=false and has no p_gen; leave it unset.")
        return memory | {"forced_gate": torch.tensor(decoding.p_gen).logit(1e-7).item()}

    def restrict_attention(self, memory: Memory, allowed: Tensor) -> Memory:
        return {"bias": memory["bias"].masked_fill(~allowed, MASKED)}

    def _gate(self, memory: Memory, state: State, x: Tensor) -> Tensor:
        gate = super()._gate(memory, state, x)
        return torch.full_like(gate, memory["forced_gate"]) if "forced_gate" in memory else gate

    def loss_terms(
        self, batch: Batch, memory: Memory, followed: Followed, coverage_weight: float
    ) -> dict[str, Tensor]:
        losses = super().loss_terms(batch, memory, followed, coverage_weight)
        if self.selector:
            losses["selector"] = self.selector.loss(memory["selected"], batch)
            losses["loss"] = losses["loss"] + self.settings.selector * losses["selector"]
        return losses


def trails(source: Tensor, previous: Tensor) -> Tensor:
    """(batch, tgt, src): each position's trail at every step of a forced target."""
    last = (source[:, None] == previous[..., None].to(source.dtype)).view(torch.uint8)
    total = run = F.pad(last, (1, -1))
    for _ in range(_RUNS - 2):
        run = run & F.pad(run, (1, -1, 1, -1))
        total = total + run
    return total.add(last.cummax(1).values, alpha=_RUNS)


class Placement(nn.Module):
    """Embeds a token's sentence number, its word's count in the article, and where the word first appears."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(_SENTENCES * 2 + _COUNTS * _FIRST_SEEN, width)

    def forward(self, batch: Batch) -> Tensor:
        position = torch.arange(batch.source.shape[1], device=batch.source.device).expand_as(batch.source)
        per_type = torch.zeros_like(batch.types, dtype=torch.float32)  # MPS cannot reduce whole numbers so
        count = per_type.scatter_add(1, batch.type_of, batch.mask.float()).gather(1, batch.type_of).long()
        first = (per_type + position.shape[1]).scatter_reduce(1, batch.type_of, position.float(), "amin")
        first = first.gather(1, batch.type_of).long()
        where = batch.sentence.clamp(max=_SENTENCES - 1) * 2 + (first == position)
        first_sentence = batch.sentence.gather(1, first).clamp(max=_FIRST_SEEN - 1)
        what = _SENTENCES * 2 + (count.clamp(1, _COUNTS) - 1) * _FIRST_SEEN + first_sentence
        return self.table(where) + self.table(what)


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
