"""What trained models and baselines both offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from summlab import views
from summlab.base.errors import SummlabError
from summlab.summarizer.summary import Summary
from summlab.text.articles import article_tokens, check_format
from summlab.trace import By, Trace
from summlab.views.trials import ExploredSystem

if TYPE_CHECKING:
    from summlab.views.editing import WhatIf


class System(ABC):
    name: str
    origin: str | None  # what `load` opens it by
    decoding: Any  # the settings that keywords change
    recipe: str | None = None  # of its run, which the other seeds of that run share
    kind: type | None = None  # the user's class that it was opened with

    @abstractmethod
    def summarize(self, text: str, reference: str | None = None, **decoding: Any) -> Summary:
        """One article's summary, with its whole trace. A `reference` is shown and scored beside it."""

    @abstractmethod
    def traces(
        self,
        articles: Sequence[str],
        references: Sequence[str] | None = None,
        *,
        progress: bool = False,
        **decoding: Any,
    ) -> Iterator[Trace]:
        """Many articles' summaries, in order and in batches. Their traces lack alternatives and the beam."""

    @abstractmethod
    def settings(self, changes: Mapping[str, Any]) -> Any:
        """`decoding`, as these keywords would change it."""

    def explore(
        self,
        text: str,
        reference: str | None = None,
        *,
        others: Iterable["System"] = (),
        judge: str | None = None,
    ) -> "WhatIf":
        """A widget that decodes again as you change the text, the settings or the model.

        With a `judge`, such as "support", each sentence is marked with its support.
        """
        systems: dict[str, System] = {}
        for number, system in enumerate([self, *others], 1):
            systems[f"{system.name} ({number})" if system.name in systems else system.name] = system
        return views.what_if(
            {name: system._subject(judge) for name, system in systems.items()}, text, reference
        )

    def explain(
        self, summary: Summary, by: By = "sentence", *, progress: bool = True, **decoding: Any
    ) -> Summary:
        raise SummlabError(f"{self.name} has no probabilities to explain; use a trained model.")

    def identity(self) -> str | None:
        """A digest of what decides the summaries beside the settings; None if a user's function has a say."""
        return self.origin

    def _controls(self) -> dict[str, Any]:
        """What a widget may change or ask for, with each setting's value."""
        return {}

    def _subject(self, judge: str | None = None) -> ExploredSystem:
        def write(text: str, reference: str | None, **decoding: Any) -> Trace:
            summary = self.summarize(text, reference, **decoding)
            return (summary.judge(judge) if judge else summary).trace

        def explain(trace: Trace, by: By, **decoding: Any) -> Trace:
            return self.explain(Summary(trace), by, progress=False, **decoding).trace

        return ExploredSystem(write, explain, self._controls())

    def __repr__(self) -> str:
        return f"<Summarizer {self.name}>"


def check_text(text: object, kind: str = "article") -> None:
    if not isinstance(text, str):
        raise SummlabError(f"The {kind} must be text, not {type(text).__name__}; give one string.")
    check_format(text, f"The {kind}")
    if not article_tokens(text, 1).words:
        raise SummlabError(f"The {kind} is empty; give some text.")


def paired(articles: Sequence[str], references: Sequence[str] | None) -> list[tuple[str, str | None]]:
    if isinstance(articles, str) or not all(isinstance(article, str) for article in articles):
        raise SummlabError("Give a list of articles, each a string; summarize takes a single one.")
    if references is not None and len(references) != len(articles):
        raise SummlabError(f"{len(articles)} articles have {len(references)} references; give one for each.")
    for number, article in enumerate(articles, 1):
        check_format(article, f"Article {number:,}")
    return list(zip(articles, [None] * len(articles) if references is None else references, strict=True))
