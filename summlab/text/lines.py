"""Which line breaks end a sentence, and which only wrap one."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate

_NEAR = 4  # lines on each side that show how a line is laid out
_USUAL, _WIDEST = 70, 200  # characters in a wrapped line
_FULL = 0.85  # of the width: type that is set to one measure varies in its count of characters
# A speaker's name, perhaps after a time, or the mark of an item in a list.
LABEL = re.compile(
    r"""\s* (?: (?:\[[^\]]{1,30}\]\ )? [\#\w][\#\w.'-]{0,30} (?:\ (?![a-z])[\w(][\w.')-]{0,30}){0,2} \ ?:\s
              | (?:[-*•·▪◦–] | \d{1,2}[.)]) \s )""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(
    r"(?:[,(-]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|that|as|Mr\.|Mrs\.|Ms\.|Dr\.))\Z"
)
# These hold even among lines that have no stops, where a line may well end in "to" or "for".
_NEVER_AT_THE_END = re.compile(r"(?i:[,(-]|\b(?:an|the|and|or|mrs?\.|ms\.|dr\.)|(?<!\S)[a-z]\.)\Z")
_STOPPED = re.compile(r"""[.!?。！？।]["'”’)\]\s]*\Z""")
_MAY_END = (*".!?:;\"'”’)]…", "-rrb-")


def article_lines(text: str, end: int) -> Iterator[int]:
    """Where each line up to `end` starts, if it follows a blank line, a heading, a turn or an item."""
    lines = text.splitlines(keepends=True)
    for number, start in enumerate(accumulate(map(len, lines[:-1])), 1):
        if start > end:
            break
        if not lines[number].isspace() and (_stands_apart(lines, number) or not _is_wrapped(lines, number)):
            yield start


def summary_lines(text: str, found: Collection[int], openers: Collection[str]) -> Iterator[int]:
    """Where each line starts that begins a sentence, given the starts that were `found` from punctuation.

    A summary may have a sentence on each line, with or without stops. If anything shows that it is laid out
    otherwise, its line breaks count as spaces, so it has the sentences that it would have on one line.
    """
    lines = text.splitlines(keepends=True)
    doubtful, elsewhere = {}, set(found) - {len(text) - len(text.lstrip())}
    for number, start in enumerate(accumulate(map(len, lines[:-1])), 1):
        line, following = lines[number - 1].rstrip(), lines[number].lstrip()
        start += len(lines[number]) - len(following)
        if following and _stands_apart(lines, number):
            yield start
        elif following and start not in found:
            doubtful[start] = line, following.split(maxsplit=1)[0]
        elsewhere.discard(start)
    capitals = next(filter(str.isalpha, text), "").isupper()
    if any(word[0] in ",.;:)" or (capitals and word.islower()) for _, word in doubtful.values()):
        return
    # Text without capitals is often a model's, cut off at its length limit, so any stop in it counts.
    uses_stops = _STOPPED.search(text[-40:]) or (not capitals and _STOPPED.search(text[: max(found)]))
    for start, (line, word) in doubtful.items():
        if word.istitle() and word != "I" and word.lower() in openers:
            ends = line.endswith(".") or not _UNFINISHED.search(line[-8:])
        else:
            may_end = not uses_stops or (line.endswith(_MAY_END) and not elsewhere)
            ends = may_end and not _NEVER_AT_THE_END.search(line[-8:])
        if ends:
            yield start


def _near(lines: list[str], number: int) -> list[str]:
    return lines[max(0, number - _NEAR) : number] + lines[number + 1 : number + _NEAR]


def _stands_apart(lines: list[str], number: int) -> bool:
    """Whether this line follows a blank one, or is one of several turns or items."""
    is_item = LABEL.match(lines[number]) and any(map(LABEL.match, _near(lines, number)))
    return lines[number - 1].isspace() or bool(is_item)


def _is_wrapped(lines: list[str], number: int) -> bool:
    """Whether this line of an article goes on from the one above."""
    line, following = lines[number - 1].rstrip(), lines[number].lstrip()
    if following[0].islower() or following[0] in ",.;:)" or _UNFINISHED.search(line[-8:]):
        return True
    # A wrapped line had no room for the next word. A narrow column shows in lines that start mid-sentence.
    near = [*_near(lines, number), lines[number]]
    width = max(len(other.rstrip()) for other in near)
    if not any(other.lstrip()[:1].islower() for other in near):
        width = max(width, _USUAL)
    return len(line) <= _WIDEST and len(line) + 1 + len(following.split(maxsplit=1)[0]) > _FULL * width
