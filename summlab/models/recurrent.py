"""A bidirectional LSTM that padding cannot reach."""

import warnings

import torch
from torch import Tensor, nn

from summlab.base.hardware import recurrent_autocast

_SHUT = 1e4  # takes a gate's sigmoid to exactly 0 or 1


class BiLSTM(nn.Module):
    """Two one-way LSTMs, the second over each row reversed.

    Packed sequences would lose the CPU's fused LSTM and need the lengths on the host. Instead one more input
    marks the padding, where it shuts the input gate and opens the forget gate, so the cell stays as it was.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.rightward, self.leftward = nn.LSTM(inputs, hidden), nn.LSTM(inputs, hidden)
        hold = torch.tensor([-_SHUT, _SHUT, 0, 0]).repeat_interleave(hidden)
        self.hold = nn.Buffer(hold[:, None], persistent=False)

    def forward(self, inputs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """All states (batch, src, 2 hidden), and the final hidden state and cell (batch, 2 hidden)."""
        batch, src = mask.shape
        last, rows = mask.sum(1) - 1, torch.arange(batch, device=mask.device)
        mirror = ((last - torch.arange(src, device=mask.device)[:, None]) % src * batch + rows).flatten()

        def reverse(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, mirror).view_as(tensor)

        padding = (~mask.T[..., None]).to(inputs.dtype)
        marked = torch.cat([inputs.transpose(0, 1), padding], -1)  # (src, batch, ...)
        right, right_cell = self._run(self.rightward, marked)
        left, left_cell = self._run(self.leftward, reverse(marked))
        states = torch.cat([right.transpose(0, 1), reverse(left).transpose(0, 1)], -1)
        hidden = torch.cat([right[last, rows], left[last, rows]], -1)
        return states, hidden, torch.cat([right_cell, left_cell], -1)

    def _run(self, lstm: nn.LSTM, marked: Tensor) -> tuple[Tensor, Tensor]:
        input_weights, *others = lstm.parameters()
        weights = [torch.cat([input_weights, self.hold], 1), *others]
        marked = marked.to(input_weights.dtype)
        zeros = marked.new_zeros(1, marked.shape[1], lstm.hidden_size)
        with warnings.catch_warnings(), recurrent_autocast(marked):
            warnings.filterwarnings("ignore", "RNN module weights are not part")  # cuDNN makes one small copy
            states, _, cell = torch.lstm(
                marked, (zeros, zeros), weights, True, 1, 0.0, torch.is_grad_enabled(), False, False
            )
        return states, cell[0]
