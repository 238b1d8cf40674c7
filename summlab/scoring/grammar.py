"""Sentences that are broken, and pronouns that have nothing to stand for."""

from itertools import pairwise

from summlab.search.grammar.pronouns import SPEAKER, kinds, unresolved
from summlab.text import Tokens
from summlab.text.sentences import ENDS

_ARTICLES = frozenset(["a", "an", "the"])
_PREPOSITIONS = frozenset(["of", "to", "in", "at", "with", "from", "into", "during", "by", "for", "on"])
_TENSED = frozenset(["is", "are", "was", "were", "has", "would", "could", "should", "says"])
_SUBJECTS = frozenset(["he", "she", "they", "we"])
_STOPS = ENDS | {","}
_NEVER_AFTER = {
    **dict.fromkeys(_ARTICLES, _ARTICLES | _PREPOSITIONS | _TENSED | _STOPS | _SUBJECTS | {"and", "but"}),
    **dict.fromkeys(["of", "into", "during", "from"], _TENSED | _SUBJECTS),
    **dict.fromkeys(["and", "but", "or", ","], _STOPS),
    **dict.fromkeys(_SUBJECTS, _ARTICLES),
    **dict.fromkeys(["be", "been", "will", "would"], _TENSED),
}


def broken_sentence(sentences: list[Tokens], source: Tokens) -> str:
    """The first sentence with a lone bracket or an impossible pair of words. The article's are trusted."""
    trusted = set(pairwise(source.words))
    for sentence in sentences:
        new = [pair for pair in pairwise(sentence.words) if pair not in trusted]
        for word, following in new:
            if (word == following and word.isalpha()) or following in _NEVER_AFTER.get(word, ()):
                return f'{sentence.text} ("{word} {following}")'
        if new and sentence.words.count("(") != sentence.words.count(")"):
            return f"{sentence.text} (a lone bracket)"
    return ""


def dangling_pronoun(sentences: list[Tokens]) -> str:
    """The first sentence with a pronoun that nothing before it can stand for, and the pronoun."""
    offered = {SPEAKER}  # "we" may be the writer
    for sentence in sentences:
        if (at := unresolved(sentence.words, offered)) is not None:
            return f'{sentence.text} ("{sentence.words[at]}")'
        offered |= kinds(sentence.words)
    return ""
