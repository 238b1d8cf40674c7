"""One step of additive attention and its gradients in torch, for where the C++ kernel does not run."""

import torch
from torch import Tensor

MASKED = -1e30
Attended = tuple[Tensor, Tensor, Tensor]  # scores, attention (batch, beam, src); context (batch, beam, depth)


def additive_scores(keys: Tensor, query: Tensor, coverage: Tensor, v: Tensor, w: Tensor) -> Tensor:
    """v . tanh(key + query + w coverage), through sigmoid, which a CPU computes several times faster."""
    inner = torch.addcmul(keys[:, None] + query[:, :, None], coverage[..., None], w)
    return 2 * (inner.mul_(2).sigmoid_() @ v) - v.sum()


def forward(*arguments: Tensor) -> Attended:
    lengths, keys, values, v, w, query, coverage, bias = arguments
    # Without a compiler to fuse them, a few articles at a time keep the temporaries in the processor's cache.
    fits = keys.device.type != "cpu" or torch.compiler.is_compiling()
    rows = len(keys) if fits else max(1, 2**19 // (keys[0].numel() * query.shape[1]))
    parts = zip(keys.split(rows), query.split(rows), coverage.split(rows), strict=True)
    scores = torch.cat([additive_scores(*part, v, w) for part in parts]) + bias
    padding = torch.arange(scores.shape[-1], device=scores.device) >= lengths[:, None, None]
    scores = scores.masked_fill(padding, MASKED)
    attention = scores.softmax(-1).masked_fill(padding, 0)
    return scores, attention, attention @ values


def backward(*arguments: Tensor) -> tuple[Tensor, ...]:
    """Gives the gradients of the query, coverage and bias, and adds to those of the keys, v and w."""
    _, keys, values, v, w, query, coverage, attention, d_attention, d_context, d_scores, d_keys, d_v, d_w = (
        arguments
    )
    d_attention = d_attention + d_context @ values.mT
    d_scores = d_scores + attention * (d_attention - (attention * d_attention).sum(-1, keepdim=True))
    tanh = torch.addcmul(keys + query, coverage.mT, w).mul_(2).sigmoid_().mul_(2).sub_(1)
    d_v += (d_scores @ tanh)[:, 0]
    d_inner = tanh.square_().sub_(1).mul_(-v).mul_(d_scores.mT)
    d_keys += d_inner
    d_w += (coverage @ d_inner)[:, 0]
    return d_inner.sum(1, keepdim=True), (d_inner @ w)[:, None], d_scores
