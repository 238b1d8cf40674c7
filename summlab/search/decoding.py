"""The settings of one search."""

from dataclasses import dataclass
from typing import Any, Literal

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.settings import require
from summlab.search.grammar.clauses import Splicing
from summlab.text import tokenize

_HEAVIEST = 10**12  # of a weight, so that a summary's score stays within float32


@dataclass(frozen=True)
class Decoding:
    """The defaults are See et al.'s, except that UNK is suppressed."""

    beam: int = 4
    min_length: int = 35  # tokens before the stop token may come
    max_length: int = 100  # equal to min_length for a fixed length
    length_penalty: float = 1.0  # a hypothesis scores log-probability / (tokens + 2) ** length_penalty
    coverage_penalty: float = 0.0  # ... less this much for each unit of attention past 1 on a source word
    block_ngrams: int = 0  # never repeat an n-gram of this length
    allow_unk: bool = False
    recombine: int = 0  # keep only the best of hypotheses that end in the same so many words
    n_best: int = 1
    source_length: int = 400  # tokens of the article that are read
    prefix: str | tuple[str, ...] = ()  # text, or tokens, that the summary must begin with
    hide: tuple[tuple[int, int], ...] = ()  # character spans of the article that the model may not see
    features: tuple[tuple[str, float], ...] = ()  # names and weights; see `features.py`
    model_weight: float = 1.0  # of the model's log-probability beside the features
    stop_bonus: float = 0.0  # added to the stop token's score: above 0 for shorter summaries
    p_gen: float | None = None  # force the gate
    splicing: Splicing = "free"  # how a sentence may be put together from the article; see `splicing.py`
    dangling_pronouns: bool = False  # under those rules, whether a pronoun may lose the sentence before it
    in_order: bool = True  # under those rules, whether sentences keep the article's order, from its lead
    temperature: float | None = None  # above 0, words are sampled and `beam` is not used
    top_p: float = 1.0  # sample among the likeliest words that hold this much of the probability
    seed: int = 0  # of the sampling
    attend: tuple[tuple[int, tuple[int, int]], ...] = ()  # an output word, from 0, and the characters it sees
    long: Literal["auto", "cut", "parts"] = "auto"  # how an article that does not fit is read

    def __post_init__(self) -> None:
        require(self, 1, limits.BEAM, "beam")
        require(self, 1, limits.OUTPUT_TOKENS, "max_length")
        require(self, 0, limits.OUTPUT_TOKENS, "min_length", "block_ngrams", "recombine")
        require(self, 1, limits.SOURCE_TOKENS, "source_length")
        require(self, 0, _HEAVIEST, "coverage_penalty", "model_weight")
        for name, weight in (*self.features, ("stop_bonus", self.stop_bonus)):
            if abs(weight) > _HEAVIEST:
                raise SummlabError(f"{name} is {weight}; keep it within {_HEAVIEST:,} of 0.")
        require(self, 0, 10, "length_penalty")
        require(self, 0, 1, "p_gen", "top_p")
        require(self, 0, 100, "temperature")
        require(self, 0, 2**63 - 1, "seed")
        require(self, 1, limits.BEAM if self.samples else self.beam, "n_best")
        for name, spans in (("hide", self.hide), ("attend", [span for _, span in self.attend])):
            for span in spans:
                if not 0 <= span[0] <= span[1]:
                    raise SummlabError(
                        f"{name} has the span {span}; give (start, end) in characters, from 0."
                    )
        for word, _ in self.attend:
            if not 0 <= word < self.max_length:
                raise SummlabError(f"attend names output word {word}; count from 0, and below max_length.")
        if self.min_length > self.max_length:
            raise SummlabError(
                f"min_length {self.min_length} is above max_length {self.max_length}; lower it."
            )

    @property
    def samples(self) -> bool:
        """Whether words are drawn at random. `top_p` without a temperature samples at temperature 1."""
        return self.top_p < 1 if self.temperature is None else self.temperature > 0

    @property
    def traced(self) -> dict[str, Any]:
        """The fields of a trace that these settings fill."""
        return {"attended": dict(self.attend) or None}

    @property
    def steps(self) -> int:
        """The most that a search takes."""
        return self.max_length

    @property
    def prefix_words(self) -> list[str]:
        if isinstance(self.prefix, str):
            return tokenize(self.prefix).words if self.prefix else []
        return [word for token in self.prefix for word in token.lower().split()]
