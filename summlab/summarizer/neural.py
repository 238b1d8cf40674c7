"""A neural model with its search, as a system."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from summlab.analysis import influence
from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.hardware import forget_shapes
from summlab.base.identity import Identity, combine, digest, of_code
from summlab.base.prompts import ARTICLE, around_article, with_query
from summlab.base.settings import changed
from summlab.models.protocol import Model
from summlab.models.sources import encode
from summlab.search.decoding import Decoding
from summlab.search.features import FEATURES
from summlab.search.generation import Generation
from summlab.search.rules import Rule
from summlab.summarizer import parts, tracing
from summlab.summarizer.encoded import EncodedBatch, read, read_batches
from summlab.summarizer.parts import Input
from summlab.summarizer.searching import Search
from summlab.summarizer.summary import Summary
from summlab.summarizer.system import System, check_text, checked_inputs
from summlab.text.articles import article_tokens
from summlab.trace import By, Trace

log = logging.getLogger(__name__)
_CHUNK = 1024  # articles that are sorted by length together
_CONTROLS = "beam", "block_ngrams", "min_length", "max_length", "temperature", "top_p", "seed", "hide"
_EDITS = {"prefix": "it", "p_gen": 1.0, "attend": {0: (0, 2)}}  # the controls that a model may refuse
_LONG_JOB = {"cpu": 100, "cuda": 2000}  # articles that repay building the kernels


class Summarizer(System):
    """`decoding` holds the defaults that keywords change. You may add to `features` and `rules`."""

    decoding: Decoding

    def __init__(
        self, model: Model, decoding: Decoding | None = None, name: str = "", origin: str | None = None
    ) -> None:
        self.model, self.decoding = model.eval(), decoding or Decoding()
        self.name, self.origin = name or type(model).__name__, origin
        self.device = model.device
        self.features = dict(FEATURES)
        self.rules: list[Rule] = []

    def follow(self, text: str, reference: str, *, query: str | None = None, **decoding: Any) -> Summary:
        """The trace of the model being made to write `reference`: teacher forcing."""
        check_text(reference, "reference")
        check_text(text)
        (given,) = checked_inputs([text], [reference], [query])
        trace = tracing.followed(self._read_one(given, self.settings(decoding)), self.name)
        self._report_cut(trace)
        return Summary(replace(trace, query=given.query), (), decoding)

    def explain(
        self,
        summary: Summary,
        by: By | Literal["heads"] = "sentence",
        *,
        top: int | None = None,
        spans: Sequence[int] | None = None,
        progress: bool = True,
        **decoding: Any,
    ) -> Summary:
        """The summary with `influence` in its trace: how far each word's probability falls without each span.

        A span is a "sentence", a "word", or all "occurrences" of a word. `top` measures only so many of the
        most promising, and leaves NaN for the rest. `spans` measures those columns too. `by="heads"` fills
        `head_effects` instead. A summary that was saved needs any settings that it was written with.
        """
        if not isinstance(summary, Summary):
            raise SummlabError("Give explain what summarize or follow returned; follow takes a text.")
        changes, trace = summary._settings | decoding, summary.trace

        def explain_part(text: str) -> Trace:
            own = self.summarize(text, query=trace.query, **dict[str, Any](changes, hide=()))
            return self.explain(own, by, top=top, progress=progress).trace

        if trace.parts and trace.output and by != "heads":
            return Summary(parts.explained(trace, explain_part), (), changes)
        explained = influence.explained(self._occlusion(summary, **decoding), trace, by, progress, top, spans)
        return Summary(explained, summary.others, changes)

    def settings(self, changes: Mapping[str, Any]) -> Decoding:
        """A length that is given carries the other one with it, where the two would cross."""
        loose = changed(replace(self.decoding, min_length=0, max_length=limits.OUTPUT_TOKENS), changes)
        low = loose.min_length if "min_length" in changes else self.decoding.min_length
        high = loose.max_length if "max_length" in changes else max(low, self.decoding.max_length)
        return replace(loose, min_length=low if "min_length" in changes else min(low, high), max_length=high)

    def _identity(self) -> Identity:
        """The weights are read from memory, where they may have been changed since they were loaded."""
        weights = digest(list(self.model.parameters()))
        code = of_code([type(self), type(self.model), self.features, self.rules])
        if self.run is None:
            whole = combine(self.made_from, weights, code)
            return Identity(whole, None, whole)
        shared, seed, exact = self.run.identity
        return Identity(combine(shared, code), seed, combine(exact, weights, code))

    def _controls(self) -> dict[str, Any]:
        """Find which edits the model supports by trying each one on a short text."""
        plain = replace(self.decoding, hide=())
        offered = {name: getattr(plain, name) for name in _CONTROLS} | {"explain": None}
        if isinstance(plain, Generation):
            offered |= {"prompt": plain.prompt, "system": plain.system, "query": ""}
            offered |= {} if self.model.generates_itself else {"heads_off": ()}
            plain = replace(plain, prompt=ARTICLE, system="")
        model = self.model.eval().with_decoding(plain)
        batch = read(model, [model.codec.read("It works.", 10)], [None], plain).batch
        for name, value in _EDITS.items():
            with suppress(SummlabError):
                encode(model, batch, changed(plain, {name: value}))
                offered[name] = None
        if "prefix" not in offered:  # it chooses whole sentences, and none twice
            del offered["block_ngrams"]
        counts = "pieces" if model.reads_text else "tokens" if "prefix" in offered else "sentences"
        return offered | {"counts": counts}

    def _reach(self, given: Input, settings: Decoding) -> int | None:
        codec = self.model.with_decoding(_asking(settings, given.query)).codec
        return codec.read(given.article, settings.source_length).truncated_at

    def _write(self, inputs: Sequence[Input], settings: Decoding) -> Iterator[dict[int, Trace]]:
        self.model.use_kernels(build=len(inputs) >= _LONG_JOB.get(self.model.device.type, 0))
        search = Search(self.features, self.rules, self.decoding)
        groups: dict[tuple[Decoding, int], list[int]] = {}  # a batch's articles must share a prompt
        for number, given in enumerate(inputs):
            groups.setdefault((_asking(settings, given.query), number // _CHUNK), []).append(number)
        empty = set(range(len(inputs)))
        for (shared, _), numbers in groups.items():
            for rows, encoded in read_batches(self.model.eval(), [inputs[at][:2] for at in numbers], shared):
                traces = {numbers[rows[at]]: one for at, one in enumerate(search.best(encoded, self.name))}
                del encoded  # before the next batch is read
                forget_shapes(self.model.device)
                empty.difference_update(traces)
                yield {at: replace(trace, query=inputs[at].query) for at, trace in traces.items()}
        yield from (
            {at: self._text_trace(inputs[at], article_tokens(inputs[at].article), "")} for at in empty
        )

    def _write_one(self, given: Input, settings: Decoding) -> list[Trace]:
        search = Search(self.features, self.rules, self.decoding)
        traces = search.n_best(self._read_one(given, settings), self.name)
        return [replace(trace, query=given.query) for trace in traces]

    def _read_one(self, given: Input, settings: Decoding) -> EncodedBatch:
        plain, settings = settings, _asking(settings, given.query)
        if given.query and settings == plain and settings.long != "parts":  # there it chooses the sentences
            log.warning(f"{self.name} has no prompt with {{query}} in it, so it does not see the query.")
        model = self.model.eval().with_decoding(settings)
        source = model.codec.read(given.article, settings.source_length)
        encoded = read(model, [source], [given.reference], settings)
        ids = zip(encoded.positions[0].words, encoded.batch.source[0].tolist(), strict=False)
        if all(number == encoded.batch.specials.unk for word, number in ids if word[0].isalpha()):
            log.warning("%s knows none of this article's words, so the summary may be nonsense.", self.name)
        return encoded

    def _occlusion(self, summary: Summary, **decoding: Any) -> influence.Occlusion:
        if not summary.trace.output:
            raise SummlabError("The summary is empty, so there is no word to explain.")
        if summary.trace.parts:
            raise SummlabError("That summary was written in parts; study one part, or set long to cut.")
        heads = {"heads_off": summary.trace.heads_off} if summary.trace.heads_off else {}
        settings = _asking(self.settings(heads | summary._settings | decoding), summary.trace.query)
        return influence.Occlusion.of(self.model.eval().with_decoding(settings), settings, summary.trace)


def _asking(settings: Decoding, query: str | None) -> Decoding:
    """The settings with the query in their prompt, if they have one."""
    if not isinstance(settings, Generation):
        return settings
    prompt, system = with_query(settings.prompt, query), with_query(settings.system, query)
    around_article(prompt + system)  # refuses a `{query}` that is left, before any article is decoded
    return replace(settings, prompt=prompt, system=system)
