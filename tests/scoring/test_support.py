"""The judges against transformers called directly, and their evidence against a story worked by hand."""

import cProfile
import pstats
import re
import sys

import pytest
import torch
from tiny_judges import ARTICLE, downloaded, save_tiny

from summlab import SummlabError
from summlab.base.folders import work_dir
from summlab.scoring import scorer as checkpoint
from summlab.scoring.evidence import cases
from summlab.scoring.head import Head, sentence_features
from summlab.scoring.judges import QUESTION, Entailment, YesNoJudge
from summlab.scoring.support import SUPPORT_MODEL, Judge, overall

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


def odds(answers):
    return [value for value, _ in answers]


def quoted(case, article=ARTICLE):
    return [article[start:end] for start, end in case.evidence]


def padded(opening, middle, count=60):
    filler = [f"Crate {n} of fruit stood untouched beside warehouse {n} for weeks." for n in range(count)]
    return " ".join([opening, *filler[: count // 2], middle, *filler[count // 2 :]])


def test_a_splice_is_shown_both_of_its_sources_in_order():
    article = padded("Tom was arrested for fraud.", "Ann Lee rescued them.") + " The sea was calm."
    copied, spliced = cases(article, "The sea was calm.\nAnn Lee was arrested for fraud.")
    assert (copied.copied, quoted(copied, article)) == (True, ["The sea was calm."])
    evidence = [text for text in quoted(spliced, article) if not text.startswith("Crate")]
    assert (spliced.copied, evidence[:2]) == (False, ["Tom was arrested for fraud.", "Ann Lee rescued them."])
    assert sentence_features(spliced, 0, [0])["splice"] == pytest.approx(1 / 5)


def test_a_pronoun_brings_its_referent_and_a_turn_its_speaker():
    article = padded("A storm came.", "Ann Lee took command. She rescued forty swimmers.")
    (case,) = cases(article, "The captain rescued 40 swimmers.")
    assert "Ann Lee took command. She rescued" in case.question[0]
    talk = f"Ann: Hello.\nTom: {padded('Good day.', 'I sold the trawler.')}\nAnn: Why?"
    (case,) = cases(talk, "The trawler was sold.")
    assert re.search(r"Tom: (Crate[^:]*)?I sold the trawler", case.question[0])


def test_finding_evidence_takes_linear_time():
    def calls(size):
        article = " ".join(f"Ferry number {n} left the port at dawn." for n in range(size))
        profile = cProfile.Profile()
        profile.runcall(cases, article, " ".join(f"Ferry {n} left." for n in range(size // 20)))
        return pstats.Stats(profile).total_calls

    assert calls(800) < 4.5 * calls(200)


def test_case_and_tokenisation_do_not_change_what_is_asked():
    texts = "Ann Lee, the captain, sank.", "ann lee , the captain , sank ."
    (typed,), (spaced,) = (cases(ARTICLE, text) for text in texts)
    assert typed.question == spaced.question == (ARTICLE, texts[0])


@pytest.mark.parametrize("changed", ["Repairs will cost $5 million.", "The sea was calm?", "The ferry sank."])
def test_only_a_whole_sentence_counts_as_copied(changed):
    assert [case.copied for case in cases(ARTICLE, changed)] == [False]


def test_text_with_no_stops_is_taken_in_stretches():
    article = " ".join(f"w{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600))
    (case,) = cases(article, "wzw wyw")
    assert article.split()[597] == "wzw"
    assert quoted(case, article) == [" ".join(article.split()[525:])]


def test_a_t5_is_asked_as_transformers_would_ask_it(t5):
    found = odds(YesNoJudge(str(t5), "cpu", "float32")(PAIRS))
    assert found == pytest.approx(asked_directly(str(t5)), abs=1e-4)


def test_a_probe_reads_the_claims_pieces_in_its_layer(tmp_path):
    folder, probe = str(save_tiny(tmp_path, "entailment")), torch.linspace(-1, 1, 8)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    pieces = tokenizer(*PAIRS[0], return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(folder)(**pieces, output_hidden_states=True).hidden_states
    (_, found), *_ = Entailment(folder, "cpu", "float32", probe.tolist(), 2)(PAIRS)
    assert [last for last, _ in found] == [2, 7, 8]  # of "Tom sank."
    assert [value for _, value in found] == pytest.approx((states[2][0, -4:-1] @ probe).tolist(), abs=1e-4)


def test_doubts_point_into_the_text_as_given():
    summary = "## Summary\n- The **ferry** hit *rocky* reefs on Friday."
    (case,), head = cases(ARTICLE, summary), Head()
    doubts = head.doubts(case.claim, head.word_odds(case, []))
    assert [summary[start:end] for start, end in doubts] == ["hit *rocky* reefs", "Friday"]


@pytest.mark.slow
def test_the_shipped_judge_passes_paraphrase_and_finds_the_wrong_words():
    downloaded(SUPPORT_MODEL)
    wrong = {
        "A boat went down near Crete, and its captain saved 40 people.": None,
        "Fixing the damage is expected to cost five million pounds.": None,
        "Ann Lee, the captain, was arrested for fraud.": "",
        "The captain saved 60 passengers when the ferry went down.": "60",
        "The ferry sank off Malta on Monday.": "Malta",
    }
    for summary, (verdict,) in zip(wrong, Judge()([ARTICLE] * len(wrong), list(wrong)), strict=True):
        doubted = " ".join(summary[start:end] for start, end in verdict.doubts)
        assert verdict.supported == (wrong[summary] is None) == (not doubted), summary
        assert (wrong[summary] or "") in doubted and len(doubted) < 0.6 * len(summary)


@pytest.mark.parametrize("place", [0, 2])
def test_entailment_is_found_by_its_label(tmp_path, place):
    labels = {0: "neutral", 1: "contradiction", 2: "neutral too"} | {place: "ENTAILMENT"}
    folder = str(save_tiny(tmp_path, "entailment", seed=place, id2label=labels))
    classify = transformers.pipeline("text-classification", folder, top_k=None, device="cpu")
    rows = [classify({"text": premise, "text_pair": claim}) for premise, claim in PAIRS]
    expected = [next(one["score"] for one in row if one["label"] == "ENTAILMENT") for row in rows]
    found = torch.tensor(odds(Entailment(folder, "cpu", "float32")(PAIRS))).sigmoid()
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
    assert odds(YesNoJudge(folder, "cpu", "float32")(PAIRS * 2)) == pytest.approx(
        asked_directly(folder) * 2, abs=1e-4
    )
    assert scored[3:] == [scored[2]]
    save_tiny(tmp_path, "t5", seed=1)
    assert odds(YesNoJudge(folder, "cpu", "float32")(PAIRS)) == pytest.approx(
        asked_directly(folder), abs=1e-4
    )
    (work_dir("metrics") / "answers-2.sqlite").write_text("not a database" * 20)
    with pytest.raises(SummlabError, match="remove it"):
        YesNoJudge(folder)(PAIRS)


def test_mistakes_are_one_line(t5, tmp_path, monkeypatch):
    bert = save_tiny(tmp_path / "bert", "bert")
    mistakes = {
        "suport": "did you mean 'support'",
        f"support:{bert}": "an entailment model or a T5",
        f"entailment:{bert}": "no label 'entailment'",
        f"support:{tmp_path}/absent": "check the name and the connection",
    }
    for name, message in mistakes.items():
        with pytest.raises(SummlabError, match=message) as raised:
            Judge(name)
        assert "\n" not in str(raised.value)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(SummlabError, match=r"pip install 'summlab\[hf\]'"):
        Judge()
