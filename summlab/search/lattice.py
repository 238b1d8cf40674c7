"""All that a search tried, with what the model gave on the way, so that a trace needs no second pass."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from summlab.search.hypotheses import Beam, Candidates
from summlab.search.interface import IMPOSSIBLE, Step
from summlab.search.rules import Rule, Stage

Seen = dict[str, Tensor]  # what is kept of a step, as tensors (batch, beam, ...) that nothing else changes
RIVALS = 100  # the likeliest words that are kept of each step


class Node(NamedTuple):
    """A candidate. The first nodes are the articles' empty hypotheses, whose parent is -1."""

    article: int
    parent: int
    word: int
    total: float  # the sum of the rules' scores up to here
    score: float  # that, after the length and coverage penalties
    survived: bool  # it stayed in the beam, or finished
    log_prob: float  # the model's own, of this word
    row: int  # in its step's observations


class Hypothesis(NamedTuple):
    tokens: list[int]  # without the stop token
    log_prob: float  # the last node's total
    score: float
    stopped: bool
    nodes: list[int]  # one for each step


class Lattice:
    """It is filled on the device, and waits for that only when it is first read."""

    def __init__(self, beam: Beam) -> None:
        self._stop, self._articles = beam.specials.stop, len(beam.articles)
        root, zero, self._size = beam.nodes, beam.totals, self._articles
        self._rounds = [(root, root * 0 - 1, beam.tokens[..., 0], zero, zero, zero == 0, zero, root)]
        self._observed: list[Seen] = []
        self._final: dict[bool, list[Tensor]] = {True: [], False: []}  # by whether they finished

    @staticmethod
    def observe(step: Step) -> Seen:
        given = {"attention": step.attention, "p_gen": step.p_gen}
        return {name: value for name, value in given.items() if value is not None}

    def score(self, step: Step, rules: Sequence[Rule], beam: Beam) -> Tensor:
        """Take note of a step, and give its words' scores under the rules."""
        self._observed.append(self.observe(step))
        scores = step.log_probs
        for rule in rules:
            scores = rule(scores, beam)
        return scores

    def add(self, beam: Beam, step: Step, candidates: Candidates, survived: Tensor) -> Tensor:
        """Make a node of each candidate, and give their numbers."""
        parents, words, totals, scores, _ = candidates
        rows = torch.arange(len(words), device=words.device)[:, None]
        links = beam.articles[:, None].expand_as(words), beam.nodes.gather(1, parents), words
        given = step.log_probs[rows, parents, words].float(), rows * beam.nodes.shape[1] + parents
        self._rounds.append((*links, totals, scores, survived, *given))
        self._size += words.numel()
        return torch.arange(self._size - words.numel(), self._size, device=words.device).view_as(words)

    def keep(self, nodes: Tensor, chosen: Tensor, finished: bool = False) -> None:
        """Make the `chosen` nodes ends of hypotheses."""
        self._final[finished].append(nodes.where(chosen, -1).flatten())

    def n_best(self, count: int) -> list[list[Hypothesis]]:
        """For each article, best first. Each has at least one, which may be empty."""
        nodes = self._nodes
        finished, others = (torch.cat(self._final[key]).cpu().numpy() for key in (True, False))
        final = np.concatenate([finished[finished >= 0], others[others >= 0]])
        stopped = (nodes["word"][final] == self._stop) & (final >= self._articles)
        best: list[list[Hypothesis]] = [[] for _ in range(self._articles)]
        for at in np.lexsort((-nodes["score"][final], np.arange(len(final)) >= (finished >= 0).sum())):
            if len(kept := best[nodes["article"][final[at]]]) < count:
                kept.append(self._hypothesis(final[at], bool(stopped[at])))
        return best

    def tried(self, article: int) -> dict[int, Node]:
        """An article's possible candidates by their numbers, parents first."""
        nodes = self._nodes
        chosen = np.flatnonzero((nodes["article"] == article) & (nodes["total"] > IMPOSSIBLE))[1:]
        return dict(zip(chosen.tolist(), map(Node._make, nodes[chosen].tolist()), strict=True))

    def observed(self, hypotheses: Sequence[Hypothesis]) -> Seen:
        """(hypotheses, steps, ...) of `log_prob` and each observation. Past a path's end they are junk."""
        paths = np.zeros((max(1, *(len(each.nodes) for each in hypotheses)), len(hypotheses)), int)
        for column, each in zip(paths.T, hypotheses, strict=True):
            column[: len(each.nodes)] = each.nodes
        rows = torch.tensor(self._nodes["row"][paths], device=self._final[True][0].device)
        return {"log_prob": torch.tensor(self._nodes["log_prob"][paths.T])} | {
            name: torch.stack(
                [seen[name].flatten(0, 1)[at] for seen, at in zip(self._observed, rows, strict=False)], 1
            )
            for name in self._observed[0]
        }

    @cached_property
    def _nodes(self) -> np.ndarray:
        columns: Any = [
            torch.cat([part.flatten() for part in parts]).cpu().numpy()
            for parts in zip(*self._rounds, strict=True)
        ]
        return np.rec.fromarrays(
            columns, [(name, each.dtype) for name, each in zip(Node._fields, columns, strict=True)]
        ).view(np.ndarray)

    def _hypothesis(self, last: int, stopped: bool) -> Hypothesis:
        parents, path, node = self._nodes["parent"], [], int(last)
        while node >= self._articles:
            path.append(node)
            node = parents.item(node)
        end, words = Node(*self._nodes[last].item()), self._nodes["word"][path[::-1]].tolist()
        return Hypothesis(words[: len(words) - stopped], end.total, end.score, stopped, path[::-1])


class DetailedLattice(Lattice):
    """It also keeps each step's likeliest words, and their scores after each of the rules' `stages`."""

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
