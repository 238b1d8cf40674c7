"""A checkpoint as a model that summlab searches, traces and trains."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.records import WEIGHTS
from summlab.kernels.linear import for_inference, twin
from summlab.models.batch import Batch
from summlab.models.pretrained.attention import by_word
from summlab.models.pretrained.checkpoint import CONFIG, HubCheckpoint, check_folder
from summlab.models.pretrained.decoder import LibraryDecoder, Ran, SteppedDecoder
from summlab.models.pretrained.probe import Probed, probe
from summlab.models.pretrained.text import PieceCodec, Pieces
from summlab.models.protocol import Followed, Model
from summlab.search.decoding import Decoding
from summlab.search.generation import Generation
from summlab.search.interface import Memory, State, Step
from summlab.text import Vocabulary, tokenize

_BATCH_BYTES = 800 * 2**20  # of keys, values and scores; on CUDA, an eighth of its memory


@dataclass(frozen=True)
class PretrainedSettings:
    checkpoint: str = ""  # a name on the hub, or a folder


class Pretrained(Model):
    """`network` is the library's own model, and `generation` has the prompt and precision to run it with."""

    reads_text = True

    def __init__(
        self,
        settings: PretrainedSettings,
        vocabulary: Vocabulary,
        checkpoint: HubCheckpoint | None = None,
        precision: str = "float32",
    ) -> None:
        super().__init__(settings, vocabulary)
        self.checkpoint = checkpoint or HubCheckpoint(settings.checkpoint)
        self.network, self.generation = self.checkpoint.network(precision), self.checkpoint.generation
        self.pieces, self._edits = Pieces(self.checkpoint), 0
        self._derived: dict[str, Any] = {}  # what is made of the weights when it is first needed
        self.generates = len(self.pieces.tokens)

    @cached_property
    def codec(self) -> PieceCodec:
        return PieceCodec(self.pieces, self.generation)

    @classmethod
    def reopened(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        """A run holds the checkpoint's small files, so it needs neither the hub nor the first folder."""
        return cls(settings, vocabulary, HubCheckpoint(str(folder)) if (folder / CONFIG).exists() else None)

    def probed(self) -> Probed:
        if "probed" not in self._derived:
            self._derived["probed"] = probe(self.network, self.pieces)
        return self._derived["probed"]

    @property
    def generates_itself(self) -> bool:
        return self.probed().piece_values is None

    def with_decoding(self, decoding: Decoding) -> Self:
        if not isinstance(decoding, Generation):
            raise SummlabError("A pretrained model has settings of its own; open it with summlab.load.")
        for token in (decoding.first_token or 0, *decoding.banned):
            if not 0 <= token < self.generates:
                raise SummlabError(f"{self.checkpoint.name} has no token {token}; it has {self.generates:,}.")
        view = copy(self)
        view.generation, view.codec = decoding, PieceCodec(self.pieces, decoding)
        view._edits = sum(weights._version for weights in self.parameters())
        return view

    def articles_at_once(self, words: int, decoding: Decoding) -> int:
        if (values := self.probed().piece_values) is None:
            return 1
        room = torch.cuda.mem_get_info(self.device)[1] // 8 if self.device.type == "cuda" else _BATCH_BYTES
        pieces = min(words * 5 // 4, decoding.source_length) + decoding.beam * decoding.max_length * 2 // 3
        return max(1, room // (4 * pieces * values + 12 * decoding.beam * self.generates))

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        """The search drops finished articles from `rows`, and so never copies their keys."""
        shown, decoder = self._shown_heads(), self._decoder()
        source = batch.source.where(batch.mask, batch.source[:, :1])  # padding repeats a real token
        return {
            "articles": [decoder.read(self.codec.layout_of(example)) for example in batch.examples],
            "example": batch.examples[0],
            "rows": torch.arange(len(batch.examples), device=self.device),
            "words": max(len(example.source) for example in batch.examples),
            "shown": {layer: heads.to(self.device) for layer, heads in enumerate(shown) if heads.any()},
            "source": source,
            "opening": batch.previous[:, :1] if self.checkpoint.has_encoder else source,  # the decoder's
        }, {}

    def steer(self, memory: Memory, decoding: Decoding) -> Memory:
        scoring = "features", "model_weight", "stop_bonus", "coverage_penalty"
        for name in ("heads_off", "recombine", "splicing", *scoring) if self.generates_itself else ():
            if getattr(decoding, name) != getattr(Generation, name):
                raise SummlabError(
                    f"{self.checkpoint.name} writes through the library's generate, which has no {name}; "
                    "leave that unset."
                )
        return super().steer(memory, decoding)

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        articles = [memory["articles"][row] for row in memory["rows"].tolist()]
        ran = self._decoder().run(articles, state, previous[..., None], list(memory["shown"]))
        return self._as_step(memory, articles, ran)

    def steps_along(self, memory: Memory, state: State, previous: Tensor) -> Iterator[Step]:
        if len(articles := memory["articles"]) > 1:
            return super().steps_along(memory, state, previous)
        ran = self._decoder().follow(articles[0], previous[0], list(memory["shown"]))
        return iter([self._as_step(memory, articles, ran)])

    def generate(self, memory: Memory) -> list[list[int]]:
        words, given = self.generation.prefix_words, self.generation.prefix
        typed = tokenize(given) if isinstance(given, str) else None
        prefix = self.codec.target(replace(memory["example"], target=words, summary=typed)) if words else []
        if len(prefix) > self.generation.steps:
            raise SummlabError("The prefix is longer than max_length; raise that.")
        return self._decoder().generate(memory["articles"][0], self.generation, prefix)

    def reorder_state(self, state: State, rows: Tensor, parents: Tensor) -> State:
        if len(rows) < len(state["sees"]):
            state["written"].keep(rows[:, 0])
        return state | {"sees": state["sees"][rows, parents]}

    def follow(self, batch: Batch, memory: Memory, state: State) -> Followed:
        log_probs = torch.zeros_like(batch.target, dtype=torch.float32)
        for row, (article, mask) in enumerate(zip(memory["articles"], batch.target_mask, strict=True)):
            logits = self._decoder().follow(article, batch.previous[row, mask], []).logits[0]
            chosen = self._one_stop(logits.log_softmax(-1)).gather(1, batch.target[row, mask, None])
            log_probs[row, mask] = chosen[:, 0]
        return Followed(log_probs)

    def attention_by_head(self, memory: Memory, row: int, ids: Tensor) -> Tensor | None:
        article, heads_on = memory["articles"][row], self._heads_on()
        if not len(heads_on):
            return None
        previous = F.pad(ids[:-1], (1, 0), value=self.checkpoint.start)
        seen = self._decoder().follow(article, previous, range(len(heads_on))).seen
        return by_word(seen, article.words, memory["words"]).mul_(heads_on.to(self.device)[..., None])

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        self._derived = {}  # the weights are about to change
        log_probs = LibraryDecoder(self.checkpoint, self.network).reference_forward(batch)
        return self.loss_terms(batch, {}, Followed(log_probs), coverage_weight)

    def state_dict(self, *_: Any, **__: Any) -> Any:
        """By the library's names, and tied weights once, so that `from_pretrained` reads a run's own file."""
        every, once = (dict(self.network.named_parameters(remove_duplicate=each)) for each in (False, True))
        again = every.keys() - once.keys()
        return {name: value for name, value in self.network.state_dict().items() if name not in again}

    def load_state_dict(self, state_dict: Mapping[str, Any], *_: Any, **__: Any) -> Any:
        self._derived, own = {}, self.state_dict()
        if differing := sorted(state_dict.keys() ^ own.keys()):
            raise RuntimeError(f"only one of them has {differing[0]}")
        # A run's best weights are already mapped from its file. Writing them again would take memory.
        new = {key: each for key, each in state_dict.items() if not torch.equal(each.to(own[key]), own[key])}
        return self.network.load_state_dict(new, strict=False)

    check_export = staticmethod(check_folder)

    def export(self, folder: Path) -> None:
        self.checkpoint.write(folder, WEIGHTS, self.generation)

    def _decoder(self) -> Any:
        """A `SteppedDecoder`, or a `LibraryDecoder` if the model generates itself."""
        derived, wanted = self._derived, (self.generation.precision, self.device, self._edits)
        if derived.get("made_for") != wanted:
            derived |= {"decoder": None, "made_for": None}  # its copy of the weights makes room for the next
            kind = LibraryDecoder if self.generates_itself else SteppedDecoder
            with hub.quiet():
                derived |= {"decoder": kind.of(self.checkpoint, self._twin(wanted[0])), "made_for": wanted}
        return replace(derived["decoder"], heads_off=self.generation.heads_off)

    def _twin(self, precision: str) -> Any:
        if precision == "int8" and self.device.type != "cpu":
            raise SummlabError(f"int8 is for the CPU; on {self.device.type}, set precision=bfloat16.")
        if self.network.dtype == torch.float32:
            return for_inference(self.network, precision)
        if precision != "bfloat16":
            raise SummlabError(f"{self.checkpoint.name} fits this memory only in bfloat16; leave precision.")
        return twin(self.network)

    def _one_stop(self, log_probs: Tensor) -> Tensor:
        """The search knows one stop token, so that stands for the likeliest of the checkpoint's."""
        if len(stops := self.checkpoint.stops) > 1:
            log_probs[..., stops[0]] = log_probs[..., stops].amax(-1)
            log_probs[..., stops[1:]] = -torch.inf
        return log_probs

    def _as_step(self, memory: Memory, articles: list, ran: Ran) -> Step:
        log_probs = ran.logits.log_softmax(-1)
        memory["normaliser"] = ran.logits[..., :1] - log_probs[..., :1]  # for the repetition penalties
        attention = log_probs.new_zeros(*log_probs.shape[:2], memory["words"])
        for layer, heads in memory["shown"].items():
            for own, article, weights in zip(attention, articles, ran.seen[layer], strict=True):
                own.index_add_(1, article.words, torch.tensordot(heads, weights.float(), 1))
        attention = F.normalize(attention, 1, -1) if self.generation.layer is None else attention
        return Step(self._one_stop(log_probs), ran.state, attention if len(self.probed().heads) else None)

    def _heads(self, layer: int, head: int | None) -> Tensor:
        """(layers, heads): 1 for this head, or for all of the layer's."""
        chosen = torch.zeros_like(self.probed().heads)
        if not (1 <= layer <= len(chosen) and (head is None or 1 <= head <= chosen.shape[1])):
            sizes = f"{len(chosen)} layers of {chosen.shape[1]} heads"
            raise SummlabError(f"{self.checkpoint.name} has {sizes}; choose among them, counting from 1.")
        chosen[layer - 1, slice(None) if head is None else head - 1] = 1
        return chosen

    def _heads_on(self) -> Tensor:
        off = (self._heads(*head) for head in set(self.generation.heads_off))
        return 1 - sum(off, torch.zeros_like(self.probed().heads))

    def _shown_heads(self) -> Tensor:
        """(layers, heads): the weight of each in a step's attention. A silenced head attends to nothing."""
        if self.generation.layer is None:
            return self.probed().heads * self._heads_on()
        chosen = self._heads(self.generation.layer, self.generation.head)
        return chosen / chosen.sum() * self._heads_on()
