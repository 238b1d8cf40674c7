"""Pronouns that nothing before them can stand for."""

from collections.abc import Collection, Sequence

from summlab.search.grammar.outline import Outline
from summlab.search.grammar.words import (
    DATES,
    FUNCTION_WORDS,
    REPORTING,
    SURE,
    WORDS,
    is_adverb,
    is_gerund,
    is_past,
    is_plural,
    is_role,
)

PERSON, GROUP, THING, SPEAKER, EVENT = "<person>", "<group>", "<thing>", "<speaker>", "<event>"
_NEEDS = {
    **dict.fromkeys(["he", "him", "his", "she", "her"], PERSON),
    **dict.fromkeys(["they", "them", "their"], GROUP),
    **dict.fromkeys(["it", "its"], THING),
    **dict.fromkeys(["i", "me", "my", "we", "our"], SPEAKER),
    **dict.fromkeys(["this", "these", "that", "those"], EVENT),
}
_COMPLEMENTS = frozenset(["that", "to", "whether", "if", "how", "why", "what", "who", "when", "where"])
_POINTING = frozenset([*_NEEDS, "the", "both", "other", "others", "another", "also"])
_UNLIKE_NOUNS = FUNCTION_WORDS | WORDS.verbs | DATES | WORDS.connectives | WORDS.objects
_UNLIKE_NAMES = WORDS.authorities | WORDS.plurals | WORDS.numbers | {word + "s" for word in WORDS.persons}
_BEFORE_THINGS = WORDS.determiners | {"in", "at", "on", "near", "into", "across", "from", "during"}


def points_back(words: Sequence[str]) -> bool:
    """Whether a sentence begins by speaking of something as known, as in `police say the attack`."""
    return not _POINTING.isdisjoint(words[:6])


def kinds(words: Sequence[str]) -> set[str]:
    """The kinds of referent that some text offers to the sentences after it."""
    return set().union(*_referents(Outline(words)), [EVENT] * bool(words), [SPEAKER] * (":" in words))


def unresolved(words: Sequence[str], offered: Collection[str] = ()) -> int | None:
    """The position of a sentence's first pronoun with no referent there or among the `kinds` offered."""
    shape, known = Outline(words), set(offered)
    referents = _referents(shape)
    verb = shape.tensed.index(SURE) if SURE in shape.tensed else len(shape.words)
    before_verb = set().union(*referents[:verb])
    for at, word in enumerate(shape.words):
        need = _NEEDS.get(word)
        # `After his arrest, Lee said`: the subject may yet come.
        is_early = 0 < at < verb and word not in WORDS.subjects and need in before_verb
        if need and need not in known and not is_early and _refers(shape, at):
            return shape.places[at]
        known |= {SPEAKER} if word == ":" else referents[at]
    return None


def _refers(shape: Outline, at: int) -> bool:
    """False for `it is unclear whether`, `this week`, `those who`, `this is the moment` and `World War I`."""
    word, rest = shape[at], [shape[at + step] for step in range(1, 9)]
    is_subject = SURE in shape.tensed[at + 1 : at + 3]
    if _NEEDS[word] == EVENT:
        opens = at == 0 or (at == 1 and shape[0] in ("and", "but"))
        return opens and not (rest[0] in DATES or rest[0] in ("who", "with", "in") or "moment" in rest)
    if word == "it":
        is_empty = not _COMPLEMENTS.isdisjoint(rest[1:5]) or not REPORTING.isdisjoint(rest[:4])
        return is_subject and (rest[0] in ("comes", "came", "follows") or not is_empty)
    return word != "i" or is_subject


def _referents(shape: Outline) -> list[set[str]]:
    """What each word could be. Without capitals, a name is a noun phrase that has no determiner."""
    nouns = [_is_noun(word) and not shape.is_sure(at) for at, word in enumerate(shape.words)]
    found, opener = [], ""
    for at, (word, is_noun) in enumerate(zip(shape.words, nouns, strict=True)):
        could_be = {THING} if is_noun else {GROUP} if word == "and" else set()
        if is_noun:
            goes_on = any(nouns[at + 1 : at + 2]) and shape[at + 1].isalpha()
            is_bare = opener not in _BEFORE_THINGS and word[0].isalpha() and not goes_on
            is_name = is_bare and word not in _UNLIKE_NAMES
            could_be |= {*[PERSON] * (is_name or is_role(word)), *[GROUP] * (is_name or is_plural(word))}
        else:
            opener = word
        found.append(could_be)
    return found


def _is_noun(word: str) -> bool:
    is_other = word in _UNLIKE_NOUNS or is_past(word) or is_gerund(word) or is_adverb(word)
    return word[0].isalnum() and not is_other
