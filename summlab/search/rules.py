"""What a search may write. A rule changes each step's scores; `summarizer/searching.py` chooses the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.search.hypotheses import Beam

_COLDEST = 1e-6  # a lower temperature would overflow float32, and would choose the same words


class Stage(NamedTuple):
    """The scores after one change, and what to tell a user who asks about that change."""

    name: str
    scores: Tensor
    reason: str = ""  # why the words that it bans cannot be written


class Rule:
    """Define `__call__`. Traces explain what it did to each word, by the rule's `name` and `reason`."""

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def reason(self) -> str:
        """One sentence that says why a word was banned."""
        return f"The rule {self.name} barred it."

    def begin(self, beam: Beam) -> None:
        """Put tensors for each article in `beam.memory`, and for each hypothesis in `beam.marks`."""

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        """New scores (batch, beam, words). Ban with -inf, in place; make any other change in a copy."""
        raise NotImplementedError

    def stages(self, scores: Tensor, beam: Beam) -> Iterator[Stage]:
        """The same call, for a trace. A rule that makes several changes gives each, at every step."""
        yield Stage(self.name, self(scores, beam), self.reason)


@dataclass
class Banned(Rule):
    reason = "The rule against unknown and banned tokens barred it."
    words: Sequence[int]

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        for word in self.words:
            scores[..., word] = -torch.inf
        return scores


@dataclass
class Among(Rule):
    """A hypothesis may write only its article's row of `words`, or stop."""

    reason = "The forced p_gen barred it."
    words: Tensor

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        words = F.pad(self.words[beam.articles], (0, 1), value=beam.specials.stop)
        return _only(scores, words[:, None].expand(-1, scores.shape[1], -1))


@dataclass
class Length(Rule):
    """A hypothesis may stop only after its article's `fewest` tokens."""

    fewest: Tensor

    @property
    def reason(self) -> str:
        return f"It was too early to stop: the summary needs at least {self.fewest.max()} tokens."

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        too_early = beam.length <= self.fewest[beam.articles, None]
        scores[..., beam.specials.stop].masked_fill_(too_early, -torch.inf)
        return scores


@dataclass
class Longest(Rule):
    """After its article's `most` tokens, a hypothesis can only stop."""

    reason = "The rule that a summary is no longer than its article barred it."
    most: Tensor

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        stop = beam.specials.stop
        for words in (scores[..., :stop], scores[..., stop + 1 :]):
            words.masked_fill_(beam.length > self.most[beam.articles, None, None], -torch.inf)
        return scores


@dataclass
class NoRepeats(Rule):
    """No n-gram is written twice."""

    n: int

    @property
    def reason(self) -> str:
        return f"The rule against repeated {self.n}-grams (block_ngrams) barred it."

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        if beam.length <= self.n:
            return scores
        ngrams = beam.tokens[..., 1:].unfold(2, self.n, 1)  # (batch, beam, ngrams, n)
        repeats = (ngrams[..., :-1] == beam.tokens[:, :, None, beam.length + 1 - self.n :]).all(-1)
        return scores.scatter_add_(2, ngrams[..., -1], torch.where(repeats, -torch.inf, 0).to(scores.dtype))


@dataclass
class Prefix(Rule):
    """A summary begins with its row of `words`, up to any -1, whatever the `overruled` rules say."""

    words: Tensor
    overruled: Sequence[Rule]
    reason: str = "The given prefix barred it."

    def begin(self, beam: Beam) -> None:
        for rule in self.overruled:
            rule.begin(beam)

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        *_, last = self.stages(scores, beam)
        return last.scores

    def stages(self, scores: Tensor, beam: Beam) -> Iterator[Stage]:
        words = self.words[beam.articles, None, beam.length - 1 : beam.length].expand(-1, scores.shape[1], -1)
        given = scores.where(words < 0, _only(scores, words.clamp(min=0))) if words.numel() else scores
        yield Stage("prefix", given, self.reason)
        scores = scores.clone() if words.numel() else scores  # the given word keeps its score
        for rule in self.overruled:  # within the prefix too, so that they follow what is written
            for stage in rule.stages(scores, beam):
                scores = stage.scores
                yield stage._replace(scores=scores.where(words < 0, given)) if words.numel() else stage


@dataclass
class Sampling(Rule):
    """Draws one word from softmax(scores / temperature), cut to its `top_p` nucleus, and bans the others.

    It is the last rule of a search with a beam of one. The word is the best after Gumbel noise is added.
    Unlike a running total of probabilities, that is not moved by rounding that differs between batches.
    """

    reason = "Sampling passed it over."
    temperature: float
    top_p: float
    seeds: Sequence[Sequence[int]]  # for each article

    def __call__(self, scores: Tensor, beam: Beam) -> Tensor:
        logits = (scores - scores.amax(-1, keepdim=True)).float() / max(self.temperature, _COLDEST)
        if self.top_p < 1:
            chances, order = logits.softmax(-1).sort(descending=True, stable=True)
            outside = chances.cumsum(-1) - chances > self.top_p
            logits = logits.masked_fill(outside.scatter(2, order, outside), -torch.inf)
        draws = [np.random.default_rng([*self.seeds[at], beam.length]) for at in beam.articles.tolist()]
        noise = logits.new_tensor(np.stack([draw.gumbel(size=scores.shape[-1]) for draw in draws]))
        return _only(scores, (logits + noise[:, None]).argmax(-1, keepdim=True))


def _only(scores: Tensor, words: Tensor) -> Tensor:
    """A copy of the scores in which all but these `words` (batch, beam, any) are banned."""
    return torch.full_like(scores, -torch.inf).scatter_(2, words, scores.gather(2, words))
