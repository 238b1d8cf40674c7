"""Names that a tagger finds, and that the article lacks."""

import pandas as pd
import pytest
import torch
from tiny_judges import ARTICLE, downloaded, save_tiny

from summlab import SummlabError, evaluate
from summlab.scoring.entities import MODEL, Tagger
from summlab.text import tokenize


def test_tags_are_the_models_own_for_each_sentence(tmp_path):
    tagger, tokens = Tagger(str(save_tiny(tmp_path, "tagger")), "cpu", "float32"), tokenize(ARTICLE)
    wanted = set()
    for part, span in zip(tokens.sentences, tokens.sentence_spans, strict=True):
        pieces = tagger.tokenizer(ARTICLE[slice(*span)], return_tensors="pt")
        with torch.no_grad():
            labels = tagger.model(**pieces).logits[0, 1:-1].argmax(1)
        if "£" not in ARTICLE[slice(*span)]:
            wanted |= {at for at, label in zip(range(part.start, part.stop), labels, strict=True) if label}
    tagged = tagger.tag([tokenize(ARTICLE[slice(*span)]) for span in tokens.sentence_spans])
    found = {start + at for start, own in zip(tokens.sentence_starts, tagged, strict=True) for at in own}
    assert {at for at in found if at < tokens.sentence_starts[-1]} == wanted
    assert 0 < len(wanted) < tokens.sentence_starts[-1]


def test_a_model_that_tags_nothing_is_refused(tmp_path):
    with pytest.raises(SummlabError, match="name an entity tagger"):
        Tagger(str(save_tiny(tmp_path, "entailment")))


@pytest.mark.slow
def test_the_tagger_finds_a_name_that_opens_a_sentence():
    outputs = ["Okonkwo rescued 41 passengers.", "Rescuers praised Ann Lee."]
    pairs = pd.DataFrame(
        {"article": [ARTICLE, f"{ARTICLE} It was late."], "summary": ["It sank.", "It did."]}
    )
    assert list(evaluate(outputs, pairs).examples["unsupported_words"]) == ["41", ""]
    examples = evaluate(outputs, pairs, metrics=f"entities:{downloaded(MODEL)}").examples
    assert list(examples["unsupported_words"]) == ["okonkwo 41", ""]
    assert list(examples["entities_found"]) == list(~examples["error_unsupported"]) == [False, True]
