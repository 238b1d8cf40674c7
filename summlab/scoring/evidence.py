"""Each sentence of a summary, with the sentences of its article that bear on it most."""

from collections import Counter
from itertools import pairwise
from math import log
from typing import NamedTuple

from summlab.scoring.rouge import stems
from summlab.text import Tokens, readable, tokenize
from summlab.text.articles import main_text
from summlab.text.sentences import Span

MOST_EVIDENCE = 3
_LONGEST = 100  # tokens; text with no stops in it is taken in stretches


class Claim(NamedTuple):
    """A summary's sentence. Both texts have the article's case and plain spacing, however they came."""

    span: Span
    text: str
    evidence: list[Span]
    premise: str
    copied: bool  # it is a whole sentence of the article
    borrowed: float  # the largest share of its word pairs that one sentence of the evidence has


def claims(article: str, summary: str) -> list[Claim]:
    """The summary's sentences that have a word in them. A web page's spans are of its main text."""
    source, written = tokenize(main_text(article)), tokenize(summary, lines=True)
    parts = _sentences(source)
    sentences = [_words(source, part) for part in parts]
    terms = [_terms(words) for words in sentences]
    counts = Counter(term for held in terms for term in held)
    weights = {term: log(1 + len(parts) / count) for term, count in counts.items()}
    whole = {_bare(source, part): at for at, part in enumerate(parts)}
    found = []
    for part in _sentences(written):
        words, origin = _words(written, part), whole.get(_bare(written, part))
        chosen = _cover(_terms(words), terms, weights) if origin is None else [origin]
        shared = (sum(map(set(pairwise(sentences[at])).__contains__, pairwise(words))) for at in chosen)
        found.append(
            Claim(
                _span(written, part),
                _plain(written.words[part], source),
                [_span(source, parts[at]) for at in chosen],
                " ".join(_plain(source.words[parts[at]], source) for at in chosen),
                origin is not None,
                max(shared, default=0) / max(1, len(words) - 1),
            )
        )
    return found


def _cover(wanted: set[str], terms: list[set[str]], weights: dict[str, float]) -> list[int]:
    """Sentences in the article's order, each chosen for the rare words and pairs that it adds."""
    chosen: list[int] = []
    while len(chosen) < MOST_EVIDENCE:
        gains = [sum(weights[term] for term in sorted(wanted & held)) for held in terms]
        if not any(gains):
            break
        chosen.append(gains.index(max(gains)))
        wanted = wanted - terms[chosen[-1]]
    return sorted(chosen)


def _sentences(tokens: Tokens) -> list[slice]:
    parts = []
    for whole in tokens.sentences:
        size = whole.stop - whole.start
        count = -(-size // _LONGEST)
        parts += [
            slice(*ends) for ends in pairwise(whole.start + size * at // count for at in range(count + 1))
        ]
    return [part for part in parts if _words(tokens, part)]


def _words(tokens: Tokens, part: slice) -> list[str]:
    return [word for word in tokens.words[part] if any(map(str.isalnum, word))]


def _bare(tokens: Tokens, part: slice) -> tuple[str, ...]:
    """Without the marks that copying loses harmlessly. A sign or a question mark is not one."""
    return tuple(word for word in tokens.words[part] if word not in (".", '"', "'"))


def _terms(words: list[str]) -> set[str]:
    stemmed = [" ".join(stems(word)) or word for word in words]
    return {*stemmed, *map(" ".join, pairwise(stemmed))}


def _span(tokens: Tokens, part: slice) -> Span:
    return tokens.spans[part.start][0], tokens.spans[part.stop - 1][1]


def _plain(words: list[str], source: Tokens) -> str:
    return readable(words, source)[0].replace("\n", " ")
