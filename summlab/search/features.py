"""Decode-time features, weighed against the model's log-probability as in Rush et al.'s ABS+.

A feature says, for each source position, what it would be worth to write that position's word next. A word
takes its best position's value, and a word that is not in the source takes 0.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.search.hypotheses import Beam
from summlab.search.interface import IMPOSSIBLE, Memory
from summlab.search.rules import Rule, Stage
from summlab.text import Tokens


class Context(NamedTuple):
    """What a feature may look at. Tensors are (batch, beam, src), or have 1 for the beam."""

    run: Tensor  # how many of the last written words lead straight up to this position
    last: Tensor  # this position holds the word just written
    written: Tensor  # this position's word has been written
    paired: Tensor  # it has been written after the word before it
    entity: Tensor  # it is a number, or is capitalised inside a sentence
    memory: Memory  # the model's
    sources: Sequence[Tokens]  # of the whole first batch
    rows: Tensor  # (batch,) which of those are still being searched

    @property
    def tokens(self) -> list[Tokens]:
        """Each article, with its words, text and offsets."""
        return [self.sources[row] for row in self.rows.tolist()]


Feature = Callable[[Context], Tensor]


def _reorder(context: Context) -> Tensor:
    """The word comes before the last one in the source, and does not also follow it directly."""
    ahead = context.last.flip(-1).cumsum(-1).flip(-1) > context.last
    return ahead & (_best(context, context.run > 0) == 0)


def _selected(context: Context, name: str) -> Tensor:
    """Zero for a model with no selector."""
    return context.memory[name][:, None] if name in context.memory else torch.zeros_like(context.last)


def _floats(marks: Tensor) -> Tensor:
    return marks.view(torch.uint8).float()  # several times faster than from bool


FEATURES: dict[str, Feature] = {
    "unigram": lambda context: torch.ones_like(context.last),
    "bigram": lambda context: context.run >= 1,
    "trigram": lambda context: context.run >= 2,
    "reorder": _reorder,
    "entity": lambda context: context.entity,
    # The chance, as the selector sees it, that the word or the pair is a new match with the reference.
    "salience": lambda context: _selected(context, "salience") * _floats(~context.written),
    "pair_salience": lambda context: (
        _selected(context, "pair_salience") * _floats(context.run.bool() & ~context.paired)
    ),
}


@dataclass
class Features(Rule):
    """A word scores `model_weight` times its log-probability, plus its features times their weights."""

    source: Tensor  # (batch, src) in extended ids
    tokens: Sequence[Tokens]  # with a token for each of those
    weighted: Sequence[tuple[str, Feature, float]]  # each has its name and its weight
    model_weight: float = 1.0
    stop_bonus: float = 0.0

    def begin(self, beam: Beam) -> None:
        source, pad = self.source.cpu(), beam.specials.pad
        entity = torch.zeros(source.shape, dtype=torch.bool)
        for row, article in zip(entity, self.tokens, strict=True):
            openers = set(article.sentence_starts)
            firsts = enumerate(article.text[start] for start, _ in article.spans)
            marks = [first.isdigit() or (first.isupper() and at not in openers) for at, first in firsts]
            row[: len(marks)] = torch.tensor(marks[: len(row)])
        kinds = torch.stack([row.unique(return_inverse=True)[1] for row in source])
        words = source.new_full((len(source), int(kinds.max()) + 1), pad).scatter_(1, kinds, source)
        own = {"kinds": kinds, "words": words, "special": torch.isin(words, torch.tensor(beam.specials))}
        own |= {"source": source.int().masked_fill(source == pad, -1), "real": (source != pad).short()}
        own["entity"] = entity
        beam.memory |= {f"features.{name}": tensor.to(self.source.device) for name, tensor in own.items()}
        nothing = torch.zeros_like(self.source, dtype=torch.bool)[:, None]
        beam.marks |= {"run": nothing.short(), "written": nothing, "paired": nothing}

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        scores = self._weighed(scores)
        scores[..., beam.specials.stop] += self.stop_bonus
        return _add(scores, reduce(torch.add, self.bonuses(beam)), beam) if self.weighted else scores

    def stages(self, scores: Tensor, beam: Beam) -> Iterator[Stage]:
        yield Stage("model_weight", scores := self._weighed(scores))
        scores[..., beam.specials.stop] += self.stop_bonus
        yield Stage("stop_bonus", scores)
        for (name, _, _), bonus in zip(self.weighted, accumulate(self.bonuses(beam)), strict=True):
            yield Stage(name, _add(scores.clone(), bonus, beam), f"The feature {name} barred it.")

    def _weighed(self, scores: Tensor) -> Tensor:
        weight = self.model_weight
        return scores.clone() if weight == 1 else (scores * weight).where(scores > IMPOSSIBLE, -torch.inf)

    def bonuses(self, beam: Beam) -> list[Tensor]:
        """For each feature, (batch, beam, kinds): what it adds to each distinct word of the article."""
        memory, marks = beam.memory, beam.marks
        previous = beam.tokens[..., -1]
        last, run, written = copying(memory["features.source"], marks["run"], marks["written"], previous)
        run, paired = run * memory["features.real"][:, None], marks["paired"] | (last & marks["run"].bool())
        marks |= {"run": run, "written": written, "paired": paired}
        entity = memory["features.entity"][:, None]
        context = Context(run, last, written, paired, entity, memory, self.tokens, beam.articles)
        return [weight * _by_kind(context, feature(context)) for _, feature, weight in self.weighted]


def _add(scores: Tensor, bonus: Tensor, beam: Beam) -> Tensor:
    bonus = bonus.masked_fill_(beam.memory["features.special"][:, None], 0)
    return scores.scatter_add_(2, beam.memory["features.words"][:, None].expand_as(bonus), bonus)


def _by_kind(context: Context, values: Tensor) -> Tensor:
    """(batch, beam, kinds): for each distinct word of an article, the value of its best position."""
    kinds, words = (context.memory[f"features.{name}"][:, None] for name in ("kinds", "words"))
    best = torch.full((*context.last.shape[:2], words.shape[2]), -torch.inf, device=kinds.device)
    return best.scatter_reduce_(
        2, kinds.expand_as(context.last), values.float().expand_as(context.last), "amax"
    )


def _best(context: Context, values: Tensor) -> Tensor:
    """The same for each position's word."""
    return _by_kind(context, values).gather(2, context.memory["features.kinds"][:, None].expand_as(values))


def copying(source: Tensor, run: Tensor, written: Tensor, previous: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The `last`, `run` and `written` of `features.Context`, after one more word, `previous` (batch, beam).

    `source` is (batch, src), and quickest in 32 bits.
    """
    last = source[:, None] == previous[..., None].to(source.dtype)
    return last, F.pad(((run + 1) * last)[..., :-1], (1, 0)), written | last
