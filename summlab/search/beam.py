"""Beam search, batched over articles, for any model and under any rules.

An article's search ends when `ending.py` says that enough hypotheses have finished, at the last step, or when
every word is banned. Unfinished hypotheses rank after all finished ones.
"""

from collections.abc import Sequence

import torch

from summlab.search.candidates import propose
from summlab.search.decoding import Decoding
from summlab.search.ending import ending_of
from summlab.search.hypotheses import Beam
from summlab.search.interface import IMPOSSIBLE, Decoder, at_step
from summlab.search.lattice import Lattice
from summlab.search.rules import Rule

_STEPS_UNSEEN = 8  # off the CPU, the host waits for the device only once in so many steps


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
