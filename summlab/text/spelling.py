"""Words without what typesetting left in them: invisible characters, ligatures, a break at a line's end."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

import regex

# Outside Latin script, the zero-width space parts words (Thai) and joiners are spelling (Persian, emoji).
INVISIBLE = regex.compile(
    r"""[[\p{Cf}\u034f]--[\u200b-\u200d]]
      | (?<=[\p{Latin}\p{ASCII}]\p{Cf}{0,3}) [\u200b-\u200d] | [\u200b-\u200d] (?=[\p{Latin}\p{ASCII}])""",
    regex.VERBOSE | regex.V1,
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_HYPHENS = ("-", "‐", "\xad")
_LINE_END = re.compile(r"[-‐\xad][^\S\r\n]*+(?:\r\n?|\n)[^\S\r\n]*+")  # a hyphen, and the break after it
_BROKEN = regex.compile(rf"(?<=(?<![\w-])(\p{{L}}{{1,30}})){_LINE_END.pattern}(?=(\p{{Ll}}++)(?!-\w))")
_WORD = regex.compile(r"\p{L}+")
_COMPOUND = regex.compile(r"\b(\p{L}+)-(?=(\p{L}+))")


def spelled(word: str) -> str:
    """One token's characters as they would be typed."""
    if word.isascii() and word.isprintable():
        return word
    return unicodedata.normalize("NFC", INVISIBLE.sub("", _LINE_END.sub("", word)).translate(_LIGATURES))


def unbroken(text: str) -> str:
    """The text at the same length, with soft hyphens for each break inside `plum-ber` but not `part-time`."""
    if not any(line.rstrip().endswith(_HYPHENS) for line in text.splitlines()[:-1]):
        return text
    lowered = text.lower().translate(_LIGATURES)
    words, compounds = {*_WORD.findall(lowered)}, {*_COMPOUND.findall(lowered)}

    def mended(gap: regex.Match[str]) -> str:
        head, tail = (spelled(half).lower() for half in gap.groups())
        known = usual_forms()
        two_words = (len(tail) > 2 and tail in known) or (min(len(head), len(tail)) > 3 and head in known)
        one_word = head + tail in words or head + tail in known or not two_words
        joins = "\xad" in gap[0] or (one_word and (head, tail) not in compounds)
        return "\xad" * len(gap[0]) if joins else gap[0]

    return _BROKEN.sub(mended, text)


@cache
def usual_forms() -> dict[str, str]:
    """Common English words and two-word names, each with the capitals that it has inside a sentence."""
    lines = files("summlab.text").joinpath("capitals.txt").read_text("utf-8").splitlines()
    return {line.lower(): line for line in lines if not line.startswith("#")}
