"""Prompts and their placeholders: `{article}` and `{query}`. Doubled braces, as in `{{name}}`, are text."""

import re

from summlab.base.errors import SummlabError

ARTICLE, QUERY = "{article}", "{query}"
_PLACEHOLDER = re.compile(r"(\{+[A-Za-z_]\w*\}+)")


def check_prompt(prompt: str, articles: int = 1) -> None:
    """Refuse a placeholder that nothing could fill. A system prompt has no place for `articles`."""
    found = [name for name in _PLACEHOLDER.findall(prompt) if _unescaped(name) == name]
    if unfilled := set(found) - {QUERY, *[ARTICLE] * articles}:
        name = min(unfilled)
        raise SummlabError(f"Nothing fills {name} in that prompt; remove it, or write {{{name}}} for text.")
    if found.count(ARTICLE) != articles:
        raise SummlabError(f"The prompt must say where the article goes; write {ARTICLE} in it once.")


def with_query(prompt: str, query: str | None) -> str:
    """The prompt with `{query}` filled. Braces in the query stay text."""
    if query is None:
        return prompt
    escaped = _PLACEHOLDER.sub(r"{\1}", query)
    return "".join(escaped if piece == QUERY else piece for piece in _PLACEHOLDER.split(prompt))


def around_article(prompt: str) -> tuple[str, str]:
    """The plain text before `{article}`, and after it."""
    if QUERY in (pieces := _PLACEHOLDER.split(prompt)):
        raise SummlabError(f"Nothing fills {QUERY} in the prompt; give a query, or a query column.")
    at = pieces.index(ARTICLE) if ARTICLE in pieces else len(pieces)
    plain = [_unescaped(piece) if number % 2 else piece for number, piece in enumerate(pieces)]
    return "".join(plain[:at]), "".join(plain[at + 1 :])


def _unescaped(name: str) -> str:
    return name[1:-1] if name.startswith("{{") and name.endswith("}}") else name
