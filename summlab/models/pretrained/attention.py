"""The attention that a checkpoint's own layers call while it writes.

`generate` gives every hypothesis a copy of the article's keys and values, and reorders them at each step.
Here an article has one copy. What its hypotheses wrote is only ever added to, and a mask tells each of them
which entries are its ancestors', so nothing is reordered.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

_GROWTH = 64  # entries that the written keys and values grow by
Seen = dict[int, list[Tensor]]  # for each watched layer and each article, (heads, beam * new, its pieces)


class Read(NamedTuple):
    """One article inside its prompt, and what the network made of it."""

    ids: Tensor  # (1, pieces)
    first: int  # where the article's own pieces begin
    words: Tensor  # the word that each of those is in
    encoded: Any  # the encoder's output, if there is an encoder
    keys: Sequence[Tensor] = ()  # (key heads, pieces, depth) for each layer
    values: Sequence[Tensor] = ()


class Written:
    """The keys and values of all that hypotheses have written: (2, batch, key heads, entries, depth)."""

    def __init__(self) -> None:
        self._layers: dict[int, Tensor] = {}

    def add(self, layer: int, new: Tensor, size: int) -> Tensor:
        """Make `new` the last of `size` entries, and give them all."""
        old, store = size - new.shape[3], self._layers.get(layer, new[:, :, :, :0])
        if store.shape[3] < size:
            grown = new.new_empty(*new.shape[:3], size + -size % _GROWTH, new.shape[4])
            grown[:, :, :, :old] = store[:, :, :, :old]
            store = self._layers[layer] = grown
        store[:, :, :, old:size] = new
        return store[:, :, :, :size]

    def keep(self, rows: Tensor) -> None:
        moved = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
        for layer, store in self._layers.items():
            store[:, moved] = store[:, rows[moved]]
            self._layers[layer] = store[:, : len(rows)]


@dataclass
class Pass:
    """One run of the decoder, over the next `new` tokens of each hypothesis."""

    articles: list[Read]
    written: Written
    sees: Tensor  # (batch, beam, new, entries), the new entries among them
    times: Tensor  # (entries,) each one's place in its hypothesis
    has_encoder: bool  # if not, the article and what is written are under one softmax
    watched: Sequence[int]  # layers
    seen: Seen = field(default_factory=dict)

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, options: dict) -> Tensor:
        """`query` is (batch * beam, heads, new, depth), and so is the result but for the order."""
        batch, beam, new, entries = self.sees.shape
        heads, key_heads = query.shape[1], len(self.articles[0].keys[layer])
        cap, window, bias = (options.get(name) for name in ("softcap", "sliding_window", "position_bias"))

        def by_article(each: Tensor) -> Tensor:
            by_head = each.unflatten(0, (batch, beam)).transpose(1, 2)
            return by_head.reshape(batch, key_heads, -1, each.shape[-1])

        def scored(queries: Tensor, keys: Tensor) -> Tensor:
            return (queries @ keys.mT / cap).tanh() * cap if cap else queries @ keys.mT

        queries = by_article(query * (options.get("scaling") or query.shape[-1] ** -0.5))
        crosses, now = not key.numel(), self.times[-new:, None]
        if not crosses:
            added = torch.stack([by_article(each[:, :, -new:]) for each in (key, value)])
            keys, values = self.written.add(layer, added, entries)
            own = scored(queries, keys).view(batch, heads, beam, new, entries)
            own = own if bias is None else own + bias[0, :, None][..., self.times]
            sees = self.sees & (now - self.times < window) if window else self.sees
            own = own.masked_fill(~sees[:, None], -torch.inf).view(batch, key_heads, -1, entries)
        if not crosses and self.has_encoder:
            out = own.softmax(-1) @ values
        else:
            outs = []
            for row, article in enumerate(self.articles):
                scores, size = scored(queries[row], article.keys[layer]), article.keys[layer].shape[1]
                if window and not crosses:
                    far = now + size - torch.arange(size, device=now.device) >= window
                    scores.view(-1, new, size).masked_fill_(far, -torch.inf)
                weights = (scores if crosses else torch.cat([scores, own[row]], -1)).softmax(-1)
                read = weights[..., :size] @ article.values[layer]
                outs.append(read if crosses else read + weights[..., size:] @ values[row])
                if layer in self.watched:
                    inside = weights[..., article.first : article.first + len(article.words)]
                    self.seen.setdefault(layer, []).append(inside.reshape(heads, beam * new, -1))
            out = torch.stack(outs)
        return out.view(batch, heads, beam, new, -1).permute(0, 2, 3, 1, 4).flatten(0, 1).contiguous()


def by_word(seen: Seen, words: Tensor, count: int) -> Tensor:
    """(new, layers, heads, count): one article's attention, summed over the pieces of each of its words."""
    heads, new, _ = seen[0][0].shape
    summed = torch.zeros(new, len(seen), heads, count, device=words.device)
    for layer, (weights,) in seen.items():
        summed[:, layer].index_add_(2, words, weights.transpose(0, 1).float())
    return summed


@cache
def registered(base: str) -> str:
    """The name under which a network uses `Pass`. Outside one it uses the library's "sdpa" or "eager"."""
    from transformers import AttentionInterface, AttentionMaskInterface

    def attend(module: Any, *tensors: Any, summlab_pass: Pass | None = None, **options: Any) -> Any:
        (query, key, value, mask), heads_off = tensors, options.pop("heads_off", ())
        if value.numel() and value.dtype == torch.bfloat16:  # adding positions may have widened the others
            query, key = query.to(value.dtype), key.to(value.dtype)
            if options.get("position_bias") is not None:
                options["position_bias"] = options["position_bias"].to(value.dtype)
        if summlab_pass is None:
            own = sys.modules[type(module).__module__].eager_attention_forward if base == "eager" else None
            out, _ = (own or AttentionInterface()[base])(module, query, key, value, mask, **options)
        else:
            out = summlab_pass.attend(module.layer_idx, query, key, value, options)
        if heads_off and not (summlab_pass and summlab_pass.has_encoder and key.numel()):
            out[:, :, [head - 1 for layer, head in heads_off if layer - 1 == module.layer_idx]] = 0
        return out, None

    name = "summlab" if base == "sdpa" else f"summlab_{base}"  # the library reads "sdpa" in a name
    AttentionInterface.register(name, attend)
    AttentionMaskInterface.register(name, AttentionMaskInterface()[base])
    return name


def hollow_cache(layers: int, length: int, has_encoder: bool) -> Any:
    """It tells the layers how much has been written and that the article is read, and holds neither."""
    from transformers import Cache, EncoderDecoderCache

    own, cross = (Cache(layers=[_hollow_layer()(size)] * layers) for size in (length, 1))
    return EncoderDecoderCache(own, cross) if has_encoder else own


@cache
def _hollow_layer() -> type:
    from transformers import DynamicLayer

    class Hollow(DynamicLayer):
        def __init__(self, length: int) -> None:
            super().__init__()
            self.length, self.keys, self.values = length, torch.empty(1, 1, 0, 1), torch.empty(1, 1, 0, 1)

        def get_seq_length(self) -> int:
            return self.length

        def update(
            self, key_states: Tensor, value_states: Tensor, *_: Any, **__: Any
        ) -> tuple[Tensor, Tensor]:
            """T5 sizes its position bias by the keys. Several tokens come at once only at the start."""
            return key_states.expand(-1, -1, self.length + key_states.shape[2], -1), value_states

    return Hollow
