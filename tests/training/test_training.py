"""The trainer: what a step does, and that no fault loses or spoils a run."""

import json
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
from fuzzing import damaged_bytes, damaged_json
from small_runs import Bigrams, acting_at, latest, script, tensors, train
from torch.testing import assert_close

import summlab
from summlab import SummlabError
from summlab.models import PointerGenerator
from summlab.models.batch import Example
from summlab.text import summary_words, tokenize
from summlab.training.batches import Batches
from summlab.training.curves import curves
from summlab.training.presets import preset
from summlab.training.tokenised import Tokenised

FORMATS = Path(__file__).parents[1] / "fixtures/formats"
OPTIMIZERS = ["adagrad", "adamw", "sgd"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def copied(unbroken, tmp_path):
    return shutil.copytree(unbroken.folder, tmp_path / "run")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.name != ".lock"}


def assert_identical(run, other):
    for name in ("weights", "before-coverage", "checkpoint"):
        assert_close(tensors(run, name), tensors(other, name), rtol=0, atol=0)


def interrupting_at(step):
    return acting_at(step, lambda *_: signal.raise_signal(signal.SIGINT))


class Slope(Bigrams):
    """Two numbers whose gradient is always (3, 4), and whose validation loss is the first one's size."""

    def __init__(self, settings, vocabulary):
        super().__init__(settings, vocabulary)
        self.table = torch.nn.Parameter(torch.ones(2))

    def forward(self, batch, coverage_weight=0.0):
        return {"loss": self.table @ torch.tensor([3.0, 4.0]), "nll": self.table[0].abs()}


def slide(out, **changes):
    plain = {"optimizer": "sgd", "clip": None, "warmup": 0, "decay": 0, "weight_decay": 0, "coverage": False}
    return train(out, model=Slope, **plain | {"learning_rate": 0.1} | changes)


@pytest.mark.parametrize(
    ("changes", "moved"),
    [
        ({}, [0.6, 0.8]),
        ({"clip": 2}, [0.24, 0.32]),
        ({"optimizer": "adamw"}, [0.2, 0.2]),
        (
            {"optimizer": "adagrad", "learning_rate": 0.15},
            [0.15 * g * ((0.1 + g**2) ** -0.5 + (0.1 + 2 * g**2) ** -0.5) for g in (3, 4)],
        ),
        ({"warmup": 3}, [0.3 * 0.75, 0.4 * 0.75]),
        ({"decay": 1}, [0.3 * 1.5, 0.4 * 1.5]),
    ],
    ids=str,
)
def test_two_steps_move_the_weights_as_worked_out_by_hand(tmp_path, changes, moved):
    assert (1 - latest(slide(tmp_path, steps=2, **changes))["model/table"]).tolist() == pytest.approx(
        moved, 1e-5
    )


def test_the_best_weights_are_kept_and_patience_ends_the_run(tmp_path):
    run = slide(tmp_path, steps=20, validations=20, patience=2)
    assert run.history["validation_nll"].tolist() == pytest.approx([0.7, 0.4, 0.1, 0.2, 0.5], 1e-4)
    assert run.model().table[0].item() == pytest.approx(0.1, 1e-4)
    assert not run.interrupted


def test_the_rate_halves_when_validation_gets_no_better(tmp_path):
    history = slide(tmp_path, steps=6, validations=6, halve=True).history
    assert history["learning_rate"].tolist() == [0.1, 0.1, 0.1, 0.1, 0.05, 0.025]


def test_the_papers_preset_has_the_papers_settings():
    paper = {"optimizer": "adagrad", "learning_rate": 0.15, "accumulator": 0.1, "clip": 2, "batch": 16}
    paper |= {"vocabulary": 50_000, "source_length": 400, "target_length": 100, "beam": 4, "min_length": 35}
    paper |= {"embedding": 128, "hidden": 256, "dropout": 0, "weight_decay": 0, "coverage_weight": 1}
    assert preset("pointer-paper").flat().items() >= paper.items()


def test_lengths_grow_and_then_coverage_starts(unbroken):
    history = unbroken.history
    assert history["step"].tolist() == list(range(1, 13))
    assert history["source_length"].tolist() == [15] * 4 + [30] * 8
    assert (history["coverage_weight"] > 0).tolist() == [False] * 8 + [True] * 4
    assert not unbroken.model(before_coverage=True).w.any()
    assert unbroken.model().w.all()
    assert len(unbroken.plot().axes) == 3


def test_a_model_learns_to_copy_words_it_has_never_seen(tmp_path):
    draw = random.Random(0)
    names = ["".join(draw.choices("bcdfghjk", k=8)) for _ in range(300)]
    pairs = [(f"{'so ' * draw.randrange(5)}we met {name} there", f"{name} came") for name in names]
    run = train(
        tmp_path,
        pd.DataFrame(pairs, columns=["article", "summary"]),
        steps=50,
        vocabulary=9,
        learning_rate=0.03,
        batch=8,
        min_length=0,
    )
    assert summlab.load(run).summarize("so so we met zanzibar there").trace.output == ["zanzibar", "came"]


def test_the_seed_decides_the_run(unbroken, tmp_path):
    assert_identical(train(tmp_path / "same"), unbroken)
    assert not tensors(train(tmp_path / "other", seed=1))["v"].equal(tensors(unbroken)["v"])


def test_a_budget_in_minutes_ends_with_the_first_step_past_it(tmp_path):
    minutes = train(tmp_path, steps=None, minutes=0.004).history["minutes"].unique()
    assert minutes[-1] >= 0.004 > max(minutes[:-1], default=0)


def test_an_epoch_has_each_pair_once_and_the_next_has_another_order():
    data = Tokenised.of(summlab.load_corpus("sample-news"), "train", 30)[:24]
    batches = Batches(data, 4, seed=0)
    epochs = [[index for step in range(first, first + 6) for index in batches.at(step)] for first in (0, 6)]
    assert sorted(epochs[0]) == sorted(epochs[1]) == list(range(24))
    assert epochs[0] != epochs[1]
    assert Batches(data, 4, seed=0).at(7) == epochs[1][4:8]


@pytest.mark.slow
def test_resuming_after_a_kill_gives_identical_weights(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SUMMLAB_PLAIN", "1")  # earlier tests may have given only this process the kernels
    unbroken = train(tmp_path_factory.mktemp("unbroken"))
    assert script(tmp_path, kill_at=8).returncode == -signal.SIGKILL
    assert summlab.load_run(tmp_path).history["step"].max() == 6
    resumed = train(tmp_path, model=acting_at(99, None), resume=True)
    assert_identical(resumed, unbroken)
    pd.testing.assert_frame_equal(*(run.history.drop(columns="minutes") for run in (resumed, unbroken)))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_an_interrupt_keeps_the_run_and_resuming_gives_identical_weights(tmp_path, optimizer):
    handler, folder = signal.getsignal(signal.SIGINT), tmp_path / "broken"
    for steps, reached in [(1, 1), (7, 8), (2, 10)]:
        run = train(folder, optimizer=optimizer, model=interrupting_at(steps), resume=True)
        assert (run.interrupted, run.history["step"].max()) == (True, reached)
        assert summlab.load(run).summarize("The council met.").trace.output
    assert signal.getsignal(signal.SIGINT) is handler
    resumed = train(folder, optimizer=optimizer, model=acting_at(99, None), resume=True)
    assert_identical(resumed, train(tmp_path / "unbroken", optimizer=optimizer))


def test_resuming_a_finished_run_changes_nothing_unless_the_budget_grows(unbroken, copied):
    assert_identical(train(copied, resume=True), unbroken)
    longer = train(copied, resume=True, steps=40, validations=4)
    assert longer.history["step"].tolist() == list(range(1, 41))
    assert longer.history["coverage_weight"].iloc[-1] > 0
    assert not tensors(longer, "before-coverage")["v"].equal(tensors(unbroken, "before-coverage")["v"])


def test_a_loss_that_is_not_finite_never_replaces_good_weights(tmp_path):
    def spoil(model, losses):
        before.update({} if before else contents(tmp_path))
        model.v.data.fill_(torch.nan)

    before = {}
    with pytest.raises(SummlabError, match=r"not finite.*learning_rate"):
        train(tmp_path, model=acting_at(5, spoil))
    assert "weights.safetensors" in before
    assert contents(tmp_path) == before


def test_one_bad_batch_is_skipped(tmp_path):
    def spoil(model, losses):
        losses["loss"] = losses["loss"] * (torch.inf if model.steps == 5 else 1)

    run = train(tmp_path, model=acting_at(5, spoil))
    assert run.history["step"].max() == 12
    assert all(weights.isfinite().all() for weights in latest(run).values())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "already holds a run"),
        ({"resume": True, "overwrite": True}, "not both"),
        ({"resume": True, "hidden": 9}, "hidden=8.*cannot make it 9"),
        ({"resume": True, "data": "sample-wiki"}, "other data"),
        ({"overwrite": True, "data": "no-such-corpus"}, "no-such-corpus"),
        ({"overwrite": True, "hiden": 9}, "did you mean 'hidden'"),
        ({"overwrite": True, "steps": 0}, "steps is 0"),
        ({"overwrite": True, "device": "abacus"}, "no device 'abacus'"),
    ],
    ids=str,
)
def test_a_refusal_leaves_the_run_as_it_was(unbroken, copied, changes, message):
    with pytest.raises(SummlabError, match=message):
        train(copied, **changes)
    assert contents(copied) == contents(unbroken)


@pytest.mark.parametrize("lost", ["run.json", "checkpoint.safetensors"])
def test_resuming_without_one_of_its_files_never_starts_again_over_the_weights(copied, lost):
    (copied / lost).unlink()
    before = contents(copied)
    with pytest.raises(SummlabError):
        train(copied, resume=True)
    assert contents(copied) == before


def test_overwriting_replaces_the_run_and_nothing_else(copied):
    (copied / "notes.txt").write_text("mine")
    run = train(copied, overwrite=True, steps=2, coverage=False)
    assert run.history["step"].tolist() == [1, 2]
    assert "before-coverage.safetensors" not in contents(copied)
    assert (copied / "notes.txt").read_text() == "mine"


def test_a_second_run_in_the_same_folder_is_refused(unbroken, tmp_path):
    def intrude(model, losses):
        for how in ("resume", "overwrite"):
            with pytest.raises(SummlabError, match="Another process is training"):
                train(tmp_path, **{how: True})
        refused.append(model.steps)

    refused = []
    assert_identical(train(tmp_path, model=acting_at(11, intrude)), unbroken)
    assert refused == [11, 12]


def test_a_truncated_checkpoint_names_a_way_on_that_works(copied, tmp_path):
    path = copied / "checkpoint.safetensors"
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(SummlabError, match=r"checkpoint\.safetensors is damaged.*start_from"):
        train(copied, resume=True)
    assert len(train(tmp_path / "next", start_from=copied, steps=2).history) == 2


def test_a_full_disk_keeps_the_last_checkpoint(unbroken, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    filling = acting_at(5, lambda *_: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1])))
    try:
        with pytest.raises(OSError, match="too large"):
            train(tmp_path, model=filling)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.glob(".partial*"))
    assert summlab.load_run(tmp_path).history["step"].max() == 3
    assert_identical(train(tmp_path, model=acting_at(99, None), resume=True), unbroken)


@pytest.mark.parametrize("name", ["run.json", "vocabulary.json", "weights.safetensors", "history.csv"])
def test_a_damaged_run_is_refused_in_one_line_or_still_works(copied, name):
    draw, whole, refused = random.Random(0), (copied / name).read_bytes(), 0
    for _ in range(120 if name == "run.json" else 30):
        damage = damaged_json if name.endswith(".json") and draw.random() < 0.8 else damaged_bytes
        (copied / name).write_bytes(damage(whole, draw))
        try:
            assert summlab.load_run(copied).history is not None
            assert summlab.load(copied).summarize("The council met.", max_length=3).trace.source
        except SummlabError as error:
            assert "\n" not in str(error)
            refused += 1
    assert refused


@pytest.mark.parametrize("name", ["run.json", "vocabulary.json"])
def test_a_newer_format_is_refused_by_name(copied, name):
    (copied / name).write_text(json.dumps(json.loads((copied / name).read_text()) | {"version": 9}))
    with pytest.raises(SummlabError, match=f"{name} has .* format 9.*upgrade"):
        summlab.load(copied)


@pytest.mark.parametrize("stored", sorted(FORMATS.glob("run-*")), ids=lambda path: path.name)
def test_each_run_format_opens_scores_as_it_did_and_resumes(tmp_path, stored):
    folder = shutil.copytree(stored / "run", tmp_path / "run")
    then = json.loads((stored / "followed.json").read_text())
    trace = summlab.load(folder).follow(then["article"], then["reference"]).trace
    assert trace.log_prob.tolist() == pytest.approx(then["log_prob"], abs=1e-4)
    resumed = summlab.train(FORMATS / "run-1/pairs.csv", out=folder, resume=True, steps=6, progress=False)
    assert resumed.history["step"].tolist() == [1, 2, 3, 4, 5, 6]


def test_token_cache_format_1_opens():
    data = Tokenised(FORMATS / "tokens-1")
    assert list(data) == [
        Example(["go", "on", ".", "go"], [0, 3], ["go"]),
        Example(["zoë"], [0], ["on", "!"]),
    ]
    assert data.counts == {"go": 3, "on": 2, ".": 1, "zoë": 1, "!": 1}


def test_the_token_cache_holds_the_pairs_and_follows_content_and_settings(tmp_path):
    frame = summlab.load_corpus("sample-news").train[["article", "summary"]]

    def cached(frame, length):
        frame.to_csv(tmp_path / "train.csv", index=False)
        return Tokenised.of(summlab.load_corpus(tmp_path), "train", length)

    data = cached(frame, 40)
    for example, article, summary in zip(data, frame["article"], frame["summary"], strict=True):
        source = tokenize(article, 40)
        assert example == Example(source.words, source.sentence_starts, summary_words(summary))
    assert cached(frame, 40).folder == data.folder
    assert len({data.folder, cached(frame, 41).folder, cached(frame[1:], 40).folder}) == 3
    for name, size in [("tokens.bin", 40), ("lengths.bin", 24)]:
        (data.folder / name).write_bytes((data.folder / name).read_bytes()[:size])
        with pytest.raises(SummlabError, match="delete that folder"):
            cached(frame, 40)


def test_fine_tuning_starts_from_the_runs_weights_words_and_settings(unbroken, tmp_path):
    before, options = contents(unbroken), {"start_from": unbroken, "steps": 2, "progress": False}
    still = summlab.train("sample-wiki", out=tmp_path / "still", learning_rate=0, **options)
    assert_close(tensors(still), tensors(unbroken), rtol=0, atol=0)
    assert still.vocabulary.words == unbroken.vocabulary.words
    tuned = summlab.train("sample-wiki", out=tmp_path / "tuned", **options)
    assert not tensors(tuned)["v"].equal(tensors(unbroken)["v"])
    with pytest.raises(SummlabError, match="does not fit"):
        summlab.train("sample-wiki", out=tmp_path / "wider", hidden=9, **options)
    with pytest.raises(SummlabError, match="the run to start from"):
        summlab.train("sample-wiki", out=unbroken, overwrite=True, **options)
    assert contents(unbroken) == before


def test_a_model_of_ones_own_gets_the_trainer_the_search_and_the_views(tmp_path):
    pairs = pd.DataFrame(
        {"article": [f"Report {number}" for number in range(20)], "summary": "all is well ."}
    )
    train(tmp_path, pairs, model=Bigrams, learning_rate=0.5)
    summary = summlab.load(tmp_path, model=Bigrams).summarize("Any report on the day at all")
    assert str(summary) == "All is well."
    assert "All is well" in summary.to_html()
    with pytest.raises(SummlabError, match="pass model=Bigrams"):
        summlab.load(tmp_path)


def test_an_export_is_small_close_and_has_its_own_decoding(unbroken, tmp_path):
    exported = unbroken.export(tmp_path / "small", beam=2)
    assert isinstance(exported.model(), PointerGenerator)
    assert_close(exported.model().state_dict(), unbroken.model().state_dict(), rtol=1e-3, atol=1e-4)
    assert sum(map(len, contents(exported).values())) < sum(map(len, contents(unbroken).values())) / 4
    assert summlab.load(exported).decoding.beam == 2
    with pytest.raises(SummlabError, match="would spoil"):
        unbroken.export(unbroken.folder)


@pytest.mark.slow
def test_two_processes_equal_one_with_the_doubled_batch_and_only_one_writes(tmp_path):
    # What `accelerate launch --multi_gpu` calls, but here it finds a free port itself.
    launcher = "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"
    settings = {"optimizer": "sgd", "learning_rate": 0.3, "dropout": 0}
    done = script(tmp_path / "two", *launcher, batch=2, **settings)
    assert done.returncode == 0, done.stderr
    assert set(done.stdout.splitlines()) == {"written by 0"}
    two, one = summlab.load_run(tmp_path / "two"), train(tmp_path / "one", batch=4, **settings)
    assert two.provenance["processes"] == 2
    assert_close(latest(two), latest(one), rtol=1e-4, atol=1e-5)
    pd.testing.assert_frame_equal(*(run.history.drop(columns="minutes") for run in (two, one)), rtol=1e-3)


FROM_A_NOTEBOOK = """
import socket, sys
from accelerate import notebook_launcher
import summlab

def work():
    summlab.train("sample-news", "pointer-tiny", out=sys.argv[1], steps=3, batch=2, device="cpu")

with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]
notebook_launcher(work, num_processes=2, use_port=str(port))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the launcher forks")
@pytest.mark.slow
def test_accelerates_notebook_launcher_trains_in_two_processes(tmp_path):
    done = subprocess.run([sys.executable, "-c", FROM_A_NOTEBOOK, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    run = summlab.load_run(tmp_path)
    assert (run.provenance["processes"], run.history["pairs"].iloc[-1]) == (2, 3 * 2 * 2)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_run_moves_between_cuda_and_the_cpu(tmp_path, optimizer):
    train(tmp_path, device="cuda", optimizer=optimizer, model=interrupting_at(4))
    train(tmp_path, device="cpu", optimizer=optimizer, model=interrupting_at(2), resume=True)
    run = train(
        tmp_path,
        device="cuda",
        optimizer=optimizer,
        precision="fastest",
        model=acting_at(99, None),
        resume=True,
    )
    scores = [
        summlab.load(run, device=at).follow("The council met.", "It met.").trace.score
        for at in ("cpu", "cuda")
    ]
    assert scores[0] == pytest.approx(scores[1], abs=1e-2)


def test_the_curves_shade_each_coverage_phase_from_its_first_step():
    history = pd.DataFrame(
        {"step": [10, 20, 30, 40, 50, 60], "coverage_weight": [0, 0.5, 0, 0, 0.1, 0.5], "nll": 1}
    )
    shaded = [(box.get_x(), box.get_x() + box.get_width()) for box in curves(history).axes[0].patches]
    assert shaded == [(10, 20), (40, 60)]
