"""Lengths that follow the data, and what running a notebook's cell again does to a run."""

import signal

import pytest
import torch
from small_runs import acting_at, latest, train

import summlab

NEWS = summlab.load_corpus("sample-news").train
HEADLINES = NEWS[["article"]].assign(summary=[" ".join(["news"] * (6 + n % 5)) for n in range(len(NEWS))])


def lengths(out, preset="pointer-quick", data=HEADLINES, **changes):
    run = summlab.train(data, preset, out=out, steps=1, validations=1, batch=2, progress=False, **changes)
    return run.settings.decoding.min_length, run.settings.decoding.max_length


@pytest.mark.parametrize(
    ("preset", "changes", "expected"),
    [
        ("pointer-quick", {}, (6, 10)),
        ("pointer-quick", {"min_length": 35}, (35, 100)),
        ("pointer-quick", {"max_length": 8}, (6, 8)),
        ("pointer-quick", {"min_length": 150}, (150, 150)),
        ("feedforward-tiny", {}, (8, 8)),
        ("sentences-naive", {}, (1, 1)),
        (None, {"start_from": "news"}, (6, 10)),
    ],
)
def test_on_headlines(preset, changes, expected, tmp_path):
    assert lengths(tmp_path, preset, **changes) == expected


def test_a_preset_that_fits_its_data_stands(tmp_path):
    assert lengths(tmp_path, data="sample-news") == (35, 100)


def test_long_summaries_are_not_all_cut(tmp_path):
    low, high = lengths(tmp_path, data=HEADLINES.assign(summary=" ".join(["news"] * 130)))
    assert (low, high, summlab.load_run(tmp_path).settings.training.target_length) == (130, 130, 131)


def test_a_lower_budget_leaves_the_record(tmp_path, caplog):
    before = {path: path.read_bytes() for path in train(tmp_path).folder.iterdir()}
    assert train(tmp_path, steps=5, resume=True).settings.training.steps == 12
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert "already trained for 12 steps" in caplog.text


def pressing(times):
    return acting_at(5, lambda *_: [signal.raise_signal(signal.SIGINT) for _ in range(times)])


def test_a_second_interrupt_loses_no_step(tmp_path):
    run = train(tmp_path / "run", model=pressing(2))
    assert run.interrupted and summlab.load_run(run.folder).history["step"].iloc[-1] == 5


def test_a_third_interrupt_stops_at_once_and_the_last_checkpoint_resumes(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "run", model=pressing(3))
    assert summlab.load_run(tmp_path / "run").history["step"].iloc[-1] == 3
    calm = acting_at(99, None)
    resumed, whole = (
        train(tmp_path / "run", model=calm, resume=True),
        train(tmp_path / "whole", model=calm),
    )
    torch.testing.assert_close(latest(resumed), latest(whole), rtol=0, atol=0)
