"""A small attending LSTM over all the steps of its targets at once, in `unrolled.cpp`.

Stepped from Python, such a decoder spends most of its time on calls and on fetching keys. A state is
[context, hidden, cell], and step t is:

    hidden, cell = LSTM(inputs[t] + recurrent [context, hidden], cell)
    query, by_kind = output [hidden, cell] + output_bias
    scores = v . tanh(keys + query + w coverage) + bias + by_kind[kinds[t]]
    context = softmax(scores) values
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.kernels import native

_MOST_WEIGHTS = 2**17  # of the LSTM. Each article reads them at each step, so they must stay in the cache


class Sizes(NamedTuple):
    lengths: Tensor  # (batch,) of the sources
    ends: Tensor  # of the targets. Later steps are zeros


def suits(keys: Tensor, lstm: nn.Module) -> bool:
    small = sum(weights.numel() for weights in lstm.parameters() if weights.ndim > 1) <= _MOST_WEIGHTS
    return small and native.library_for(keys) is not None


class _Unrolled(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, sizes: Sizes, kinds: Tensor | None, *tensors: Tensor) -> tuple[Tensor, ...]:
        """The states (batch, 1 + tgt, ...), the scores and the attention. The tensors are float32."""
        first, inputs, recurrent, output, output_bias, *attending = map(Tensor.contiguous, tensors)
        keys, values, v, w, bias = attending
        (batch, steps, _), src = inputs.shape, keys.shape[1]
        ctx.kernel = native.library()
        ctx.sizes = batch, steps, *keys.shape[1:], values.shape[2], len(recurrent) // 4, len(output)
        given = *sizes, keys if kinds is None else kinds.contiguous(), keys, values, v, w
        coverage, attention, scores = (keys.new_zeros(batch, steps, src) for _ in range(3))
        states = F.pad(first, (0, 0, 0, steps))
        kept = states, inputs.clone(), output_bias.repeat(batch, steps, 1), coverage, attention
        weights = recurrent.T.contiguous(), output.T.contiguous()
        native.call(ctx.kernel.unroll, ctx.sizes, *given, *weights, *kept, bias, scores)
        ctx.save_for_backward(*given, recurrent, output, *kept)
        return states, scores, attention

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        *_, keys, _, _, _, _, _, states, gates, outputs, _, attention = saved = ctx.saved_tensors
        batch, _, _, width, depth, hidden, _ = ctx.sizes
        d_states, d_scores = (each.clone(memory_format=torch.contiguous_format) for each in gradients[:2])
        d_gates, d_outputs, d_keys = map(torch.zeros_like, (gates, outputs, keys))
        d_v, d_w = keys.new_zeros(2, batch, width)
        found = d_states, d_scores, gradients[2].contiguous(), d_gates, d_outputs, d_keys, d_v, d_w
        native.call(ctx.kernel.unroll_backward, ctx.sizes, *saved, *found)
        d_recurrent = d_gates.flatten(0, 1).T @ states[:, :-1, : depth + hidden].flatten(0, 1)
        d_output = d_outputs.flatten(0, 1).T @ states[:, 1:, depth:].flatten(0, 1)
        d_values = attention.mT @ d_states[:, 1:, :depth]
        d_decoder = d_states[:, :1], d_gates, d_recurrent, d_output, d_outputs.sum((0, 1))
        return None, None, *d_decoder, d_keys, d_values, d_v.sum(0), d_w.sum(0), d_scores.sum(1)


decode = _Unrolled.apply
