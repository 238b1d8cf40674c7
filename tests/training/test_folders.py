"""Training loses no file, and opens no damaged one."""

import resource
import shutil
from pathlib import Path

import pytest
from safetensors.torch import save
from small_runs import latest, tensors, train

import summlab
from summlab import SummlabError


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.name != ".lock"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("run"), steps=3)


@pytest.mark.parametrize("name", ["history.csv", "vocabulary.json", "run.json", "weights.safetensors"])
@pytest.mark.parametrize("how", ["resume", "overwrite", "export"])
def test_a_users_file_is_refused(run, tmp_path, name, how):
    (tmp_path / name).write_text("mine")
    with pytest.raises(SummlabError, match=name):
        run.export(tmp_path) if how == "export" else train(tmp_path, **{how: True})
    assert contents(tmp_path) == {name: b"mine"}


def test_an_overwritten_run_stands_until_the_next_has_a_checkpoint(run, tmp_path):
    folder = shutil.copytree(run, tmp_path / "run")
    with pytest.raises(SummlabError, match="untouched"):
        train(folder, overwrite=True, steps=40, validations=1, learning_rate=1e30, optimizer="sgd", clip=None)
    assert contents(folder) == contents(run)
    train(folder, overwrite=True, steps=2, coverage=False)
    fresh = train(tmp_path / "fresh", steps=2, coverage=False)
    assert contents(folder).keys() == contents(fresh).keys()
    assert all(value.equal(tensors(fresh)[name]) for name, value in tensors(folder).items())


def test_resuming_with_other_validation_data_is_refused(tmp_path):
    news, columns = summlab.load_corpus("sample-news"), ["article", "summary"]
    news.train[columns].to_csv(tmp_path / "train.csv", index=False)
    news.validation[columns].to_csv(tmp_path / "validation.csv", index=False)
    before = contents(train(tmp_path / "run", tmp_path, steps=2))
    news.test[columns].to_csv(tmp_path / "validation.csv", index=False)
    with pytest.raises(SummlabError, match="validated on other data"):
        train(tmp_path / "run", tmp_path, steps=4, resume=True)
    assert contents(tmp_path / "run") == before


@pytest.mark.parametrize(("version", "spoilt"), [(1, 0.5), (2, 0.5), (2, 0)])
def test_damaged_weights_are_refused(run, tmp_path, version, spoilt):
    folder = shutil.copytree(run, tmp_path / "run")
    path = folder / "weights.safetensors"
    if version == 1:
        path.write_bytes(save(tensors(run), {"notes": "null"}))
        summlab.load(folder)
    data = path.read_bytes()
    size = int(len(data) * spoilt)
    path.write_bytes(data[:-size] + bytes(size) if size else data[:-9] + bytes([data[-9] ^ 1]) + data[-8:])
    with pytest.raises(SummlabError, match=r"weights\.safetensors is damaged"):
        summlab.load(folder)


def test_a_run_without_its_history_is_exported(run, tmp_path):
    (run.export(tmp_path / "first").folder / "history.csv").unlink()
    assert summlab.load_run(tmp_path / "first").export(tmp_path / "second").history.empty


def test_accumulated_batches_train_as_one_large_one(tmp_path):
    same = {"dropout": 0, "steps": 4, "optimizer": "sgd", "learning_rate": 0.5}
    large, small = (latest(train(tmp_path / str(batch), batch=batch, **same)) for batch in (6, 2))
    summed = train(tmp_path / "summed", batch=2, accumulate=3, **same)
    assert all(value.allclose(large[name], atol=1e-5) for name, value in latest(summed).items())
    assert not all(value.allclose(large[name], atol=1e-3) for name, value in small.items())
    assert summed.history["pairs"].iloc[-1] == 24


def test_a_tokenizer_that_cannot_be_written_is_one_line(tmp_path):
    pytest.importorskip("transformers")
    stored = Path(__file__).parents[1] / "fixtures/formats/pretrained-run-3/run"
    run, limits = summlab.load_run(stored), resource.getrlimit(resource.RLIMIT_FSIZE)
    run.model()
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        with pytest.raises((SummlabError, OSError), match=r"^.*too large.*\Z"):
            run.export(tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
