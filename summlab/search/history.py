"""What the model gave at each step of a search, so that a trace needs no second pass through the model."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class _Round(NamedTuple):
    """One step. Its rows are (batch, beam) and its candidates (batch, candidates), both flattened."""

    origins: Tensor  # for each row, the candidate of the step before that it continues
    rows: Tensor  # for each candidate, the row that proposed it
    log_probs: Tensor  # of each candidate's word
    by_row: tuple[Tensor | None, ...]  # attention, p_gen


class History:
    def __init__(self) -> None:
        self._rounds: list[_Round] = []

    def add(
        self, origins: Tensor, parents: Tensor, words: Tensor, log_probs: Tensor, *by_row: Tensor | None
    ) -> None:
        """`log_probs` is (batch, beam, words). Only the candidates' are kept."""
        batch, beam = origins.shape
        articles = torch.arange(batch, device=parents.device)[:, None]
        chosen = log_probs[articles, parents, words].flatten()
        # Copies, since a model may hand back a part of its memory, which the search rearranges.
        flat = (
            None if part is None else part.clone().expand(-1, beam, *part.shape[2:]).flatten(0, 1)
            for part in by_row
        )
        self._rounds.append(
            _Round(origins.flatten(), (articles * beam + parents).flatten(), chosen, tuple(flat))
        )

    def paths(self, lengths: Sequence[int], places: Sequence[int]) -> list[Tensor | None]:
        """The log-probabilities, attention and p_gen (hypotheses, steps, ...) that led to some candidates.

        Hypothesis `n` is candidate `places[n]` of step `lengths[n]`. Past its length the values mean nothing.
        """
        device = self._rounds[0].rows.device
        ends, last = torch.tensor([lengths, places], device=device)
        candidates, steps = torch.zeros_like(last), []
        for length in range(max(lengths), 0, -1):
            origins, rows, log_probs, by_row = self._rounds[length - 1]
            candidates = last.where(ends == length, candidates)
            row = rows[candidates]
            steps.append([log_probs[candidates], *(None if part is None else part[row] for part in by_row)])
            candidates = origins[row]
        return [
            None if column[0] is None else torch.stack(column[::-1], 1) for column in zip(*steps, strict=True)
        ]
