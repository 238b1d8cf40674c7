"""Models that give the log-odds that a claim follows from a premise."""

from collections.abc import Sequence
from typing import Any

import torch

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.hardware import Device
from summlab.scoring.scorer import HubScorer, Pair

QUESTION = '{}\n\nBased on the paragraph above can we conclude that "{}"? Yes or No?'
ANSWERS = ("Yes", "No")
_MOST_PIECES = 512
# The log-odds, and for each piece of the claim its last character and what a probe reads from its state.
Answer = tuple[float, list[tuple[int, float]]]


def open_model(name: str, device: Device, probe: Sequence[float] = (), layer: int = 0) -> HubScorer:
    """A T5 is asked a question. Any other model must be a classifier."""
    with hub.opening(name) as transformers:
        config = transformers.AutoConfig.from_pretrained(hub.located(name), trust_remote_code=False)
    if config.model_type == "t5":
        return YesNoJudge(name, device)
    return Entailment(name, device, probe=probe, layer=layer)


class YesNoJudge(HubScorer):
    """An instruction-tuned T5, asked for a yes or a no."""

    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        return transformers.T5ForConditionalGeneration.from_pretrained(name, **options)

    def _number(self, pair: Pair) -> list[int]:
        return self.tokenizer(QUESTION.format(*pair), verbose=False)["input_ids"]

    def _score(self, numbered: list[list[int]]) -> list[Answer]:
        words = [self.tokenizer(word, add_special_tokens=False)["input_ids"][0] for word in ANSWERS]
        batch = self._padded(numbered)
        start = torch.full_like(batch["input_ids"][:, :1], self.model.config.decoder_start_token_id)
        yes, no = self.model(**batch, decoder_input_ids=start).logits[:, 0, words].float().T
        return [(odds, []) for odds in (yes - no).tolist()]


class Entailment(HubScorer):
    """A classifier of sentence pairs, one of whose labels is entailment.

    `probe` is a direction in the states of `layer`, along which unsupported pieces lie.
    """

    def __init__(
        self,
        name: str,
        device: Device = None,
        precision: str = "fastest",
        probe: Sequence[float] = (),
        layer: int = 0,
    ) -> None:
        super().__init__(name, device, precision, settings=[list(probe), layer])
        self._probe, self._layer = torch.tensor(probe, device=self.device), layer

    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        labels = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).id2label
        entails = [labels[at].lower().startswith("entail") for at in range(len(labels))]
        if entails.count(True) != 1 or all(entails):
            raise SummlabError(f"{name} has no label 'entailment'; name an entailment model or a T5.")
        self._entails = torch.tensor(entails)
        return transformers.AutoModelForSequenceClassification.from_pretrained(name, **options)

    def _number(self, pair: Pair) -> list[tuple[int, int, int | None]]:
        """Each piece, which of the two texts it is in, and its last character if that is the claim."""
        most = min(_MOST_PIECES, self.tokenizer.model_max_length)
        found = self.tokenizer(
            *pair, truncation=True, max_length=most, return_token_type_ids=True, return_offsets_mapping=True
        )
        sides = zip(found.sequence_ids(), found["offset_mapping"], strict=True)
        ends = [end - 1 if side == 1 else None for side, (_, end) in sides]
        return list(zip(found["input_ids"], found["token_type_ids"], ends, strict=True))

    def _score(self, numbered: list[list[tuple[int, int, int | None]]]) -> list[Answer]:
        odds, states = self.read(numbered)
        probed = (states @ self._probe).tolist() if len(self._probe) else [[]] * len(numbered)
        return [
            (own, [(end, value) for (*_, end), value in zip(pieces, values, strict=False) if end is not None])
            for own, pieces, values in zip(odds.tolist(), numbered, probed, strict=True)
        ]

    def read(self, numbered: list[list[tuple[int, int, int | None]]]) -> tuple[torch.Tensor, torch.Tensor]:
        """The log-odds (pairs,), and the probed layer's states (pairs, pieces, width)."""
        rows = [
            {"input_ids": [piece[0] for piece in own], "token_type_ids": [piece[1] for piece in own]}
            for own in numbered
        ]
        batch = self.tokenizer.pad(rows, return_tensors="pt").to(self.device)
        inputs = {name: batch[name] for name in self.tokenizer.model_input_names}
        output = self.model(**inputs, output_hidden_states=True)
        logits = output.logits.float().cpu()
        odds = logits[:, self._entails][:, 0] - logits[:, ~self._entails].logsumexp(1)
        return odds, output.hidden_states[self._layer].float()
