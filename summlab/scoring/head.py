"""The judge's head: two logistic regressions, which find the unsupported words and then score the sentence.

`reports/judge.py` fits their weights. No feature rewards copying.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from summlab.scoring.claims import Claim
from summlab.scoring.evidence import Case, pairs, stem
from summlab.scoring.words import is_content, names, number
from summlab.text.sentences import Span

Features = dict[str, float]


@dataclass(frozen=True)
class Head:
    """The defaults fit nothing: they take the model's own probability, and doubt the words that are new."""

    threshold: float = 0.5  # the probability from which a sentence counts as supported
    word: Mapping[str, float] = field(default_factory=lambda: {"not_in_evidence": 1})
    sentence: Mapping[str, float] = field(default_factory=lambda: {"entailment": 1})
    doubt: float = 0.5  # the log-odds of being wrong from which a word is doubted
    probe: Sequence[float] = ()
    layer: int = 0

    def word_odds(self, case: Case, pieces: Sequence[tuple[int, float]]) -> list[float]:
        """The log-odds that each of the claim's words is unsupported: the probe's, and its features'."""
        probed: list[list[float]] = [[] for _ in case.spans]
        for last, value in pieces:
            probed[bisect_right(case.spans, last, key=lambda span: span[0]) - 1].append(value)
        return [
            sum(values) / max(1, len(values)) + _weighed(features, self.word)
            for values, features in zip(probed, word_features(case), strict=True)
        ]

    def odds(self, case: Case, entailment: float, word_odds: Sequence[float]) -> float:
        """The log-odds that the sentence is supported."""
        return _weighed(sentence_features(case, entailment, word_odds), self.sentence)

    def doubts(self, claim: Claim, word_odds: Sequence[float]) -> list[Span]:
        """Runs of doubted words. A sentence that fails has at least its least supported word."""
        words = [at for at, word in enumerate(claim.tokens.words) if word[0].isalnum()]
        least = min(self.doubt, max(word_odds[at] for at in words))
        runs = [list(run) for doubted, run in groupby(words, lambda at: word_odds[at] >= least) if doubted]
        return [(claim.places[run[0]][0], claim.places[run[-1]][1]) for run in runs]


def word_features(case: Case) -> list[Features]:
    tokens, named, found = case.claim.tokens, names(case.claim.tokens), []
    for at, word in enumerate(tokens.words):
        is_new = is_content(word) and stem(word) not in case.terms
        is_invented = is_new and stem(word) not in case.passages.places
        found.append(
            {
                "bias": 1.0,
                "content": is_content(word),
                "not_in_evidence": is_new,
                "not_in_article": is_invented,
                "new_name": is_invented and at in named,
                "new_number": is_new and number(word) is not None,
            }
        )
    return found


def sentence_features(case: Case, entailment: float, word_odds: Sequence[float]) -> Features:
    """`splice` is the share of word pairs that are copied, but not from the passage that has most of them."""
    own = pairs(case.claim.tokens.words)
    most = max(len(own & case.passages.terms[at]) for at in case.chosen)
    copied = len(own & case.passages.places.keys())
    return {
        "bias": 1.0,
        "entailment": entailment,
        "worst_word": max(word_odds),
        "splice": (copied - most) / max(1, len(own)),
        "new_number": any(features["new_number"] for features in word_features(case)),
    }


def _weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weight * features[name] for name, weight in weights.items())
