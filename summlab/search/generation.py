"""The settings and rules that make the search write what transformers' `generate` writes."""

from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.base.prompts import ARTICLE, check_prompt
from summlab.base.settings import require
from summlab.search.decoding import Decoding
from summlab.search.hypotheses import Beam
from summlab.search.rules import Banned, Length, NoRepeats, Rule


@dataclass(frozen=True)
class Generation(Decoding):
    """For a pretrained model. Lengths are in its pieces, and `source_length` includes the prompt."""

    prompt: str = ARTICLE
    system: str = ""  # a chat model's system message; other models read it before the prompt
    precision: Literal["float32", "bfloat16", "int8"] = "float32"
    layer: int | None = None  # whose attention the trace has, from 1; by default the heads that align best
    head: int | None = None  # of that layer, from 1; by default their mean
    heads_off: tuple[tuple[int, int], ...] = ()  # the (layer, head) to silence, numbered in the same way
    early_stopping: bool = False  # end once `beam` hypotheses have, even if another is on course to do better
    repetition_penalty: float = 1.0  # above 1, the tokens that the decoder has read are less likely
    encoder_repetition_penalty: float = 1.0  # above 1, the tokens of the article and prompt are more likely
    first_token: int | None = None  # forced, at no cost
    forces_stop: bool = False  # the same for the stop token, at `max_length`
    counts_start: bool = True  # whether lengths include the start token, as an encoder-decoder's do
    banned: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, 0.01, 100, "repetition_penalty", "encoder_repetition_penalty")
        check_prompt(self.prompt)
        check_prompt(self.system, articles=0)
        if self.head is not None and self.layer is None:
            raise SummlabError("A head belongs to a layer; set layer too.")

    @property
    def traced(self) -> dict[str, Any]:
        shown = None if self.layer is None else (self.layer, self.head)
        return super().traced | {"heads_off": list(self.heads_off) or None, "attention_head": shown}

    @property
    def steps(self) -> int:
        return max(1, self.max_length - self.counts_start)


def generation_rules(settings: Generation, articles: int, device: torch.device) -> list[Rule]:
    """In the library's order."""
    fewest = torch.full((articles,), settings.min_length - settings.counts_start, device=device)
    penalties = (
        EncoderRepetitionPenalty(1 / settings.encoder_repetition_penalty, settings.beam == 1),
        RepetitionPenalty(settings.repetition_penalty, settings.beam == 1),
    )
    return [
        *(rule for rule in penalties if rule.penalty != 1),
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
class RepetitionPenalty(Rule):
    """Keskar et al. (2019). `generate` applies it to log-probabilities in a beam, and otherwise to logits.

    The model leaves the difference between the two in the memory, as `normaliser`.
    """

    name = "repetition_penalty"
    penalty: float
    on_logits: bool

    def tokens(self, beam: Beam) -> Tensor:
        opening = beam.memory["opening"][:, None].expand(-1, beam.tokens.shape[1], -1)
        return torch.cat([opening, beam.tokens[..., 1:]], -1)

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        tokens, shift = self.tokens(beam), beam.memory["normaliser"] if self.on_logits else 0
        old = scores.gather(2, tokens) + shift
        return scores.scatter(2, tokens, torch.where(old < 0, old * self.penalty, old / self.penalty) - shift)


class EncoderRepetitionPenalty(RepetitionPenalty):
    name = "encoder_repetition_penalty"

    def tokens(self, beam: Beam) -> Tensor:
        return beam.memory["source"][:, None].expand(-1, beam.tokens.shape[1], -1)
