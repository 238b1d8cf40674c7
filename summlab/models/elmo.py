"""The pointer-generator over a frozen encoder's layers, mixed as in Peters et al. (2018), equation 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError
from summlab.base.settings import require
from summlab.embeddings import Embedder, FeatureCache, load_embedder
from summlab.embeddings.loading import settled_name
from summlab.models.batch import Batch
from summlab.models.pointer import PointerGenerator, PointerSettings
from summlab.search.interface import Memory

_REMEMBERED_BYTES = 2**29


@dataclass(frozen=True)
class ElmoSettings(PointerSettings):
    """The defaults are the paper's. Vectors of another width than `embedding` pass through a linear layer."""

    embedding: int = 1024
    embedder: str = "elmo-5.5b"  # whatever `load_embedder` takes
    embedder_precision: str = "float32"  # a feature cache serves only the precision that filled it
    gamma: float = 1.0  # at the start of training
    allow_other_embedder: bool = False  # go on even if its weights are not those that the model learned over

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, 1e-6, 100, "gamma")
        if self.tied:
            raise SummlabError("An ELMo model has no embedding table to tie its output to; set tied=false.")
        object.__setattr__(self, "embedder", settled_name(self.embedder))


class ScalarMix(nn.Module):
    """gamma * sum over k of softmax(s)[k] * layer k"""

    def __init__(self, layers: int, gamma: float = 1.0) -> None:
        super().__init__()
        self.logits, self.gamma = nn.Parameter(torch.zeros(layers)), nn.Parameter(torch.tensor(gamma))

    @property
    def weights(self) -> Tensor:
        return self.logits.softmax(0)

    def forward(self, layers: Tensor) -> Tensor:
        """(layers, tokens, width) to (tokens, width)"""
        return torch.tensordot(self.gamma * self.weights, layers, 1)


class WordsAlone:
    """Words embedded as sentences of one word, each when it is first asked for."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, Tensor] = {}

    def __call__(self, words: Sequence[str]) -> Tensor:
        """(layers, words, width)"""
        embedder, known = self.embedder, self._known
        full = len(known) * embedder.layers * embedder.width * 4 > _REMEMBERED_BYTES
        if full or (known and next(iter(known.values())).device != embedder.device):
            known = self._known = {}
        new = [word for word in dict.fromkeys(words) if word not in known]
        known.update(zip(new, embedder.embed([word] for word in new), strict=True))
        return torch.cat([known[word] for word in words], 1)

    def __deepcopy__(self, memo: object) -> Self:
        """Copies of a model share this, as they share the embedder."""
        return self


class ElmoPointerGenerator(PointerGenerator):
    """One mix serves both inputs. The encoder reads each word in its sentence. The decoder reads the word it
    last wrote embedded alone, since a bidirectional encoder run over the target would show it the future.
    """

    settings: ElmoSettings
    embedding: nn.Sequential

    def word_vectors(self) -> nn.Module:
        settings = self.settings
        self.embedder = load_embedder(settings.embedder, device="cpu", precision=settings.embedder_precision)
        self.alone = WordsAlone(self.embedder)
        self.embedder_fingerprint = nn.Buffer(torch.tensor(list(self.embedder.fingerprint.encode())).byte())
        width = self.embedder.width
        resize = nn.Identity() if width == settings.embedding else nn.Linear(width, settings.embedding)
        return nn.Sequential(ScalarMix(self.embedder.layers, settings.gamma), resize)

    @property
    def mix(self) -> ScalarMix:
        mix = self.embedding[0]
        assert isinstance(mix, ScalarMix)
        return mix

    def embed_source(self, batch: Batch) -> tuple[Tensor, Memory]:
        if self.embedder.device != self.device:
            self.embedder.to(self.device)
        articles = FeatureCache().features(self.embedder, [example.sentences for example in batch.examples])
        firsts = [0, *accumulate(map(len, batch.extras[:-1]))]
        memory = {
            "spellings": [*batch.generated, *chain(*batch.extras)],
            "extras_before": torch.tensor(firsts, device=self.device)[:, None],
        }
        return pad_sequence([self.embedding(layers) for layers in articles], batch_first=True), memory

    def embed_written(self, memory: Memory, words: Tensor) -> Tensor:
        """A copied word is read by its spelling, even if it is outside the vocabulary."""
        spellings = memory["spellings"]
        places = words + memory["extras_before"] * (words >= self.generates)
        # A search may fill a wide beam with impossible words, past the last that this batch has.
        distinct, where = places.clamp(max=len(spellings) - 1).unique(return_inverse=True)
        vectors = self.embedding(self.alone([spellings[place] for place in distinct.tolist()]))
        return nn.functional.embedding(where, vectors)

    def logged(self) -> dict[str, float]:
        weights = {f"layer_{layer}": weight for layer, weight in enumerate(self.mix.weights.tolist())}
        return weights | {"gamma": self.mix.gamma.item()}

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **options: Any) -> Any:
        """A run stores its embedder's name, not its weights, so other weights under that name are refused."""
        now = self.embedder_fingerprint
        if not (
            self.settings.allow_other_embedder
            or state_dict.get("embedder_fingerprint", now).cpu().equal(now.cpu())
        ):
            raise SummlabError(
                f"This model was trained over other weights than {self.embedder.name} has now; restore them, "
                'or train it again. To go on all the same, set "allow_other_embedder": true in its run.json.'
            )
        return super().load_state_dict({**state_dict, "embedder_fingerprint": now}, *args, **options)
