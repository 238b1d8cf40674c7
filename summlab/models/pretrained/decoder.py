"""The library's network, run a few tokens at a time over articles that it has read once."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.models.batch import Batch
from summlab.models.pretrained.attention import Pass, Read, Written, hollow_cache
from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.models.pretrained.text import Layout
from summlab.search.interface import State


class Ran(NamedTuple):
    log_probs: Tensor  # (batch, beam, new, words)
    state: State
    seen: dict[int, list[Tensor]]  # see `Pass`


@dataclass
class PretrainedDecoder:
    checkpoint: HubCheckpoint
    network: Any

    def read(self, layout: Layout) -> Read:
        """One article alone, so that no padding is multiplied."""
        from transformers import DynamicCache, EncoderDecoderCache

        network, kept, (ids, first, words, _) = self.network, DynamicCache(), layout
        source = torch.tensor([ids], device=network.device)
        if self.checkpoint.has_encoder:
            last, encoded = self.checkpoint.start, network.get_encoder()(input_ids=source)[0]
            both, start = EncoderDecoderCache(DynamicCache(), kept), source.new_tensor([[last]])
            network.get_decoder()(input_ids=start, encoder_hidden_states=encoded, cache=both, use_cache=True)
        else:  # the first step reads the last token
            last, words = ids[-1], words[: len(ids) - 1 - first]
            network.base_model(input_ids=source[:, :-1], cache=kept, use_cache=True)
        layers: list = kept.layers
        keys, values = (
            [each.keys[0].to(each.values.dtype) for each in layers],
            [each.values[0] for each in layers],
        )
        return Read(keys, values, last, first, source.new_tensor(words))

    def run(self, articles: list[Read], state: State, tokens: Tensor, watched: list[int]) -> Ran:
        """Read `tokens` (batch, beam, new). Only the empty state can be run on from twice."""
        (batch, beam, new), device = tokens.shape, tokens.device
        if not state:
            state = {
                "length": 0,
                "written": Written(),
                "times": tokens[0, 0, :0],
                "sees": tokens[..., :0].bool(),
            }
            lasts = tokens.new_tensor([article.last for article in articles])
            tokens = torch.cat([lasts[:, None, None].expand(-1, beam, 1), tokens[..., 1:]], -1)
        steps = state["length"] + torch.arange(new, device=device)
        own = (
            torch.eye(beam, dtype=torch.bool, device=device)[:, None, :, None]
            & (steps[:, None] >= steps)[:, None]
        )
        earlier = state["sees"][:, :, None].expand(-1, -1, new, -1)
        sees = torch.cat([earlier, own.flatten(2).expand(batch, -1, -1, -1)], -1)
        times, has_encoder = torch.cat([state["times"], steps.repeat(beam)]), self.checkpoint.has_encoder
        if has_encoder:
            unused = torch.zeros(batch * beam, 1, 1, device=device, dtype=self.network.dtype)
            inputs: dict = {"decoder_input_ids": tokens.flatten(0, 1), "encoder_outputs": (unused,)}
        else:
            before = tokens.new_tensor([article.keys[0].shape[1] for article in articles])
            inputs = {
                "input_ids": tokens.flatten(0, 1),
                "position_ids": before.repeat_interleave(beam)[:, None] + steps,
            }
        this = Pass(articles, state["written"], sees, times, has_encoder, watched)
        cache = hollow_cache(len(articles[0].keys), state["length"], has_encoder)
        logits = self.network(**inputs, cache=cache, use_cache=True, summlab_pass=this).logits
        state = state | {"length": state["length"] + new, "times": times, "sees": sees[:, :, -1]}
        return Ran(logits.float().log_softmax(-1).unflatten(0, (batch, beam)), state, this.seen)

    def forced(self, article: Read, ids: Tensor) -> Tensor:
        """Each of these tokens' log-probability."""
        return (
            self.run([article], {}, ids.roll(1)[None, None], []).log_probs[0, 0].gather(1, ids[:, None])[:, 0]
        )

    def by_head(self, article: Read, ids: Tensor, words: int) -> Tensor:
        """(ids, layers, heads, words): the attention with which each of these tokens is written."""
        seen = self.run([article], {}, ids.roll(1)[None, None], list(range(len(article.keys)))).seen
        by_word = torch.zeros(len(ids), len(seen), len(seen[0][0]), words, device=ids.device)
        for layer, (weights,) in seen.items():
            by_word[:, layer].index_add_(2, article.words, weights.transpose(0, 1).float())
        return by_word

    def reference_forward(self, batch: Batch) -> Tensor:
        """The targets' log-probabilities by the library's own pass, which has gradients."""
        source, mask, target = batch.source, batch.mask, batch.target
        if self.checkpoint.has_encoder:
            inputs: dict = {"input_ids": source, "attention_mask": mask, "decoder_input_ids": batch.previous}
        else:  # padding goes first, so that all the targets begin together
            order = mask.int().argsort(dim=1, stable=True)
            ids = torch.cat([source.gather(1, order), target[:, :-1]], 1)
            mask = torch.cat([mask.gather(1, order), batch.target_mask[:, :-1]], 1)
            positions = (mask.cumsum(1) - 1).clamp(min=0)
            inputs = {"input_ids": ids, "attention_mask": mask, "position_ids": positions}
            inputs["logits_to_keep"] = target.shape[1]
        logits = self.network(**inputs, use_cache=False).logits[:, -target.shape[1] :].flatten(0, 1)
        return -F.cross_entropy(logits.float(), target.flatten(), reduction="none").view_as(target)
