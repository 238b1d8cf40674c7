"""Models that give the log-odds that a claim follows from a premise."""

from typing import Any

import torch

from summlab.base.errors import SummlabError
from summlab.scoring.scorer import HubScorer, Pair
from summlab.scoring.t5 import first_logits

QUESTION = '{}\n\nBased on the paragraph above can we conclude that "{}"? Yes or No?'
ANSWERS = ("Yes", "No")
_MOST_PIECES = 512


class YesNoJudge(HubScorer):
    """An instruction-tuned T5, asked for a yes or a no."""

    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type != "t5":
            raise SummlabError(f"{name} is a {config.model_type} model; name a T5, or use entailment:{name}.")
        if config.dense_act_fn == "gelu_new":
            config.dense_act_fn = "gelu_pytorch_tanh"  # the same function, in one pass
        return transformers.T5ForConditionalGeneration.from_pretrained(name, config=config, **options)

    def _number(self, pair: Pair) -> list[int]:
        """Of a text that is too long, the question is kept."""
        return self.tokenizer(QUESTION.format(*pair), verbose=False)["input_ids"][-_MOST_PIECES:]

    def _score(self, numbered: list[list[int]]) -> list[float]:
        words = [self.tokenizer(word, add_special_tokens=False)["input_ids"][0] for word in ANSWERS]
        yes, no = first_logits(self.model, numbered, words).T
        return (yes - no).tolist()


class Entailment(HubScorer):
    """A classifier of sentence pairs, one of whose labels is entailment."""

    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        labels = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).id2label
        entails = [labels[at].lower().startswith("entail") for at in range(len(labels))]
        if entails.count(True) != 1 or all(entails):
            raise SummlabError(f"{name} has no label 'entailment' among others; name an entailment model.")
        self._entails = torch.tensor(entails)
        return transformers.AutoModelForSequenceClassification.from_pretrained(name, **options)

    def _number(self, pair: Pair) -> list[tuple[int, int]]:
        """Each piece, and which of the two texts it is in."""
        most = min(_MOST_PIECES, self.tokenizer.model_max_length)
        numbered = self.tokenizer(*pair, truncation=True, max_length=most, return_token_type_ids=True)
        return list(zip(numbered["input_ids"], numbered["token_type_ids"], strict=True))

    def _score(self, numbered: list[list[tuple[int, int]]]) -> list[float]:
        names = ("input_ids", "token_type_ids")
        rows = [dict(zip(names, map(list, zip(*pieces, strict=True)), strict=True)) for pieces in numbered]
        batch = self.tokenizer.pad(rows, return_tensors="pt").to(self.device)
        inputs = {name: batch[name] for name in self.tokenizer.model_input_names}
        logits = self.model(**inputs).logits.float().cpu()
        return (logits[:, self._entails][:, 0] - logits[:, ~self._entails].logsumexp(1)).tolist()
