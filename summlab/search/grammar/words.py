"""Classes of words, and which verbs have a tense."""

import re
from collections.abc import Sequence
from importlib.resources import files
from types import SimpleNamespace

from summlab.text.sentences import ENDS


def _classes() -> SimpleNamespace:
    listed = re.sub("#.*", "", files("summlab.search.grammar").joinpath("words.txt").read_text("utf-8"))
    return SimpleNamespace(
        **{name: frozenset(words.split()) for name, words in re.findall(r"\[(\w+)\]([^[]*)", listed)}
    )


WORDS = _classes()
QUOTATION, DASH = "<quotation>", "--"
PAUSES = frozenset([",", DASH, ";", ":"])
CONJUNCTIONS = frozenset(["and", "or", "but"])
OPENERS = WORDS.subordinators | WORDS.relatives | {"that"}
REPORTING = WORDS.saying | WORDS.showing | WORDS.thinking | WORDS.hedges
QUALIFIERS = WORDS.negations | WORDS.conditions | WORDS.hedges
DATES = WORDS.days | WORDS.months | WORDS.times
STEMS = WORDS.verbs | WORDS.nouns_or_verbs
FUNCTION_WORDS = CONJUNCTIONS.union(
    OPENERS,
    WORDS.determiners,
    WORDS.prepositions,
    WORDS.subjects,
    WORDS.auxiliaries,
    WORDS.adverbs,
    ["there", "'s"],
)
NO, MAYBE, SURE = range(3)  # whether a word is a verb with a tense

_BEFORE_NOUNS = (WORDS.determiners | WORDS.prepositions | {"'s", "'", "whose"}) - {"this", "some", "both"}
_BEFORE_VERBS = WORDS.subjects | {"who", "which", "there"}
_AFTER_VERBS = WORDS.determiners | WORDS.objects | WORDS.subjects | WORDS.numbers | {"$", "£", "how"}


def is_adverb(word: str) -> bool:
    return word in WORDS.adverbs or (word.endswith("ly") and word not in WORDS.nouns_in_ly)


def is_past(word: str) -> bool:
    """A past tense or a past participle."""
    regular = word.endswith("ed") and word not in WORDS.not_verbs
    return regular or word in WORDS.irregulars or word in WORDS.pasts or word in WORDS.participles


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and word not in WORDS.not_verbs


def is_plural(word: str) -> bool:
    return word in WORDS.plurals or (word.endswith("s") and not word.endswith(("ss", "'s")))


def is_role(word: str) -> bool:
    """A noun for one person: `nurse`, `34-year-old`, `cyclist`."""
    has_ending = (
        word.endswith(("er", "or", "ist", "man", "ian", "star", "-old")) and word not in WORDS.not_persons
    )
    return has_ending or not WORDS.persons.isdisjoint(word.split("-"))


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit()


def is_age(word: str) -> bool:
    return len(word) < 3 and word.isdigit()


def opens_noun(word: str) -> bool:
    return word in WORDS.determiners or (word not in FUNCTION_WORDS and word[0].isalnum())


def tenses(words: Sequence[str]) -> list[int]:
    """`NO`, `MAYBE` or `SURE` for each word, from its two neighbours."""
    found, before = [], ""
    for word, after in zip(words, [*words[1:], "."], strict=False):
        found.append(_tense(before, word.removeprefix("re-").removeprefix("co-"), after))
        if not is_adverb(word) or before in _BEFORE_NOUNS:
            before = word
    return found


def _tense(before: str, word: str, after: str) -> int:
    if word == "'s":
        return SURE if before in _BEFORE_VERBS or before in ("that", "what", "here") else NO
    is_no_noun = word in ("is", "was", "has", "are", "were")
    if not before or (before in _BEFORE_NOUNS and not is_no_noun) or "-" in word:
        return NO
    if word in WORDS.auxiliaries:
        is_month = word == "may" and (after[0].isdigit() or after in ENDS or after == "," or before.isdigit())
        return NO if is_month or (before in WORDS.auxiliaries and word in ("have", "had", "do")) else SURE
    if before in WORDS.auxiliaries or before in WORDS.before_participles or word in WORDS.participles:
        return NO
    has_subject, has_object = before in _BEFORE_VERBS, after in _AFTER_VERBS and word not in WORDS.naming
    if is_past(word):
        if has_subject or word in WORDS.pasts or word in WORDS.actives:
            return SURE
        return NO if after == "by" else SURE if has_object or after == "that" else MAYBE
    stems = [word[:-1], word[:-2], word[:-3] + "y"] if word.endswith("s") else []
    if not stems and not (is_plural(before) or before == ","):
        return NO
    if not WORDS.verbs.isdisjoint(stems or [word]):
        return SURE
    if WORDS.nouns_or_verbs.isdisjoint(stems or [word]) or after == "of" or after in WORDS.auxiliaries:
        return NO
    return SURE if has_subject or (has_object and after not in WORDS.numbers and after != "this") else MAYBE
