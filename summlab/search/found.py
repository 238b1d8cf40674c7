"""What a search finds, and how it is fetched from the device: many steps' worth at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor

from summlab.text import STOP


class Hypothesis(NamedTuple):
    tokens: list[int]  # without the stop token
    log_prob: float  # the sum of the step function's scores, the stop token's included
    score: float  # after the length and coverage penalties
    stopped: bool


class Candidate(NamedTuple):
    path: tuple[int, ...]  # its tokens, a final STOP included
    log_prob: float
    survived: bool  # it stayed in the beam, or finished


@dataclass
class Found:
    """One article's `n_best` hypotheses, best first, and every candidate if a record was asked for."""

    hypotheses: list[Hypothesis] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # each hypothesis's, for `History.paths`


class Finds:
    """`keep` and `record` take a mask (batch, candidates), the batch's article numbers, and tables."""

    def __init__(self, articles: int) -> None:
        self._kept: list[list[tuple[Hypothesis, int]]] = [[] for _ in range(articles)]
        self._candidates: list[list[Candidate]] = [[] for _ in range(articles)]
        self._to_keep: list[tuple[Tensor, ...]] = []
        self._to_record: list[tuple[Tensor, ...]] = []

    def keep(self, chosen: Tensor, articles: Tensor, *tokens_totals_scores_places: Tensor) -> None:
        self._to_keep.append((chosen, articles, *tokens_totals_scores_places))

    def record(self, chosen: Tensor, articles: Tensor, *tokens_totals_survived: Tensor) -> None:
        self._to_record.append((chosen, articles, *tokens_totals_survived))

    def fetch(self) -> None:
        """Only this waits for the device."""
        for article, path, total, score, place in _chosen_rows(self._to_keep):
            stopped = path[-1] == STOP
            self._kept[article].append(
                (Hypothesis(path[1 : len(path) - stopped], total, score, stopped), place)
            )
        for article, path, total, survived in _chosen_rows(self._to_record):
            self._candidates[article].append(Candidate(tuple(path[1:]), total, survived))
        self._to_keep, self._to_record = [], []

    def best(self, count: int) -> list[Found]:
        found = []
        for kept, candidates in zip(self._kept, self._candidates, strict=True):
            best = sorted(kept, key=lambda pair: (pair[0].stopped, pair[0].score), reverse=True)[:count]
            found.append(
                Found([hypothesis for hypothesis, _ in best], candidates, [place for _, place in best])
            )
        return found


def _chosen_rows(calls: list[tuple[Tensor, ...]]) -> Iterable[tuple]:
    """The chosen entries of each table as Python values, after their article's number."""
    for chosen, articles, *tables in calls:
        where = chosen.nonzero(as_tuple=True)
        if len(where[0]):
            yield from zip(
                articles[where[0]].tolist(), *(table[where].tolist() for table in tables), strict=True
            )
