"""The interface that every kind of summarizer implements."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from tqdm import tqdm

from summlab import __version__, views
from summlab.base.errors import SummlabError
from summlab.base.identity import Identity, combine, digest
from summlab.base.settings import changed, names, require
from summlab.summarizer import parts
from summlab.summarizer.parts import Input
from summlab.summarizer.summary import Summary
from summlab.text import Tokens, tokenize
from summlab.text.articles import article_tokens, check_format
from summlab.trace import By, Trace
from summlab.views.trials import ExploredSystem

if TYPE_CHECKING:
    from summlab.training.run import Run
    from summlab.views.editing import WhatIf

log = logging.getLogger(__name__)
Texts = Sequence[str | None] | None  # one for each article, if there are any


@dataclass(frozen=True)
class TextSettings:
    """The settings of a system that has no search."""

    source_length: int | None = None  # tokens that it is given at once; by default the whole article
    long: Literal["auto", "cut", "parts"] = "auto"  # for an article that does not fit; see `parts.py`

    def __post_init__(self) -> None:
        require(self, 1, float("inf"), "source_length")

    @property
    def samples(self) -> bool:
        return False


class System(ABC):
    """Anything that writes summaries. A new kind implements `_write_one`, and sets `made_from`."""

    name: str
    origin: str | None = None  # what `load` opens it by
    decoding: Any = TextSettings()  # the settings that keywords change
    made_from: str | None = None  # the identity of its rule, server or checkpoint; None if it is unknown
    run: "Run | None" = None  # that it was loaded from
    device: Any = None  # that its model is on
    sees_all_inputs = True  # False if its code may read files and the like, which its identity does not cover

    def summarize(
        self, text: str, reference: str | None = None, *, query: str | None = None, **decoding: Any
    ) -> Summary:
        """One article's summary, with its whole trace. A `reference` is shown and scored beside it."""
        check_text(text)
        (given,) = checked_inputs([text], [reference], [query])
        first, *others = self._summarize(given, self.settings(decoding))
        self._report_cut(first)
        return Summary(first, [Summary(other, (), decoding) for other in others], decoding)

    def batches(
        self, articles: Sequence[str], references: Texts = None, *, queries: Texts = None, **decoding: Any
    ) -> Iterator[dict[int, Trace]]:
        """Traces by their articles' numbers, each batch as soon as it is finished, in any order."""
        return self._batches(checked_inputs(articles, references, queries), self.settings(decoding))

    def traces(
        self, articles: Sequence[str], references: Texts = None, *, progress: bool = False, **options: Any
    ) -> Iterator[Trace]:
        """What `batches` gives, in order. These traces lack alternatives and the beam."""
        return _in_order(self.batches(articles, references, **options), len(articles), progress)

    def explore(
        self,
        text: str,
        reference: str | None = None,
        *,
        query: str | None = None,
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
        return views.what_if(subjects, text, reference, query=query)

    def explain(self, summary: Summary, by: Any = "sentence", **options: Any) -> Summary:
        raise SummlabError(f"{self.name} has no probabilities to explain; use a trained model.")

    def settings(self, changes: Mapping[str, Any]) -> Any:
        """`decoding`, as these keywords would change it."""
        if unused := changes.keys() - names(self.decoding):
            raise SummlabError(f"{self.name} has no search to set; leave {min(unused)} out.")
        return changed(self.decoding, changes)

    def identity(self, **decoding: Any) -> Identity:
        """What decides the summaries. Its seed is that of training or of sampling, or a blend of both."""
        own, settings = self._identity(), asdict(self.settings(decoding))
        seed = settings.pop("seed", None)
        seed = seed if self.settings(decoding).samples else None
        seed = own.seed if seed is None else seed if own.seed is None else int(digest(own.seed, seed)[:8], 16)
        exact = combine(own.exact, digest(settings, seed, __version__))
        return Identity(combine(own.shared, digest(settings)), seed, exact)

    def __repr__(self) -> str:
        return f"<Summarizer {self.name}>"

    @abstractmethod
    def _write_one(self, given: Input, settings: Any) -> list[Trace]:
        """The `n_best` traces, in full detail. The article is cut where it stops fitting."""

    def _identity(self) -> Identity:
        """What decides the summaries, apart from the settings."""
        return Identity(self.made_from, None, self.made_from)

    def _write(self, inputs: Sequence[Input], settings: Any) -> Iterator[dict[int, Trace]]:
        """The best trace of each input, by its number. A kind that can work on several at once does so."""
        return ({number: self._write_one(given, settings)[0]} for number, given in enumerate(inputs))

    def _controls(self) -> dict[str, Any]:
        """What a widget may change or ask for, with each setting's value."""
        return {}

    def _reach(self, given: Input, settings: Any) -> int | None:
        """The character at which it would stop reading the article, if before the end."""
        return settings.source_length and article_tokens(given.article, settings.source_length).truncated_at

    def _summarize(self, given: Input, settings: Any) -> list[Trace]:
        if parts.needs_parts(self, given, settings):
            return [parts.summarize(self, given, replace(settings, long="parts"), in_detail=True)]
        return self._write_one(given, settings)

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
            read = f"which read {trace.truncated_at:,} of its {len(trace.article):,} characters"
            log.warning(f"The article was cut to fit {self.name}, {read}.", extra={"topic": self.name})

    def _subject(self, judge: str | None = None) -> ExploredSystem:
        def write(text: str, reference: str | None, **decoding: Any) -> Trace:
            summary = self.summarize(text, reference, **decoding)
            return (summary.judge(judge) if judge else summary).trace

        def explain(trace: Trace, by: By, query: str | None = None, **decoding: Any) -> Trace:
            return self.explain(Summary(trace), by, progress=False, **decoding).trace

        return ExploredSystem(write, explain, self._controls())

    def _text_trace(self, given: Input, read: Tokens, summary: str) -> Trace:
        """The trace of a summary that is only text. It stays as it was given, so offsets into it hold."""
        written = tokenize(summary, lines=True)
        trace = Trace(read.text, read.words, read.spans, written.words, summary, written.spans, self.name)
        return replace(trace, truncated_at=read.truncated_at, reference=given.reference, query=given.query)


def check_text(text: object, kind: str = "article") -> None:
    if not isinstance(text, str):
        raise SummlabError(f"The {kind} must be text, not {type(text).__name__}; give one string.")
    check_format(text, f"The {kind}")
    if not article_tokens(text, 1).words:
        raise SummlabError(f"The {kind} is empty; give some text.")


def checked_inputs(articles: Sequence[str], references: Texts, queries: Texts) -> list[Input]:
    if isinstance(articles, str) or not all(isinstance(article, str) for article in articles):
        raise SummlabError("Give a list of articles, each a string; summarize takes a single one.")
    for number, article in enumerate(articles, 1):
        check_format(article, f"Article {number:,}")
    columns = [[None] * len(articles) if texts is None else texts for texts in (references, queries)]
    for kind, texts in zip(("reference", "query"), columns, strict=True):
        if isinstance(texts, str) or len(texts) != len(articles):
            raise SummlabError(f"There are {len(articles)} articles; give a list with one {kind} for each.")
        if wrong := [type(text).__name__ for text in texts if not isinstance(text, str | None)]:
            raise SummlabError(f"The {kind} must be text, not {wrong[0]}; give one string.")
    rows = zip(articles, *columns, strict=True)
    return [Input(article, reference, (query or "").strip() or None) for article, reference, query in rows]


def _in_order(batches: Iterator[dict[int, Trace]], count: int, progress: bool) -> Iterator[Trace]:
    waiting, given = dict[int, Trace](), 0
    with tqdm(desc="Decoding", total=count, delay=2, leave=False, disable=not progress) as bar:
        for batch in batches:
            waiting |= batch
            bar.update(len(batch))
            while given in waiting:
                yield waiting.pop(given)
                given += 1
