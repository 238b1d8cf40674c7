"""Beam search, batched over articles, for any model and under any rules.

An article's search ends when `ending.py` says that enough hypotheses have finished, at the last step, or when
every word is banned. Unfinished hypotheses rank after all finished ones.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.search.decoding import Decoding
from summlab.search.ending import ending_of
from summlab.search.hypotheses import Beam, Candidates
from summlab.search.interface import IMPOSSIBLE, Decoder, at_step
from summlab.search.lattice import Lattice
from summlab.search.rules import Rule

_STEPS_UNSEEN = 8  # off the CPU, the host waits for the device only once in so many steps
_BLOCK = 64


@torch.no_grad()
def beam_search(
    model: Decoder, beam: Beam, rules: Sequence[Rule], decoding: Decoding, kind: type[Lattice] = Lattice
) -> Lattice:
    """Search on from the empty `beam`. The `kind` of lattice decides how much is kept of each step."""
    lattice, ending, width = kind(beam), ending_of(decoding), decoding.beam
    for rule in rules:
        rule.begin(beam)
    for length in range(1, decoding.steps + 1):
        step = model.step(at_step(beam.memory, length - 1, beam.articles), beam.state, beam.tokens[..., -1])
        scores = lattice.score(step, rules, beam)
        candidates = propose(beam, scores, step.attention, decoding, ending.scale(length))

        possible = candidates.totals > IMPOSSIBLE  # (batch, candidates), best first
        lives = possible & (candidates.words != beam.specials.stop) & ~candidates.recombined
        ends, enough = ending(beam, candidates, lives)
        lives &= (lives.cumsum(1) <= width) & ~ends
        done = enough | ~lives.any(1) | (length == decoding.steps)

        nodes = lattice.add(beam, step, candidates, survived=ends | lives)
        lattice.keep(nodes, ends, finished=True)
        lattice.keep(nodes, lives & done[:, None])
        lattice.keep(beam.nodes, ~possible[:, :1] & (beam.totals > IMPOSSIBLE))  # at a dead end

        looking = length % _patience(done.device) == 0 or length == decoding.steps
        if looking and done.all():
            break
        beam.advance(model, step, candidates, nodes, lives & ~done[:, None], width, done if looking else None)
    return lattice


def _patience(device: torch.device) -> int:
    return 1 if device.type == "cpu" else _STEPS_UNSEEN


def propose(
    beam: Beam, scores: Tensor, attention: Tensor | None, decoding: Decoding, scale: float
) -> Candidates:
    """Enough that `beam` are left after stops and recombining. A total over `scale` is a score."""
    penalty = torch.zeros_like(beam.totals)
    if decoding.coverage_penalty and attention is not None:
        beam.marks["coverage"] = attention.expand(*penalty.shape, -1) + beam.marks.get("coverage", 0)
        penalty = decoding.coverage_penalty * (beam.marks["coverage"] - 1).clamp(min=0).sum(-1)
    width = min(decoding.beam + 1, scores.shape[-1])
    best, words = _top(scores, width)
    extended = beam.totals[..., None] + best
    count = extended[0].numel() if decoding.recombine else min(2 * decoding.beam, extended[0].numel())
    order = (extended - penalty[..., None] * scale).flatten(1).topk(count).indices
    parents, words, totals = order // width, *(each.flatten(1).gather(1, order) for each in (words, extended))
    recombined = torch.zeros_like(words, dtype=torch.bool)
    if decoding.recombine:
        before = beam.tokens[..., max(0, beam.length + 1 - decoding.recombine) :]
        first_alike = (before[:, :, None] == before[:, None]).all(-1).int().argmax(-1)
        recombined = _seen_before(first_alike.gather(1, parents) * scores.shape[-1] + words)
    return Candidates(parents, words, totals, totals / scale - penalty.gather(1, parents), recombined)


def _seen_before(keys: Tensor) -> Tensor:
    ordered, order = keys.sort(dim=1, stable=True)
    again = F.pad(ordered[:, 1:] == ordered[:, :-1], (1, 0))
    return again.scatter(1, order, again)


def _top(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, sooner: the best words lie in the blocks with the best maxima, or in the last part block."""
    words = scores.shape[-1]
    whole = words // _BLOCK
    if whole <= 4 * count:
        return scores.topk(count)
    maxima = scores[..., : whole * _BLOCK].unflatten(-1, (whole, _BLOCK)).amax(-1)
    blocks = maxima.topk(count, sorted=False).indices
    inside = (blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=scores.device)).flatten(-2)
    rest = torch.arange(whole * _BLOCK, words, device=scores.device).expand(*scores.shape[:2], -1)
    shortlist = torch.cat([inside, rest], -1)
    best, places = scores.gather(2, shortlist).topk(count)
    return best, shortlist.gather(2, places)
