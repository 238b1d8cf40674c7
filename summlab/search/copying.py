"""Where in the source a hypothesis is copying from. The search's features and the model's hints both ask."""

from torch import Tensor
from torch.nn import functional as F


def copying(source: Tensor, run: Tensor, written: Tensor, previous: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The `last`, `run` and `written` of `features.Context`, after one more word, `previous` (batch, beam).

    `source` is (batch, src), and quickest in 32 bits.
    """
    last = source[:, None] == previous[..., None].to(source.dtype)
    return last, F.pad(((run + 1) * last)[..., :-1], (1, 0)), written | last
