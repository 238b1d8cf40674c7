"""What the training and decoding benchmarks share: the paper's model at its full size, and real articles."""

import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import torch

from benchmarks.reference import Reference
from benchmarks.timing import corpus
from summlab.base.hardware import choose_device
from summlab.kernels import native
from summlab.models.pointer import PointerGenerator
from summlab.text import Vocabulary, summary_words, tokenize
from summlab.training.presets import preset

PAPER = preset("pointer-paper")
SOURCE, TARGET = 400, 60


class Workload(NamedTuple):
    articles: list[str]
    sources: list[list[str]]
    targets: list[list[str]]
    words: list[str]
    device: str

    @classmethod
    def of(cls, data: Path, count: int, device: str) -> "Workload":
        """The `count` pairs that best fill the shapes, so that neither side gains by skipping padding."""
        rows = next(corpus(data).batches("train")).to_pylist()
        pairs = [
            (r["article"], tokenize(r["article"], SOURCE).words, summary_words(r["summary"])) for r in rows
        ]
        pairs.sort(key=lambda pair: -len(pair[1]) * min(len(pair[2]), TARGET))
        counts = Counter(word for _, source, target in pairs for word in source + target)
        # Words seen once are left to be copied; made-up ones bring the vocabulary to its size.
        size = PAPER.training.vocabulary
        words = [word for word, seen in counts.most_common() if seen > 1] + [f"<{at}>" for at in range(size)]
        articles, sources, targets = map(list, zip(*pairs[:count], strict=True))
        return cls(articles, sources, targets, Vocabulary(words).words[:size], device)

    def model(self, **changes: Any) -> PointerGenerator:
        """The same seeded weights in every process."""
        torch.manual_seed(0)
        return PointerGenerator(PAPER.changed(changes).model, Vocabulary(self.words))

    def reference(self, **changes: Any) -> Reference:
        return Reference(self.words, self.model(**changes).state_dict()).to(self.device)


def build_kernel(device: str) -> dict[str, Any]:
    """Compile as a long job would, and say which path attention takes."""
    start = time.perf_counter()
    where, path = choose_device(device), "torch"
    if where.type == "cpu" and native.library(build=True):
        path = "C++ kernel"
    return {"attention": path, "compile_seconds": time.perf_counter() - start}
