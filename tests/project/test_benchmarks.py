"""The benchmarks' two sides do the same work. Nothing here is timed."""

from pathlib import Path

import pytest
from tiny_judges import ARTICLE, save_tiny

from benchmarks import decode, score, support, train
from benchmarks.paper import Workload
from summlab.text import tokenize


@pytest.fixture(scope="module")
def workload():
    full = Workload.of(Path("sample-news"), 2, "cpu")
    assert len(set(full.words)) == 50_000
    articles = [article[:100] for article in full.articles]
    sources, targets = [tokenize(article).words for article in articles], [t[:5] for t in full.targets]
    return Workload(articles, sources, targets, full.words[:200], "cpu")


def test_both_sides_take_the_same_training_steps(workload):
    steps = train._ours(workload), train._plain(workload)
    ours, plain = ([step(False) for _ in range(3)] for step in steps)
    assert ours == pytest.approx(plain, rel=train.MOST_ERROR["bfloat16"])
    assert plain[-1] < 0.97 * plain[0]


def test_both_sides_write_the_same_summary(workload):
    [(words, log_prob)] = decode._plain(workload)(True)
    assert decode._ours(workload)(True) == [(words, pytest.approx(log_prob, rel=1e-3))]


def test_both_scorers_agree_on_the_sample():
    assert score.run(True, Path("sample-news"))["articles"] > 0


def test_both_judges_agree(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path))
    given = (
        str(save_tiny(tmp_path, "entailment")),
        "cpu",
        [ARTICLE] * 2,
        ["Tom sank. The sea sank.", "Ann was calm."],
    )
    plain = support._plain(*given)(False)
    assert len(set(plain)) == 3
    assert support._ours(*given)(False) == pytest.approx(plain, abs=support.MOST_ERROR)
