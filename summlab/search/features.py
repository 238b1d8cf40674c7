"""Decode-time features, weighed against the model's log-probability as in Rush et al.'s ABS+.

A feature says, for each source position, what it would be worth to write that position's word next. A word
takes its best position's value, and a word that is not in the source takes 0.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.errors import unknown
from summlab.search.beam import Memory, State, StepFunction
from summlab.search.decoding import Decoding
from summlab.text import PAD, STOP, Tokens

_ALLOWED = -1e20  # a model marks what it cannot write with a score below this


class Context(NamedTuple):
    """What a feature may look at. Tensors are (batch, beam, src), or have 1 for the beam."""

    tokens: Sequence[Tokens]  # each article, with its words, text and offsets
    run: Tensor  # how many of the last written words lead straight up to this position
    last: Tensor  # this position holds the word just written
    written: Tensor  # this position's word has been written
    paired: Tensor  # it has been written after the word before it
    entity: Tensor  # it is a number, or is capitalised inside a sentence
    memory: Memory  # the model's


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


def attach(
    step: StepFunction,
    memory: Memory,
    state: State,
    decoding: Decoding,
    *,
    source: Tensor,
    tokens: Sequence[Tokens],
    features: Mapping[str, Feature],
) -> tuple[StepFunction, Memory, State]:
    """The same search with `decoding`'s features added. `source` (batch, src) is in extended ids."""
    for name, _ in decoding.features:
        if name not in features:
            raise unknown("feature", name, features)
    weighted = [(features[name], weight) for name, weight in decoding.features if weight]
    if not weighted and decoding.model_weight == 1 and not decoding.stop_bonus:
        return step, memory, state

    def featured(memory: Memory, state: State, previous: Tensor) -> tuple:
        log_probs, new, *others = step(memory, {name: state[name] for name in own}, previous)
        if decoding.model_weight == 1:
            scores = log_probs.clone()
        else:
            scores = (log_probs * decoding.model_weight).where(log_probs > _ALLOWED, -torch.inf)
        scores[..., STOP] += decoding.stop_bonus
        context = advance(memory, state, previous, tokens)
        if weighted:
            words = memory["features.words"][:, None].expand(*previous.shape, -1)
            bonus = reduce(
                torch.add, (weight * _by_kind(context, feature(context)) for feature, weight in weighted)
            )
            scores.scatter_add_(2, words, bonus.masked_fill_(words[:, :1] <= STOP, 0))
        return scores, new | remembered(context), *others, log_probs

    own = list(state)
    more_memory, more_state = begin(source, tokens)
    return featured, memory | more_memory, state | more_state


def begin(source: Tensor, tokens: Sequence[Tokens]) -> tuple[Memory, State]:
    """What `advance` needs beside a model's own memory and state."""
    entity = torch.zeros(source.shape, dtype=torch.bool)
    for row, article in zip(entity, tokens, strict=True):
        openers = set(article.sentence_starts)
        firsts = (article.text[start] for start, _ in article.spans)
        marks = [
            first.isdigit() or (first.isupper() and at not in openers) for at, first in enumerate(firsts)
        ]
        row[: len(marks)] = torch.tensor(marks[: len(row)])
    kinds = torch.stack([row.unique(return_inverse=True)[1] for row in source])
    words = source.new_full((len(source), int(kinds.max()) + 1), PAD).scatter_(1, kinds, source)
    memory = {"kinds": kinds, "words": words, "entity": entity, "row": torch.arange(len(source))}
    memory |= {"source": source.int().masked_fill(source == PAD, -1), "real": (source != PAD).short()}
    nothing = torch.zeros_like(source, dtype=torch.bool)[:, None]
    state = {"features.run": nothing.short(), "features.written": nothing, "features.paired": nothing}
    return {f"features.{name}": tensor.to(source.device) for name, tensor in memory.items()}, state


def advance(memory: Memory, state: State, previous: Tensor, tokens: Sequence[Tokens]) -> Context:
    """The context after `previous` (batch, beam) has been written."""
    last, run = memory["features.source"][:, None] == previous[..., None].int(), state["features.run"]
    return Context(
        tokens=_Chosen(tokens, memory["features.row"]),
        run=F.pad(((run + 1) * last)[..., :-1], (1, 0)) * memory["features.real"][:, None],
        last=last,
        written=state["features.written"] | last,
        paired=state["features.paired"] | (last & run.bool()),
        entity=memory["features.entity"][:, None],
        memory=memory,
    )


def remembered(context: Context) -> State:
    return {
        "features.run": context.run,
        "features.written": context.written,
        "features.paired": context.paired,
    }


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


class _Chosen(Sequence[Tokens]):
    """Some rows' articles. The rows are fetched from their device only if a feature asks."""

    def __init__(self, tokens: Sequence[Tokens], rows: Tensor) -> None:
        self._tokens, self._rows = tokens, rows

    @cached_property
    def _chosen(self) -> list[Tokens]:
        return [self._tokens[row] for row in self._rows.tolist()]

    def __getitem__(self, index: Any) -> Any:
        return self._chosen[index]

    def __len__(self) -> int:
        return len(self._rows)
