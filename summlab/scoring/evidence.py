"""Each claim of a summary, with the passages of its article that bear on it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log

from summlab.scoring.claims import LONGEST, Claim, claims, stretches
from summlab.scoring.rouge import stems
from summlab.scoring.words import is_content, number
from summlab.text import readable, tokenize
from summlab.text.articles import main_text
from summlab.text.sentences import Span

_MOST_TOKENS = 170  # of evidence: all of a short article, and less of a long one for a short claim
_MOST_PLACES = 50  # that are looked at for one term, so that a claim's cost does not grow with the article
_SEEN = 0.25  # what is left of a term's weight once a passage with it is chosen
_NEIGHBOUR, _ANTECEDENT, _LEAD = 1.0, 2.5, 1.5  # bonuses, on the scale of a term's weight
_PRONOUNS = frozenset(["he", "she", "it", "they", "his", "her", "its", "their", "this", "that", "these"])
_SPEAKER = re.compile(r"^[ \t]*([#\w][^\n:,?!]{0,30}:)\s", re.MULTILINE)


class Passages:
    """An article's sentences, indexed by their stems and pairs of stems."""

    def __init__(self, article: str) -> None:
        self.tokens = tokens = tokenize(article)
        parts = list(stretches(tokens))
        self.words = [tokens.words[part] for part in parts]
        self.spans = [(tokens.spans[part.start][0], tokens.spans[part.stop - 1][1]) for part in parts]
        self.speakers = _speakers(article, self.spans)
        self.terms = [
            terms(words) | terms(tokenize(speaker).words)
            for words, speaker in zip(self.words, self.speakers, strict=True)
        ]
        self.places: dict[str, list[int]] = defaultdict(list)
        for at, held in enumerate(self.terms):
            for term in held:
                self.places[term].append(at)
        self._vocabulary = {word for word in tokens.words if word[0].isalnum()}
        self._whole = {_bare(words): at for at, words in enumerate(self.words)}

    def copy_of(self, claim: Claim) -> int | None:
        """The passage that the claim repeats word for word, if there is one."""
        return self._whole.get(_bare(claim.tokens.words))

    def choose(self, claim: Claim, previous: Claim | None = None) -> list[int]:
        """Passages in order, each chosen for the rare terms that it adds, or none if no word is shared.

        A pronoun's referent comes in with the passage before it, the lead, and the previous claim's subject.
        """
        if (copied := self.copy_of(claim)) is not None:
            return [copied]
        if self._vocabulary.isdisjoint(words := claim.tokens.words) and not terms(words) & self.places.keys():
            return []
        if len(self.tokens.words) <= _MOST_TOKENS:
            return list(range(len(self.words)))
        subject = previous.tokens.words[:4] if previous and _has_pronoun(words) else []
        weights = {term: self._weight(term) / 2 for term in sorted(terms(subject) & self.places.keys())}
        weights |= {term: self._weight(term) for term in sorted(terms(words) & self.places.keys())}
        bonuses = {at: 0.0 for term in weights for at in self.places[term][:_MOST_PLACES]}
        bonuses[0] = _LEAD
        chosen, room = list[int](), min(_MOST_TOKENS, max(LONGEST, 70 + 3 * len(words)))
        while fitting := [at for at in bonuses if at not in chosen and len(self.words[at]) <= room]:
            best = max(fitting, key=lambda at: self._gain(at, weights) + bonuses[at])
            chosen.append(best)
            room -= len(self.words[best])
            weights |= {term: weights[term] * _SEEN for term in self.terms[best] & weights.keys()}
            before = _ANTECEDENT if _has_pronoun(self.words[best]) else _NEIGHBOUR
            for at, bonus in ((best - 1, before), (best + 1, _NEIGHBOUR)):
                if 0 <= at < len(self.words):
                    bonuses[at] = max(bonuses.get(at, 0), bonus / len(chosen))
        return sorted(chosen)

    def quoted(self, chosen: Sequence[int]) -> str:
        """The passages as one text. In a dialogue, each stretch opens with its speaker."""
        return "\n\n".join(
            f"{self.speakers[at] * (at - 1 not in chosen)} {self.tokens.text[slice(*self.spans[at])]}"
            for at in chosen
        )

    def _weight(self, term: str) -> float:
        return log(1 + len(self.words) / len(self.places[term])) / (2 if " " in term else 1)

    def _gain(self, at: int, weights: dict[str, float]) -> float:
        return sum(weight for term, weight in weights.items() if term in self.terms[at])


class Case:
    """A claim beside its evidence.

    `question` is the two as a model reads them, and `spans` are the claim's words there. Both texts get plain
    spacing, and the claim gets the evidence's capitals, so a tokenised text is judged as a clean one.
    """

    def __init__(self, passages: Passages, claim: Claim, previous: Claim | None = None) -> None:
        self.passages, self.claim, self.chosen = passages, claim, passages.choose(claim, previous)
        self.evidence = [passages.spans[at] for at in self.chosen]
        self.terms = set[str]().union(*(passages.terms[at] for at in self.chosen))
        self.copied = passages.copy_of(claim) is not None
        self.needs_a_model = bool(self.chosen) and not self.copied
        source = tokenize(passages.quoted(self.chosen))
        text, self.spans = readable(claim.tokens.words, source)
        for at, (start, end) in enumerate(self.spans if not source.text.islower() else ()):
            typed = claim.tokens.written(at)
            if not typed.islower() and typed.lower() == text[start:end].lower():
                text = text[:start] + typed + text[end:]  # the writer's own capitals stay
        self.question = readable(source.words, source)[0].replace("\n", " "), text.replace("\n", " ")


def cases(article: str, summary: str) -> list[Case]:
    """A web page's spans are of its main text."""
    passages = Passages(main_text(article))
    return [
        Case(passages, claim, previous) for previous, claim in pairwise([None, *claims(summary)]) if claim
    ]


def stem(word: str) -> str:
    return number(word) or "".join(stems(word)) or word


def pairs(words: Iterable[str]) -> set[str]:
    return set(map(" ".join, pairwise(stem(word) for word in words if word[0].isalnum())))


def terms(words: Sequence[str]) -> set[str]:
    return {stem(word) for word in words if is_content(word)} | pairs(words)


def _has_pronoun(words: Sequence[str]) -> bool:
    return not _PRONOUNS.isdisjoint(words[:4])


def _bare(words: Sequence[str]) -> tuple[str, ...]:
    """Without the marks that copying loses harmlessly. A sign or a question mark is not one."""
    return tuple(word for word in words if word not in (".", '"', "'"))


def _speakers(article: str, spans: Sequence[Span]) -> list[str]:
    """For each passage in the middle of a turn, the turn's label, such as "Ann:"."""
    turns = list(_SPEAKER.finditer(article))
    if len(turns) < 2 or len({turn[1] for turn in turns}) == len(turns):
        return [""] * len(spans)
    found, current = [], 0
    for start, _ in spans:
        while current + 1 < len(turns) and turns[current + 1].start(1) <= start:
            current += 1
        found.append(turns[current][1] if turns[current].end(1) <= start else "")
    return found
