"""What a reasoning model writes before its answer, which is no part of a summary."""

import re

_NAMES = "think|thinking|reasoning"
TAG = re.compile(rf"</?(?:{_NAMES})>")
_OPENED = re.compile(rf"\s*<(?:{_NAMES})>")
_CLOSED = re.compile(rf"</(?:{_NAMES})>\s*")


def without_reasoning(text: str) -> str:
    """The answer, which is the end of `text`. It is empty if the reasoning was cut off before it closed.

    The opening tag may be missing, since some chat templates put it in the prompt. A tag that opens in the
    middle of the text is only being quoted.
    """
    opened, first = _OPENED.match(text), TAG.search(text)
    if not opened and (first is None or not first[0].startswith("</")):
        return text
    closed = _CLOSED.search(text)
    return text[closed.end() :] if closed else ""
