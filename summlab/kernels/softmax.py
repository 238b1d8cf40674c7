"""A softmax layer: the log-probability of given words for training, and of every word for a search."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.kernels import native
from summlab.kernels.attention import MASKED
from summlab.kernels.cpu import Product

_BLOCK = 2**21  # logits worked on at a time on a CPU, so that each pass finds them in the cache
_LARGE = 2**21  # weights, from which the product is most of a step and so worth doing in 16 bits


def word_log_probs(hidden: Tensor, weight: Tensor, bias: Tensor, words: Tensor) -> Tensor:
    """`log_softmax(linear(hidden))[row, words[row]]` for `hidden` (rows, width)."""
    device = hidden.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else hidden.dtype
    with torch.autocast(device, enabled=False):
        return _WordLogProbs.apply(hidden.to(weight.dtype), weight, bias, words, dtype)


class _WordLogProbs(torch.autograd.Function):
    """Keeps only the exponentials (rows, vocabulary), and scales only the small matrices by a gradient.

    The products with the whole vocabulary are in `dtype`, and the given words' own logits in the weights'.
    """

    @staticmethod
    def forward(ctx: Any, hidden: Tensor, weight: Tensor, bias: Tensor, words: Tensor, dtype: Any) -> Tensor:
        ctx.size = max(256, _BLOCK // max(1, len(hidden))) if hidden.device.type == "cpu" else len(weight)
        rounded, blocks, peaks, sums = (hidden.to(dtype), weight.to(dtype)), [], [], []
        for weights, biases in zip(rounded[1].split(ctx.size), bias.split(ctx.size), strict=True):
            block, peak, total = _exponentials(rounded[0], weights, biases)
            peaks.append(peak)
            sums.append(total)
            if any(ctx.needs_input_grad):
                blocks.append(block)
        peak = torch.cat(peaks, 1).float()
        normaliser = (peak + torch.cat(sums, 1).log()).logsumexp(1)
        chosen = weight.index_select(0, words)
        ctx.save_for_backward(hidden, rounded[1], words, chosen, (peak - normaliser[:, None]).exp(), *blocks)
        return (hidden * chosen).sum(1) + bias.index_select(0, words) - normaliser

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        hidden, weight, words, chosen, shares, *blocks = ctx.saved_tensors
        gradient, dtype = gradients[0][:, None], weight.dtype
        d_hidden = gradient * chosen
        d_weight, d_bias = hidden.new_empty(weight.shape), hidden.new_empty(len(weight))
        parts = weight.split(ctx.size), d_weight.split(ctx.size), d_bias.split(ctx.size)
        scales = (shares * -gradient).split(1, 1)
        for block, scale, weights, d_weights, d_biases in zip(blocks, scales, *parts, strict=True):
            d_hidden.addcmul_(block @ weights, scale)
            d_weights.copy_(block.T @ (hidden * scale).to(dtype))
            d_biases.copy_((scale.to(dtype).T.contiguous() @ block)[0])
        d_weight.index_add_(0, words, gradient * hidden)
        return d_hidden, d_weight, d_bias.index_add_(0, words, gradients[0]), None, None


def _exponentials(hidden: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """exp(logits - peak), with each row's peak and sum."""
    if hidden.dtype not in (torch.float32, torch.bfloat16) or (kernel := native.library_for(bias)) is None:
        logits = torch.addmm(bias.to(hidden.dtype), hidden, weight.T)
        peak = logits.amax(1, keepdim=True)
        return logits, peak, logits.sub_(peak).exp_().sum(1, keepdim=True, dtype=torch.float32)
    products, (peak, total) = hidden @ weight.T, bias.new_empty(2, len(hidden), 1)
    sizes = products.dtype == torch.bfloat16, *products.shape
    native.call(kernel.exponentiate, sizes, bias.contiguous(), products, peak, total)
    return products, peak, total


class InferenceSoftmax:
    """`log_softmax(linear(hidden)) + shift`, followed by `extras` words that are ruled out."""

    def __init__(self, weight: Tensor, bias: Tensor, extras: int) -> None:
        self.words, self.depth = weight.shape
        self.extras, self.kernel = extras, native.library_for(weight)
        if self.kernel is None:
            padded = F.pad(weight, (0, 0, 0, extras)), F.pad(bias, (0, extras), value=MASKED)
            self.product = Product(*padded, weight.dtype).place(weight.device)
            return
        self.paired = weight.numel() >= _LARGE and bool(self.kernel.can_pair())
        size, cells = self.kernel.panel_words(), (self.depth + 1) // 2 if self.paired else self.depth
        self.panels = weight.new_empty(-(-self.words // size), cells + 2, size)
        sizes = self.paired, self.words, self.depth
        native.call(self.kernel.pack, sizes, weight.contiguous(), bias.contiguous(), self.panels)

    def __call__(self, hidden: Tensor, shift: Tensor) -> Tensor:
        """`hidden` is (batch, beam, depth) and `shift` (batch, beam, 1)."""
        if self.kernel is None:
            logits = self.product(hidden).float()
            return torch.log_softmax(logits, -1, out=logits).add_(shift)
        out = self.panels.new_empty(*hidden.shape[:-1], self.words + self.extras)
        sizes = self.paired, shift.numel(), self.words, self.depth, out.shape[-1]
        hidden, shift = hidden.float().contiguous(), shift.float().contiguous()
        native.call(self.kernel.log_probs, sizes, hidden, self.panels, shift, out)
        return out
