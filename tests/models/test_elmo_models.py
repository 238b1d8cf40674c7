"""The pointer-generator over ELMo, the biLM's pretraining, and the analysis of layers."""

import logging
import math
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import torch
from torch.testing import assert_close

import summlab
from summlab import SummlabError
from summlab.analysis.layers import PAPER_MIX, layer_shares, neighbours, plot_mix, remix
from summlab.embeddings import BiLM, BiLMOptions, FeatureCache, loading
from summlab.models import elmo
from summlab.models.batch import Example
from summlab.models.elmo import ElmoPointerGenerator, ElmoSettings
from summlab.models.language_model import LanguageModel, LanguageSettings
from summlab.models.protocol import Model
from summlab.reports.plan import plan
from summlab.text import START, STOP, UNK, Vocabulary
from summlab.training.presets import preset

REPORTS = Path(__file__).parents[2] / "reports"
SMALL = {"projection": 8, "cells": 16, "filters": ((2, 8), (3, 8)), "highways": 1}
WORDS = Vocabulary(["the", ".", "ferry", "left", "late", "storm"])
EXAMPLES = [
    Example(["the", "ferry", "left", "oban", ".", "a", "storm", "."], [0, 5], ["oban", "ferry", "left", "."]),
    Example(["zoë", "left", "mull", "."], [0], ["mull", "late", "zoë"]),
]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    BiLM(BiLMOptions(**SMALL)).write(folder)
    return str(folder)


@pytest.fixture
def model(encoder):
    torch.manual_seed(0)
    settings = ElmoSettings(embedding=16, hidden=8, attention=8, init="scaled", embedder=encoder)
    return remix(ElmoPointerGenerator(settings, WORDS).eval(), [5, 3, 2], gamma=0.7)


@pytest.fixture
def as_wide_as_the_published_elmo(tmp_path, monkeypatch):
    """The frozen encoder's other sizes do not reach the model above it."""
    BiLM(BiLMOptions(**SMALL | {"projection": 512})).write(tmp_path / "wide")
    monkeypatch.setattr(loading, "_published", lambda name: tmp_path / "wide")


def mixed(layers):
    return 0.7 * (0.5 * layers[0] + 0.3 * layers[1] + 0.2 * layers[2])


def forced(model, examples):
    batch = model.batch(examples)
    return model.follow(batch, *model.encode(batch))


def train(out, encoder, **changes):
    sizes = {"steps": 4, "batch": 4, "pairs": 8, "source_length": 40, "target_length": 10, "growth": ()}
    sizes |= {"validations": 1, "validation_pairs": 2, "precision": "float32", "device": "cpu"}
    return summlab.train(
        "sample-news", "elmo-tiny", out=out, embedder=encoder, progress=False, **sizes | changes
    )


def test_the_paper_has_2_150_011_fewer_parameters_than_see_et_al(as_wide_as_the_published_elmo):
    paper = preset("elmo-paper")
    vocabulary = Vocabulary(map(str, range(paper.training.vocabulary - 4)))
    weights = paper.architecture(paper.model, vocabulary).parameters()
    assert sum(each.numel() for each in weights if each.requires_grad) == 19_349_589 == 21_499_600 - 2_150_011
    stated = {"embedder": "elmo-5.5b", "batch": 8, "optimizer": "adagrad", "min_length": 35, "steps": 455_000}
    assert stated.items() <= paper.flat().items()


def test_the_encoder_reads_each_sentence_s_mixed_layers(model):
    inputs, _ = model.embed_source(model.batch(EXAMPLES))
    for row, example in zip(inputs, EXAMPLES, strict=True):
        expected = mixed(torch.cat(model.embedder.embed(example.sentences), 1))
        assert_close(row[: len(expected)], expected, atol=2e-3, rtol=0)


@pytest.mark.parametrize("remembered", [0, 2**20])
def test_the_decoder_reads_each_word_alone_by_its_spelling(model, monkeypatch, remembered):
    monkeypatch.setattr(elmo, "_REMEMBERED_BYTES", remembered)
    batch = model.batch(EXAMPLES)
    for _ in range(2):
        inputs = model.embed_written(model.embed_source(batch)[1], batch.previous)
        for row, example in zip(inputs, EXAMPLES, strict=True):
            alone = model.embedder.embed([[word] for word in ["[start]", *example.target]])
            assert_close(row[: len(alone)], mixed(torch.cat(alone, 1)), atol=1e-5, rtol=0)


@pytest.mark.parametrize("at", range(4))
def test_no_future_target_word_reaches_the_decoder(model, at):
    example = EXAMPLES[0]
    other = replace(example, target=[*example.target[:at], *["storm"] * (4 - at)])
    one, two = forced(model, [example]), forced(model, [other])
    assert_close(one.log_probs[:, :at], two.log_probs[:, :at], atol=1e-6, rtol=0)
    assert_close(one.p_gen[:, : at + 1], two.p_gen[:, : at + 1], atol=1e-6, rtol=0)
    assert_close(one.attention[:, : at + 1], two.attention[:, : at + 1], atol=1e-6, rtol=0)
    assert (one.p_gen - two.p_gen)[0, at + 1].abs() > 1e-4, "a word is read once it has been written"


def test_steps_training_and_single_articles_agree(model):
    batch = model.batch(EXAMPLES)
    together, mask = forced(model, EXAMPLES).log_probs, batch.target_mask
    assert_close(Model.follow(model, batch, *model.encode(batch)).log_probs[mask], together[mask])
    alone = torch.cat([forced(model, [example]).log_probs[0] for example in EXAMPLES])
    assert_close(alone, together[mask], atol=1e-3, rtol=0)


def test_both_models_train_under_bfloat16(model):
    for network in (model, LanguageModel(LanguageSettings(**SMALL), WORDS)):
        batch = network.train().batch(EXAMPLES)
        with torch.autocast("cpu", torch.bfloat16):
            rough = network(batch)["loss"]
        rough.backward()
        assert rough.item() == pytest.approx(network(batch)["loss"].item(), rel=0.02)
    assert model.mix.logits.grad.all()


def test_training_is_the_same_with_a_full_partial_or_absent_cache(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path))
    embedder, embed, live, histories = summlab.load_embedder(encoder), loading.Elmo._embed, [], []

    def counted(self, sentences):
        live[-1] += sum(len(words) > 1 for words in sentences)
        return embed(self, sentences)

    for limit in (0, 4, 64):
        if limit:
            FeatureCache().fill(embedder, "sample-news", source_length=40, limit=limit)
        with monkeypatch.context() as patch:
            patch.setattr(loading.Elmo, "_embed", counted)
            live.append(0)
            histories.append(train(tmp_path / str(limit), encoder).history.drop(columns="minutes"))
    assert live[0] > live[1] > live[2] == 0
    for history in histories[1:]:
        pd.testing.assert_frame_equal(history, histories[0], rtol=1e-3)
    mixes = histories[0][list(PAPER_MIX)]
    assert mixes.drop(columns="gamma").sum(axis=1).tolist() == pytest.approx([1] * 4, abs=1e-5)
    assert (mixes.nunique() == 4).all()


def test_a_run_finds_its_embedder_from_elsewhere_and_refuses_a_change(encoder, tmp_path, monkeypatch):
    shutil.copytree(encoder, tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    shared = train("run", "mine", steps=1).export("shared")
    monkeypatch.chdir(tmp_path / "run")
    assert summlab.load(shared).summarize("The ferry left Oban late.", beam=64, max_length=3).trace.summary
    BiLM(BiLMOptions(**SMALL)).write(tmp_path / "mine")
    with pytest.raises(SummlabError, match=f"other weights than {tmp_path / 'mine'}"):
        summlab.load(shared)
    record = shared.folder / "run.json"
    record.write_text(record.read_text().replace('_embedder": false', '_embedder": true'))
    assert summlab.load(shared).summarize("The ferry left Oban late.", max_length=3).trace.summary


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tied": True}, "tied=false"),
        ({"gamma": 0}, "gamma is 0"),
        ({"embedder_precision": "half"}, "precision"),
    ],
)
def test_mistaken_settings(encoder, tmp_path, change, message):
    with pytest.raises(SummlabError, match=message):
        train(tmp_path, encoder, **change)


def test_the_language_model_s_loss_is_that_of_a_normalised_softmax():
    torch.manual_seed(0)
    words = Vocabulary(["the", "ferry", *map(str, range(2500))])
    model = LanguageModel(LanguageSettings(**SMALL, sentence_length=2), words).eval()
    sentence = ["the", "700", "oban", "2400", "ferry"]
    top, ids, predictors = (
        model.bilm([sentence])[-1],
        words.encode(sentence),
        model.bilm.predictors([sentence]),
    )
    assert_close((predictors[0][1:], predictors[1][:-1]), (top[:, :8], top[:, 8:]))
    forward, backward = map(model.softmax.log_prob, predictors)
    assert_close(forward.exp().sum(1), torch.ones(6))
    losses = model(model.batch([Example(sentence, [0])]))
    assert_close(losses["forward_nll"], -forward[range(6), [*ids, STOP]].mean())
    assert_close(losses["backward_nll"], -backward[range(6), [START, *ids]].mean())
    pieces = model(model.batch([Example(sentence, [0, 2, 4])]))["nll"]
    assert_close(model.train()(model.batch([Example(sentence, [0])]))["nll"], pieces)


def test_a_language_model_starts_from_frequencies_and_centred_words():
    model = LanguageModel(LanguageSettings(**SMALL), WORDS)
    model.prepare([], {"the": 599, "ferry": 199, "oban": 99})
    chances = model.softmax.log_prob(torch.zeros(1, 8))[0].exp()
    assert (chances[[WORDS.ids["the"], WORDS.ids["ferry"]]] / chances[UNK]).tolist() == pytest.approx([6, 2])
    assert_close(torch.std_mean(model.bilm.words(WORDS.words), 0), (torch.ones(8), torch.zeros(8)))


def test_pretraining_learns_and_its_run_is_an_embedder(tmp_path):
    """Each word follows from the one before. Without context the loss could not fall below log 5."""
    articles = [f"{'The ferry left late. ' * count}" for count in range(1, 11)]
    corpus = pd.DataFrame({"article": articles, "summary": "The ferry left."})
    settings = SMALL | {"steps": 40, "warmup": 0, "learning_rate": 0.03, "validations": 1}
    run = summlab.train(corpus, "bilm-quick", out=tmp_path, progress=False, **settings)
    assert run.history["validation_nll"].iloc[-1] < 0.2 * math.log(5)
    sentence = ["the", "ferry", "sank"]
    (layers,) = summlab.load_embedder(run, device="cpu").embed([sentence])
    assert_close(layers, run.model("cpu").bilm([sentence]), atol=1e-4, rtol=0)
    with pytest.raises(SummlabError, match="writes no summaries"):
        summlab.load(run)


def test_news_elmo_was_trained_over_the_shipped_elmo_mini(caplog):
    with caplog.at_level(logging.WARNING):
        summarizer = summlab.load("news-elmo")
    assert (caplog.text, summarizer.model.embedder.name) == ("", "elmo-mini")
    assert (
        len(str(summarizer.summarize(summlab.load_corpus("sample-news").test.article.iloc[0])).split()) > 10
    )
    assert summlab.load_run("news-elmo").history[list(PAPER_MIX)].notna().all(axis=None)


@pytest.mark.parametrize("name", ["elmo_cnn_dailymail", "elmo_newsroom"])
def test_the_arms_of_an_experiment_differ_only_in_their_inputs(name):
    arms = []
    for job in plan([str(REPORTS / f"{name}.yaml")], [("data", "sample-news")]).jobs:
        given = job.parameters
        budget = {"steps": given["steps"], "minutes": None, "seed": given["seed"]}
        arms.append(preset(given["preset"]).changed(given["settings"] | budget).flat())
    learned, *others = arms
    assert others
    for arm in others:
        assert {key for key in learned if arm[key] != learned[key]} <= {"embedding"}


def test_remixing_copies_and_rescales(model):
    before = model.logged()
    assert list(remix(model, without=0).logged().values()) == pytest.approx([0, 0.6, 0.4, 0.7])
    assert list(remix(model, [0, 0, 9], gamma=2).logged().values()) == pytest.approx([0, 0, 1, 2])
    assert model.logged() == before
    inputs, _ = remix(model, [0, 1, 0], gamma=1).embed_source(model.batch(EXAMPLES[1:]))
    assert_close(inputs[0], model.embedder.embed(EXAMPLES[1].sentences)[0][1], atol=2e-3, rtol=0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [1, 1]}, "has 3 layers"),
        ({"weights": [1, -1, 1]}, "0 or more"),
        ({"weights": [1, math.nan, 1]}, "0 or more"),
        ({"weights": [1, 0, 0], "without": 0}, "at least one positive"),
        ({"without": 3}, "give 0 to 2"),
        ({"gamma": math.inf}, "give a number"),
    ],
)
def test_mistaken_mixes(model, change, message):
    with pytest.raises(SummlabError, match=message):
        remix(model, **change)


def test_shares_are_weights_times_norms(model):
    table = layer_shares(model, ["The ferry left.", "", "Storm!"])
    layers = torch.cat(model.embedder.embed([["the", "ferry", "left", "."], ["storm", "!"]]), 1)
    sizes = torch.tensor([0.5, 0.3, 0.2]) * layers.square().sum(2).sqrt().mean(1)
    assert table["share"].tolist() == pytest.approx((sizes / sizes.sum()).tolist(), rel=1e-4)
    with pytest.raises(SummlabError, match="no words"):
        layer_shares(model, [" "])
    with pytest.raises(SummlabError, match="mixes no layers"):
        layer_shares(summlab.load("lead-3"), ["Storm!"])


def test_neighbours_against_exhaustive_search(model):
    contexts, text = (
        ["The ferry left late", "Turn left"],
        ["a", "storm", "left", "a", "ferry", "lost", "at", "sea"],
    )
    found = neighbours(model.embedder, "Left", contexts, [" ".join(text)], count=3)
    (uses,) = model.embedder.embed([text])
    assert len(found) == 2 * 3 * 3
    for (context, layer), rows in found.groupby(["context", "layer"]):
        words = context.lower().split()
        query = model.embedder.embed([words])[0][layer, words.index("left")]
        ranked = sorted(zip(torch.cosine_similarity(uses[layer], query[None]).tolist(), text, strict=True))
        best = list(dict.fromkeys(word for _, word in reversed(ranked) if word != "left"))
        assert rows["neighbour"].tolist() == best[:3]
    with pytest.raises(SummlabError, match="holds 'right'"):
        neighbours(model.embedder, "right", contexts, text)


def test_the_paper_s_mix_is_drawn_only_beside_three_layers():
    three = pd.DataFrame({"step": [1, 2], **dict.fromkeys(PAPER_MIX, 0.3)})
    drawn = [[line.get_ydata()[0] for line in axes.lines] for axes in plot_mix({"a": three}).axes]
    assert drawn == [[0.3, 0.4140], [0.3, 0.4690], [0.3, 0.1169], [0.3, 0.35]]
    four = three.assign(layer_3=0.1)
    assert [len(axes.lines) for axes in plot_mix({"a": four, "b": four}).axes] == [2] * 5
    for histories in ({}, {"a": three, "b": four}, {"a": three[["step"]]}):
        with pytest.raises(SummlabError, match="same number of layers"):
            plot_mix(histories)
