"""What toolkits leave in a text: sentence marks, special tokens and the seams between pieces of words."""

import re
from collections.abc import Sequence

# Of See et al., OpenNMT, the arXiv corpus, PreSumm, Pegasus and ProphetNet; and a line break written as \n.
_BREAK = re.compile(
    r"(?i:</?[st]>|<(?:q|n|sep|br ?/?)>)|\[(?:X_)?SEP\]|\[(?:x_sep|unused2)\]"
    r"|\\n(?:(?![a-z])|(?<=[.!?]\\n)|(?<=[.!?] \\n))"  # but not LaTeX's \nu
)
# The unknown-word token is not among these: it stands for a word, and counts as a wrong one.
_SPECIAL = re.compile(
    r"(?i:<(?:pad|blank|cls|[bes]os|(?:mask|extra_id)(?:_\d+)?|(?:start|end)_of_turn)>)|<\|\w+\|>"
    r"|\[(?:PAD|CLS|MASK|[BES]OS|START|STOP|unused\d+)\]|en_XX|\x1b\[[\d;]*m"  # mBART; a terminal's colours
)
_WORD_STARTS = re.compile(r"^▁|[▁Ġ][!-~]+ ?[▁Ġ]")  # SentencePiece's and GPT-2's
_SPACES = str.maketrans({" ": "", "▁": " ", "Ġ": " ", "Ċ": "\n"})
_BPE = re.compile(r"@@(?<=[^\s@]@@)(?: |$)| ?￭ ?")  # subword-nmt's and OpenNMT's
_WORDPIECE = re.compile(r" ##(?=\w)")
_HIDDEN_DIGITS = re.compile(r"#(?:st|nd|rd|th)?(?![#\w])")


def unmarked(texts: Sequence[str]) -> list[str]:
    """The texts with whole words, no special tokens, and a line break for each sentence mark.

    Gigaword writes 1990s as `####s` and 90s as `##s`, so `##` is WordPiece's only where that use prevails.
    """
    hashed = " ".join(text for text in texts if "#" in text)
    wordpieces = len(_WORDPIECE.findall(hashed)) > len(_HIDDEN_DIGITS.findall(hashed))
    return [_unmarked(text, wordpieces) for text in texts]


def _unmarked(text: str, wordpieces: bool) -> str:
    if not any(sign in text for sign in "<[\\_▁Ġ￭@#"):
        return text
    plain = _BPE.sub("", _SPECIAL.sub(" ", _BREAK.sub("\n", text)))
    if wordpieces:
        plain = _WORDPIECE.sub("", plain)
    if _WORD_STARTS.search(plain.lstrip()):
        plain = plain.translate(_SPACES)
    lines = (" ".join(words) for line in plain.split("\n") if (words := line.split()))
    return text if plain == text else "\n".join(lines)
