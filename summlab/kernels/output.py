"""The output layer of a search: every word's log-probability, with no gradient."""

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.kernels import native
from summlab.kernels.attention import MASKED
from summlab.kernels.cpu import Product

_LARGE = 2**21  # weights, from which the product is most of a step and so worth doing in 16 bits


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
