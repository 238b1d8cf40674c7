"""A page's first paragraph from its wikitext, as near as can be without the wiki's own templates."""

import calendar
import re
from collections import Counter
from collections.abc import Mapping, Sequence

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from summlab.corpora.wikipedia.filters import tidy

_LEAD_CHARACTERS = 100_000
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r"^==.*==[ \t]*$", re.MULTILINE)
_SWITCHES_AND_EMPHASIS = re.compile(r"__[A-Z]+__|'{5}|'{2,3}")
_UNKNOWN = "\uffff"  # stands for a template whose words are not known; XML cannot hold it
_NOT_PROSE = re.compile(rf"^{_UNKNOWN}*(?:[:;*#].*$|-{{4,}})", re.MULTILINE)  # hatnotes, list items and rules
_UNSEEN_LINK = re.compile(r"(?i:file|image|category) *:|(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_UNSEEN_TAGS = {"ref", "references", "table", "gallery", "imagemap", "timeline", "score", "includeonly"}
_DISAMBIGUATION = re.compile(
    r"(?i)__DISAMBIG__|\{\{\s*(?:[\w -]{0,40} )?(?:disamb(?:ig|iguation)?|dab|(?:geo|hn|number)dis)\s*[|}]"
)

_MOST_OPEN = 100
_BRACKET = re.compile(r"[][{}]|/>|</?(?!(?:br|hr|wbr|li|t[dhr])\b)[a-z]\w*", re.IGNORECASE)
# Outside brackets and after a plain word, such a template was part of the sentence.
_HOLE = re.compile(rf"\([^()]*\)|(\b[a-z]+ {_UNKNOWN}(?= \w|[-.,;]))")
_FIXED = {
    **{"ndash": "–", "en dash": "–", "mdash": "—", "em dash": "—", "'": "’", "'s": "’s", "=": "="},
    **dict.fromkeys(("nbsp", "sp", "space", "spaces", "thinsp"), " "),
    **dict.fromkeys(("snd", "snds", "spnd", "sndash", "spaced ndash", "spaced en dash"), " – "),
}
# What goes before the first argument, if there is one.
_PREFIXES = {
    **dict.fromkeys(("nowrap", "nobr", "small", "big", "em", "strong", "sc", "smallcaps", "sub", "sup"), ""),
    **dict.fromkeys(("abbr", "tooltip", "math", "mvar", "var", "code", "angbr", "flag", "date"), ""),
    **dict.fromkeys(("nihongo", "ill", "interlanguage link", "nts", "birth-date", "death-date"), ""),
    **{"circa": "c. ", "c.": "c. ", "floruit": "fl. ", "fl.": "fl. ", "reign": "r. "},
    **{"us$": "US$", "usd": "US$", "gbp": "£", "eur": "€", "inr": "₹", "aud": "A$", "cad": "CA$"},
}
_SHIPS = ("uss", "hms", "hmas", "hmcs", "rms", "sms", "ss", "mv", "ms")
_DATES = re.compile(r"(?:birth|death|start|end) (?:date|year)(?: and age)?|bda|dob")
_RANGE = re.compile(r"(-|–|to|and|or|by|x|×|±|\+/-)(?:\(-\))?")
_NUMBER = re.compile(r"\d[\d,.+/]*")
# A sentence is whole without these: notes, pronunciations and anchors.
_ASIDES = re.compile(
    r"(?:ipa|respell|audio|pronunciation|efn|sfn|harv|ref|cit|clarif|anchor).*|.* (?:needed|inline)"
    r"|cn|fact|r|rp|when|who|which|where|by whom|vague|dubious|dead link|failed verification"
)


def first_paragraph(wikitext: str) -> str:
    """The first paragraph of prose above the first heading, as one tidy line; empty if there is none."""
    return read_lead(wikitext)[0]


def read_lead(wikitext: str) -> tuple[str, int | None]:
    """The first paragraph, and about where in it an unknown template has left the first hole."""
    lead = _HEADING.split(_COMMENT.sub("", wikitext), maxsplit=1)[0][:_LEAD_CHARACTERS]
    # Unbalanced bold marks are common, and would make the parser give up on the markup around them.
    text = _render(mwparserfromhell.parse(_shallow(lead), skip_style_tags=True))
    text = _NOT_PROSE.sub("", _SWITCHES_AND_EMPHASIS.sub("", text))
    for marked in re.split(rf"\n[\s{_UNKNOWN}]*\n", text):
        if paragraph := tidy(marked.replace(_UNKNOWN, "")):
            before = (marked[: hole.start()] for hole in _HOLE.finditer(marked) if hole[1])
            return paragraph, next((len(tidy(start.replace(_UNKNOWN, ""))) for start in before), None)
    return "", None


def _shallow(lead: str) -> str:
    """Cut where too many brackets and tags are open: for each, the parser would read all the rest again."""
    still_open: Counter[str] = Counter()
    depth, tag = 0, ""
    for match in _BRACKET.finditer(lead):
        token = match[0].lower()
        opener = {"]": "[", "}": "{", "/>": tag}.get(token, token.replace("/", ""))
        step = 1 if token == opener else -min(1, still_open[opener])
        tag = token if token[0] == "<" else tag
        still_open[opener] += step
        if (depth := depth + step) > _MOST_OPEN:
            return lead[: match.start()]
    return lead


def is_disambiguation(wikitext: str) -> bool:
    return _DISAMBIGUATION.search(_COMMENT.sub("", wikitext)) is not None


def _render(code: Wikicode) -> str:
    return "".join(map(_render_node, code.nodes))


def _render_node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Wikilink():
            target = _render(node.title).strip()
            is_label = node.text is not None and not target.lower().startswith(("file", "image", "category"))
            if _UNSEEN_LINK.match(target) and not is_label:
                return ""
            return _render(node.text) if node.text else target.removeprefix(":")
        case nodes.ExternalLink():
            return _render(node.title) if node.title else "" if node.brackets else str(node.url)
        case nodes.Tag():
            name = str(node.tag).lower()
            if name in _UNSEEN_TAGS:
                return ""
            return node.wiki_markup or (" " if name == "br" else _render(node.contents))
        case nodes.Template():
            name = " ".join(str(node.name).replace("_", " ").split()).lower().removeprefix("template:")
            given = {str(each.name).strip(): _render(each.value).strip() for each in node.params}
            arguments = [given.get(str(number + 1), "") for number in range(sum(map(str.isdigit, given)))]
            words = _template(name, arguments, {key: value for key, value in given.items() if value})
            return _UNKNOWN if words is None else words
    return ""


def _template(name: str, arguments: Sequence[str], options: Mapping[str, str]) -> str | None:
    """What a template adds to its sentence, or None if that is not known."""
    first, second, third = [*arguments, "", "", ""][:3]
    if name in _FIXED:
        return _FIXED[name]
    if name.startswith("formatnum:"):
        return name.removeprefix("formatnum:")
    if name in _PREFIXES or name.startswith("lang-"):
        until = f"–{second}" if name in ("circa", "c.", "floruit", "fl.", "reign") and second else ""
        return options.get("lt") or _PREFIXES.get(name, "") + options.get("text", first) + until
    if name in _SHIPS:
        return f"{name.upper()} {first}"
    if _DATES.fullmatch(name):
        return first if "year" in name else _date(first, second, third)
    match name:
        case "lang" | "langx" | "wikt-lang":  # a transliteration and a translation may follow the text
            return options.get("text", second)
        case "convert" | "cvt":
            return _quantity(arguments)
        case "frac" | "sfrac" | "fraction":
            return f"{first} {second}/{third}" if third else f"{first}/{second}" if second else f"1/{first}"
        case "ship" | "oldstyledate":
            return f"{first} {second}"
        case "as of" | "asof":
            opening = "" if "bare" in options else "Since " if "since" in options else "As of "
            opening = opening.lower() if "lc" in options else opening
            return options.get("alt") or opening + _date(first, second, third)
    return "" if _ASIDES.fullmatch(name) else None


def _quantity(arguments: Sequence[str]) -> str:
    """The amount as it was typed: `2|km`, `3|to|5|m` or `6|ft|4|in`. A last number is a precision."""
    kept = list(arguments[:2])
    for number, word in zip(arguments[2::2], arguments[3::2], strict=False):
        if not _RANGE.fullmatch(kept[-1]) and not (_NUMBER.fullmatch(number) and word[:1].isalpha()):
            break
        kept += [number, word]
    return " ".join(word.removesuffix("(-)") for word in kept)


def _date(year: str, month: str, day: str) -> str:
    names = {str(number): calendar.month_name[number] for number in range(1, 13)}
    month, day = names.get(month.lstrip("0"), month.lstrip("0")), day.lstrip("0")
    return " ".join(filter(None, [day, month, year]))
