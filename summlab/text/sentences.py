"""Sentence boundaries, found on tokens so that raw and pre-tokenised text agree without Punkt's data.

Capitals and spacing settle what the tokens leave open, so some rules hold only in text that has capitals.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

Span = tuple[int, int]


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_TITLES = _words(
    "mr mrs ms dr prof sen rep gov gen lt col sgt cpl pvt pfc spc capt cmdr maj adm brig rev det supt mt"
)
# A token keeps its stop only if it is hardly ever a word in its own right: not "no", "sat" or "may".
ABBREVIATIONS = _TITLES | _words(
    "st jr sr inc corp co ltd bros dept ave blvd vs etc approx jan feb aug sept oct nov dec calif fla ph.d"
)
# The stop after one of these is a token, and ends a sentence only before a capital.
_SHORTENED = _words(
    "al cf viz resp ca incl esp est ibid fig figs eq eqs eqn sec sect ch chap tab ref refs vol vols pp "
    "nos art ed eds suppl thm def sp spp var min max hr hrs yr yrs wk mo ft sq oz lb lbs wt avg mar apr jun "
    "jul sep mon tue tues thu thurs fri ala ariz colo conn ga ill ind kan ky la md mass mich minn miss mont "
    "neb nev okla ore pa tenn va vt wash wis wyo rd univ govt assn"
)
# These lead to a name or an example, so a capital after them says nothing.
_NEVER_LAST = _TITLES | _words("vs v e.g i.e cf viz messrs sens reps fr hon pres insp atty assoc asst fmr")
# With a capital, these open a sentence rather than go on with a name: `the U.S. He`, `the U.S. Army`.
_OPENERS = _words(
    "a an the this that these those there here i he she it we you they his her its our your their my "
    "and but or so yet however meanwhile then now also still thus therefore hence moreover instead later "
    "in on at by for from with to of as after before during since until despite under among according "
    "if when while although though because once what who why how where which is are was were do does did "
    "some many most all both each every no not none nobody one two such other others another last yes please "
    "mr. mrs. ms. dr."
)
_SPEAKING = _words("said says asked asks shouted cried replied added wrote yelled exclaimed")
_DOUBTFUL = ABBREVIATIONS | _SHORTENED | _NEVER_LAST | _words("no pat ser app appl pub publ reg cat lic")
_PLAIN = re.compile(r"\w(?:[^.!?…。！？।]++|(?<=\d)\.(?=\d))*+\.")
ENDS = frozenset(".!?。！？।")
QUOTES = frozenset("\"'")
_INITIALS = re.compile(r"[^\W\d_](\.[^\W\d_])+")
_NUMBERING = re.compile(r"[ivx]{2,4}|[a-z]\d+")  # `Vol. II`, `Fig. S1`
# A patent's or a document's number: `Pat. No. 9,000,111`, `application no. PA 2012 00417`, `Pat. 4,200`.
_NUMBERED = re.compile(
    r"""(?: (?i: (?:(?:pat|ser|appl?|publ?|reg|cat|lic)\s*\.\s*){0,4} nos?\s*\.\s* )
            (?: [A-Z/]{2,7}\s* | [A-Z]-? )?
          | Pat\.\s*(?=\d,\d) ) \d""",
    re.VERBOSE,
)
_CITATION = re.compile(r"(?:\[[\w ,–-]{1,20}\])+|(?<=[a-z)]\.)\d{1,3}(?:[,–-]\d{1,3})*(?=\s+[A-Z]|\s*\Z)")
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


def is_one_sentence(line: str) -> bool:
    """A quick test that needs no tokens: the line's only stop ends it, after an ordinary word."""
    if not line.isprintable() or not _PLAIN.fullmatch(line):
        return False
    last = line[:-1].rsplit(maxsplit=1)[-1].lower()
    return last.isalpha() and len(last) > 1 and last not in _DOUBTFUL


def closing_quotes(text: str, words: Sequence[str], spans: Sequence[Span]) -> set[int]:
    """Which quotation marks close. Spacing or shape tells; failing both, they are taken in turns."""
    closing, is_open = set(), dict.fromkeys(QUOTES, False)
    for index in [index for index, word in enumerate(words) if word in QUOTES]:
        word, (start, end) = words[index], spans[index]
        written, before, after = text[start:end], text[start - 1 : start].strip(), text[end : end + 1].strip()
        if written in ("''", "``", "“", "‘", "`"):
            closes = written == "''"
        elif not before and after.isalnum() and (written in QUOTES or _is_cased_near(text, start)):
            closes = False
        elif written in ("”", "’"):
            closes = True
        elif before in ENDS and after.isupper():  # no space after the stop
            closes = is_open[word]
        elif before or after:
            closes = bool(before) and before not in "([" and not after.isalnum()
        else:
            closes = is_open[word] or (word == "'" and index > 0 and words[index - 1].endswith("s"))
        is_open[word] = not closes
        if closes:
            closing.add(index)
    return closing


def sentence_starts(text: str, words: Sequence[str], spans: Sequence[Span], lines: bool = False) -> list[int]:
    """The index of each sentence's first token. With `lines`, the text may have a sentence on each line."""
    if not words:
        return []
    closing = closing_quotes(text, words, spans)
    offsets: Iterable[int] = [] if lines else _article_lines(text, spans[-1][0])
    starts = _punctuated(text, words, spans, closing, {0, *(bisect_left(spans, (at,)) for at in offsets)})
    if lines:
        offsets = _summary_lines(text, {spans[index][0] for index in starts})
        starts |= {bisect_left(spans, (at,)) for at in offsets} - closing - {len(words)}
    return sorted(starts)


def _punctuated(
    text: str, words: Sequence[str], spans: Sequence[Span], closing: set[int], starts: set[int]
) -> set[int]:
    """`starts`, and the tokens that follow a sentence's last mark."""
    count, cased = len(words), not text.islower()
    after = 0
    for mark in [index for index, word in enumerate(words) if not word.isalpha() and word[-1] in ENDS]:
        if not cased and words[mark] not in ENDS:
            continue
        after = max(after, mark + 1)  # the marks of one run all end where it does
        while after < count and (words[after] in ENDS or words[after] in (")", "]") or after in closing):
            after += 1
        if cased and (citation := _CITATION.match(text, spans[after - 1][1])):
            after = bisect_left(spans, (citation.end(),))
        if after == count or _runs_on(text, words, spans, mark, after):
            continue
        opens = mark - 1 in starts or words[mark - 2 : mark - 1] == [":"]
        numbers_an_item = opens and words[mark] == "." and words[mark - 1].isdigit()
        if not cased or (not numbers_an_item and _reads_as_an_end(text, words, spans, mark, after)):
            starts.add(after)
    return starts


def _runs_on(text: str, words: Sequence[str], spans: Sequence[Span], mark: int, after: int) -> bool:
    """Whether the sentence goes on past the mark: `no. 1`, `d.j . tanner`, `"Why?" she asked`."""
    previous, following = words[mark - 1] if mark else "", words[after]
    if following in (",", ";", ":") or (words[mark] not in ENDS and _NUMBERED.match(text, spans[after][0])):
        return True
    if words[mark] == ".":
        abbreviated = previous in ABBREVIATIONS or _INITIALS.fullmatch(previous) is not None
        return after == mark + 1 and (abbreviated or _NUMBERED.match(text, spans[mark - 1][0]) is not None)
    return text[spans[after][0]].islower() and _is_cased_near(text, spans[mark][0])


def _reads_as_an_end(text: str, words: Sequence[str], spans: Sequence[Span], mark: int, after: int) -> bool:
    """What capitals and spacing say of a mark, or of a token that ends in one."""
    word, previous, (start, end) = words[mark], words[mark - 1] if mark else "", spans[mark]
    if word == ".":
        if text[end].isdigit() and not text[start - 1 : start].isalpha():  # `p < .05`, `v2.1`
            return False
        if previous in _NEVER_LAST:
            return False
        doubtful = previous in _SHORTENED or previous == "." or words[mark + 1] == "."
        return not doubtful or _capitalised(text, words, spans, after) is not None
    quoted = words[after - 1] in QUOTES
    if word in ENDS:  # `"Why?" Lee asked.`
        clause = pairwise(words[after : after + 4])
        return not (quoted and any(verb in _SPEAKING and stop in (".", ",") for verb, stop in clause))
    # An abbreviation or an ellipsis.
    following = None if word[:-1] in _NEVER_LAST else _capitalised(text, words, spans, after)
    return following is not None and (following in _OPENERS or quoted or word == "etc.")


def _capitalised(text: str, words: Sequence[str], spans: Sequence[Span], index: int) -> str | None:
    """The word here, past any quotation mark, if it has a capital."""
    index = min(index + (words[index] in QUOTES), len(words) - 1)
    has_capital = text[spans[index][0]].isupper() and not _NUMBERING.fullmatch(words[index])
    return words[index] if has_capital else None


def _is_cased_near(text: str, at: int) -> bool:
    return not text[max(0, at - 200) : at].islower()


def _article_lines(text: str, end: int) -> Iterator[int]:
    """Where each line up to `end` starts, if it follows a blank line, a heading, a turn or an item."""
    lines = text.splitlines(keepends=True)
    for number, start in enumerate(accumulate(map(len, lines[:-1])), 1):
        if start > end:
            break
        if not lines[number].isspace() and (_stands_apart(lines, number) or not _is_wrapped(lines, number)):
            yield start


def _summary_lines(text: str, found: Collection[int]) -> Iterator[int]:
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
        if word.istitle() and word != "I" and word.lower() in _OPENERS:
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
