"""A user's function as a system."""

import inspect
from collections.abc import Callable
from contextlib import suppress

from summlab.base.errors import SummlabError
from summlab.base.identity import Identity, of_code
from summlab.summarizer.system import Input, System, TextSettings
from summlab.text.articles import article_tokens
from summlab.text.reasoning import without_reasoning
from summlab.trace import Trace


class Function(System):
    """`function` is given an article, and its query too if it has a parameter named `query`."""

    sees_all_inputs = False

    def __init__(self, function: Callable[..., str]) -> None:
        own_name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
        self.name, self._function = own_name.strip("<>"), function
        self._query: inspect.Parameter | None = None
        with suppress(ValueError):  # some built-in functions have no signature
            self._query = inspect.signature(function).parameters.get("query")

    def _write_one(self, given: Input, settings: TextSettings) -> list[Trace]:
        if self._query and self._query.default is self._query.empty and not given.query:
            raise SummlabError(f"{self.name} needs a query for each article; give one, or a query column.")
        read = article_tokens(given.article, settings.source_length)
        asked = {"query": given.query} if self._query and given.query else {}
        try:
            summary = self._function(read.text[: read.truncated_at], **asked)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            message = f"{self.name} failed on the article {read.text[:40]!r} ({cause}); mend it."
            raise SummlabError(message) from error
        if not isinstance(summary, str):
            raise SummlabError(f"{self.name} gave {summary!r:.40}; make it return the summary as one string.")
        return [self._text_trace(given, read, without_reasoning(summary))]

    def _identity(self) -> Identity:
        code = of_code(self._function)
        return Identity(code, None, code)

    def _controls(self) -> dict[str, str]:
        return {"query": ""} if self._query else {}
