"""Long documents, which are read in parts."""

import random
from itertools import pairwise

import numpy as np
import pytest
from small_runs import train
from tiny_checkpoints import save_checkpoint

import summlab
from summlab import SummlabError
from summlab.text import split_sentences, tokenize

ARTICLES = list(summlab.load_corpus("sample-news").test["article"])
TEXT = "\n\n".join(ARTICLES[:3])
BRIEF = {"long": "parts", "source_length": 80, "beam": 2, "min_length": 10, "max_length": 60}


@pytest.fixture(scope="module")
def news():
    return summlab.load("news")


@pytest.fixture(scope="module")
def summary(news):
    return news.summarize(TEXT, **BRIEF)


def first_sentence(text):
    return split_sentences(text)[0]


@pytest.mark.parametrize("seed", range(5))
def test_parts_cover_the_text_fit_and_end_with_sentences(seed):
    draw = random.Random(seed)
    sentences = [" ".join(["Word", *["word"] * draw.randint(4, 20)]) + "." for _ in range(150)]
    text = "".join(sentence + draw.choice([" ", " ", "\n\n", "\r\n\r\n"]) for sentence in sentences)
    trace = summlab.load(first_sentence).summarize(text, long="parts", source_length=50).trace
    pieces = [text[slice(*part.span)] for part in trace.parts]
    assert "".join(pieces) == text and len(pieces) > 32
    assert all(len(tokenize(piece).words) <= 50 and piece.strip().endswith(".") for piece in pieces)
    assert [part.summary for part in trace.parts] == list(map(first_sentence, pieces))


def test_offsets_hold_where_a_part_looks_like_markup():
    text = "# Notes\n\n" + "It was **very** late. Write `**bold** here` for bold type.\n\n" * 20
    trace = summlab.load(first_sentence).summarize(text, long="parts", source_length=30).trace
    assert "**bold**" in trace.article and len(trace.parts) > 5
    assert [trace.article[start:end].lower() for start, end in trace.spans] == trace.source


def test_a_part_ends_with_a_turn_where_it_can():
    text = "Ann: We met at noon. It rained hard.\n" * 30
    parts = summlab.load(first_sentence).summarize(text, long="parts", source_length=44).trace.parts
    assert {text[part.span[0] :][:4] for part in parts} == {"Ann:"}


def test_only_a_text_of_over_3000_words_is_read_in_parts_by_default(caplog):
    system, text = summlab.load(first_sentence), "The ferry sank at dawn. " * 600
    short, long = system.traces([text, text + "Again."], source_length=1_000)
    assert (short.parts, long.truncated_at) == (None, None) and short.truncated_at and len(long.parts) == 4
    assert system.summarize(text * 2).trace.parts is None  # it fits
    cut = system.summarize(text * 2, source_length=6, long="cut").trace
    assert cut.truncated_at == 23 and "read 23 of its 28,800 characters" in caplog.text


def test_each_kept_word_has_the_trace_that_its_part_has_alone(news, summary, tmp_path):
    summary.save(tmp_path / "trace.json")
    trace = summlab.load_summary(tmp_path / "trace.json").trace
    assert trace.truncated_at is None and 10 <= len(trace.output) <= 60
    assert [trace.summary[start:end].lower() for start, end in trace.output_spans] == trace.output
    used = [part for part in trace.parts if part.kept]
    assert len(used) > 1 and all(a.steps[1] == b.steps[0] for a, b in pairwise(used))
    for (start, end), text, steps, kept in used:
        alone, rows = news.summarize(TEXT[start:end], **BRIEF).trace, slice(*steps)
        columns = [at for at, (low, _) in enumerate(trace.spans) if start <= low < end]
        assert (alone.summary, alone.parts) == (text, None)
        assert [trace.spans[at] for at in columns] == [(start + a, start + b) for a, b in alone.spans]
        assert trace.output[rows] == [alone.output[step] for step in kept]
        np.testing.assert_allclose(trace.attention[rows, columns], alone.attention[kept], atol=1e-6)
        np.testing.assert_allclose(trace.entropy[rows], alone.entropy[kept], atol=1e-6)
    np.testing.assert_allclose(trace.attention.sum(1), 1, atol=1e-4)
    assert [each.summary for each in news.traces([TEXT], **BRIEF)] == [trace.summary]


def test_influence_is_measured_within_each_part(news, summary):
    trace = news.explain(summary).trace
    (start, end), _, steps, kept = [part for part in trace.parts if part.kept][-1]
    alone = news.explain(news.summarize(TEXT[start:end], **BRIEF)).trace
    own = np.array([start <= low < end for low, _ in trace.influence_spans])
    np.testing.assert_allclose(trace.influence[slice(*steps), own], alone.influence[kept], atol=1e-6)
    assert not trace.influence[slice(*steps), ~own].any()
    with pytest.raises(SummlabError, match="other settings"):
        news.explain(summary, max_length=11)


def test_what_is_hidden_is_not_read(news, summary):
    span = next(part.span for part in summary.trace.parts if part.kept)
    trace = news.summarize(TEXT, hide=[span], **BRIEF).trace
    assert trace.hidden == [span] and trace.article == TEXT and trace.output
    assert not any(span[0] <= start < span[1] for start, _ in trace.spans)


def test_a_pretrained_model_is_asked_the_query_about_each_part(tmp_path):
    bart, text = summlab.load(f"hf:{save_checkpoint(tmp_path, 'bart')}"), TEXT[:900]
    settings = {"long": "parts", "source_length": 60, "beam": 1, "min_length": 6, "max_length": 12}
    trace = bart.summarize(text, prompt="{query} {article}", query="Who {won}?", **settings).trace
    assert (trace.query, trace.truncated_at) == ("Who {won}?", None) and 0 < len(trace.output) <= 12
    pieces = [text[slice(*part.span)] for part in trace.parts]
    alone = list(bart.traces(pieces, prompt="Who {{won}}? {article}", **settings))
    assert [(one.summary, one.parts) for one in alone] == [(part.summary, None) for part in trace.parts]
    for (start, end), _, steps, kept in trace.parts:
        places = np.array(trace.spans)[trace.head_units[slice(*steps)], 0]
        assert ((start <= places) & (places < end)).all() and len(places) == len(kept)
    with pytest.raises(SummlabError, match="Nothing fills"):
        list(bart.traces([text, text], queries=["Who?", None], prompt="{query} {article}", long="cut"))


def test_a_fixed_length_is_kept(tmp_path):
    model = summlab.load(train(tmp_path, source_length=60).folder)
    assert len(model.summarize(TEXT, long="parts", min_length=9, max_length=9).trace.output) == 9


def test_the_answer_comes_from_the_part_on_the_querys_subject_and_not_from_an_echo():
    def answer(article, query=None):
        return "It was sold on Friday." if "yak" in article else "The yak was not discussed."

    filler = [f"Crate {n} was counted on Friday." for n in range(600)]
    text = " ".join(
        [*filler[:300], "The yak was sold, poor yak.", *filler[300:], "The rest was not discussed."]
    )
    system, settings = summlab.load(answer), {"long": "parts", "source_length": 200}
    assert str(system.summarize(text, query="What of the yak?", **settings)) == "It was sold on Friday."


@pytest.mark.parametrize("steering", [{"n_best": 2}, {"prefix": "The"}, {"attend": {0: (0, 3)}}], ids=str)
def test_what_needs_one_search_is_refused(news, steering):
    with pytest.raises(SummlabError, match="set long to cut"):
        news.summarize(TEXT, **BRIEF | steering)


def test_follow_says_that_it_read_only_the_opening(news, caplog):
    assert news.follow(TEXT, "It rained.", **BRIEF).trace.truncated_at and "was cut to fit" in caplog.text


def test_a_query_is_called_unseen_only_where_it_does_nothing(news, caplog):
    news.summarize("\n\n".join(ARTICLES[:9]), query="Who won?", beam=1, max_length=20)
    assert "does not see the query" not in caplog.text
    news.summarize(ARTICLES[0], query="Who won?", beam=1, max_length=20)
    assert caplog.text.count("does not see the query") == 1


def test_baselines_keep_their_meaning_on_a_long_text():
    text = " ".join(f"Crate {n} holds pears." for n in range(3_000)) + " Only yaks remain."
    assert str(summlab.load("lead-2").summarize(text)) == "Crate 0 holds pears.\nCrate 1 holds pears."
    assert str(summlab.load("oracle-1").summarize(text, "Yaks remain.")) == "Only yaks remain."
