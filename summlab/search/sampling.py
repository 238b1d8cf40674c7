"""Sampling, as the last rule of a search with a beam of one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from summlab.search.hypotheses import Beam
from summlab.search.rules import Rule, only

_COLDEST = 1e-6  # a lower temperature would overflow float32, and would choose the same words


@dataclass
class Sampling(Rule):
    """Draws one word from softmax(scores / temperature), cut to its `top_p` nucleus, and bans the others.

    The word is the best after Gumbel noise is added. Unlike a running total of probabilities, that choice
    is not moved by the rounding errors that differ from one batch to another.
    """

    reason = "Sampling passed it over."
    temperature: float
    top_p: float
    seeds: Sequence[Sequence[int]]  # for each article

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        logits = (scores - scores.amax(-1, keepdim=True)).float() / max(self.temperature, _COLDEST)
        if self.top_p < 1:
            chances, order = logits.softmax(-1).sort(descending=True, stable=True)
            outside = chances.cumsum(-1) - chances > self.top_p
            logits = logits.masked_fill(outside.scatter(2, order, outside), -torch.inf)
        draws = [np.random.default_rng([*self.seeds[at], beam.length]) for at in beam.articles.tolist()]
        noise = logits.new_tensor(np.stack([draw.gumbel(size=scores.shape[-1]) for draw in draws]))
        return only(scores, (logits + noise[:, None]).argmax(-1, keepdim=True))
