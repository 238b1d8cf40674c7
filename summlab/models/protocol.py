"""What a model must offer to get the trainer, the search and the views."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from summlab.base import user_code
from summlab.base.errors import SummlabError
from summlab.kernels import native
from summlab.kernels.cpu import keep_freed_memory
from summlab.models.batch import Batch, Example
from summlab.models.codec import Codec
from summlab.search.decoding import Decoding
from summlab.search.interface import Memory, State, Step, at_step, reordered
from summlab.text import Vocabulary

_HYPOTHESES = 512  # in a batch, over sources of up to 400 tokens
_SCORES = 8_000_000  # in a step; a larger block would be fetched from the system each time
_HISTORY = 2**27  # attention weights that a search keeps for its traces


class Followed(NamedTuple):
    """The steps of a forced target."""

    log_probs: Tensor  # (batch, tgt) of the target's own words
    attention: Tensor | None = None  # (batch, tgt, src)
    p_gen: Tensor | None = None  # (batch, tgt)


class Trainable(nn.Module):
    """Anything the trainer can fit to a corpus. These two arguments build it, or rebuild it from a run."""

    copies = False  # whether it can write source words that it cannot generate
    summarizes = False
    reads_text = False  # whether its examples must hold the texts as they were typed

    def __init__(self, settings: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, vocabulary
        self.generates = len(vocabulary)  # it can generate this many of the commonest words
        self.compiled = False  # whether it may use torch.compile

    @classmethod
    def choose_vocabulary(
        cls, settings: Any, counts: Mapping[str, int], size: int, examples: Sequence[Example]
    ) -> Vocabulary:
        return Vocabulary.commonest(counts, size)

    @classmethod
    def reopened(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        """The model of the run in this folder, before its weights are filled in."""
        return cls(settings, vocabulary)

    def with_decoding(self, decoding: Decoding) -> Self:
        """The model as it reads and writes under these settings. It shares this one's weights."""
        return self

    def prepare(self, examples: Sequence[Example], counts: Mapping[str, int]) -> None:
        """Set a new model's weights from its data or from pretrained files. Opening a run skips this."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @cached_property
    def codec(self) -> Codec:
        """A model with a text of its own sets this."""
        return Codec(self.vocabulary, self.generates, self.copies)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return self.codec.batch(examples).to(self.device)

    def use_kernels(self, build: bool) -> str:
        """Say which kernels will run, if the model has any. Only a long job should `build` them."""
        if build and self.device.type == "cpu":
            keep_freed_memory()
            native.library(build)
        return ""

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        """Scalars for the history. `loss` is minimised; `nll`, in nats a token, picks the best weights."""
        raise NotImplementedError

    def logged(self) -> dict[str, float]:
        """Learned values whose course the history should show."""
        return {}

    @classmethod
    def check_export(cls, folder: Path) -> None:
        """Refuse, before training, a folder where `export` would replace a user's file."""

    def export(self, folder: Path) -> None:
        """Write the best weights in a second format, for a model that has one."""


class Model(Trainable):
    """A summarizer. Define `encode` and `step`; training, search and tracing all go through them."""

    summarizes = True

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        """Read the articles. The state has a beam of one."""
        raise NotImplementedError

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        """The next word's distribution, given the `previous` word (batch, beam), at first the start token."""
        raise NotImplementedError

    def reorder_state(self, state: State, rows: Tensor, parents: Tensor) -> State:
        """The state of the hypotheses `parents` (batch, beam) of the articles `rows` (batch, 1)."""
        return reordered(state, rows, parents)

    @property
    def generates_itself(self) -> bool:
        """Whether `generate` writes its summaries in place of the search, one article at a time."""
        return False

    def generate(self, memory: Memory) -> list[list[int]]:
        """The ids of one article's `n_best` summaries, each with its stop token if that came."""
        raise NotImplementedError

    def articles_at_once(self, words: int, decoding: Decoding) -> int:
        """How many articles of this length to search together."""
        length = decoding.source_length
        hypotheses = min(_HYPOTHESES * 400 // max(400, length), _SCORES // (self.generates + length))
        hypotheses *= 1 if self.device.type == "cpu" else 4
        return max(1, min(hypotheses, _HISTORY // (length * decoding.max_length)) // decoding.beam)

    def attention_by_head(self, memory: Memory, row: int, ids: Tensor) -> Tensor | None:
        """(ids, layers, heads, src) as one article's `ids` are written, for a model that has heads."""
        return None

    def source_weights(self, attention: Tensor) -> Tensor:
        """For the trace: each source word's final weight, given one article's `attention` (steps, src)."""
        return attention

    def steer(self, memory: Memory, decoding: Decoding) -> Memory:
        """Apply the decoding settings that act inside the model."""
        if decoding.p_gen is not None:
            raise SummlabError("This model has no p_gen gate to force; leave p_gen unset.")
        return memory

    def restrict_attention(self, memory: Memory, allowed: Tensor) -> Memory:
        """The entries of memory that make a step attend only to the `allowed` (batch, 1, src) positions."""
        raise SummlabError(
            "attend works for the pointer-generator and the feed-forward model's attention; leave it unset."
        )

    def steps_along(self, memory: Memory, state: State, previous: Tensor) -> Iterator[Step]:
        """The steps that read `previous` (batch, tgt). One may hold several, in the place of a beam."""
        for at, word in enumerate(previous.split(1, 1)):
            yield (step := self.step(at_step(memory, at), state, word))
            state = step.state

    def follow(self, batch: Batch, memory: Memory, state: State) -> Followed:
        """Force the batch's targets. A model may override this with a faster way to the same values."""
        along = zip(self.steps_along(memory, state, batch.previous), batch.target.split(1, 1), strict=True)
        steps = [(step.log_probs[:, 0].gather(1, word), step.attention, step.p_gen) for step, word in along]
        columns: list = [
            None if column[0] is None else torch.cat(column, 1) for column in zip(*steps, strict=True)
        ]
        return Followed(*columns)

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        memory, state = self.encode(batch)
        return self.loss_terms(batch, memory, self.follow(batch, memory, state), coverage_weight)

    def loss_terms(
        self, batch: Batch, memory: Memory, followed: Followed, coverage_weight: float
    ) -> dict[str, Tensor]:
        """What `forward` gives, from the steps of the forced target."""
        nll = -per_summary(followed.log_probs, batch.target_mask)
        return {"loss": nll, "nll": nll}


ModelClass = type[Trainable] | str | None  # a class of the user's, or "FILE.py:NAME"


def class_of(model: ModelClass) -> type[Trainable] | None:
    kind = user_code.defined(model, "class") if isinstance(model, str) else model
    if kind is not None and not (isinstance(kind, type) and issubclass(kind, Trainable)):
        raise SummlabError(f"{model!r:.60} is no model class; subclass summlab.models.Model.")
    return kind


def unchanged(*methods: Callable) -> Callable[[Model], bool]:
    """A fast path's test that a model still has these very methods, which the path stands in for."""
    return lambda model: all(getattr(getattr(model, m.__name__), "__func__", None) is m for m in methods)


def per_summary(values: Tensor, mask: Tensor) -> Tensor:
    """The mean over each summary's tokens, then over the batch, as See et al. take it."""
    return (values.masked_fill(~mask, 0).sum(1) / mask.sum(1)).mean()
