"""A model with its search."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import torch
from tqdm.auto import tqdm

from summlab import __version__
from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.hardware import forget_shapes
from summlab.base.settings import changed
from summlab.embeddings.embedder import fingerprint
from summlab.models.protocol import Model
from summlab.search.decoding import Decoding
from summlab.search.features import FEATURES
from summlab.search.lattice import Lattice, Observer
from summlab.summarizer import influence, tracing
from summlab.summarizer.encoded import EncodedBatch, read, read_batches
from summlab.summarizer.searching import search
from summlab.summarizer.summary import Summary
from summlab.summarizer.system import System, check_text, paired
from summlab.trace import By, Trace

log = logging.getLogger(__name__)
_CHUNK = 1024  # articles that are sorted by length together
_HISTORY = 2**27  # attention weights that a search may keep; past that, its outputs are forced afresh
_SLIDERS = "beam", "block_ngrams", "min_length", "max_length"
_LONG_JOB = {"cpu": 100, "cuda": 2000}  # articles that repay building the kernels


class Summarizer(System):
    """`decoding` holds the defaults that keywords change. Add to `features` to score words your own way."""

    decoding: Decoding

    def __init__(
        self, model: Model, decoding: Decoding | None = None, name: str = "", origin: str | None = None
    ) -> None:
        self.model, self.decoding = model.eval(), decoding or Decoding()
        self.name, self.origin = name or type(model).__name__, origin
        self.features = dict(FEATURES)

    @torch.no_grad()
    def summarize(self, text: str, reference: str | None = None, **decoding: Any) -> Summary:
        encoded = self._read_one(text, reference, decoding)
        lattice = self.search(encoded, tracing.detailed_observer)
        (best,) = lattice.n_best(encoded.decoding.n_best)
        paths = [tracing.Path.of(0, hypothesis, encoded) for hypothesis in best]
        first, *others = tracing.traces(encoded, paths, lattice.observed(best), self.name, lattice.tried(0))
        return Summary(first, [Summary(other, (), decoding) for other in others], decoding)

    @torch.no_grad()
    def follow(self, text: str, reference: str, **decoding: Any) -> Summary:
        """The trace of the model being made to write `reference`: teacher forcing."""
        check_text(reference, "reference")
        encoded = self._read_one(text, reference, decoding)
        paths = [tracing.Path.of_reference(encoded)]
        seen = tracing.forced(encoded, paths, tracing.detailed_observer)
        return Summary(tracing.traces(encoded, paths, seen, self.name)[0], (), decoding)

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
        trace = influence.explained(self._occlusion(summary, **decoding), summary.trace, by, progress)
        return Summary(trace, summary.others, changes)

    def _controls(self) -> dict[str, Any]:
        """A model refuses what it cannot do when it is steered, so each is tried on a few words."""
        offered = {name: getattr(self.decoding, name) for name in _SLIDERS} | {"hide": (), "explain": None}
        model = self.model.eval().with_decoding(self.decoding)
        memory = read(
            model, [model.codec.read("It works.", 10)], [None], replace(self.decoding, hide=())
        ).memory
        for name, value in {"prefix": "it", "p_gen": 1.0}.items():
            with suppress(SummlabError):
                model.steer(memory, self.settings({name: value}))
                offered[name] = None
        if "prefix" not in offered:  # it chooses whole sentences, and none twice
            del offered["block_ngrams"]
        return offered | {
            "counts": "pieces" if model.reads_text else "tokens" if "prefix" in offered else "sentences"
        }

    def traces(
        self,
        articles: Sequence[str],
        references: Sequence[str] | None = None,
        *,
        progress: bool = False,
        **decoding: Any,
    ) -> Iterator[Trace]:
        return _in_order(self.batches(articles, references, **decoding), len(articles), progress)

    def batches(
        self, articles: Sequence[str], references: Sequence[str] | None = None, **decoding: Any
    ) -> Iterator[dict[int, Trace]]:
        """The same traces by their articles' numbers, a batch as soon as it is finished."""
        settings, pairs = self.settings(decoding), paired(articles, references)
        self.model.use_kernels(build=len(pairs) >= _LONG_JOB.get(self.model.device.type, 0))
        return self._batches(pairs, settings)

    def identity(self) -> str | None:
        if self.origin is None or self.features != FEATURES:
            return None
        code = type(self.model).__module__  # for a user's file, a digest of it
        return fingerprint(
            self.model, [__version__, self.origin, type(self).__name__, type(self.model).__name__, code]
        )

    def settings(self, changes: Mapping[str, Any]) -> Decoding:
        """A length that is given carries the other one with it, where the two would cross."""
        loose = changed(replace(self.decoding, min_length=0, max_length=limits.OUTPUT_TOKENS), changes)
        low = loose.min_length if "min_length" in changes else self.decoding.min_length
        high = loose.max_length if "max_length" in changes else max(low, self.decoding.max_length)
        return replace(loose, min_length=low if "min_length" in changes else min(low, high), max_length=high)

    def search(self, encoded: EncodedBatch, observe: Observer | None = None) -> Lattice:
        return search(encoded, self.features, self.decoding, observe)

    def _occlusion(self, summary: Summary, **decoding: Any) -> influence.Occlusion:
        if not summary.trace.output:
            raise SummlabError("The summary is empty, so there is no word to explain.")
        settings = self.settings(summary._settings | decoding)
        return influence.Occlusion.of(self.model.eval().with_decoding(settings), settings, summary.trace)

    def _batches(self, pairs: list[tuple[str, str | None]], settings: Decoding) -> Iterator[dict[int, Trace]]:
        cut = 0
        for start in range(0, len(pairs), _CHUNK):
            left = dict(enumerate(pairs[start : start + _CHUNK], start))
            for numbers, encoded in read_batches(self.model.eval(), list(left.values()), settings):
                traces = {start + at: trace for at, trace in zip(numbers, self._best(encoded), strict=True)}
                cut += sum(end is not None for end in encoded.ends)
                del encoded  # before the next batch is read
                forget_shapes(self.model.device)
                left = {at: pair for at, pair in left.items() if at not in traces}
                yield traces
            for at, (article, reference) in left.items():
                yield {at: Trace(article, [], [], [], "", [], self.name, reference=reference)}
        if cut and self.model.codec.reads_all:
            log.warning(f"{cut:,} of {len(pairs):,} articles were cut to fit {self.name}; see truncated_at.")

    @torch.no_grad()
    def _best(self, encoded: EncodedBatch) -> list[Trace]:
        fits = encoded.batch.source.numel() * encoded.decoding.beam * encoded.decoding.max_length <= _HISTORY
        lattice = self.search(encoded, tracing.summary_observer if fits else None)
        best = [hypothesis for (hypothesis,) in lattice.n_best(1)]
        paths = [tracing.Path.of(row, hypothesis, encoded) for row, hypothesis in enumerate(best)]
        seen = lattice.observed(best) if fits else tracing.forced(encoded, paths, tracing.summary_observer)
        return tracing.traces(encoded, paths, seen, self.name)

    def _read_one(self, text: str, reference: str | None, changes: Mapping[str, Any]) -> EncodedBatch:
        settings = self.settings(changes)
        check_text(text)
        if not isinstance(reference, str | None):
            check_text(reference, "reference")
        model = self.model.eval().with_decoding(settings)
        encoded = read(model, [model.codec.read(text, settings.source_length)], [reference], settings)
        if model.codec.reads_all and (end := encoded.ends[0]) is not None:
            size = len(encoded.sources[0].text)
            log.warning(
                f"The article was cut to fit {self.name}, which read {end:,} of its {size:,} characters."
            )
        ids = zip(encoded.positions[0].words, encoded.batch.source[0].tolist(), strict=False)
        if all(number == encoded.batch.specials.unk for word, number in ids if word[0].isalpha()):
            log.warning("%s knows none of this article's words, so the summary may be nonsense.", self.name)
        return encoded


def _in_order(batches: Iterator[dict[int, Trace]], count: int, progress: bool) -> Iterator[Trace]:
    waiting, given = dict[int, Trace](), 0
    with tqdm(desc="Decoding", total=count, delay=2, leave=False, disable=not progress) as bar:
        for batch in batches:
            waiting |= batch
            bar.update(len(batch))
            while given in waiting:
                yield waiting.pop(given)
                given += 1
