"""Each preset trains, opens and resumes. A stored run opens only while its weights keep these names."""

import json

import pytest
import torch
from matplotlib.figure import Figure

import summlab
from summlab.summarizer import Summarizer

ARTICLE = "The ferry left at dawn. A storm drove it onto the rocks. The crew rescued every passenger."
BRIEF = {"vocabulary": 100, "batch": 2, "source_length": 60, "target_length": 8, "pairs": 8}
BRIEF |= {"validations": 1, "validation_pairs": 2, "precision": "float32", "min_length": 2, "max_length": 4}
QUIET = {"device": "cpu", "progress": False}
NARROW = {"embedding": 8, "hidden": 8}
POINTER = NARROW | {"attention": 8}


def linear(*layers):
    return {f"{layer}.{part}" for layer in layers for part in ("weight", "bias")}


def recurrent(*layers, suffix="_l0"):
    parts = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
    return {f"{layer}.{part}{suffix}" for layer in layers for part in parts}


SEE = {"v", "w", "output_bias", "key.weight"} | recurrent("encoder.rightward", "encoder.leftward")
SEE |= recurrent("decoder", suffix="")
SEE |= linear("reduce_hidden", "reduce_cell", "feed", "query", "gate", "readout")
QUICK = {"placement.table.weight"}
QUICK |= linear("selector.word", "selector.sentence.0", "selector.sentence.2", "trail_scores")
ELMO = {"output_weight", "embedder_fingerprint", "embedding.0.logits", "embedding.0.gamma"}
ELMO |= linear("embedding.1")
BILM = {"bilm.words.characters.weight", "softmax.tail.0.0.weight", "softmax.tail.0.1.weight"}
BILM |= linear("softmax.head", "bilm.words.projection", *(f"bilm.words.filters.{n}" for n in range(5)))
BILM |= linear("bilm.words.highways.0.transform", "bilm.words.highways.0.gate")
BILM |= linear(*(f"bilm.lstms.{n}.input" for n in range(4)))
BILM |= {f"bilm.lstms.{n}.{part}.weight" for n in range(4) for part in ("recurrent", "projection")}
RUSH = {"bias", "tables.0", "output.weight"} | linear("hidden")
HINTED = {"encoder.positions", "encoder.window", "encoder.query.weight"}
UNTIED = {"encoder.query.weight", "tables.1", "tables.2"}
CONVOLUTIONS = linear("encoder.layers.0", "encoder.layers.1", "encoder.layers.2")
SKIP = {"embedding.weight"} | recurrent("encoder.grus.0", "previous", "next") | linear("output")
BOTH_WAYS = SKIP | recurrent("encoder.grus.1")
SENTENCES = {"sentences.fingerprint"} | linear("sentences.projection")
NAIVE = {"markers", "encoder.query.weight"} | SENTENCES | linear("hidden", "output")

# The preset, changes to it, `architecture` in run.json, and the names of the weights.
PRESETS = [
    ("pointer-paper", POINTER, "PointerGenerator", SEE | {"embedding.weight", "output_weight"}),
    ("pointer-quick", POINTER, "PointerGenerator", SEE | QUICK | {"embedding.weight"}),
    ("pointer-tiny", POINTER, "PointerGenerator", SEE | QUICK | {"embedding.weight"}),
    ("elmo-paper", POINTER | {"embedder": "elmo-mini"}, "ElmoPointerGenerator", SEE | ELMO),
    ("elmo-quick", POINTER, "ElmoPointerGenerator", SEE | QUICK | ELMO),
    ("elmo-tiny", POINTER, "ElmoPointerGenerator", SEE | QUICK | ELMO),
    ("bilm-quick", {"projection": 8, "cells": 8}, "LanguageModel", BILM),
    ("feedforward-paper", NARROW | {"vectors": None, "freeze": False}, "FeedForward", RUSH | UNTIED),
    ("feedforward-quick", NARROW, "FeedForward", RUSH | HINTED),
    ("feedforward-tiny", NARROW, "FeedForward", RUSH | HINTED),
    ("feedforward-tiny", NARROW | {"encoder": "none"}, "FeedForward", RUSH),
    ("feedforward-tiny", NARROW | {"encoder": "bag"}, "FeedForward", RUSH),
    ("feedforward-tiny", NARROW | {"encoder": "convolutional"}, "FeedForward", RUSH | CONVOLUTIONS),
    ("skip-thought-uni", NARROW | {"decoder": 8}, "SkipThought", SKIP),
    ("skip-thought-bi", NARROW | {"decoder": 8}, "SkipThought", BOTH_WAYS),
    ("skip-thought-quick", NARROW | {"decoder": 8}, "SkipThought", BOTH_WAYS),
    ("sentences-naive", NARROW, "SentenceExtractor", NAIVE),
    ("sentences-naive", NARROW | {"positions": True}, "SentenceExtractor", NAIVE | {"positions"}),
    ("sentences-refined", NARROW, "SentenceAttention", RUSH | HINTED | SENTENCES),
]

MODEL_SETTINGS = {
    "pointer-tiny": POINTER
    | {"pointer": False, "coverage": False, "generates": 50, "tied": False, "dropout": 0.2, "init": "paper"}
    | {"hints": False, "selector": 0},
    "elmo-tiny": POINTER | {"embedder": "elmo-mini", "embedder_precision": "float32", "gamma": 0.5},
    "bilm-quick": {"projection": 4, "cells": 8, "lstm_layers": 1, "filters": [[1, 4], [2, 4]], "highways": 2}
    | {"character_width": 4, "word_slots": 20, "activation": "tanh", "cell_clip": 2, "projection_clip": 2}
    | {"skip_connections": False, "dropout": 0.1, "sentence_length": 20},
    "feedforward-tiny": NARROW
    | {"encoder": "attention", "context": 3, "window": 1, "layers": 2, "l2": 0.01, "phrases": 2}
    | {"tied": False, "dropout": 0.2, "hints": False, "copy_unknown": True},
    "skip-thought-quick": NARROW
    | {"bidirectional": False, "decoder": 8, "generates": 50, "decoded": 4, "sentence_length": 20}
    | {"contrast": 0.5, "head_start": False},
    "sentences-naive": NARROW
    | {"context": 2, "window": 1, "positions": True, "sentence_encoder": "skip-thought-mini"},
    "sentences-refined": NARROW
    | {"encoder": "bag", "context": 2, "window": 1, "layers": 2, "l2": 0.01, "tied": False, "dropout": 0.1}
    | {"hints": False, "vectors": None, "freeze": False, "sentence_encoder": "skip-thought-mini"},
}
TRAINING = {"steps": 4, "minutes": 5, "seed": 3, "pairs": 6, "vocabulary": 80, "batch": 3}
TRAINING |= {"target_length": 6, "growth": [[0.3, 15, 4]], "coverage_from": 0.5, "coverage_weight": 0.7}
TRAINING |= {"optimizer": "adagrad", "accumulator": 0.2, "learning_rate": 0.05, "weight_decay": 0.01}
TRAINING |= {"clip": 1, "warmup": 1, "decay": 0.1, "halve": True, "validations": 2, "validation_pairs": 3}
TRAINING |= {"patience": 5, "precision": "fastest", "compile": False}


def train(preset, out, **changes):
    return summlab.train(corpus="sample-news", preset=preset, out=out, **BRIEF | QUIET | changes)


def stored(run):
    return json.loads((run.folder / "run.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("preset", "changes", "architecture", "weights"), PRESETS, ids=[case[0] for case in PRESETS]
)
def test_a_preset_trains_opens_and_resumes(preset, changes, architecture, weights, tmp_path):
    folder = train(preset, tmp_path / "run", steps=1, **changes).folder
    run = summlab.load_run(folder)
    assert (stored(run)["architecture"], run.provenance["preset"]) == (architecture, preset)
    assert set(run.model().state_dict()) == weights
    run = summlab.train("sample-news", out=folder, steps=2, resume=True, **QUIET)
    assert list(run.history["step"]) == [1, 2] and run.history["validation_nll"].notna().all()
    if architecture == "LanguageModel":
        assert summlab.load_embedder(run).embed([["a", "ferry"]])[0].shape == (3, 2, 16)
    elif architecture == "SkipThought":
        encoder = summlab.load_sentence_encoder(run)
        assert encoder.encode([ARTICLE]).shape == (1, encoder.width)
    else:
        assert summlab.load(run).summarize(ARTICLE).trace.output


@pytest.mark.parametrize("preset", MODEL_SETTINGS)
def test_a_models_settings(preset, tmp_path):
    settings = MODEL_SETTINGS[preset]
    run = train(preset, tmp_path / "run", steps=1, **settings)
    assert {name: stored(run)["model"][name] for name in settings} == settings
    assert json.loads(json.dumps({name: getattr(run.settings.model, name) for name in settings})) == settings


def test_pretrained_vectors(tmp_path):
    (path := tmp_path / "vectors.txt").write_text("the 0.25 0.5\nof 0.75 1\n")
    run = train("feedforward-paper", tmp_path / "run", steps=1, vectors=str(path), freeze=True, embedding=2)
    path.unlink()
    assert [0.25, 0.5] in run.model().state_dict()["tables.0"].tolist()


def test_the_settings_of_training_and_what_a_run_offers(tmp_path):
    run = train("pointer-tiny", tmp_path / "run", **POINTER, **TRAINING)
    assert {name: stored(run)["training"][name] for name in TRAINING} == TRAINING
    assert run.folder == tmp_path / "run" and run.interrupted is False and len(run.vocabulary) == 80
    assert (run.settings.training.seed, run.settings.decoding.source_length) == (3, 60)
    assert run.provenance["data"] == "sample-news" and {"fingerprint", "versions"} <= set(run.provenance)
    columns = "step minutes pairs source_length coverage_weight nll validation_nll validation_coverage"
    assert set(columns.split()) <= set(run.history) and isinstance(run.plot(), Figure)
    files = {f"{name}.safetensors" for name in ("weights", "before-coverage", "checkpoint")}
    assert files | {"run.json", "vocabulary.json", "history.csv"} <= {p.name for p in run.folder.iterdir()}
    before = Summarizer(run.model(before_coverage=True), run.settings.decoding, "before")
    assert before.summarize(ARTICLE).trace.system == "before"

    copy = run.export(folder=tmp_path / "copy", features={"bigram": 1.5})
    assert dict(summlab.load(copy.folder).decoding.features) == {"bigram": 1.5}
    assert torch.allclose(copy.model().state_dict()["v"], run.model().state_dict()["v"], atol=1e-2)
    tuned = summlab.train("sample-wiki", out=tmp_path / "tuned", start_from=run.folder, steps=1, **QUIET)
    assert tuned.settings.model == run.settings.model and len(tuned.vocabulary) == 80

    with pytest.raises(summlab.SummlabError):
        train("feedforward-tiny", run.folder, steps=1)
    assert stored(train("feedforward-tiny", run.folder, steps=1, overwrite=True))["training"]["steps"] == 1
