"""A rule that makes each sentence of a summary follow a route through one sentence of the article.

A word may stand in several places, so a hypothesis has a set of positions where it may be. The rule gives way
to every other: if they leave an article no permitted word, it permits them all for that step.
It does the same for a word whose attention is forced.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.search.decoding import Decoding
from summlab.search.features import copying
from summlab.search.grammar.clauses import has_stop, sentence_cuts
from summlab.search.grammar.pronouns import points_back, unresolved
from summlab.search.hypotheses import Beam
from summlab.search.interface import IMPOSSIBLE
from summlab.search.rules import Rule
from summlab.text import Tokens

# With `in_order`, each sentence that is passed over costs 1, or the search would leap ahead and leave itself
# little to choose from. The lead usually states the event, so passing over that costs this much more.
_LEAD_COST = 30
_SHORTEST_LEAD = 10  # tokens; what comes before such a sentence is a byline or the like


class Route(NamedTuple):
    """All but the skips have a value for each source position."""

    sentence: Tensor  # its number; -1 past the sentence's last end
    opens: Tensor  # a sentence may start here
    leans: Tensor  # or may, but only straight after the sentence before this one
    begins: Tensor  # the summary may start here
    late: Tensor  # what it costs to start the summary with this position's sentence
    closes: Tensor  # a full stop may follow
    last: Tensor  # it ends a sentence that has its own stop
    reach: Tensor  # the nearest position, from here on, that closes or is last
    leaves: Tensor  # each skip's position before the gap
    lands: Tensor  # and after it; 0 is padding


def route(source: Tokens, positions: Sequence[tuple[int, int]], decoding: Decoding) -> Route:
    """`positions` are the words behind each column of the batch. A cut inside a phrase is not made."""
    size = len(positions)
    column = {start: at for at, (start, _) in reversed(list(enumerate(positions)))} | {
        len(source.words): size
    }
    opens, leans, begins, closes, last = np.zeros((5, size), bool)
    sentence, skips, lead = np.full(size, -1, np.int16), [], size
    every = zip(source.sentences, sentence_cuts(source, decoding.splicing), strict=True)
    for number, (part, cuts) in enumerate(every):
        words, final = source.words[part], cuts.ends[-1]
        at = {word: column[part.start + word] for word in range(final + 1) if part.start + word in column}
        sentence[at[0] : max(at.values())] = number
        for start in at.keys() & cuts.starts:
            needs = number and not decoding.dangling_pronouns and unresolved(words[start:]) is not None
            (leans if needs else opens)[at[start]] = True
            begins[at[start]] = not (
                needs or (decoding.in_order and number > lead and points_back(words[start:]))
            )
            lead = min(lead, number) if not needs and len(words) >= _SHORTEST_LEAD else lead
        for end in at.keys() & {*cuts.ends, *(a for a, b in cuts.skips if b in cuts.ends and b < len(words))}:
            (last if end == len(words) and has_stop(words) else closes)[at[end] - 1] = True
        skips += [(at[a] - 1, at[b]) for a, b in cuts.skips if b < final and a in at and b in at]
    reach = np.minimum.accumulate(np.where(closes | last, np.arange(size), size - 1)[::-1])[::-1].copy()
    gaps = np.array(skips, np.int64).reshape(-1, 2).T
    late = np.where(sentence > lead, sentence + _LEAD_COST, 0)
    return Route(*map(torch.from_numpy, (sentence, opens, leans, begins, late, closes, last, reach, *gaps)))


class _Place(NamedTuple):
    """What the rule remembers of a hypothesis. All are (batch, beam, src)."""

    ahead: Tensor  # it may copy this position next
    closing: Tensor  # it may be at this position, and put a full stop
    used: Tensor  # it has taken this position's sentence
    repeats: Tensor  # it has written the n-gram that ends here
    run: Tensor
    latest: Tensor  # (batch, beam, 1) the last sentence that it finished, or -1


@dataclass
class Splices(Rule):
    name = "skipped_sentences"
    reason = "The rule against splicing barred it: no allowed shortening of the article has it next."
    source: Tensor  # (batch, src) in extended ids
    full_stop: Tensor  # (batch,) its id
    routes: Sequence[Route]
    decoding: Decoding
    insists: bool  # on the minimum length, even when no sentence is left to copy

    def begin(self, beam: Beam) -> None:
        columns = [pad_sequence(list(each), True) for each in zip(*self.routes, strict=True)]
        columns[0] = pad_sequence([each.sentence for each in self.routes], True, -1)
        named = zip(("source", "stop", *Route._fields), (self.source, self.full_stop, *columns), strict=True)
        beam.memory |= {f"splices.{name}": tensor.to(self.source.device)[:, None] for name, tensor in named}
        nothing = torch.zeros_like(self.source, dtype=torch.bool)[:, None]
        self._remember(
            beam, _Place(nothing, nothing, nothing, nothing, nothing.short(), nothing[..., :1].short() - 1)
        )

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        source, stop, *columns = (
            beam.memory[f"splices.{name}"] for name in ("source", "stop", *Route._fields)
        )
        route = Route(*columns)
        place, here, between = self._follow(beam, route, source[:, 0], beam.tokens[..., -1] == stop)
        self._remember(beam, place)

        ends = torch.stack([stop, torch.full_like(stop, beam.specials.stop)], -1)
        words = torch.cat([source, ends], -1).expand(-1, scores.shape[1], -1)
        allowed = torch.cat([place.ahead, place.closing.any(-1, keepdim=True), between[..., None]], -1)
        kept, alive = scores.gather(2, words).masked_fill_(~allowed, -torch.inf), beam.totals > IMPOSSIBLE
        may_end = (beam.finished > 0) | (between & alive).any(1) & (beam.length > 1 and not self.insists)
        holds = may_end | ((kept.amax(-1) > IMPOSSIBLE) & alive).any(1)
        if beam.length - 1 in dict(self.decoding.attend):
            return scores
        if self.decoding.in_order:
            kept[..., :-2] -= _cost(route, place.latest, here & ~between[..., None])
        return scores.masked_fill(holds[:, None, None], -torch.inf).scatter_reduce_(2, words, kept, "amax")

    def _follow(
        self, beam: Beam, route: Route, source: Tensor, stopped: Tensor
    ) -> tuple[_Place, Tensor, Tensor]:
        """The place after the word just written, that word's positions, and whether a sentence has ended."""
        old, on_route = (
            _Place(*(beam.marks[f"splices.{name}"] for name in _Place._fields)),
            route.sentence >= 0,
        )
        matches, run, _ = copying(source, old.run, old.used, beam.tokens[..., -1])
        here, closed = matches & old.ahead, old.closing & stopped[..., None]
        lost = ~(here | closed).any(-1)  # it was forced off every route, and may be at any such word
        here |= matches & on_route & (lost & ~stopped)[..., None]
        ended = closed | here & route.last
        between = ended.any(-1) | lost & (stopped | (beam.length == 1))
        finished = route.sentence.where(ended, source.shape[-1]).amin(-1, keepdim=True)
        latest = finished.where(finished < source.shape[-1], old.latest)
        used = old.used | (route.sentence <= latest if self.decoding.in_order else route.sentence == finished)
        closing = here & route.closes

        leaving = here.gather(2, route.leaves.expand(*lost.shape, -1)) & (route.lands > 0)
        landed = torch.zeros_like(here, dtype=torch.float32).scatter_add_(
            2, route.lands.expand_as(leaving), leaving.float()
        )
        opens = (
            route.opens | route.leans & (route.sentence == finished + 1) if beam.length > 1 else route.begins
        )
        opens = opens & ~used & between[..., None]
        ahead = (
            F.pad(here, (1, -1)) & (route.sentence == F.pad(route.sentence, (1, -1))) | (landed > 0) | opens
        )

        n = self.decoding.block_ngrams
        repeats = old.repeats | matches & (old.run >= n - 1) if n else old.repeats
        safe = ahead & self._can_end(beam, route.reach, repeats)
        has_choice = (safe | closing).any(-1) | between & (beam.length > 1)
        return (
            _Place(safe.where(has_choice[..., None], ahead), closing, used, repeats, run, latest),
            here,
            between,
        )

    def _can_end(self, beam: Beam, reach: Tensor, repeats: Tensor) -> Tensor:
        """Whether copying on from each position reaches an end in time, and repeats no n-gram on the way."""
        counts, room = repeats.cumsum(-1, dtype=torch.int32), self.decoding.max_length - beam.length - 1
        in_time = reach - torch.arange(reach.shape[-1], device=reach.device) < room
        is_fixed = self.decoding.min_length == self.decoding.max_length
        return (counts.gather(2, reach.expand_as(counts)) == counts) & (in_time | is_fixed)

    @staticmethod
    def _remember(beam: Beam, place: _Place) -> None:
        beam.marks |= {f"splices.{name}": value for name, value in place._asdict().items()}


def _cost(route: Route, latest: Tensor, here: Tensor) -> Tensor:
    """What going on at each position costs in skipped sentences, less what being `here` has cost already."""
    cost = torch.where(latest < 0, route.late, route.sentence - latest - 1).clamp_(min=0)
    most = torch.iinfo(cost.dtype).max
    paid = cost.where(here, most).amin(-1, keepdim=True)
    return cost - paid.where(paid < most, 0)
