"""BERTScore (Zhang et al., 2020), with no idf weights and no rescaling, on a scale of 0 to 100."""

from itertools import chain, islice
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from summlab.base.errors import SummlabError
from summlab.base.hardware import Device
from summlab.scoring.scorer import HubScorer, Pair

MODEL = "FacebookAI/roberta-large"
# The layers that its authors chose, on WMT16.
LAYERS = {"roberta-base": 10, "roberta-large": 17, "bert-base-uncased": 9, "distilbert-base-uncased": 5}
_MOST_PIECES = 512


class BertScore(HubScorer):
    """Gives precision, recall and F1 for pairs of an output and a reference. `name` may end in `@LAYER`."""

    def __init__(self, name: str = MODEL, device: Device = None) -> None:
        model, _, layer = name.rpartition("@")
        if not (model and layer.isdecimal()):
            model, layer = name, str(LAYERS.get(name.rpartition("/")[2], 0))
        self.layer = int(layer)  # 0 is the last
        super().__init__(model, device, "float32")

    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING or config.is_encoder_decoder:
            raise SummlabError(f"{name} is a {config.model_type} model; name a BERT-family encoder.")
        if self.layer > config.num_hidden_layers:
            raise SummlabError(f"{name} has {config.num_hidden_layers} layers; name one of those.")
        config.num_hidden_layers = self.layer = self.layer or config.num_hidden_layers
        model, report = transformers.AutoModel.from_pretrained(name, config=config, **options)
        model.pooler = None  # filled at random where a checkpoint lacks it
        return model, report

    def _number(self, pair: Pair) -> list[tuple[int, int]]:
        """Each piece, and which of the two texts it is in. RoBERTa knows a word's start by its space."""
        texts = ["".join(f" {word}" for word in text.split()) for text in pair]
        numbered = self.tokenizer(texts, verbose=False)["input_ids"]
        return [(piece, side) for side, pieces in enumerate(numbered) for piece in pieces]

    def _score(self, numbered: list[list[tuple[int, int]]]) -> list[list[float]]:
        outputs, references = (
            self._vectors([[piece for piece, place in pair if place == side] for pair in numbered])
            for side in (0, 1)
        )
        return [_matched(output @ reference.T) for output, reference in zip(outputs, references, strict=True)]

    def _vectors(self, texts: list[list[int]]) -> list[Tensor]:
        """(pieces, width) for each text. One that is too long for the model is read in equal windows."""
        most = min(_MOST_PIECES, self.tokenizer.model_max_length) - 2
        windows = [
            [[first, *part.tolist(), last] for part in np.array_split(inner, max(1, ceil(len(inner) / most)))]
            for first, *inner, last in texts
        ]
        batch = self._padded(list(chain(*windows)))
        states = F.normalize(self.model(**batch).last_hidden_state, dim=2)
        read = iter(state[kept.bool()] for state, kept in zip(states, batch["attention_mask"], strict=True))
        parts = [list(islice(read, len(own))) for own in windows]
        return [torch.cat([own[0][:1], *(part[1:-1] for part in own), own[-1][-1:]]) for own in parts]


def _matched(cosines: Tensor) -> list[float]:
    """The marks at a text's two ends can be matched, and are not counted."""
    if min(cosines.shape) <= 2:
        return [0.0, 0.0, 0.0]
    precision, recall = (100 * cosines.amax(side)[1:-1].mean().item() for side in (1, 0))
    return [precision, recall, 2 * precision * recall / (precision + recall)]
