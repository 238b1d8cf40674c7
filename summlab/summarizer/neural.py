"""A neural model with its search, as a system."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.hardware import forget_shapes
from summlab.base.identity import Identity, combine, digest, of_code
from summlab.base.prompts import around_article, with_query
from summlab.base.settings import changed
from summlab.models.protocol import Model
from summlab.search.decoding import Decoding
from summlab.search.features import FEATURES
from summlab.search.generation import Generation
from summlab.search.rules import Rule
from summlab.summarizer import influence, parts, tracing
from summlab.summarizer.controls import controls
from summlab.summarizer.encoded import EncodedBatch, example_of, read, read_batches
from summlab.summarizer.searching import Search
from summlab.summarizer.summary import Summary
from summlab.summarizer.system import Input, System, check_text, checked_input, end_of
from summlab.text import tokenize
from summlab.trace import By, Trace

log = logging.getLogger(__name__)
_CHUNK = 1024  # articles that are sorted by length together
_LONG_JOB = {"cpu": 100, "cuda": 2000}  # articles that repay building the kernels


class Summarizer(System):
    """`decoding` holds the defaults that keywords change. You may add to `features` and `rules`."""

    decoding: Decoding
    made_from: str | None = None  # the identity of the checkpoint's files, for a model that has no run

    def __init__(
        self, model: Model, decoding: Decoding | None = None, name: str = "", origin: str | None = None
    ) -> None:
        self.model, self.decoding = model.eval(), decoding or Decoding()
        self.name, self.origin = name or type(model).__name__, origin
        self.features = dict(FEATURES)
        self.rules: list[Rule] = []

    @property
    def device(self) -> torch.device:
        return self.model.device

    @property
    def search(self) -> Search:
        return Search(self.features, self.rules, self.decoding)

    def follow(self, text: str, reference: str, *, query: str | None = None, **decoding: Any) -> Summary:
        """The trace of the model being made to write `reference`: teacher forcing."""
        check_text(reference, "reference")
        given = checked_input(text, reference, query)
        trace = tracing.followed(self._read_one(given, self.settings(decoding)), self.name)
        self._report_cut(trace)
        return Summary(replace(trace, query=given.query), (), decoding)

    def explain(
        self, summary: Summary, by: By = "sentence", *, progress: bool = True, **decoding: Any
    ) -> Summary:
        """The summary with `influence` in its trace: how far each word's probability falls without each span.

        A span is a "sentence", a "word", or all "occurrences" of a word. A summary that was saved needs any
        settings that it was written with.
        """
        if not isinstance(summary, Summary):
            raise SummlabError("Give explain what summarize or follow returned; follow takes a text.")
        changes = summary._settings | decoding

        def explain_part(text: str) -> Trace:
            given = Input(text, query=summary.trace.query)
            own = self._write_in_detail(given, replace(self.settings(changes), hide=()))[0]
            return self.explain(Summary(own), by, progress=progress, **changes).trace

        if summary.trace.parts and summary.trace.output:
            return Summary(parts.explained(summary.trace, explain_part), (), changes)
        trace = influence.explained(self._occlusion(summary, **decoding), summary.trace, by, progress)
        return Summary(trace, summary.others, changes)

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
        return controls(self.model.eval(), self.decoding)

    def _reach(self, given: Input, settings: Decoding) -> int | None:
        codec = self.model.with_decoding(_asking(settings, given.query)).codec
        return end_of(codec.read(given.article, settings.source_length))

    def _length(self, trace: Trace, steps: range, settings: Decoding) -> float:
        """A model with its own tokenizer counts pieces of words."""
        if not self.model.reads_text:
            return len(steps)
        model = self.model.with_decoding(_asking(settings, trace.query))
        text = trace.summary[trace.output_spans[steps[0]][0] : trace.output_spans[steps[-1]][1]]
        return int(model.codec.batch([example_of(model, tokenize(text), text)]).target_mask.sum())

    def _write(self, inputs: Sequence[Input], settings: Decoding) -> Iterator[dict[int, Trace]]:
        self.model.use_kernels(build=len(inputs) >= _LONG_JOB.get(self.device.type, 0))
        # Articles can share a batch only if they share a prompt.
        groups: dict[tuple[Decoding, int], list[int]] = {}
        asked = {query: _asking(settings, query) for query in {given.query for given in inputs}}
        for number, given in enumerate(inputs):
            groups.setdefault((asked[given.query], number // _CHUNK), []).append(number)
        for (shared, _), numbers in groups.items():
            for batch in self._search_all([inputs[number][:2] for number in numbers], shared):
                yield {numbers[at]: replace(batch[at], query=inputs[numbers[at]].query) for at in batch}

    def _search_all(
        self, pairs: list[tuple[str, str | None]], settings: Decoding
    ) -> Iterator[dict[int, Trace]]:
        empty = dict(enumerate(pairs))
        for numbers, encoded in read_batches(self.model.eval(), pairs, settings):
            traces = dict(zip(numbers, self.search.best(encoded, self.name), strict=True))
            del encoded  # before the next batch is read
            forget_shapes(self.device)
            empty = {at: pair for at, pair in empty.items() if at not in traces}
            yield traces
        for at, (article, reference) in empty.items():
            yield {at: Trace(article, [], [], [], "", [], self.name, reference=reference)}

    def _write_in_detail(self, given: Input, settings: Decoding) -> list[Trace]:
        traces = self.search.n_best(self._read_one(given, settings), self.name)
        return [replace(trace, query=given.query) for trace in traces]

    def _read_one(self, given: Input, settings: Decoding) -> EncodedBatch:
        settings = _asking(settings, given.query)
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
            raise SummlabError(
                "That summary was written in parts; study one part's text, or set long to cut."
            )
        settings = _asking(self.settings(summary._settings | decoding), summary.trace.query)
        return influence.Occlusion.of(self.model.eval().with_decoding(settings), settings, summary.trace)


def _asking(settings: Decoding, query: str | None) -> Decoding:
    """The settings with the query in their prompt, if they have one."""
    if not isinstance(settings, Generation):
        return settings
    prompt = with_query(settings.prompt, query)
    around_article(prompt)  # refuses a `{query}` that is left, before any article is decoded
    return replace(settings, prompt=prompt)
