"""Influence, against hiding each span by itself and against a model whose causes are known."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from tiny_checkpoints import save_checkpoint

import summlab
from benchmarks.explain import by_following
from summlab import SummlabError
from summlab.analysis.causes import agreement_by_step, deletion_curves
from summlab.analysis.traces import alignment, token_table
from summlab.models import Model, Step
from summlab.search.decoding import Decoding
from summlab.summarizer import Summarizer
from summlab.text import Vocabulary

ARTICLE = (
    "Captain Zorblat sailed the ferry from Oxlode at dawn. A storm drove the ferry onto the rocks.\n"
    "The crew rescued every passenger before noon. Zorblat thanked the town."
)


class Counter(Model):
    """Writes each word in proportion to its count in the article, while it attends to the last."""

    def __init__(self):
        super().__init__(None, Vocabulary.commonest(dict.fromkeys("abc.", 1), 8))
        self.unused = torch.nn.Parameter(torch.zeros(1))

    def encode(self, batch):
        counts = torch.zeros(len(batch.source), 8).scatter_add(1, batch.source, batch.mask.float())
        last = torch.nn.functional.one_hot(batch.mask.sum(1) - 1, batch.mask.shape[1]).float()
        return {"shares": counts / counts.sum(1, keepdim=True), "last": last}, {}

    def step(self, memory, state, previous):
        shares, last = (
            memory[name][:, None].expand(-1, previous.shape[1], -1) for name in ("shares", "last")
        )
        return Step(shares.clamp(min=1e-30).log(), state, last)


@pytest.fixture(scope="module")
def news():
    return summlab.load("news")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return cache(
        lambda family: summlab.load(f"hf:{save_checkpoint(tmp_path_factory.mktemp(family), family)}")
    )


def test_a_worked_example():
    model = Summarizer(Counter(), Decoding(min_length=0))
    summary = model.follow("a a b c", "a c")
    by_word, together = (model.explain(summary, by).trace for by in ("word", "occurrences"))
    assert by_word.influence_spans == together.influence_spans == [(0, 1), (2, 3), (4, 5), (6, 7)]
    assert by_word.influence == pytest.approx(np.array([[2, 2, -2, -2], [-1, -1, -1, 3]]) / 12, abs=1e-6)
    assert together.influence == pytest.approx(np.array([[6, 6, -2, -2], [-3, -3, -1, 3]]) / 12, abs=1e-6)
    assert model.explain(summary).trace.influence == pytest.approx(np.array([[0.5], [0.25]]))  # all is hidden
    assert agreement_by_step(by_word).tolist() == token_table([by_word])["agrees"].tolist() == [0, 1]
    curves = deletion_curves(model, [model.explain(model.follow("a a b c", "a"), "word")], most=2).loc[0]
    assert curves["influence"].tolist() == pytest.approx([1 / 2, 1 / 3, 0], abs=1e-6)
    assert curves["attention"].tolist() == pytest.approx([1 / 2, 2 / 3, 1 / 2], abs=1e-6)


@pytest.mark.parametrize("name", ["news", "news-elmo", "wiki"])
def test_the_values_are_those_of_following_with_each_word_hidden(name):
    model = summlab.load(name)
    summary = model.summarize(ARTICLE, max_length=14)
    found = model.explain(summary, "word")
    assert found.trace.influence == pytest.approx(by_following(model, summary), abs=2e-4)
    assert str(found) == str(summary) and summary.trace.influence is None


@pytest.mark.parametrize("family", ["bart", "t5", "llama"])
def test_so_are_a_pretrained_models(family, tiny):
    model = tiny(family)
    summary = model.follow(ARTICLE, "The crew rescued the town.")
    trace = model.explain(summary).trace
    without = [
        model.follow(ARTICLE, str(summary), hide=[span]).trace.log_prob for span in trace.influence_spans
    ]
    expected = (np.exp(trace.log_prob) - np.exp(without)).T
    assert trace.influence == pytest.approx(expected, abs=1e-3 * float(np.abs(expected).max()))
    assert expected.shape == (6, 4) and expected.any()


def test_top_measures_a_few_spans_exactly_and_more_can_be_added(news):
    summary = news.follow(ARTICLE, "The crew rescued every passenger.")
    every, best = (news.explain(summary, top=top) for top in (None, 1))
    assert np.isfinite(best.trace.influence).all(0).tolist() == [False, False, True, False]
    more = news.explain(best, spans=[0]).trace.influence
    assert np.isnan(more[:, [1, 3]]).all()
    assert more[:, [0, 2]] == pytest.approx(every.trace.influence[:, [0, 2]], abs=1e-5)
    assert np.isnan(best.trace.influence[:, 0]).all()  # the first is unchanged
    assert news.explain(summary, top=99).trace.influence == pytest.approx(every.trace.influence, abs=1e-5)
    for mistake, message in [({"top": 0}, "from 1"), ({"spans": [4]}, "read 4 spans")]:
        with pytest.raises(SummlabError, match=message):
            news.explain(summary, **mistake)


@pytest.mark.parametrize("family", ["bart", "llama", "mamba"])
def test_the_pieces_that_were_written_are_measured(family, tiny):
    model = tiny(family)
    summary = model.summarize(ARTICLE)
    assert model.model.codec.pieces.of(str(summary)) != summary.trace.pieces
    (chances,) = model._occlusion(summary).probabilities([[]])
    assert chances == pytest.approx(np.exp(summary.trace.log_prob), rel=1e-2)
    assert np.isfinite(model.explain(summary, top=2).trace.influence[0]).sum() == 2


@pytest.mark.parametrize("family", ["bart", "llama"])
def test_a_heads_effect_is_that_of_following_without_it(family, tiny, news):
    model, words = tiny(family), "The crew rescued the town."
    summary = model.follow(ARTICLE, words, heads_off=[(1, 1)])
    effects = model.explain(summary, "heads").trace.head_effects
    without = model.follow(ARTICLE, words, heads_off=[(1, 1), (2, 3)]).trace.log_prob.sum()
    assert effects.shape == (2, 4) and effects[0, 0] == 0 != effects[1, 2]
    assert effects[1, 2] == pytest.approx(summary.trace.log_prob.sum() - without, abs=1e-3)
    with pytest.raises(SummlabError, match="no heads"):
        news.explain(news.follow(ARTICLE, words), "heads")


def test_a_word_that_can_no_longer_be_written_falls_to_zero(news):
    summary = news.follow(ARTICLE, "Zorblat met Quuxley")
    once, everywhere = (news.explain(summary, by).trace for by in ("word", "occurrences"))
    chance = np.exp(once.log_prob[0])
    assert once.influence[0, 1] < chance == pytest.approx(everywhere.influence[0, 1], rel=1e-3)
    assert not once.influence[2].any()  # it never could be


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("sentences-naive", {}),
        ("sentences-refined", {}),
        ("feedforward-tiny", {"phrases": 20, "encoder": "none"}),
    ],
)
def test_every_kind_of_model_is_explained(preset, settings, tmp_path):
    run = summlab.train(
        "sample-news", preset, out=tmp_path, steps=2, validations=1, progress=False, **settings
    )
    model = summlab.load(run)
    trace = model.explain(model.summarize(ARTICLE, max_length=3)).trace
    assert trace.influence.shape == (3, 4)
    if preset == "sentences-naive":  # a sentence that is hidden cannot be chosen
        chosen = [trace.source.index(sentence) for sentence in trace.output]
        assert trace.influence[range(3), chosen] == pytest.approx(np.exp(trace.log_prob), abs=1e-4)
    assert trace.influence.any() == (settings.get("encoder") != "none")


def test_the_settings_that_wrote_it_hold_and_a_saved_summary_is_told_them(news, tmp_path, caplog):
    summary = news.summarize(ARTICLE, source_length=20, hide=[(0, 7)], p_gen=0.0, max_length=8)
    caplog.clear()  # of the note that the article was cut
    found = news.explain(summary, "word")
    assert found.trace.influence_spans == summary.trace.spans and not caplog.text
    found.save(tmp_path / "trace.json")
    saved = summlab.load_summary(tmp_path / "trace.json")
    assert np.array_equal(saved.trace.influence, found.trace.influence)
    with pytest.raises(SummlabError, match="source_length"):
        news.explain(saved)
    again = news.explain(saved, "word", source_length=20, p_gen=0.0)
    assert again.trace.influence == pytest.approx(found.trace.influence)
    news.explain(saved, source_length=20, p_gen=1.0)
    assert "other probabilities" in caplog.text


def test_mistakes_are_named(news):
    summary, lead = news.summarize(ARTICLE), summlab.load("lead-1")
    empty = type(summary)(replace(lead.summarize(ARTICLE).trace, output=[], output_spans=[]))
    calls = {
        "did you mean 'word'": lambda: news.explain(summary, "words"),
        "is empty": lambda: news.explain(empty),
    }
    calls |= {"follow takes a text": lambda: news.explain("text"), "trained": lambda: lead.explain(summary)}
    for message, call in calls.items():
        with pytest.raises(SummlabError, match=message):
            call()


def test_wikis_trace_points_at_the_source_of_a_copied_word():
    articles = list(summlab.load_corpus("sample-wiki").test["article"])
    assert np.nanmean([alignment(trace) for trace in summlab.load("wiki").traces(articles)]) > 0.6


@pytest.mark.parametrize("name", ["news", "wiki"])
def test_given_words_keep_their_capitals(name):
    model, given = summlab.load(name), "NASA gave McTavish an iPhone\nThe Crew left."
    assert str(model.follow(ARTICLE, given)) == "NASA gave McTavish an iPhone.\nThe Crew left."
    assert str(model.summarize(ARTICLE, prefix="NASA said")).startswith("NASA said")


def test_the_command_explains_beside_a_baseline_and_a_reference(cli, tmp_path):
    (tmp_path / "a.txt").write_text(ARTICLE)
    (tmp_path / "r.txt").write_text(ARTICLE.partition(" A storm")[0])
    options = ["a.txt", "--reference", "r.txt", "--model", "news", "--model", "lead-1", "--explain"]
    done = cli("summarize", *options, "--json", "--html", "both.html", "--set", "beam=2", cwd=tmp_path)
    ours, lead = map(json.loads, done.stdout.splitlines())
    assert np.shape(ours["influence"]) == (len(ours["tokens"]), len(ours["influence_spans"]))
    assert lead["rouge"]["rouge2"] == 100 and "influence" not in lead
    assert "Summary by lead-1" in (tmp_path / "both.html").read_text("utf-8")
    assert "← Captain Zorblat sailed" in cli("summarize", *options, cwd=tmp_path).stdout
