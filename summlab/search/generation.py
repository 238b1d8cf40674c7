"""The settings and rules that make the search write what transformers' `generate` writes."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.base.settings import require
from summlab.search.decoding import Decoding
from summlab.search.hypotheses import Beam
from summlab.search.rules import Banned, Length, NoRepeats, Rule

ARTICLE = "{article}"


@dataclass(frozen=True)
class Generation(Decoding):
    """For a pretrained model. Lengths are in its pieces, and `source_length` includes the prompt."""

    prompt: str = ARTICLE
    precision: Literal["float32", "bfloat16", "int8"] = "float32"
    layer: int | None = None  # whose attention the trace has, from 1; by default the heads that align best
    head: int | None = None  # of that layer, from 1; by default their mean
    early_stopping: bool = False  # end once `beam` hypotheses have, even if another is on course to do better
    repetition_penalty: float = 1.0  # multiplies the log-probability of a token that has been written
    first_token: int | None = None  # forced, at no cost
    forces_stop: bool = False  # the same for the stop token, at `max_length`
    counts_start: bool = True  # whether lengths include the start token, as an encoder-decoder's do
    banned: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, 1, 10_000, "layer", "head")
        require(self, 0.01, 100, "repetition_penalty")
        if self.prompt.count(ARTICLE) != 1:
            raise SummlabError(f"The prompt must say where the article goes; write {ARTICLE} in it once.")
        if self.head is not None and self.layer is None:
            raise SummlabError("A head belongs to a layer; set layer too.")

    @property
    def steps(self) -> int:
        return max(1, self.max_length - self.counts_start)


def generation_rules(settings: Generation, articles: int, device: torch.device) -> list[Rule]:
    """In the library's order."""
    fewest = torch.full((articles,), settings.min_length - settings.counts_start, device=device)
    return [
        *[Repeating(settings.repetition_penalty)] * (settings.repetition_penalty != 1),
        *[NoRepeats(settings.block_ngrams)] * bool(settings.block_ngrams),
        Length(fewest),
        *[Forced(1, settings.first_token)] * (settings.first_token is not None),
        *[Forced(settings.steps, None)] * settings.forces_stop,
        Banned(settings.banned),
    ]


@dataclass
class Forced(Rule):
    """At one length, only this word may be written, or else only the stop token. It scores 0."""

    name = "forced_token"
    length: int
    word: int | None

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        if beam.length == self.length:
            scores = torch.full_like(scores, -torch.inf)
            scores[..., beam.specials.stop if self.word is None else self.word] = 0
        return scores


@dataclass
class Repeating(Rule):
    name = "repetition_penalty"
    penalty: float

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        written = beam.tokens[..., 1:]
        return scores.scatter(2, written, scores.gather(2, written) * self.penalty)
