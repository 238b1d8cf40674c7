"""T5's logits for a few first words, sooner than transformers gives them.

Texts lie end to end, so that no padding is multiplied. Products are in the weights' precision, and the sums
between layers in float32.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F


def first_logits(model: Any, texts: Sequence[Sequence[int]], words: Sequence[int]) -> Tensor:
    """(texts, words), from a `T5ForConditionalGeneration`."""
    lengths, heads = [len(ids) for ids in texts], model.config.num_heads
    ids = torch.tensor([piece for ids in texts for piece in ids], device=model.device)
    encoded = _encode(model.encoder, ids, lengths)
    state = model.decoder.embed_tokens.weight[[model.config.decoder_start_token_id] * len(texts)].float()
    for own, cross, feed in (block.layer for block in model.decoder.block):
        # With one word written, all of its attention goes to itself.
        state += own.SelfAttention.o(own.SelfAttention.v(_normed(own.layer_norm, state)))
        # One query is cheaper to carry into the encoder's space than every key and value out of it.
        attention = cross.EncDecAttention
        queries = attention.q(_normed(cross.layer_norm, state)).unflatten(1, (heads, -1))
        keys, values = (layer.weight.unflatten(0, (heads, -1)) for layer in (attention.k, attention.v))
        queries = torch.einsum("thk,hkw->thw", queries, keys).float()
        pairs = zip(queries, encoded, strict=True)
        read = torch.stack([(query @ text.T).softmax(1) @ text for query, text in pairs]).to(values.dtype)
        state += attention.o(torch.einsum("thw,hkw->thk", read, values).flatten(1))
        state += _feed_forward(feed, state)
    state = _normed(model.decoder.final_layer_norm, state).float()
    if getattr(model.config, "scale_decoder_outputs", model.config.tie_word_embeddings):
        state *= model.config.d_model**-0.5
    return state @ model.lm_head.weight[list(words)].float().T


def _encode(encoder: Any, ids: Tensor, lengths: list[int]) -> Sequence[Tensor]:
    """(pieces, width) for each text."""
    state = encoder.embed_tokens.weight[ids].float()
    bias = encoder.block[0].layer[0].SelfAttention.compute_bias(max(lengths), max(lengths)).contiguous()
    for own, feed in (block.layer for block in encoder.block):
        attention, normed = own.SelfAttention, _normed(own.layer_norm, state)
        projected = (
            layer(normed).unflatten(1, (attention.n_heads, -1)).transpose(0, 1)[None].split(lengths, 2)
            for layer in (attention.q, attention.k, attention.v)
        )
        read = [
            F.scaled_dot_product_attention(query, key, value, bias[..., :size, :size], scale=1)[0].transpose(
                0, 1
            )
            for size, query, key, value in zip(lengths, *projected, strict=True)
        ]
        state += attention.o(torch.cat(read).flatten(1))
        state += _feed_forward(feed, state)
    return _normed(encoder.final_layer_norm, state).float().split(lengths)


def _normed(norm: Any, state: Tensor) -> Tensor:
    squares = torch.linalg.vector_norm(state, dim=1, keepdim=True).square() / state.shape[1]
    return (state * (squares + norm.variance_epsilon).rsqrt()).mul_(norm.weight).to(norm.weight.dtype)


def _feed_forward(layer: Any, state: Tensor) -> Tensor:
    return layer.DenseReluDense(_normed(layer.layer_norm, state))
