"""A lattice that also keeps each step's likeliest words, and what every rule did to them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from summlab.search.hypotheses import Beam, Candidates
from summlab.search.interface import IMPOSSIBLE, Step
from summlab.search.lattice import Lattice, Seen
from summlab.search.rules import Rule, Stage

RIVALS = 100  # the likeliest words that are kept of each step


class DetailedLattice(Lattice):
    """`stages` are the model and then each change that a rule made, in the order of the last step."""

    def __init__(self, beam: Beam) -> None:
        super().__init__(beam)
        self.stages: list[Stage] = []
        self._node_scores: list[Tensor] = []

    @staticmethod
    def observe(step: Step) -> Seen:
        log_probs = step.log_probs.float().clamp(min=-200)
        probabilities = log_probs.exp()
        chances, words = probabilities.topk(min(RIVALS, probabilities.shape[-1]))
        entropy = -(probabilities * log_probs).sum(-1)
        return Lattice.observe(step) | {"entropy": entropy, "chances": chances, "words": words}

    def score(self, step: Step, rules: Sequence[Rule], beam: Beam) -> Tensor:
        """Also observes `ruled` (batch, beam, rivals, stages): the likeliest words' scores at each stage."""
        seen, scores = self.observe(step), step.log_probs
        self.stages = [Stage("model", scores.clone())]
        for rule in rules:
            for stage in rule.stages(scores, beam):
                scores = stage.scores
                self.stages.append(stage._replace(scores=scores.clone()))  # later rules change it in place
        ruled = torch.stack([stage.scores.gather(2, seen["words"]) for stage in self.stages], -1)
        self._observed.append(seen | {"ruled": ruled})
        return scores

    def add(self, beam: Beam, step: Step, candidates: Candidates, survived: Tensor) -> Tensor:
        rows = torch.arange(len(survived), device=survived.device)[:, None]
        scores = [stage.scores[rows, candidates.parents, candidates.words] for stage in self.stages]
        self._node_scores.append(torch.stack(scores, -1).flatten(0, 1))
        return super().add(beam, step, candidates, survived)

    @cached_property
    def node_scores(self) -> np.ndarray:
        """(nodes, stages): the score of each node's own word after each stage."""
        roots = self._node_scores[0].new_zeros(self._articles, len(self.stages))
        scores = torch.cat([roots, *self._node_scores]).float().cpu().numpy()
        return np.where(scores > IMPOSSIBLE, scores, scores[:, :1].clip(IMPOSSIBLE))  # a ban was lifted

    def by_stage(self, amounts: np.ndarray) -> dict[str, float]:
        """What each stage added to the running `amounts`, by name. Those that added 0 are left out."""
        added = {"model": float(amounts[0])}
        for stage, amount in zip(self.stages[1:], np.diff(amounts).tolist(), strict=True):
            if abs(amount) > 1e-5:
                added[stage.name] = added.get(stage.name, 0) + amount
        return added
