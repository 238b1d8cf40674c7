"""What can be left off the end of a sentence, or out of its middle."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from summlab.search.grammar.outline import Outline, outside
from summlab.search.grammar.words import (
    CONJUNCTIONS,
    DASH,
    DATES,
    FUNCTION_WORDS,
    MAYBE,
    OPENERS,
    PAUSES,
    QUALIFIERS,
    REPORTING,
    STEMS,
    SURE,
    WORDS,
    is_adverb,
    is_age,
    is_gerund,
    is_past,
    is_role,
    is_year,
    opens_noun,
)
from summlab.text.sentences import Span

_UNFINISHED = FUNCTION_WORDS - {"it", "her", "today", "yesterday", "again"} | REPORTING | PAUSES
_AFTER_PARTICIPLES = (FUNCTION_WORDS | WORDS.objects | WORDS.numbers) - CONJUNCTIONS
_UNLIKE_NOUNS = FUNCTION_WORDS - {"and"} | PAUSES
_SAYING = WORDS.saying | WORDS.hedges | {"according", "wrote", "writes", "testified", "recalled"}
_SCOPING = WORDS.negations | WORDS.rankings  # `was not fired because`, `the first to win after`
_RESUMING = frozenset(["in", "on", "at", "to", "for", "into", "during", "last", "by", "that"])


def trailing_source(shape: Outline, subject: int) -> int:
    """Where a closing `, police said` or `according to ...` begins; failing that, the end."""
    parts = shape.parts(subject)
    for index, (a, b) in enumerate(parts):
        is_clause = not (shape[a] in OPENERS or shape[a] in CONJUNCTIONS or is_gerund(shape[a]))
        verbs = [
            at for at in range(a, b) if shape[at] in REPORTING and (shape.tensed[at] or is_past(shape[at]))
        ]
        if "according" in shape.words[a + 1 : b]:
            return shape.words.index("according", a + 1)
        if index and ((is_clause and verbs) or shape[a] == "according"):
            earlier = [
                (shape.main_verb(c, d), d) for c, d in parts[:index] if shape[c] not in WORDS.relatives
            ]
            if stops := [d for verb, d in earlier if shape.is_sure(verb) or (verb and index == 1)]:
                return stops[-1] if verbs[:1] == [a] else a - 1  # `It fell, the mayor, Ann Lee, said`
    return len(shape.words)


def is_speech(shape: Outline, source: int) -> bool:
    """Whether a `trailing_source` names who said it, as `, known for her films` does not."""
    return any(
        (word in _SAYING and (shape[at - 1] != "," or shape[at + 1] not in WORDS.prepositions))
        or (word in REPORTING and shape.tensed[at] and shape[at - 1] != ",")
        for at, word in enumerate(shape.words[source:], source)
    )


def ends(shape: Outline, subject: int, verb: int, source: int, asides: Sequence[Span]) -> Iterator[int]:
    """Each place where every clause that has opened has its verb, and what follows only adds to it."""
    if shape[subject] in WORDS.auxiliaries:  # `Had she known`
        return
    if source < len(shape.words) and not is_speech(shape, source):
        yield source
    needed, seen = _last_needed(shape, verb, source, asides), set[str]()
    for at in outside(subject, source, asides):
        if at > needed and _can_close(shape, at) and _is_boundary(shape, at, source, seen):
            yield at
        if at > verb and (shape[at] == ":" or (shape[at - 1], shape[at]) == (",", "with")):
            return  # what follows need have no tensed verb, so its end cannot be told
        seen.add("most" if shape[at].endswith("est") else shape[at])
        if at >= verb:
            needed = max(needed, _awaited(shape, at, source, asides))


def _last_needed(shape: Outline, verb: int, stop: int, asides: Sequence[Span]) -> int:
    """No end comes before a condition, nor before a verb that may be the sentence's real one."""
    resumed, last = {b for _, b in asides}, verb
    for at in range(verb + 1, stop):
        is_stray = shape.is_doubtful(verb) or (shape[at - 1] in PAUSES and at not in resumed)
        if shape[at] in WORDS.conditions or (is_stray and shape.is_sure(at)):
            last = at + 1
    return last


def _awaited(shape: Outline, at: int, stop: int, asides: Sequence[Span]) -> int:
    """The verb of the clause that a word opens, as `who` must, and `said` or `after` may."""
    word, must = shape[at], shape.opens_clause(at)
    if word in WORDS.auxiliaries and shape[at + 1] == ",":  # `was, with Lee, the best`
        return stop
    may = (
        word in REPORTING or word in WORDS.subordinators or (word in CONJUNCTIONS and shape[at - 1] in PAUSES)
    )
    if not (must or may):
        return at
    verb = shape.main_verb(at + 1 + (shape[at + 1] == "that"), stop, asides)
    if verb is None:
        return stop if must else at
    return verb if must or word in REPORTING or shape.is_sure(verb) else at


def _can_close(shape: Outline, at: int) -> bool:
    last = shape[at - 1]
    is_verb = shape.tensed[at - 1] or (shape[at - 2] == "to" and last in STEMS)
    leads_on = is_verb or last in WORDS.leading_on or is_adverb(last)
    return last not in _UNFINISHED and (shape[at] in PAUSES or not leads_on)


def _is_boundary(shape: Outline, at: int, stop: int, seen: set[str]) -> bool:
    """Whether what starts here only adds to the clause before it, whose words are `seen`."""
    word, following = shape[at], shape[at + 1]
    if word in (",", DASH):
        return _is_afterthought(shape, at + 1, stop, seen)
    if word == ";":
        return shape.is_sure(shape.main_verb(at + 1, stop))
    if not seen.isdisjoint(_SCOPING):
        return False
    if word in ("and", "but"):
        return "," not in seen and _joins_clauses(shape, at)
    if word == "as":  # not `described as`, `as big as`
        if "as" in seen or is_past(shape[at - 1]) or following in ("a", "an", "if"):
            return False
        return _is_story(seen) and shape.is_sure(shape.main_verb(at + 1, min(at + 7, stop)))
    if word in ("when", "while", "whilst", "before", "during"):
        return _is_story(seen)
    is_date = (word == "on" and following in WORDS.days) or (word == "last" and following in DATES)
    if is_date or (word == "in" and (following in WORDS.months or is_year(following))):
        return shape[at + 2] != "'s"
    if word in ("in", "at", "near", "outside"):
        return "there" not in seen and _is_place(shape, at)
    if word in ("who", "which", "that") or (following in ("by", "in") and is_past(word)):
        return _is_definition(shape, at)
    return word in WORDS.circumstances or (word, following) == ("ahead", "of")


def _is_story(words: set[str]) -> bool:
    """Of the present or the future, `when` states a condition."""
    return words.isdisjoint(WORDS.modals) and any(map(is_past, words))


def _is_place(shape: Outline, at: int) -> bool:
    """`In the harbour`, after a whole noun phrase that does not need it."""
    last, following = shape[at - 1], shape[at + 1]
    if (
        is_past(last)
        or is_gerund(last)
        or last[0].isdigit()
        or is_gerund(following)
        or WORDS.idioms.intersection([following, shape[at + 2]])
    ):
        return False
    before = [shape[at - back] for back in range(1, 7)]
    opener = next((word for word in before[1:4] if word in FUNCTION_WORDS), "to")
    is_noun = opener != "to" and (opener in WORDS.prepositions or opener in WORDS.determiners)
    return is_noun and opens_noun(following) and WORDS.placing.isdisjoint(before)


def _is_definition(shape: Outline, at: int) -> bool:
    """`Is an American actress` is worth saying without its `who ...`."""
    return any(
        shape[noun - 2] in ("is", "was")
        and shape[noun - 1] in ("a", "an")
        and _UNLIKE_NOUNS.isdisjoint(shape.words[noun:at])
        for noun in range(at - 5, at - 1)
    )


def _is_afterthought(shape: Outline, at: int, stop: int, seen: set[str]) -> bool:
    """Whether what follows a comma or a dash can go. The rest of a list cannot, nor a second adjective."""
    first, second = shape[at], shape[at + 1]
    if first in WORDS.relatives or first == "including" or (is_age(first) and second in (",", ".")):
        return True
    if first in WORDS.contrasts:
        return "only" not in seen and second != "only" and (first == "despite" or any(shape.tensed[at:stop]))
    if first == "and":
        return _joins_clauses(shape, at) and seen.isdisjoint(["between", "both"])
    if first in WORDS.circumstances or first in ("with", "as"):
        return seen.isdisjoint(WORDS.negations)
    if first in ("a", "an", "the"):
        near = {*shape.words[max(at - 4, 0) : at - 1], *shape.words[at:stop]}
        return (
            "," not in near
            and CONJUNCTIONS.isdisjoint(shape.words[at:stop])
            and not shape.main_verb(at, stop)
        )
    return is_gerund(first) and (first in REPORTING or second in _AFTER_PARTICIPLES)


def _joins_clauses(shape: Outline, at: int) -> bool:
    """Whether the conjunction here leads to a verb, or to a subject and its verb."""
    following = shape.past_adverbs(at + 1)
    if shape.is_sure(following) or shape[following] in WORDS.subjects or shape[following] == "there":
        return True
    has_subject = shape[at - 1] == "," and shape[following] in WORDS.determiners
    return has_subject and SURE in shape.tensed[following : following + 6]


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
