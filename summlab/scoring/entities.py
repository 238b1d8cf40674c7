"""The names of people, places and organisations in a text, as a pretrained tagger finds them."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import Any

from summlab.base.errors import SummlabError
from summlab.scoring.claims import claims
from summlab.scoring.scorer import HubScorer, Pair
from summlab.scoring.words import missing, names
from summlab.text import Tokens, tokenize
from summlab.text.articles import main_text

MODEL = "dslim/bert-base-NER"
_MOST_WORDS = 64  # at once, so that even words of many pieces fit the model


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
        """The last character of each piece of a name."""
        ids = [[piece for piece, _ in pieces] for pieces in numbered]
        batch = self.tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(self.device)
        inside = (self.model(**batch).logits.argmax(2) != self._outside).tolist()
        return [
            [
                end - 1
                for (_, (start, end)), is_name in zip(pieces, row, strict=False)
                if is_name and end > start
            ]
            for pieces, row in zip(numbered, inside, strict=True)
        ]

    def unsupported(
        self, articles: Sequence[str], outputs: Sequence[str], progress: bool = False
    ) -> list[str]:
        """Each output's numbers and names that its article lacks."""
        written = [[claim.tokens for claim in claims(output)] for output in outputs]
        tagged = iter(self.tag(list(chain.from_iterable(written)), progress))
        return [
            missing(own, [names(sentence, next(tagged)) for sentence in own], tokenize(main_text(article)))
            for article, own in zip(articles, written, strict=True)
        ]

    def tag(self, texts: Sequence[Tokens], progress: bool = False) -> list[set[int]]:
        """The positions of each text's words that belong to a name."""
        stretches = [
            (index, tokens.spans[at][0], tokens.spans[min(at + _MOST_WORDS, part.stop) - 1][1])
            for index, tokens in enumerate(texts)
            for part in tokens.sentences
            for at in range(part.start, part.stop, _MOST_WORDS)
        ]
        answers = self([(texts[index].text[start:end], "") for index, start, end in stretches], progress)
        found: list[set[int]] = [set() for _ in texts]
        for (index, start, _), characters in zip(stretches, answers, strict=True):
            spans = texts[index].spans
            found[index].update(
                bisect_right(spans, start + at, key=lambda span: span[0]) - 1 for at in characters
            )
        return found
