"""The words of English Wikipedia's inline templates, without their links, labels and conversions."""

import calendar
import re
from collections.abc import Mapping, Sequence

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


def words(name: str, arguments: Sequence[str], options: Mapping[str, str]) -> str | None:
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
