"""Two ways to run a network: as the library does, and a few tokens at a time under summlab's search."""

from collections.abc import Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.base import hub
from summlab.base.identity import digest
from summlab.models.batch import Batch
from summlab.models.pretrained.attention import Pass, Read, Seen, Written, hollow_cache, registered
from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.models.pretrained.text import Layout
from summlab.search.generation import Generation
from summlab.search.interface import State


class Ran(NamedTuple):
    logits: Tensor  # (batch, beam * new, words)
    state: State
    seen: Seen


@dataclass
class LibraryDecoder:
    """For training, and for the models that summlab cannot step."""

    checkpoint: HubCheckpoint
    network: Any
    heads_off: tuple[tuple[int, int], ...] = ()  # only a `SteppedDecoder` can silence them

    @classmethod
    def of(cls, checkpoint: HubCheckpoint, network: Any) -> Self:
        network.set_attn_implementation("eager")  # the only one that gives its weights
        network.generation_config = type(network.generation_config)()  # or it would fill in what is unset
        return cls(checkpoint, network)

    @hub.quiet()
    def read(self, layout: Layout) -> Read:
        ids, encoded = torch.tensor([layout.ids], device=self.network.device), None
        if self.checkpoint.has_encoder:
            encoded = self.network.get_encoder()(input_ids=ids, attention_mask=torch.ones_like(ids))
        return Read(ids, layout.first, ids.new_tensor(layout.words), encoded)

    @hub.quiet()
    def follow(self, article: Read, previous: Tensor, watched: Sequence[int]) -> Ran:
        """One forced pass over `previous` (tgt,), with the attention of the `watched` layers that exist."""
        count, has_encoder = len(previous), self.checkpoint.has_encoder
        if has_encoder:
            inputs: dict = {"encoder_outputs": article.encoded, "decoder_input_ids": previous[None]}
        else:
            inputs = {"input_ids": torch.cat([article.ids, previous[None, 1:]], 1), "logits_to_keep": count}

        def keep_last_rows(_module: Any, _inputs: Any, out: Any) -> Any:
            """The prompt's attention to itself, kept for every layer, would fill the memory."""
            if isinstance(out, tuple) and isinstance(out[-1], Tensor) and out[-1].ndim == 4:
                return *out[:-1], out[-1][:, :, -count:].clone()

        with ExitStack() as hooks:
            for module in self.network.modules():
                if type(module).__name__.endswith("Attention") and not has_encoder:
                    hooks.enter_context(module.register_forward_hook(keep_last_rows, prepend=True))
            out = self.network(**inputs, use_cache=False, output_attentions=bool(watched))
        layers = out.get("cross_attentions" if has_encoder else "attentions", ())
        layers = [each for each in layers if each is not None]  # a recurrent layer has none
        inside = slice(article.first, article.first + len(article.words))
        seen = {at: [layers[at][0, :, -count:, inside]] for at in watched if at < len(layers)}
        return Ran(out.logits[:, -count:].float(), {}, seen)

    @hub.quiet()
    def generate(self, article: Read, settings: Generation, prefix: list[int]) -> list[list[int]]:
        """The `n_best` summaries, each up to its stop token. They begin with `prefix`."""
        stops, start = self.checkpoint.stops, 1 if self.checkpoint.has_encoder else article.ids.shape[1]

        def force_prefix(ids: Tensor, scores: Tensor) -> Tensor:
            if (at := ids.shape[1] - start) < len(prefix):
                scores = torch.full_like(scores, -torch.inf)
                scores[:, prefix[at]] = 0
            return scores

        options = self.checkpoint.library_settings(settings) | {"logits_processor": [force_prefix]}
        options |= {"attention_mask": torch.ones_like(article.ids), "tokenizer": self.checkpoint.tokenizer}
        rows: list[list[int]] = []
        seed = int(digest(settings.seed, article.ids)[:15], 16)  # each article has noise of its own
        with torch.random.fork_rng([article.ids.device] if article.ids.is_cuda else []):
            torch.manual_seed(seed)
            # Samples are drawn one by one, so that asking for more does not change the first.
            for count in [1] * settings.n_best if settings.samples else [settings.n_best]:
                if self.checkpoint.has_encoder:
                    options["encoder_outputs"] = copy(article.encoded)  # `generate` changes it
                written = self.network.generate(article.ids, num_return_sequences=count, **options)
                rows += written[:, start:].tolist()
        rows = [[stops[0] if piece in stops else piece for piece in row] for row in rows]
        return [row[: row.index(stops[0]) + 1] if stops[0] in row else row for row in rows]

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
