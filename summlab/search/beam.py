"""Beam search, batched over articles. It knows no model: it takes a step function and a state.

The stop rule is See et al.'s. A step's candidates are taken best first until `beam` of them go on, and any
stop token met on the way finishes its hypothesis. An article's search ends once `beam` hypotheses have
finished, at `max_length`, or when every word is banned; unfinished ones rank after all finished ones. The
rule never looks at `n_best`, so asking for more summaries cannot change the best one. The length that a score
is divided by counts the start and stop tokens.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from summlab.search.decoding import Decoding
from summlab.search.found import Finds, Found
from summlab.search.history import History
from summlab.text import PAD, START, STOP, UNK

Memory = dict[str, Any]  # tensors are (batch, ...)
State = dict[str, Tensor]  # (batch, beam, ...)
# (memory, state, previous words) to (word scores (batch, beam, words), state, attention or None, ...).
# For a history, p_gen or None comes next, and then the model's own log-probabilities if the scores differ.
StepFunction = Callable[[Memory, State, Tensor], tuple]
_IMPOSSIBLE = -1e20  # models mark what they cannot write with a finite score below this, or with -inf
_BLOCK = 64
_STEPS_UNSEEN = 8  # off the CPU, the host waits for the device only once in so many steps


@torch.no_grad()
def beam_search(
    step: StepFunction,
    memory: Memory,
    state: State,
    decoding: Decoding,
    *,
    min_lengths: Tensor,
    max_lengths: Tensor | None = None,
    prefixes: Tensor | None = None,
    record: bool = False,
    history: History | None = None,
) -> list[Found]:
    """Search from a `state` with a beam of one. The lengths are (batch,) and `prefixes` (batch, length).

    After its `max_lengths` tokens, an article's hypotheses can only stop.
    """
    device, beam = min_lengths.device, decoding.beam
    finds = Finds(len(min_lengths))
    articles = torch.arange(len(min_lengths), device=device)  # those still being searched
    finished = torch.zeros_like(articles)
    tokens = torch.full((len(articles), 1, 1), START, device=device)
    totals = torch.zeros(len(articles), 1, device=device)
    coverage, penalty, ranked = totals[..., None], totals, totals
    places, given = torch.zeros_like(tokens[..., 0]), memory
    for length in range(1, decoding.max_length + 1):
        scores, state, attention, *others = step(memory, state, tokens[..., -1])
        if prefixes is not None and length <= prefixes.shape[1]:
            _force(scores, prefixes[articles, length - 1])
        else:
            _ban(scores, tokens[..., 1:], length <= min_lengths[articles], decoding)
        if max_lengths is not None:
            scores[..., STOP + 1 :].masked_fill_((length > max_lengths[articles])[:, None, None], -torch.inf)
            scores[..., UNK].masked_fill_((length > max_lengths[articles])[:, None], -torch.inf)
        if decoding.coverage_penalty and attention is not None:
            coverage = coverage + attention
            penalty = decoding.coverage_penalty * (coverage - 1).clamp(min=0).sum(-1)
        scale = (length + 1) ** decoding.length_penalty
        before = tokens, totals, ranked, places
        totals, parents, words = _candidates(scores, totals, penalty * scale, decoding)  # (batch, candidates)
        rows = torch.arange(len(articles), device=device)[:, None]
        tokens = torch.cat([tokens[rows, parents], words[..., None]], -1)
        ranked = totals / scale - penalty.expand(-1, scores.shape[1]).gather(1, parents)
        if history:
            p_gen, log_probs = [*others, scores][:2]
            history.add(places, parents, words, log_probs, attention, p_gen)
        places = torch.arange(words.numel(), device=device).view_as(words)

        possible = totals > _IMPOSSIBLE
        lives = possible & (words != STOP)
        if decoding.recombine:
            lives &= ~_has_better_twin(tokens[..., -decoding.recombine :], lives)
        ends = possible & (words == STOP) & (lives.cumsum(1) < beam)
        lives &= lives.cumsum(1) <= beam
        finished = finished + ends.sum(1)
        done = (finished >= beam) | ~lives.any(1) | (length == decoding.max_length)

        finds.keep(ends | lives & done[:, None], articles, tokens, totals, ranked, places)
        finds.keep(~possible[:, :1] & (before[1] > _IMPOSSIBLE), articles, *before)  # at a dead end
        if record:
            finds.record(possible, articles, tokens, totals, ends | lives)
        lives &= ~done[:, None]

        going = rows
        if length % _patience(device) == 0 or length == decoding.max_length:
            finds.fetch()
            going = _closed_up(done)
            if not len(going):
                break
        kept = lives.to(torch.uint8).argsort(dim=1, descending=True, stable=True)[going[:, 0], :beam]
        parents, places, ranked = parents[going, kept], places[going, kept], ranked[going, kept]
        tokens, totals = tokens[going, kept], totals[going, kept].masked_fill(~lives[going, kept], -torch.inf)
        state = {name: _select(value, going, parents) for name, value in state.items()}
        coverage = _select(coverage.expand(-1, scores.shape[1], -1), going, parents)
        penalty = torch.zeros_like(totals)
        if len(going) < len(articles):
            going = going[:, 0]
            memory = _narrowed(memory, going, in_place=memory is not given)
            articles, finished = articles[going], finished[going]
    return finds.best(decoding.n_best)


def _patience(device: torch.device) -> int:
    return 1 if device.type == "cpu" else _STEPS_UNSEEN


def _closed_up(done: Tensor) -> Tensor:
    """(going, 1): the rows that are not done, in an order that moves as few as it can."""
    going = (~done).nonzero()
    order = torch.arange(len(going), device=done.device)[:, None]
    return order.masked_scatter(done[: len(going), None], going[going >= len(going)])


def _narrowed(memory: Memory, going: Tensor, in_place: bool) -> Memory:
    """The memory of these rows. Copying it all whenever an article ends would be quadratic in the batch."""
    moved = (going >= len(going)).nonzero()[:, 0]

    def narrow(value: Tensor) -> Tensor:
        if not in_place:
            return value.index_select(0, going)
        value[moved] = value[going[moved]]
        return value[: len(going)]

    return {name: narrow(value) if isinstance(value, Tensor) else value for name, value in memory.items()}


def _select(value: Tensor, rows: Tensor, parents: Tensor) -> Tensor:
    """`value[rows, parents]`, sooner."""
    chosen = (rows * value.shape[1] + parents).flatten()
    return value.flatten(0, 1).index_select(0, chosen).unflatten(0, parents.shape)


def _force(scores: Tensor, words: Tensor) -> None:
    words = words[:, None, None].expand(-1, scores.shape[1], 1)
    kept = scores.gather(2, words)
    scores.fill_(-torch.inf).scatter_(2, words, kept)


def _ban(scores: Tensor, written: Tensor, too_short: Tensor, decoding: Decoding) -> None:
    scores[..., PAD] = scores[..., START] = -torch.inf
    scores[..., STOP].masked_fill_(too_short[:, None], -torch.inf)
    if not decoding.allow_unk:
        scores[..., UNK] = -torch.inf
    n, length = decoding.block_ngrams, written.shape[-1]
    if n and length >= n:
        ngrams = written.unfold(2, n, 1)  # (batch, beam, length - n + 1, n)
        repeats = (ngrams[..., :-1] == written[:, :, None, length - n + 1 :]).all(-1)
        scores.scatter_(2, ngrams[..., -1].where(repeats, PAD), -torch.inf)


def _candidates(scores: Tensor, totals: Tensor, handicap: Tensor, decoding: Decoding) -> tuple[Tensor, ...]:
    """The best continuations, best first: enough of them that `beam` are left after stops and twins."""
    width = min(decoding.beam + 1, scores.shape[-1])
    best, words = _top(scores, width)
    extended = totals[..., None] + best
    count = extended[0].numel() if decoding.recombine else min(2 * decoding.beam, extended[0].numel())
    order = (extended - handicap[..., None]).flatten(1).topk(count).indices
    return extended.flatten(1).gather(1, order), order // width, words.flatten(1).gather(1, order)


def _top(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, sooner: the best words lie in the blocks with the best maxima, or in the last part block."""
    words = scores.shape[-1]
    whole = words // _BLOCK
    if whole <= 4 * count:
        return scores.topk(count)
    blocks = (
        scores[..., : whole * _BLOCK]
        .unflatten(-1, (whole, _BLOCK))
        .amax(-1)
        .topk(count, sorted=False)
        .indices
    )
    inside = (blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=scores.device)).flatten(-2)
    rest = torch.arange(whole * _BLOCK, words, device=scores.device).expand(*scores.shape[:2], -1)
    shortlist = torch.cat([inside, rest], -1)
    best, places = scores.gather(2, shortlist).topk(count)
    return best, shortlist.gather(2, places)


def _has_better_twin(endings: Tensor, lives: Tensor) -> Tensor:
    """Which candidates end in the same words as a live one ranked above them."""
    batch, count, _ = endings.shape
    article = torch.arange(batch, device=endings.device)[:, None, None].expand(-1, count, 1)
    kinds = torch.cat([article, endings], -1).flatten(0, 1).unique(dim=0, return_inverse=True)[1]
    rank = torch.arange(count, device=endings.device).expand(batch, -1).masked_fill(~lives, count).flatten()
    best = torch.full_like(rank, count).scatter_reduce(0, kinds, rank, "amin")
    return (best[kinds] < rank).view(batch, count)
