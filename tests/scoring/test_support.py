"""The judges against transformers called directly, and their evidence against a story worked by hand."""

import sys

import pytest
import torch
from tiny_judges import ARTICLE, downloaded, save_tiny

from summlab import SummlabError
from summlab.base.folders import work_dir
from summlab.scoring import scorer as checkpoint
from summlab.scoring.evidence import claims
from summlab.scoring.judges import QUESTION, Entailment, YesNoJudge
from summlab.scoring.support import Judge, overall

transformers = pytest.importorskip("transformers")

PAIRS = [(ARTICLE, "Tom sank."), ("The sea was calm.", "No."), (ARTICLE * 3, "Ann Lee rescued the ferry.")]


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("t5"), "t5")


def asked_directly(name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    yes, no = (tokenizer(word, add_special_tokens=False).input_ids[0] for word in ("Yes", "No"))
    texts = [tokenizer(QUESTION.format(*pair), return_tensors="pt").input_ids for pair in PAIRS]
    logits = [model(ids, decoder_input_ids=torch.tensor([[0]])).logits[0, 0] for ids in texts]
    return [(row[yes] - row[no]).item() for row in logits]


def quoted(claim, article=ARTICLE):
    return [article[start:end] for start, end in claim.evidence]


def test_a_splice_is_shown_both_of_its_sources_in_order():
    summary = "The sea was calm.\nArrested for fraud: Ann Lee."
    copied, spliced = claims(ARTICLE, summary)
    assert (copied.copied, quoted(copied)) == (True, ["The sea was calm."])
    assert (spliced.copied, summary[slice(*spliced.span)]) == (False, "Arrested for fraud: Ann Lee.")
    assert [text[:7] for text in quoted(spliced)] == ["Ann Lee", "Her bro"]
    assert spliced.borrowed == 2 / 4


def test_case_and_tokenisation_do_not_change_what_is_asked():
    ((typed,), (spaced,)) = (
        claims(ARTICLE, text) for text in ("Ann Lee, the captain, sank.", "ann lee , the captain , sank .")
    )
    assert typed[1:] == spaced[1:]
    assert spaced.text == "Ann Lee, the captain, sank."


@pytest.mark.parametrize("changed", ["Repairs will cost $5 million.", "The sea was calm?", "The ferry sank."])
def test_only_a_whole_sentence_counts_as_copied(changed):
    assert [claim.copied for claim in claims(ARTICLE, changed)] == [False]


def test_text_with_no_stops_is_taken_in_stretches():
    article = " ".join(f"w{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600))
    (claim,) = claims(article, "wzw wyw")
    assert article.split()[597] == "wzw"
    assert quoted(claim, article) == [" ".join(article.split()[500:])]


@pytest.mark.parametrize("changes", [{}, {"feed_forward_proj": "relu"}, {"tie_word_embeddings": False}])
def test_the_packed_t5_equals_transformers(tmp_path, changes):
    folder = str(save_tiny(tmp_path, "t5", **changes))
    assert YesNoJudge(folder, "cpu", "float32")(PAIRS) == pytest.approx(asked_directly(folder), abs=1e-4)


@pytest.mark.slow
def test_flan_t5_in_the_fastest_precision_is_near_transformers():
    name = downloaded("google/flan-t5-small")
    assert YesNoJudge(name, "cpu")(PAIRS) == pytest.approx(asked_directly(name), abs=0.15)


@pytest.mark.parametrize("place", [0, 2])
def test_entailment_is_found_by_its_label(tmp_path, place):
    labels = {0: "neutral", 1: "contradiction", 2: "neutral too"} | {place: "ENTAILMENT"}
    folder = str(save_tiny(tmp_path, "entailment", seed=place, id2label=labels))
    classify = transformers.pipeline("text-classification", folder, top_k=None, device="cpu")
    rows = [classify({"text": premise, "text_pair": claim}) for premise, claim in PAIRS]
    expected = [next(one["score"] for one in row if one["label"] == "ENTAILMENT") for row in rows]
    found = torch.tensor(Entailment(folder, "cpu", "float32")(PAIRS)).sigmoid()
    assert found.tolist() == pytest.approx(expected, abs=1e-5)


def test_copied_foreign_and_empty_summaries_need_no_model(t5, monkeypatch):
    judge = Judge(f"support:{t5}")
    monkeypatch.delattr(judge.model, "model")
    summaries = ["the sea was calm", "Zebras graze.", "", " . ", "The sea was calm. Zebras graze."]
    found = [overall(verdicts) for verdicts in judge([ARTICLE] * 5, summaries)]
    assert found == [(1, True), *[(0, False)] * 4]


def test_an_interrupted_job_resumes_and_other_weights_start_afresh(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checkpoint, "_PIECES_AT_ONCE", 1)
    folder, scored, real = str(save_tiny(tmp_path, "t5")), [], YesNoJudge._score

    def score(self, numbered):
        scored.append(len(numbered[0]))
        if len(scored) == 3:
            raise KeyboardInterrupt
        return real(self, numbered)

    monkeypatch.setattr(YesNoJudge, "_score", score)
    with pytest.raises(KeyboardInterrupt):
        YesNoJudge(folder, "cpu", "float32")(PAIRS)
    assert YesNoJudge(folder, "cpu", "float32")(PAIRS * 2) == pytest.approx(
        asked_directly(folder) * 2, abs=1e-4
    )
    assert scored[3:] == [scored[2]]
    save_tiny(tmp_path, "t5", seed=1)
    assert YesNoJudge(folder, "cpu", "float32")(PAIRS) == pytest.approx(asked_directly(folder), abs=1e-4)
    (work_dir("metrics") / "answers-1.sqlite").write_text("not a database" * 20)
    with pytest.raises(SummlabError, match="remove it"):
        YesNoJudge(folder)(PAIRS)


def test_mistakes_are_one_line(t5, tmp_path, monkeypatch):
    bert = save_tiny(tmp_path / "bert", "bert")
    mistakes = {
        "suport": "did you mean 'support'",
        f"support:{bert}": "name a T5",
        f"entailment:{bert}": "no label 'entailment'",
        f"support:{tmp_path}/absent": "check the name and the connection",
    }
    for name, message in mistakes.items():
        with pytest.raises(SummlabError, match=message) as raised:
            Judge(name)
        assert "\n" not in str(raised.value)
    with pytest.raises(SummlabError, match="a list of articles"):
        Judge(f"support:{t5}")(ARTICLE, "Tom sank.")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(SummlabError, match=r"pip install 'summlab\[hf\]'"):
        Judge()
