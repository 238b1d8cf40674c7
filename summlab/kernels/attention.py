"""Additive attention over one batch of articles, for all the steps of a summary.

Autograd would keep a (batch, src, width) tanh for every step, and at every step would make two gradients of
that size. Here the backward pass recomputes the tanh, and the keys' and values' gradients are summed once.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

from summlab.kernels import native

MASKED = -1e30
Attended = tuple[Tensor, Tensor, Tensor]  # scores, attention (batch, beam, src); context (batch, beam, depth)


def prepare(device: torch.device, build: bool, compiled: bool) -> str:
    """Say what attention will run in, having built that if asked."""
    if device.type == "cpu" and native.library(build):
        return "the C++ attention kernel"
    failed = " (no C++ compiler worked)" if build and device.type == "cpu" else ""
    why = " (SUMMLAB_PLAIN is set)" if native.plain() else failed
    return f"attention in {'torch.compile' if compiled else 'torch'}{why}"


class Attention:
    """`keys` (batch, src, width) and `values` (batch, src, depth), to be attended to step after step.

    Reading those two is most of a step, so with `half` a kernel reads them in bfloat16. It sums in float32.
    """

    def __init__(
        self, keys: Tensor, values: Tensor, v: Tensor, w: Tensor, compiled: bool = False, half: bool = False
    ) -> None:
        self.steps = _Steps(keys, values, v, w, compiled, half)
        self.link = _Summed.apply(self.steps, keys, values, v, w)

    def __call__(self, lengths: Tensor, query: Tensor, coverage: Tensor, bias: Tensor) -> Attended:
        """One step, with gradients only for a beam of one. A length of zero skips an ended summary."""
        arguments = lengths.contiguous(), query.float().contiguous(), coverage.contiguous(), bias.float()
        if not torch.is_grad_enabled():
            return self.steps.forward(*arguments)
        return _Attend.apply(self.steps, self.link, *arguments)


class _Steps:
    """Outside autograd, in `attention.cpp` or in torch. Call `backward` for each step, and then `totals`."""

    def __init__(
        self, keys: Tensor, values: Tensor, v: Tensor, w: Tensor, compiled: bool, half: bool
    ) -> None:
        self.kernel, self.compiled = native.library_for(keys), compiled
        stored = torch.bfloat16 if half and self.kernel else torch.float32
        self.keys, self.values = (tensor.detach().to(stored).contiguous() for tensor in (keys, values))
        self.v, self.w = (tensor.detach().float().contiguous() for tensor in (v, w))
        self._seen: list[tuple[Tensor, Tensor]] = []  # each step's attention, and its context's gradient
        self._sums: tuple[Tensor, ...] = ()  # the gradients of the keys and, an article a row, of v and w

    def forward(self, lengths: Tensor, query: Tensor, coverage: Tensor, bias: Tensor) -> Attended:
        given = lengths, self.keys, self.values, self.v, self.w, query, coverage
        if not self.kernel:
            return (_compiled(_forward) if self.compiled else _forward)(*given, bias)
        scores, attention = bias.clone(memory_format=torch.contiguous_format), torch.empty_like(coverage)
        context = query.new_empty(*query.shape[:2], self.values.shape[2])
        self._call(self.kernel.attend, query.shape[1], *given, scores, attention, context)
        return scores, attention, context

    def backward(self, lengths: Tensor, *arguments: Tensor) -> tuple[Tensor, ...]:
        """The gradients of one step's query, coverage and bias."""
        query, coverage, attention, d_scores, d_attention, d_context = arguments
        self._seen.append((attention, d_context))
        if not self._sums:
            batch, src, width = self.keys.shape
            self._sums = self.v.new_zeros(batch, src, width), *self.v.new_zeros(2, batch, width)
        given = lengths, self.keys, self.values, self.v, self.w, query, coverage, attention
        flowing = d_attention.contiguous(), d_context.contiguous()
        if not self.kernel:
            backward = _compiled(_backward) if self.compiled else _backward
            return backward(*given, *flowing, d_scores, *self._sums)
        d_scores = d_scores.clone(memory_format=torch.contiguous_format)
        d_inputs = torch.empty_like(query), torch.empty_like(coverage)
        self._call(self.kernel.attend_backward, 1, *given, *flowing, d_scores, *d_inputs, *self._sums)
        return *d_inputs, d_scores

    def totals(self) -> tuple[Tensor, ...]:
        """The gradients of the keys, the values, v and w."""
        d_keys, d_v, d_w = self._sums
        attention, d_context = (torch.cat(column, 1) for column in zip(*self._seen, strict=True))
        self._seen, self._sums = [], ()
        return d_keys, attention.mT @ d_context, d_v.sum(0), d_w.sum(0)

    def _call(self, function: Callable, beam: int, *arrays: Tensor) -> None:
        sizes = self.keys.dtype == torch.bfloat16, beam, *self.keys.shape, self.values.shape[2]
        native.call(function, sizes, *arrays)


def _forward(*arguments: Tensor) -> Attended:
    """One step in torch. Its tanh goes through sigmoid, which a CPU computes several times faster."""
    lengths, keys, values, v, w, query, coverage, bias = arguments
    # Without a compiler to fuse them, a few articles at a time keep the temporaries in the processor's cache.
    fits = keys.device.type != "cpu" or torch.compiler.is_compiling()
    rows = len(keys) if fits else max(1, 2**19 // (keys[0].numel() * query.shape[1]))
    parts = zip(keys.split(rows), query.split(rows), coverage.split(rows), strict=True)
    inner = (torch.addcmul(k[:, None] + q[:, :, None], c[..., None], w) for k, q, c in parts)
    scores = torch.cat([2 * (each.mul_(2).sigmoid_() @ v) - v.sum() for each in inner]) + bias
    padding = torch.arange(scores.shape[-1], device=scores.device) >= lengths[:, None, None]
    scores = scores.masked_fill(padding, MASKED)
    attention = scores.softmax(-1).masked_fill(padding, 0)
    return scores, attention, attention @ values


def _backward(*arguments: Tensor) -> tuple[Tensor, ...]:
    """Gives the gradients of the query, coverage and bias, and adds to those of the keys, v and w."""
    _, keys, values, v, w, query, coverage, attention = arguments[:8]
    d_attention, d_context, d_scores, d_keys, d_v, d_w = arguments[8:]
    d_attention = d_attention + d_context @ values.mT
    d_scores = d_scores + attention * (d_attention - (attention * d_attention).sum(-1, keepdim=True))
    tanh = torch.addcmul(keys + query, coverage.mT, w).mul_(2).sigmoid_().mul_(2).sub_(1)
    d_v += (d_scores @ tanh)[:, 0]
    d_inner = tanh.square_().sub_(1).mul_(-v).mul_(d_scores.mT)
    d_keys += d_inner
    d_w += (coverage @ d_inner)[:, 0]
    return d_inner.sum(1, keepdim=True), (d_inner @ w)[:, None], d_scores


@cache
def _compiled(function: Callable) -> Callable:
    return torch.compile(function, dynamic=True)


class _Summed(torch.autograd.Function):
    """Every step depends on this node's output, so its backward pass runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, steps: _Steps, keys: Tensor, *_: Tensor) -> Tensor:
        ctx.steps = steps
        return keys.new_zeros(())

    @staticmethod
    def backward(ctx: Any, *_: Tensor) -> tuple[Tensor | None, ...]:
        return None, *ctx.steps.totals()


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, steps: _Steps, _: Tensor, *arguments: Tensor) -> Attended:
        outputs = steps.forward(*arguments)
        ctx.steps = steps
        ctx.save_for_backward(*arguments[:3], outputs[1])
        return outputs

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, None, *ctx.steps.backward(*ctx.saved_tensors, *gradients)
