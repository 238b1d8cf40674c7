"""The same values sooner. Each path stands down if a method that it stands in for has been overridden."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.kernels import attention as fused
from summlab.kernels import unrolled
from summlab.kernels.softmax import InferenceSoftmax, word_log_probs
from summlab.models.batch import Batch
from summlab.models.pointer.hints import HintedPointerGenerator as Plain
from summlab.models.pointer.hints import trails
from summlab.models.pointer.paper import TINY, Decoded
from summlab.models.protocol import Followed, unchanged
from summlab.search.interface import MASKED, Memory, State, Step

_papers_attention = unchanged(Plain.attention_scores)
_papers_distributions = unchanged(Plain.vocabulary_distribution, Plain.final_distribution)


class PointerGenerator(Plain):
    """See et al.'s model. Its equations, which a subclass may override one by one, are in `paper.py`."""

    def use_kernels(self, build: bool) -> str:
        super().use_kernels(build)
        path = fused.prepare(self.device, build, self.compiled)
        return path if _papers_attention(self) else "its own attention"

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        memory, state = super().encode(batch)
        memory |= {name: memory[name].float() for name in ("keys", "values")}
        memory |= {"lengths": batch.mask.sum(1), "types": batch.types, "type_of": batch.type_of}
        extras = memory["extras"]
        memory["softmax"] = cache(lambda: InferenceSoftmax(*self._output_layer(), extras))  # if `step` asks
        return memory, state | {name: state[name].float() for name in ("hidden", "cell", "context")}

    def decoder_step(self, memory: Memory, state: State, previous: Tensor, word: Tensor) -> Decoded:
        """The recurrence stays in float32."""
        with torch.autocast(word.device.type, enabled=False):
            return super().decoder_step(memory, state, previous, word.float())

    def _attend(self, memory: Memory, query: Tensor, coverage: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
        """Equations 11, 2 and 3 in one pass. Its gradient is written for training's beam of one."""
        if not _papers_attention(self) or (torch.is_grad_enabled() and query.shape[1] > 1):
            return super()._attend(memory, query, coverage, bias)
        attend = memory.get("attend") or self._fused(memory)
        return attend(memory["lengths"], query, coverage, bias.expand_as(coverage))

    def _fused(self, memory: Memory, half: bool = False) -> fused.Attention:
        return fused.Attention(memory["keys"], memory["values"], self.v, self.w, self.compiled, half)

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        """Without gradients, equation 9 is worked out in place, and only for the article's words."""
        if torch.is_grad_enabled() or self.training or not _papers_distributions(self):
            return super().step(memory, state, previous)
        state, x, _, attention = self.decoder_step(
            memory, state, previous, self.embed_written(memory, previous)
        )
        features = self._readout(state["hidden"], state["context"])
        if not self.settings.pointer:
            return Step(
                memory["softmax"]()(features, attention.new_zeros(*previous.shape, 1)), state, attention
            )
        gate = self._gate(memory, state, x)
        log_probs = memory["softmax"]()(features, F.logsigmoid(gate))
        types = memory["types"][:, None].expand(-1, previous.shape[1], -1)
        type_of = memory["type_of"][:, None].expand_as(attention)
        copied = attention.new_zeros(types.shape).scatter_add(2, type_of, attention).clamp(min=TINY).log()
        log_probs.scatter_(
            2, types, torch.logaddexp(log_probs.gather(2, types), copied + F.logsigmoid(-gate))
        )
        return Step(log_probs, state, attention, gate.sigmoid()[..., 0])

    def follow(self, batch: Batch, memory: Memory, state: State) -> Followed:
        """Only the recurrence is in the loop, and only the target word's probability is ever worked out."""
        if "attended" in memory or not (_own_step(self) and _papers_distributions(self)):
            return super().follow(batch, memory, state)
        mask, target = batch.target_mask, batch.target
        words = self.dropout(self.embed_written(memory, batch.previous))
        unrolls = (
            _papers_attention(self) and _own_recurrence(self) and unrolled.suits(memory["keys"], self.decoder)
        )
        state, x, scores, attention = (self._unrolled if unrolls else self._stepped)(
            batch, memory, state, words
        )

        generable = mask & (target < self.generates)
        rows = generable.flatten().nonzero()[:, 0]
        features = self._readout(state["hidden"], state["context"]).flatten(0, 1).index_select(0, rows)
        scored = word_log_probs(features, *self._output_layer(), target.where(generable, 0).flatten()[rows])
        generated = scored.new_zeros(target.numel()).scatter(0, rows, scored).view_as(target)
        generated = generated.masked_fill(~generable, MASKED)
        if not self.settings.pointer:
            return Followed(generated, attention)
        gate = self._gate(memory, state, x)[..., 0]
        elsewhere = memory["source"][:, None] != target[..., None]
        # The scores keep a weight that is too small for float32, unless a subclass has changed the attention.
        log_attention = scores.log_softmax(-1) if _own_recurrence(self) else attention.clamp(min=TINY).log()
        copied = _log_sum(log_attention.masked_fill(elsewhere, MASKED))
        mixed = torch.logaddexp(generated + F.logsigmoid(gate), copied + F.logsigmoid(-gate))
        return Followed(mixed, attention, gate.sigmoid())

    def _stepped(self, batch: Batch, memory: Memory, state: State, words: Tensor) -> Decoded:
        """A target's steps, which then stand side by side as a beam's hypotheses do."""
        if _papers_attention(self):
            memory = memory | {"attend": self._fused(memory, torch.is_autocast_enabled(words.device.type))}
        lengths, steps = memory["lengths"] * batch.target_mask.T, []
        for word, last, length in zip(words.split(1, 1), batch.previous.split(1, 1), lengths, strict=True):
            steps.append(self.decoder_step(memory | {"lengths": length}, state, last, word))
            state = steps[-1].state
        state = {name: torch.cat([s.state[name] for s in steps], 1) for name in ("hidden", "cell", "context")}
        return Decoded(state, *(torch.cat(column, 1) for column in list(zip(*steps, strict=True))[1:]))

    @torch.autocast("cpu", enabled=False)
    def _unrolled(self, batch: Batch, memory: Memory, state: State, words: Tensor) -> Decoded:
        """The same in one kernel. x_t is linear in the word and the context, so it folds into the LSTM."""
        lstm, width, hidden = self.decoder, words.shape[-1], self.settings.hidden
        from_word, from_context = self.feed.weight.split([width, 2 * hidden], 1)
        fed = F.linear(words.float(), from_word, self.feed.bias)
        layers = [self.query, *filter(None, [self.trail_scores])]
        states, scores, attention = unrolled.decode(
            unrolled.Sizes(memory["lengths"], batch.target_mask.sum(1)),
            trails(memory["source32"], batch.previous) if self.trail_scores else None,
            torch.cat([state["context"], state["hidden"], state["cell"]], -1),
            F.linear(fed, lstm.weight_ih, lstm.bias_ih + lstm.bias_hh),
            torch.cat([lstm.weight_ih @ from_context, lstm.weight_hh], 1),
            torch.cat([layer.weight for layer in layers]).roll(hidden, 1),  # s is [cell, hidden]
            torch.cat([layer.bias for layer in layers]),
            *(memory["keys"], memory["values"], self.v, self.w, memory["bias"][:, 0].float()),
        )
        parts = states[:, 1:].split([2 * hidden, hidden, hidden], -1)
        x = fed + F.linear(states[:, :-1, : 2 * hidden], from_context)
        return Decoded(dict(zip(("context", "hidden", "cell"), parts, strict=True)), x, scores, attention)


_own_step = unchanged(PointerGenerator.step)
_own_recurrence = unchanged(PointerGenerator.decoder_step, Plain.attention_bias)


def _log_sum(log_values: Tensor) -> Tensor:
    peak = log_values.detach().amax(-1, keepdim=True)
    return (log_values - peak).clamp(min=-80).exp().sum(-1).log() + peak[..., 0]
