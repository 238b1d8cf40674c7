"""A checkpoint as a model that summlab searches, traces and trains."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.base.errors import SummlabError
from summlab.base.records import WEIGHTS
from summlab.kernels import native
from summlab.kernels.linear import for_inference
from summlab.models.batch import Batch, Example
from summlab.models.pretrained.attention import Read
from summlab.models.pretrained.checkpoint import CONFIG, HubCheckpoint, check_folder
from summlab.models.pretrained.decoder import PretrainedDecoder
from summlab.models.pretrained.probe import Probed, probe
from summlab.models.pretrained.text import PieceCodec, Pieces
from summlab.models.protocol import Followed, Model
from summlab.search.decoding import Decoding
from summlab.search.generation import Generation
from summlab.search.interface import Memory, State, Step
from summlab.text import Vocabulary

_BATCH_BYTES = 800 * 2**20  # of keys, values and scores; on CUDA, an eighth of its memory
_LARGE = 50_000_000  # weights, from which one summary repays building the C++ kernels


@dataclass(frozen=True)
class PretrainedSettings:
    checkpoint: str = ""  # a name on the hub, or a folder


@dataclass
class _Derived:
    """What is made of the weights when it is first needed."""

    probed: Probed | None = None
    decoder: PretrainedDecoder | None = (
        None  # only the latest, as one in a lower precision holds weights of its own
    )
    made_for: tuple[str, torch.device] | None = None


class Pretrained(Model):
    """`network` is the library's own model, and `generation` has the prompt and precision to run it with."""

    reads_text = True
    codec: PieceCodec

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
        self.codec, self._derived = PieceCodec(Pieces(self.checkpoint), self.generation), _Derived()
        self.generates = self.codec.generates

    @classmethod
    def reopened(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        """A run holds the checkpoint's small files, so it needs neither the hub nor the first folder."""
        return cls(settings, vocabulary, HubCheckpoint(str(folder)) if (folder / CONFIG).exists() else None)

    def prepare(self, examples: Sequence[Example], counts: Mapping[str, int]) -> None:
        self.probed()  # a model that could never write is refused before it is trained

    def probed(self) -> Probed:
        if self._derived.probed is None:
            exact = self._decoder(str(self.network.dtype).removeprefix("torch."))
            self._derived.probed = probe(exact, self.codec.pieces, self.checkpoint.generation)
        return self._derived.probed

    def with_decoding(self, decoding: Decoding) -> Self:
        if not isinstance(decoding, Generation):
            raise SummlabError(
                "A pretrained model has search settings of its own; open it with summlab.load."
            )
        for token in (decoding.first_token or 0, *decoding.banned):
            if not 0 <= token < self.generates:
                raise SummlabError(f"{self.checkpoint.name} has no token {token}; it has {self.generates:,}.")
        view = copy(self)
        view.generation, view.codec = decoding, PieceCodec(self.codec.pieces, decoding)
        return view

    def articles_at_once(self, words: int, decoding: Decoding) -> int:
        room = torch.cuda.mem_get_info(self.device)[1] // 8 if self.device.type == "cuda" else _BATCH_BYTES
        pieces = min(words * 5 // 4, decoding.source_length) + decoding.beam * decoding.max_length * 2 // 3
        size = self.probed().piece_values * (4 if self.generation.precision == "float32" else 2)
        return max(1, room // (pieces * size + 12 * decoding.beam * self.generates))

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        """The search drops finished articles from `rows`, and so never copies their keys."""
        shown, decoder = self._shown_heads(), self._decoder()
        return {
            "articles": [decoder.read(self.codec.layout_of(example)) for example in batch.examples],
            "rows": torch.arange(len(batch.examples), device=self.device),
            "words": max(len(example.source) for example in batch.examples),
            "shown": {layer: heads.to(self.device) for layer, heads in enumerate(shown) if heads.any()},
        }, {}

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        articles: list[Read] = [memory["articles"][row] for row in memory["rows"].tolist()]
        log_probs, state, seen = self._decoder().run(
            articles, state, previous[..., None], list(memory["shown"])
        )
        log_probs, stops = log_probs[:, :, 0], self.checkpoint.stops
        if len(stops) > 1:  # the search knows one stop token, so it stands for the likeliest
            log_probs[..., stops[0]] = log_probs[..., stops].amax(-1)
            log_probs[..., stops[1:]] = -torch.inf
        attention = log_probs.new_zeros(*previous.shape, memory["words"])
        for layer, heads in memory["shown"].items():
            for own, article, weights in zip(attention, articles, seen[layer], strict=True):
                own.index_add_(1, article.words, torch.tensordot(heads, weights.float(), 1))
        return Step(
            log_probs, state, F.normalize(attention, 1, -1) if self.generation.layer is None else attention
        )

    def reorder_state(self, state: State, rows: Tensor, parents: Tensor) -> State:
        if len(rows) < len(state["sees"]):
            state["written"].keep(rows[:, 0])
        return state | {"sees": state["sees"][rows, parents]}

    def follow(self, batch: Batch, memory: Memory, state: State) -> Followed:
        log_probs = torch.zeros_like(batch.target, dtype=torch.float32)
        for own, article, target, mask in zip(
            log_probs, memory["articles"], batch.target, batch.target_mask, strict=True
        ):
            own[mask] = self._decoder().forced(article, target[mask])
        return Followed(log_probs)

    def attention_by_head(self, memory: Memory, row: int, ids: Tensor) -> Tensor:
        return self._decoder().by_head(memory["articles"][row], ids, memory["words"])

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        self._derived = _Derived()  # the weights are about to change
        log_probs = PretrainedDecoder(self.checkpoint, self.network).reference_forward(batch)
        return self.loss_terms(batch, {}, Followed(log_probs), coverage_weight)

    def state_dict(self, *_: Any, **__: Any) -> Any:
        """By the library's names, and tied weights once, so that `from_pretrained` reads a run's own file."""
        every, once = (dict(self.network.named_parameters(remove_duplicate=each)) for each in (False, True))
        return {
            name: value
            for name, value in self.network.state_dict().items()
            if name in once or name not in every
        }

    def load_state_dict(self, state_dict: Mapping[str, Any], *_: Any, **__: Any) -> Any:
        if differing := sorted(state_dict.keys() ^ self.state_dict().keys()):
            raise RuntimeError(f"only one of them has {differing[0]}")
        self._derived = _Derived()
        return self.network.load_state_dict(state_dict, strict=False)

    @classmethod
    def check_export(cls, folder: Path) -> None:
        check_folder(folder)

    def export(self, folder: Path) -> None:
        self.checkpoint.write(folder, WEIGHTS, self.generation)

    def _decoder(self, precision: str | None = None) -> PretrainedDecoder:
        derived, wanted = self._derived, (precision or self.generation.precision, self.device)
        if derived.decoder is None or derived.made_for != wanted:
            derived.decoder = None
            derived.decoder, derived.made_for = (
                PretrainedDecoder(self.checkpoint, self._in(wanted[0])),
                wanted,
            )
        return derived.decoder

    def _in(self, precision: str) -> Any:
        if precision == "int8" and self.device.type != "cpu":
            raise SummlabError(f"int8 is for the CPU; on {self.device.type}, set precision=bfloat16.")
        if self.network.dtype != torch.float32:
            if precision != "bfloat16":
                raise SummlabError(
                    f"{self.checkpoint.name} fits this memory only in bfloat16; leave precision."
                )
            return self.network.eval()
        native.library(build=self.device.type == "cpu" and self.checkpoint.weights >= _LARGE)
        return for_inference(self.network, precision)

    def _shown_heads(self) -> Tensor:
        """(layers, heads): the weight of each in a step's attention."""
        best, layer, head = self.probed().heads, self.generation.layer, self.generation.head
        if layer is None:
            return best
        if layer > len(best) or (head or 1) > best.shape[1]:
            raise SummlabError(
                f"{self.checkpoint.name} has {len(best)} layers of {best.shape[1]} heads; choose among them."
            )
        chosen = torch.zeros_like(best)
        chosen[layer - 1, slice(None) if head is None else head - 1] = 1
        return chosen / chosen.sum()
