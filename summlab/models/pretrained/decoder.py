"""The library's network under summlab's search: a few tokens at a time, over articles that it has read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from summlab.models.pretrained.attention import Pass, Read, Seen, Written, hollow_cache, registered
from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.models.pretrained.text import Layout
from summlab.search.interface import State


class Ran(NamedTuple):
    logits: Tensor  # (batch, beam * new, words)
    state: State
    seen: Seen


@dataclass
class SteppedDecoder:
    """`heads_off` are among the heads that attend to the article: with an encoder, the cross-attention's."""

    checkpoint: HubCheckpoint
    network: Any
    heads_off: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, checkpoint: HubCheckpoint, network: Any) -> "SteppedDecoder":
        network.set_attn_implementation(registered(network.config._attn_implementation))
        return cls(checkpoint, network)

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
            network.base_model(input_ids=source[:, :-1], cache=kept, use_cache=True, heads_off=self.heads_off)
        layers: list = kept.layers
        keys = [each.keys[0].to(each.values.dtype) for each in layers]
        values = [each.values[0] for each in layers]
        return Read(keys, values, last, first, source.new_tensor(words))

    def run(self, articles: list[Read], state: State, tokens: Tensor, watched: Sequence[int]) -> Ran:
        """Read `tokens` (batch, beam, new). Only the empty state can be run on from twice."""
        from transformers.modeling_outputs import BaseModelOutput

        (batch, beam, new), device = tokens.shape, tokens.device
        if not state:
            nothing = tokens[..., :0]
            state = {"length": 0, "written": Written(), "times": nothing[0, 0], "sees": nothing.bool()}
            lasts = tokens.new_tensor([article.last for article in articles])
            tokens = torch.cat([lasts[:, None, None].expand(-1, beam, 1), tokens[..., 1:]], -1)
        steps = state["length"] + torch.arange(new, device=device)
        same = torch.eye(beam, dtype=torch.bool, device=device)
        own = same[:, None, :, None] & (steps[:, None] >= steps)[:, None]
        earlier = state["sees"][:, :, None].expand(-1, -1, new, -1)
        sees = torch.cat([earlier, own.flatten(2).expand(batch, -1, -1, -1)], -1)
        times, has_encoder = torch.cat([state["times"], steps.repeat(beam)]), self.checkpoint.has_encoder
        if has_encoder:
            unused = torch.zeros(batch * beam, 1, 1, device=device, dtype=self.network.dtype)
            inputs: dict = {
                "decoder_input_ids": tokens.flatten(0, 1),
                "encoder_outputs": BaseModelOutput(unused),
            }
        else:
            before = tokens.new_tensor([article.keys[0].shape[1] for article in articles])
            positions = before.repeat_interleave(beam)[:, None] + steps
            inputs = {"input_ids": tokens.flatten(0, 1), "position_ids": positions}
        this = Pass(articles, state["written"], sees, times, has_encoder, watched)
        cache = hollow_cache(len(articles[0].keys), state["length"], has_encoder)
        out = self.network(**inputs, cache=cache, use_cache=True, summlab_pass=this, heads_off=self.heads_off)
        state = state | {"length": state["length"] + new, "times": times, "sees": sees[:, :, -1]}
        return Ran(out.logits.float().reshape(batch, beam * new, -1), state, this.seen)

    def follow(self, article: Read, previous: Tensor, watched: Sequence[int]) -> Ran:
        """Read all of `previous` (tgt,) at once."""
        return self.run([article], {}, previous[None, None], watched)
