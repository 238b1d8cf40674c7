"""An evaluation goes on after an interruption, and is shared between processes."""

import json
import subprocess
import sys

import pandas as pd
import pytest

import summlab
from summlab.base.folders import work_dir

TEST = summlab.load_corpus("sample-news").test.head(5)
BRIEF = {"progress": False, "splicing": "free", "beam": 2, "min_length": 5, "max_length": 12}


def counted(monkeypatch, stop_after=None):
    """`news`, an article at a time, and the batches that it has read."""
    model, read = summlab.load("news"), []
    encode = model.model.encode

    def counting(batch):
        if len(read) == stop_after:
            raise KeyboardInterrupt
        read.append(batch)
        return encode(batch)

    monkeypatch.setattr(model.model, "articles_at_once", lambda *_: 1)
    monkeypatch.setattr(model.model, "encode", counting)
    return model, read


def test_only_what_is_missing_is_decoded_again_and_only_for_the_same_job(monkeypatch, tmp_path):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
    whole = summlab.evaluate(counted(monkeypatch)[0], TEST, **BRIEF)
    whole.save(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        summlab.evaluate(counted(monkeypatch, stop_after=3)[0], TEST, **BRIEF)
    (kept,) = work_dir("evaluations").glob("*/0.jsonl")
    kept.write_bytes(kept.read_bytes()[:-9])  # as a kill might leave it

    model, read = counted(monkeypatch)
    summlab.evaluate(model, TEST, **BRIEF | {"beam": 3})
    model.model.v.data += 1
    summlab.evaluate(model, TEST, **BRIEF)
    assert len(read) == 10

    model, read = counted(monkeypatch)
    pd.testing.assert_frame_equal(summlab.evaluate(model, TEST, **BRIEF).examples, whole.examples)
    unsaved = summlab.evaluate(model, TEST, **BRIEF)
    assert len(read) == 3 and kept.exists()
    unsaved.save(tmp_path / "again")
    assert not kept.parent.exists()


@pytest.mark.slow
def test_two_processes_give_the_scores_of_one_and_print_them_once(cli, tmp_path):
    launcher = "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"
    (tmp_path / "mine.py").write_text("def size(output, article):\n    return len(output) / len(article)\n")
    command = "evaluate", "--data", "sample-news", "--model", "news", "--limit", "5", "--json"
    command += "--device", "cpu", "--metric", "mine.py:size"
    two = subprocess.run(
        [sys.executable, *launcher, "-m", "summlab", *command, "--save", "two"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert two.returncode == 0, two.stderr
    assert json.loads(two.stdout) == json.loads(cli(*command, "--save", "one", cwd=tmp_path).stdout)
    saved = (summlab.load_results(tmp_path / name).examples for name in ("one", "two"))
    pd.testing.assert_frame_equal(*saved, rtol=1e-3)
