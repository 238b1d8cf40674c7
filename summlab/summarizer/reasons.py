"""Each written word's rivals, why those that the model found likelier lost, and the beam as a tree."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from summlab.models.codec import Codec, Output, steps_of_words
from summlab.search.decoding import Decoding
from summlab.search.interface import IMPOSSIBLE
from summlab.search.lattice import DetailedLattice, Hypothesis
from summlab.summarizer.encoded import EncodedBatch
from summlab.trace import PIECE_PREFERRED, BeamNode, Fate

_LISTED = 6  # alternatives, the written word among them, unless more are likelier than it
Likeliest = Mapping[str, np.ndarray]  # (steps, rivals, ...): what `DetailedLattice` saw along one path


class Rival(NamedTuple):
    spelling: str
    chance: float
    step: int
    rank: int  # among that step's likeliest


def rivals(
    encoded: EncodedBatch, ids: list[int], output: Output, log_probs: np.ndarray, likeliest: Likeliest
) -> list[list[Rival]]:
    """For each word, likeliest first. A word of several pieces has rivals that part from it at any piece."""
    batch, codec, found = encoded.batch, encoded.model.codec, []
    unsaid = {batch.specials.pad, batch.specials.start} - {batch.specials.stop}
    for at, (first, end) in enumerate(pairwise([*output.firsts, len(ids)])):
        word, least = output.words[at], np.exp(log_probs[first:end].sum())
        written = "".join(batch.word(0, number) for number in ids[first:end]).lower()
        begun = word.removesuffix(written) if word.endswith(written) else ""  # inside the piece before
        own, before = dict[str, Rival](), "…" * bool(at) + begun
        for step in range(first, end):
            chances = likeliest["chances"][step] * np.exp(log_probs[first:step].sum())
            for rank, number in enumerate(likeliest["words"][step, : max(_LISTED, (chances > least).sum())]):
                if chances[rank] and number not in (ids[step], *unsaid):
                    spelling = _joined(codec, before, batch.word(0, number))
                    spelling = spelling if spelling.strip() else "↵" if "\n" in spelling else "␣"
                    spelling = "…" * (spelling == word) + spelling
                    own.setdefault(spelling, Rival(spelling, float(chances[rank]), step, rank))
            before = _joined(codec, before, batch.word(0, ids[step]))
        found.append(sorted(own.values(), key=lambda rival: -rival.chance))
    return found


def _joined(codec: Codec, before: str, token: str) -> str:
    """A piece after the earlier pieces of its word. An ellipsis stands for those of the word before."""
    rest = codec.continuation(token)
    return before.removesuffix("…") + token if rest is None else before + rest


def alternatives(word: str, log_prob: np.float32, others: Sequence[Rival]) -> list[tuple[str, float]]:
    """The written word among its rivals, likeliest first."""
    chance = float(np.exp(log_prob))
    listed = sorted([(word, chance), *(rival[:2] for rival in others)], key=lambda pair: -pair[1])
    return listed[: max(_LISTED, listed.index((word, chance)) + 1)]


class Choices:
    """What became of every word that one article's search tried."""

    def __init__(self, lattice: DetailedLattice, decoding: Decoding) -> None:
        self._lattice, self._recombines, self._tried = lattice, bool(decoding.recombine), lattice.tried(0)
        self._kept = {(node.parent, node.word): at for at, node in self._tried.items() if node.survived}
        totals, self._last = lattice.node_scores.copy(), {0: 0}  # the last step that a node's paths reached
        for at, node in self._tried.items():
            totals[at] += totals[node.parent]
            self._last[at] = self._last[node.parent] + 1
        for at, node in reversed(self._tried.items()):
            if node.survived:
                self._last[node.parent] = max(self._last[node.parent], self._last[at])
        self._totals = totals  # (nodes, stages) of each node's whole path
        (finals,) = lattice.n_best(len(self._tried) + 1)
        self._best = {at: final for final in reversed(finals) for at in final.nodes}

    def reasons(
        self, path: Hypothesis, found: Sequence[Sequence[Rival]], log_probs: np.ndarray, likeliest: Likeliest
    ) -> list[dict[str, str]]:
        """For each word of the path, why each likelier rival lost."""
        return [
            {rival.spelling: self._reason(path, rival, likeliest) for rival in own if rival.chance > chance}
            for own, chance in zip(found, np.exp(log_probs).tolist(), strict=True)
        ]

    def tree(self, encoded: EncodedBatch, path: Hypothesis, output: Output) -> list[BeamNode]:
        """The summary's own path is in words. Its rivals are in pieces, and a blank piece joins the next."""
        said: dict[int, list[str]] = {}  # the summary's words, by the node of each one's last piece
        for word, steps in zip(output.words, steps_of_words(output.firsts, len(path.tokens)), strict=True):
            said.setdefault(path.nodes[steps.stop - 1], []).append(word)
        chosen, inside = set(path.nodes), set(path.nodes[: len(path.tokens)]) - said.keys()
        tree, places, begun = list[BeamNode](), {0: -1}, {0: ""}
        for at, node in self._tried.items():
            text = _joined(encoded.model.codec, begun.get(node.parent, "…"), encoded.batch.word(0, node.word))
            fate: Fate = "finished" if node.word == encoded.batch.specials.stop else "kept"
            fate = "chosen" if at in chosen else fate if node.survived else "pruned"
            places[at], parts = places[node.parent], self._lattice.by_stage(self._totals[at])
            if at in inside or (at not in said and not text.strip()):
                begun[at] = text
                continue
            for word in said.get(at, [text]):
                tree.append(BeamNode(places[at], word, node.total, fate, parts))
                places[at] = len(tree) - 1
        return tree

    def _reason(self, path: Hypothesis, rival: Rival, likeliest: Likeliest) -> str:
        node, place = path.nodes[rival.step], (rival.step, rival.rank)
        ours, theirs = self._lattice.node_scores[node], likeliest["ruled"][place]
        if ours[0] >= theirs[0]:
            return PIECE_PREFERRED
        if theirs[-1] <= IMPOSSIBLE:
            return self._lattice.stages[np.argmax(theirs <= IMPOSSIBLE)].reason
        kept = self._kept.get((self._tried[node].parent, likeliest["words"][place]))
        fate = None if kept is None else self._fate(kept, path)
        if ours[-1] < theirs[-1]:
            if not fate and self._recombines:
                return "A better path ended in the same words, and the two were recombined."
            return f"Its path {fate or f'fell out of the beam at step {rival.step + 1}'}."
        gains = self._lattice.by_stage(ours - theirs)
        lead, amounts = -gains.pop("model"), ", ".join(f"{name} {gain:+.2f}" for name, gain in gains.items())
        outscored = f"It was outscored: the model put it {lead:.2f} ahead, but the written word gained more"
        return f"{outscored} ({amounts}), and its path {fate}." if fate else f"{outscored} ({amounts})."

    def _fate(self, node: int, path: Hypothesis) -> str:
        """Of the paths through a node that stayed in the beam."""
        if (best := self._best.get(node)) is None:
            return f"fell out of the beam at step {self._last[node] + 1}"
        if not best.stopped and best.score > path.score:
            return f"was unfinished when the search ended at step {len(best.nodes)}"
        return f"ended at step {len(best.nodes)} with a score of {best.score:.3f}, against {path.score:.3f}"
