"""Training from a Hugging Face checkpoint."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
from tiny_checkpoints import Library, articles, save_checkpoint

import summlab
from summlab import SummlabError
from summlab.base.tensors import read_tensors

PAIRS = pd.DataFrame({"article": articles(8), "summary": ["The Council met.", "It met."] * 4})
CORPUS = PAIRS.assign(split=["train"] * 6 + ["validation"] * 2)
BRIEF = {"batch": 3, "warmup": 0, "learning_rate": 0.02, "validations": 2, "precision": "float32"}
STORED = Path(__file__).parents[1] / "fixtures/formats/pretrained-run-3"


def train(start, out, steps=4, **changes):
    settings = BRIEF | {"device": "cpu", "progress": False} | changes
    return summlab.train(CORPUS, start_from=start and f"hf:{start}", out=out, steps=steps, **settings)


@pytest.fixture
def t5(tmp_path):
    return save_checkpoint(tmp_path / "t5", "t5")


@pytest.mark.parametrize("kind", ["bart", "t5", "llama"])
@pytest.mark.slow
def test_it_learns_and_the_library_opens_the_export(tmp_path, kind):
    start = save_checkpoint(tmp_path / kind, kind)
    article, reference = PAIRS.iloc[0]
    before = summlab.load(f"hf:{start}").follow(article, reference).trace.score
    run = train(start, tmp_path / "run", steps=30)
    shutil.rmtree(start)  # a run stands alone
    assert summlab.load(run).follow(article, reference).trace.score > before + 2
    shared = run.export(tmp_path / "shared", beam=2)
    model = summlab.load(f"hf:{shared.folder}")
    library = Library(shared.folder, model.decoding.prompt)
    assert library.model.generation_config.num_beams == 2
    written = {str(model.summarize(article)), str(summlab.load(shared).summarize(article))}
    assert {"".join(text.split()) for text in written} == {"".join(library.summary(article).split())}
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in shared.folder.iterdir())


@pytest.mark.parametrize("kind", ["t5", "llama"])
def test_the_loss_of_a_padded_batch_is_the_mean_of_the_followed_summaries(tmp_path, kind):
    start = save_checkpoint(tmp_path / kind, kind)
    run, model = train(start, tmp_path / "run", steps=1, learning_rate=0), summlab.load(f"hf:{start}")
    scores = [model.follow(*pair).trace.score for pair in PAIRS.tail(2).to_numpy()]
    assert run.history["validation_nll"].iloc[-1] == pytest.approx(-sum(scores) / 2, abs=1e-4)


def test_resuming_is_exact(t5, tmp_path):
    whole = train(t5, tmp_path / "whole", steps=6, decay=0)
    train(t5, tmp_path / "parts", steps=3, decay=0)
    parts = train(None, tmp_path / "parts", steps=6, resume=True)
    ends = (read_tensors(run.folder / "checkpoint.safetensors")[0] for run in (whole, parts))
    torch.testing.assert_close(*ends, rtol=0, atol=0)


@pytest.mark.slow
def test_a_run_can_be_started_from_and_overwritten_by_another_model(t5, tmp_path):
    first = train(t5, tmp_path / "first", prompt="In short: {article}")
    second = summlab.train(CORPUS, start_from=first, out=tmp_path / "second", steps=1, learning_rate=0)
    assert summlab.load(second).decoding.prompt == "In short: {article}"
    assert len({summlab.load(run).follow(*PAIRS.iloc[0]).trace.score for run in (first, second)}) == 1
    other = train(save_checkpoint(tmp_path / "bart", "bart"), first.folder, overwrite=True)
    assert summlab.load(other).model.network.config.model_type == "bart"


def test_refusals(t5, tmp_path):
    with pytest.raises(SummlabError, match="is the run to start from"):
        train(t5, t5)
    other = save_checkpoint(tmp_path / "other", "t5")
    with pytest.raises(SummlabError, match="summlab did not write it"):
        train(t5, other)
    with pytest.raises(SummlabError, match="leave the preset out"):
        train(t5, tmp_path / "run", preset="pointer-tiny")
    with pytest.raises(SummlabError, match="needs a model to start from"):
        train(None, tmp_path / "run", preset="fine-tune")
    assert not (tmp_path / "run").exists()


def test_a_stored_run_opens():
    pytest.importorskip("transformers")
    wanted = json.loads((STORED / "followed.json").read_text("utf-8"))
    trace = summlab.load(STORED / "run").follow(wanted["article"], wanted["reference"]).trace
    assert trace.log_prob == pytest.approx(wanted["log_prob"], abs=1e-3)
