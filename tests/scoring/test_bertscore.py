"""BERTScore against its definition, and against figures from the bert-score package."""

import pytest
import torch
from tiny_judges import downloaded, save_tiny

from summlab import SummlabError
from summlab.scoring.bertscore import BertScore

transformers = pytest.importorskip("transformers")

PAIRS = [
    ("The boat went down near Crete on Monday.", "A ferry sank off Crete."),
    ("Ann Lee rescued nobody.", "The captain, Ann Lee, rescued 40 passengers."),
]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("bert"), "bert")


@pytest.mark.parametrize(("suffix", "layer"), [("", 3), ("@1", 1), ("@2", 2)])
def test_each_piece_takes_its_nearest(bert, suffix, layer):
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert)
    model = transformers.AutoModel.from_pretrained(bert)

    def vectors(text):
        return model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[layer][
            0
        ]

    def nearest(ours, theirs):
        best = [max(torch.cosine_similarity(one, other, 0).item() for other in theirs) for one in ours[1:-1]]
        return 100 * sum(best) / len(best)

    for pair, found in zip(PAIRS, BertScore(f"{bert}{suffix}")(PAIRS), strict=True):
        output, reference = map(vectors, pair)
        precision, recall = nearest(output, reference), nearest(reference, output)
        assert found == pytest.approx([precision, recall, 2 / (1 / precision + 1 / recall)], abs=1e-3)


@pytest.mark.slow
def test_distilbert_gives_the_figures_of_bert_score_0_3_13():
    first, second = BertScore(downloaded("distilbert/distilbert-base-uncased"))(PAIRS)
    assert [*first, *second] == pytest.approx([82.430, 86.761, 84.540, 81.154, 79.336, 80.234], abs=0.002)


def test_empty_and_overlong_texts(bert):
    empty, long = BertScore(str(bert))([("", "Tom sank."), ("sea " * 900, "sea " * 900)])
    assert (empty, long) == ([0, 0, 0], pytest.approx([100] * 3))


def test_the_end_of_a_long_text_counts(bert):
    """The first window of the longer text is the whole of the shorter, and the second is junk."""
    scorer, opening, junk = BertScore(str(bert)), "the sea was calm . " * 102, "tom fraud " * 255
    (precision, recall, _), (alone, *_) = scorer([(opening + junk, opening), (junk, opening)])
    assert alone < 95
    assert (precision, recall) == pytest.approx(((100 + alone) / 2, 100), abs=1e-3)


def test_a_wrong_model_or_layer_is_named(bert, tmp_path):
    with pytest.raises(SummlabError, match="has 3 layers"):
        BertScore(f"{bert}@4")
    with pytest.raises(SummlabError, match="name a BERT-family encoder"):
        BertScore(str(save_tiny(tmp_path, "t5")))
