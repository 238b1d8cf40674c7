"""What can be left out of the middle of a sentence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from summlab.search.grammar.outline import Outline
from summlab.search.grammar.words import (
    CONJUNCTIONS,
    DASH,
    FUNCTION_WORDS,
    MAYBE,
    OPENERS,
    QUALIFIERS,
    REPORTING,
    SURE,
    WORDS,
    is_age,
    is_role,
)
from summlab.text.sentences import Span

_RESUMING = frozenset(["in", "on", "at", "to", "for", "into", "during", "last", "by", "that"])


def asides(shape: Outline, subject: int) -> Iterator[Span]:
    """Ages, appositives and relative clauses, with the marks on both sides."""
    parts = shape.parts(subject)
    for index, ((a, b), (c, d)) in enumerate(pairwise(parts)):
        noun, mark = shape[b - 1], shape[b]
        is_within_run = (
            index
            and _is_aside(shape, a, b)
            and (shape[a] in WORDS.relatives or SURE not in shape.tensed[a:b])
        )
        if mark not in (",", DASH) or noun in FUNCTION_WORDS or shape.is_sure(b - 1) or is_within_run:
            continue
        has_age = (
            d - c < 3 and is_age(shape[d - 1]) and shape[c] in (shape[d - 1], "aged", "now", "both", "then")
        )
        has_age &= not noun[0].isdigit() and noun not in WORDS.months
        lacks_verb = _lacks_verb(shape, a, b, is_subject=not index)
        verb = _predicate_after(shape, parts[index + 1 :]) if lacks_verb else None
        # The verb's subject is between the commas in `Photographer, Ann Lee, left`,
        # `In May, the mayor, 50, left` and `It fell, the mayor, Ann Lee, said`.
        is_name = is_role(noun) and FUNCTION_WORDS.isdisjoint(shape.words[c:d]) and not has_age
        is_subject = shape[a] in WORDS.prepositions and shape[c] in WORDS.determiners
        is_source = verb is not None and shape[verb] in REPORTING and any(shape.tensed[subject:b])
        if (
            verb is not None
            and shape[verb - 1] == mark
            and not (is_name or is_subject or (is_source and not has_age))
        ):
            yield b, verb
        if shape[d] != mark or verb == d + 1:
            continue
        describes = has_age or shape[c] in ("who", "whose", "a", "an", "pictured")
        if describes and not lacks_verb and shape[d + 1] in _RESUMING and _is_aside(shape, c, d):
            yield b, d + 1
        elif has_age and shape[d + 1] in ("who", "whose", "from", "of", "a", "an"):
            yield b, d


def _is_aside(shape: Outline, a: int, b: int) -> bool:
    if shape[a] in CONJUNCTIONS or shape[a] in QUALIFIERS or shape[a] == "according":
        return False
    is_relative = not WORDS.relatives.isdisjoint(shape.words[a:b][:3])
    return is_relative or not shape.is_sure(shape.main_verb(a, b))


def _predicate_after(shape: Outline, parts: Sequence[Span]) -> int | None:
    """Where the verb comes, after a run of asides. Of two verbs, the first may be a relative clause's."""
    verbs = [a for a, _ in parts if shape.starts_predicate(a)]
    for a, b in parts:
        may_be_participle = a in verbs[:-1] and shape.tensed[shape.past_adverbs(a)] == MAYBE
        if a in verbs and not may_be_participle:
            return a if a == verbs[-1] and a != parts[0][0] else None
        if not _is_aside(shape, a, b):
            break
    return None


def _lacks_verb(shape: Outline, a: int, b: int, is_subject: bool) -> bool:
    """Whether a stretch ends in a subject: the sentence's own, or one after `said` or `when`."""
    for at in reversed(range(a, b)):
        word = shape[at]
        if at < b - 1 and (word in REPORTING or word in OPENERS or (at == a and word in CONJUNCTIONS)):
            return True
        if shape.is_sure(at):
            return is_subject and shape.main_verb(a, b) is None
    return is_subject
