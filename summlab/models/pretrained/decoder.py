"""The library's network under summlab's search: a few tokens at a time, over articles that it has read."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor

from summlab.models.pretrained.attention import Pass, Read, Written, hollow_cache, registered
from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.models.pretrained.library import LibraryDecoder, Ran
from summlab.models.pretrained.text import Layout
from summlab.search.interface import State


class SteppedDecoder(LibraryDecoder):
    """`heads_off` are among the heads that attend to the article: with an encoder, the cross-attention's."""

    @classmethod
    def of(cls, checkpoint: HubCheckpoint, network: Any) -> Self:
        network.set_attn_implementation(registered(network.config._attn_implementation))
        return cls(checkpoint, network)

    def read(self, layout: Layout) -> Read:
        """One article alone, so that no padding is multiplied."""
        from transformers import DynamicCache, EncoderDecoderCache

        article, network, kept = super().read(layout), self.network, DynamicCache()
        if self.checkpoint.has_encoder:
            both = EncoderDecoderCache(DynamicCache(), kept)
            decoder, start = network.get_decoder(), article.ids.new_tensor([[self.checkpoint.start]])
            decoder(input_ids=start, encoder_hidden_states=article.encoded[0], cache=both, use_cache=True)
        else:  # the first step reads the last token
            ids = article.ids[:, :-1]
            network.base_model(input_ids=ids, cache=kept, use_cache=True, heads_off=self.heads_off)
        layers: list = kept.layers
        keys = [each.keys[0].to(each.values.dtype) for each in layers]
        values = [each.values[0] for each in layers]
        words = article.words[: keys[0].shape[1] - article.first]
        return article._replace(words=words, encoded=None, keys=keys, values=values)

    def run(self, articles: list[Read], state: State, tokens: Tensor, watched: Sequence[int]) -> Ran:
        """Read `tokens` (batch, beam, new). Only the empty state can be run on from twice."""
        from transformers.modeling_outputs import BaseModelOutput

        (batch, beam, new), device = tokens.shape, tokens.device
        if not state:
            nothing = tokens[..., :0]
            state = {"length": 0, "written": Written(), "times": nothing[0, 0], "sees": nothing.bool()}
            if not self.checkpoint.has_encoder:
                lasts = torch.stack([article.ids[:, -1:] for article in articles])
                tokens = torch.cat([lasts.expand(-1, beam, 1), tokens[..., 1:]], -1)
        steps = state["length"] + torch.arange(new, device=device)
        same = torch.eye(beam, dtype=torch.bool, device=device)
        own = same[:, None, :, None] & (steps[:, None] >= steps)[:, None]
        earlier = state["sees"][:, :, None].expand(-1, -1, new, -1)
        sees = torch.cat([earlier, own.flatten(2).expand(batch, -1, -1, -1)], -1)
        times, has_encoder = torch.cat([state["times"], steps.repeat(beam)]), self.checkpoint.has_encoder
        if has_encoder:
            unused = BaseModelOutput(torch.zeros(batch * beam, 1, 1, device=device, dtype=self.network.dtype))
            inputs: dict = {"decoder_input_ids": tokens.flatten(0, 1), "encoder_outputs": unused}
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
