"""The interface that every kind of summarizer implements."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tqdm import tqdm

from summlab import __version__, views
from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.identity import Identity, combine, digest
from summlab.base.settings import changed, names, require
from summlab.summarizer import parts
from summlab.summarizer.summary import Summary
from summlab.text import Tokens, tokenize
from summlab.text.articles import article_tokens, check_format
from summlab.trace import By, Trace
from summlab.views.trials import ExploredSystem

if TYPE_CHECKING:
    import torch

    from summlab.training.run import Run
    from summlab.views.editing import WhatIf

log = logging.getLogger(__name__)


class Input(NamedTuple):
    """What a system is given for one summary."""

    article: str
    reference: str | None = None
    query: str | None = None


@dataclass(frozen=True)
class TextSettings:
    """The settings of a system that has no search."""

    source_length: int | None = None  # tokens that it is given at once; by default the whole article
    long: Literal["auto", "cut", "parts"] = "auto"  # for an article that does not fit; see `parts.py`

    def __post_init__(self) -> None:
        require(self, 1, limits.ARTICLE_CHARACTERS, "source_length")

    @property
    def samples(self) -> bool:
        return False


class System(ABC):
    """Anything that writes summaries. A new kind implements `_write` and `_identity`."""

    name: str
    origin: str | None = None  # what `load` opens it by
    decoding: Any = TextSettings()  # the settings that keywords change
    run: "Run | None" = None  # that it was loaded from
    sees_all_inputs = True  # False if its code may read files and the like, which its identity does not cover

    @property
    def device(self) -> "torch.device | None":
        return None

    def summarize(
        self, text: str, reference: str | None = None, *, query: str | None = None, **decoding: Any
    ) -> Summary:
        """One article's summary, with its whole trace. A `reference` is shown and scored beside it."""
        settings, given = self.settings(decoding), checked_input(text, reference, query)
        first, *others = self._summarize(given, settings)
        self._report_cut(first)
        return Summary(first, [Summary(other, (), decoding) for other in others], decoding)

    def batches(
        self,
        articles: Sequence[str],
        references: Sequence[str] | None = None,
        *,
        queries: Sequence[str | None] | None = None,
        **decoding: Any,
    ) -> Iterator[dict[int, Trace]]:
        """Traces by their articles' numbers, each batch as soon as it is finished, in any order."""
        return self._batches(_inputs(articles, references, queries), self.settings(decoding))

    def traces(
        self,
        articles: Sequence[str],
        references: Sequence[str] | None = None,
        *,
        queries: Sequence[str | None] | None = None,
        progress: bool = False,
        **decoding: Any,
    ) -> Iterator[Trace]:
        """Many articles' summaries, in order. Their traces lack alternatives and the beam."""
        return _in_order(
            self.batches(articles, references, queries=queries, **decoding), len(articles), progress
        )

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
        subjects: dict[str, ExploredSystem] = {}
        for number, system in enumerate([self, *others], 1):
            name = f"{system.name} ({number})" if system.name in subjects else system.name
            subjects[name] = system._subject(judge)
        return views.what_if(subjects, text, reference)

    def explain(
        self, summary: Summary, by: By = "sentence", *, progress: bool = True, **decoding: Any
    ) -> Summary:
        raise SummlabError(f"{self.name} has no probabilities to explain; use a trained model.")

    def settings(self, changes: Mapping[str, Any]) -> Any:
        """`decoding`, as these keywords would change it."""
        if unused := changes.keys() - (known := names(self.decoding)):
            raise SummlabError(
                f"{self.name} has no search to set; leave {min(unused)} out. It takes {', '.join(known)}."
            )
        return changed(self.decoding, changes)

    def samples(self, **decoding: Any) -> bool:
        """Whether `seed` changes its summaries under these settings."""
        return self.settings(decoding).samples

    def identity(self, **decoding: Any) -> Identity:
        """What decides the summaries. Its seed is that of training or of sampling, or a blend of both."""
        own, settings = self._identity(), asdict(self.settings(decoding))
        seed = settings.pop("seed", None)
        seed = seed if self.samples(**decoding) else None
        seed = own.seed if seed is None else seed if own.seed is None else int(digest(own.seed, seed)[:8], 16)
        exact = combine(own.exact, digest(settings, seed, __version__))
        return Identity(combine(own.shared, digest(settings)), seed, exact)

    def __repr__(self) -> str:
        return f"<Summarizer {self.name}>"

    @abstractmethod
    def _write(self, inputs: Sequence[Input], settings: Any) -> Iterator[dict[int, Trace]]:
        """A trace for each input, by its number. An article is cut where it stops fitting."""

    @abstractmethod
    def _identity(self) -> Identity:
        """What decides the summaries, apart from the settings."""

    def _write_in_detail(self, given: Input, settings: Any) -> list[Trace]:
        """The `n_best` traces of one input, with all that the explorer can show."""
        return [next(self._write([given], settings))[0]]

    def _controls(self) -> dict[str, Any]:
        """What a widget may change or ask for, with each setting's value."""
        return {}

    def _reach(self, given: Input, settings: Any) -> int | None:
        """The character at which it would stop reading the article, if before the end."""
        return settings.source_length and end_of(article_tokens(given.article, settings.source_length))

    def _length(self, trace: Trace, steps: range, settings: Any) -> float:
        """How much of `max_length` these words of a summary take up."""
        return len(steps)

    def _summarize(self, given: Input, settings: Any) -> list[Trace]:
        if parts.needs_parts(self, given, settings):
            return [parts.summarize(self, given, settings, in_detail=True)]
        return self._write_in_detail(given, settings)

    def _batches(self, inputs: Sequence[Input], settings: Any) -> Iterator[dict[int, Trace]]:
        long = {at: given for at, given in enumerate(inputs) if parts.needs_parts(self, given, settings)}
        short, cut = [at for at in range(len(inputs)) if at not in long], 0
        for batch in self._write([inputs[at] for at in short], settings):
            cut += sum(trace.truncated_at is not None for trace in batch.values())
            yield {short[at]: trace for at, trace in batch.items()}
        for at, given in long.items():
            yield {at: parts.summarize(self, given, settings, in_detail=False)}
        if cut:
            log.warning(f"{cut:,} of {len(inputs):,} articles were cut to fit {self.name}; see truncated_at.")

    def _report_cut(self, trace: Trace) -> None:
        if trace.truncated_at is not None:
            read = f"{trace.truncated_at:,} of its {len(trace.article):,} characters"
            log.warning(f"The article was cut to fit {self.name}, which read {read}.")

    def _subject(self, judge: str | None = None) -> ExploredSystem:
        def write(text: str, reference: str | None, **decoding: Any) -> Trace:
            summary = self.summarize(text, reference, **decoding)
            return (summary.judge(judge) if judge else summary).trace

        def explain(trace: Trace, by: By, query: str | None = None, **decoding: Any) -> Trace:
            return self.explain(Summary(trace), by, progress=False, **decoding).trace

        return ExploredSystem(write, explain, self._controls())


def read_trace(system: System, given: Input, read: Tokens) -> Trace:
    """The trace of a system that works on plain text, before it has written anything."""
    trace = Trace(read.text, read.words, read.spans, [], "", [], system.name, query=given.query)
    return replace(trace, truncated_at=end_of(read), reference=given.reference)


def end_of(read: Tokens) -> int | None:
    return read.spans[-1][1] if read.truncated else None


def with_summary(trace: Trace, summary: str) -> Trace:
    """The summary stays as it was given, so that offsets into it hold."""
    written = tokenize(summary, lines=True)
    return replace(trace, summary=summary, output=written.words, output_spans=written.spans)


def checked_input(text: str, reference: str | None, query: str | None) -> Input:
    check_text(text)
    if not isinstance(reference, str | None):
        check_text(reference, "reference")
    return Input(text, reference, _checked_query(query))


def check_text(text: object, kind: str = "article") -> None:
    if not isinstance(text, str):
        raise SummlabError(f"The {kind} must be text, not {type(text).__name__}; give one string.")
    check_format(text, f"The {kind}")
    if not article_tokens(text, 1).words:
        raise SummlabError(f"The {kind} is empty; give some text.")


def _checked_query(query: object) -> str | None:
    """A blank query, or a table's missing value, is none."""
    if isinstance(query, str):
        return query if query.strip() else None
    if query is not None and query == query:  # NaN differs from itself
        raise SummlabError(f"The query must be text, not {type(query).__name__}; give one string.")
    return None


def _inputs(
    articles: Sequence[str], references: Sequence[str] | None, queries: Sequence[str | None] | None
) -> list[Input]:
    if isinstance(articles, str) or not all(isinstance(article, str) for article in articles):
        raise SummlabError("Give a list of articles, each a string; summarize takes a single one.")
    for number, article in enumerate(articles, 1):
        check_format(article, f"Article {number:,}")
    columns: list[Sequence[Any]] = []
    for kind, texts in {"references": references, "queries": queries}.items():
        if texts is not None and (count := 1 if isinstance(texts, str) else len(texts)) != len(articles):
            raise SummlabError(f"{len(articles)} articles have {count} {kind}; give one for each.")
        columns.append([texts] * len(articles) if isinstance(texts, str | None) else texts)
    rows = zip(articles, *columns, strict=True)
    return [Input(article, reference, _checked_query(query)) for article, reference, query in rows]


def _in_order(batches: Iterator[dict[int, Trace]], count: int, progress: bool) -> Iterator[Trace]:
    waiting, given = dict[int, Trace](), 0
    with tqdm(desc="Decoding", total=count, delay=2, leave=False, disable=not progress) as bar:
        for batch in batches:
            waiting |= batch
            bar.update(len(batch))
            while given in waiting:
                yield waiting.pop(given)
                given += 1
