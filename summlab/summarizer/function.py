"""A user's function as a system."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from summlab.base.errors import SummlabError
from summlab.base.identity import Identity, of_code
from summlab.summarizer.system import Input, System, TextSettings, read_trace, with_summary
from summlab.text.articles import article_tokens
from summlab.text.reasoning import without_reasoning
from summlab.trace import Trace


class Function(System):
    """`function` is given an article, and its query too if it has a parameter named `query`."""

    sees_all_inputs = False

    def __init__(self, function: Callable[..., str], name: str | None = None) -> None:
        own_name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
        self.name, self._function = name or own_name.strip("<>"), function
        self._query: inspect.Parameter | None = None
        with suppress(ValueError):  # some built-in functions have no signature
            self._query = inspect.signature(function).parameters.get("query")

    def _write(self, inputs: Sequence[Input], settings: TextSettings) -> Iterator[dict[int, Trace]]:
        if self._query and self._query.default is self._query.empty and not all(one.query for one in inputs):
            raise SummlabError(f"{self.name} needs a query for each article; give one, or a query column.")
        for number, given in enumerate(inputs):
            trace = read_trace(self, given, article_tokens(given.article, settings.source_length))
            yield {number: with_summary(trace, self._call(trace.article[: trace.truncated_at], given.query))}

    def _identity(self) -> Identity:
        code = of_code(self._function)
        return Identity(code, None, code)

    def _controls(self) -> dict[str, str]:
        return {"query": ""} if self._query else {}

    def _call(self, article: str, query: str | None) -> str:
        try:
            summary = self._function(article, **{"query": query} if self._query and query else {})
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            message = f"{self.name} failed on the article {article[:40]!r} ({cause}); mend it."
            raise SummlabError(message) from error
        if not isinstance(summary, str):
            raise SummlabError(f"{self.name} gave {summary!r:.40}; make it return the summary as one string.")
        return without_reasoning(summary)
