"""The names of people, places and organisations in a text, as a pretrained tagger finds them."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import Any

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.scoring.claims import claims
from summlab.scoring.scorer import HubScorer, Pair
from summlab.scoring.words import missing, names
from summlab.text import Tokens, tokenize
from summlab.text.articles import main_text

MODEL = "dslim/bert-base-NER"


class Tagger(HubScorer):
    """A classifier of word pieces, whose label `O` means outside any name."""

    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        labels = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).id2label
        if "O" not in labels.values():
            raise SummlabError(f"{name} has no label 'O' for words outside names; name an entity tagger.")
        self._outside = next(at for at, label in labels.items() if label == "O")
        return transformers.AutoModelForTokenClassification.from_pretrained(name, **options)

    def _number(self, pair: Pair) -> list[tuple[int, list[int]]]:
        """Each piece, and its characters."""
        most = min(512, self.tokenizer.model_max_length)
        found = self.tokenizer(pair[0], truncation=True, max_length=most, return_offsets_mapping=True)
        return list(zip(found["input_ids"], found["offset_mapping"], strict=True))

    def _score(self, numbered: list[list[tuple[int, list[int]]]]) -> list[list[int]]:
        """The last character of each piece of a name. The model's own marks have no characters."""
        batch = self._padded([[piece for piece, _ in pieces] for pieces in numbered])
        inside = (self.model(**batch).logits.argmax(2) != self._outside).tolist()
        return [
            [end - 1 for (_, (_, end)), is_name in zip(pieces, row, strict=False) if is_name and end]
            for pieces, row in zip(numbered, inside, strict=True)
        ]

    def unsupported(self, rows: pd.DataFrame, progress: bool = False) -> pd.DataFrame:
        """Each output's numbers and names that its article lacks, and whether there are none."""
        written = [[claim.tokens for claim in claims(output)] for output in rows["output"]]
        tagged = iter(self.tag(list(chain.from_iterable(written)), progress))
        lacking = [
            missing(own, [names(sentence, next(tagged)) for sentence in own], tokenize(main_text(article)))
            for article, own in zip(rows["article"], written, strict=True)
        ]
        return pd.DataFrame(
            {"entities_found": [not words for words in lacking], "unsupported_entities": lacking}
        )

    def tag(self, sentences: Sequence[Tokens], progress: bool = False) -> list[set[int]]:
        """The positions of each sentence's words that belong to a name."""
        answers = self([(sentence.text, "") for sentence in sentences], progress)
        return [
            {bisect_right(sentence.spans, at, key=lambda span: span[0]) - 1 for at in characters}
            for sentence, characters in zip(sentences, answers, strict=True)
        ]
