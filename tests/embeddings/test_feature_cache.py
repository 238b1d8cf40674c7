"""The feature cache gives what live embedding gives, whatever happened while it was filled."""

import json
import logging
import multiprocessing
import random
import resource
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
import torch
from torch.testing import assert_close

from summlab import SummlabError, load_corpus, load_embedder
from summlab.embeddings import BiLM, BiLMOptions, Embedder, FeatureCache
from summlab.embeddings import cache as caching
from summlab.text import tokenize

FIXTURE = Path(__file__).parents[1] / "fixtures/formats/features-1"
WORDS = ["ferry", "harbour", "left", "storm", "the", "café", "council", "late", "東", "voted"]


class Arithmetic(Embedder):
    """Vectors that can be worked out from the sentence, and a count of the tokens it was asked for."""

    name, layers, width, precision, fingerprint = "arithmetic", 2, 3, "float32", "a" * 32
    device, asked = torch.device("cpu"), 0

    def to(self, device):
        return self

    def _embed(self, sentences):
        self.asked += sum(map(len, sentences))
        rows = [
            [[ord(word[0]) % 256, at, len(words)] for at, word in enumerate(words)] for words in sentences
        ]
        return [torch.tensor([row, row]) * torch.tensor([1.0, -0.5])[:, None, None] for row in rows]


def split(text, limit=400):
    tokens = tokenize(text, limit)
    return [tokens.words[part] for part in tokens.sentences]


def live(embedder, articles):
    return [torch.cat(embedder.embed(article), 1) for article in articles]


def uncached(cache, articles):
    """How many tokens had to be embedded live, once every vector is seen to be right."""
    embedder = Arithmetic()
    assert_close(cache.features(embedder, articles), live(Arithmetic(), articles), atol=0, rtol=0)
    return embedder.asked


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    chance, folder = random.Random(0), tmp_path_factory.mktemp("corpus")
    for name, count in (("train", 40), ("validation", 5), ("test", 5)):
        sentences = [" ".join(chance.choices(WORDS, k=chance.randint(7, 15))) + "." for _ in range(4 * count)]
        articles = [" ".join(map(str.capitalize, sentences[at::count])) for at in range(count)]
        pd.DataFrame({"article": articles, "summary": "Short."}).to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def articles(data):
    corpus = load_corpus(data)
    return [split(text) for text in [*corpus.train.article, *corpus.validation.article]]


@pytest.fixture(scope="module")
def tokens(articles):
    return sum(len(words) for article in articles for words in article)


@pytest.fixture(scope="module")
def elmo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elmo")
    torch.manual_seed(0)
    BiLM(BiLMOptions(projection=8, cells=16, filters=((2, 8),))).write(folder)
    return load_embedder(folder, device="cpu")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_ARTICLES_A_WRITE", 2)
    return FeatureCache(tmp_path / "my cache?#%")


@pytest.mark.parametrize("limit", [0, 10, 40])
@pytest.mark.slow
def test_absent_partial_and_full_caches_agree_to_half_precision(cache, elmo, data, limit):
    if limit:
        cache.fill(elmo, data, limit=limit)
    before = cache.contents()
    for source_length in (400, 20):
        articles = [split(text, source_length) for text in load_corpus(data).train.article]
        assert_close(cache.features(elmo, articles), live(elmo, articles), atol=1e-5, rtol=2**-11)
    assert cache.contents() == before


def test_only_what_is_missing_is_embedded(cache, data, articles, tokens):
    assert uncached(cache, articles) == tokens
    assert cache.fill(Arithmetic(), data).tokens == tokens
    assert uncached(cache, articles) == 0
    first, second = articles[0][:2]
    assert uncached(cache, [[first, second[:3]]]) == 3
    assert uncached(cache, [split(load_corpus(data).test.article[0])]) > 0
    again = Arithmetic()
    assert (cache.fill(again, data).tokens, again.asked) == (tokens, 0)


def test_tokens_are_not_confused_with_their_joined_text(cache, data, articles):
    cache.fill(Arithmetic(), data, limit=1)
    assert uncached(cache, [[[" ".join(articles[0][0])]]]) == 1


def test_empty_articles_and_unsplit_text(cache):
    assert cache.features(Arithmetic(), []) == []
    assert [found.shape for found in cache.features(Arithmetic(), [[], [[]]])] == [(2, 0, 3)] * 2
    with pytest.raises(SummlabError, match="list of sentences"):
        cache.features(Arithmetic(), [["one", "sentence"]])


def test_other_weights_or_precision_share_nothing(cache, data, articles, tokens):
    for change in ({"fingerprint": "b" * 32}, {"precision": "bfloat16"}):
        other = Arithmetic()
        vars(other).update(change)
        cache.fill(other, data)
    assert uncached(cache, articles) == tokens


def test_size_and_time_come_first_and_the_size_is_right(cache, elmo, data, tokens, caplog, monkeypatch):
    monkeypatch.setattr(caching, "_SAMPLED_ARTICLES", 20)
    plan = cache.estimate(elmo, data)
    assert not cache.folder.exists()
    assert (plan.articles, plan.tokens) == (45, pytest.approx(tokens, rel=0.1))
    with caplog.at_level(logging.INFO, "summlab"):
        assert cache.fill(elmo, data).size == pytest.approx(plan.size, rel=0.15)
    assert f"{caching.readable_size(plan.size)} to write, in about" in caplog.text
    assert cache.estimate(elmo, data).size == 0


def test_the_budget_is_kept_and_can_be_raised(cache, elmo, data, tokens, caplog):
    for _ in range(2):
        held = cache.fill(elmo, data, budget_gb=1e-4)
        assert 90_000 < sum(path.stat().st_size for path in held.folder.iterdir()) <= 100_000
    assert "Stopped at the budget" in caplog.text
    assert cache.fill(elmo, data).tokens == tokens


@pytest.mark.parametrize("wrong", [{"budget_gb": 0}, {"limit": 0}, {"source_length": 0}, {"split": "tran"}])
def test_mistaken_arguments(cache, data, wrong):
    with pytest.raises(SummlabError, match=r"give|did you mean 'train'"):
        cache.fill(Arithmetic(), data, **wrong)


def fill_in_small_steps(folder, data, begun):
    caching._ARTICLES_A_WRITE, create = 1, caching.Store.create
    caching.Store.create = lambda store: (create(store), begun.set())
    FeatureCache(folder).fill(Arithmetic(), data)


@pytest.fixture(scope="module")
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["summlab.embeddings", "summlab.corpora", "pytest"])
    return context


@pytest.mark.slow
def test_twenty_kills_lose_nothing_that_was_written(cache, data, articles, tokens, processes):
    chance, held = random.Random(0), [0]
    for _ in range(20):
        begun = processes.Event()
        writer = processes.Process(target=fill_in_small_steps, args=(cache.folder, data, begun))
        writer.start()
        assert begun.wait(120)
        time.sleep(chance.uniform(0, 0.03))
        writer.kill()
        writer.join()
        held.append(cache.contents()[0].tokens)
        assert uncached(cache, articles) == tokens - held[-1]
    assert held == sorted(held)
    assert cache.fill(Arithmetic(), data).tokens == tokens
    assert uncached(cache, articles) == 0


def test_two_writers_store_each_sentence_once(cache, data, articles, tokens):
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(cache.fill, Arithmetic(), data) for _ in range(2)]
        while not all(writer.done() for writer in writers):
            uncached(cache, articles)
    assert [writer.result().tokens for writer in writers] == [tokens] * 2
    assert (writers[0].result().folder / "vectors.f16").stat().st_size == tokens * 2 * 3 * 2
    assert uncached(cache, articles) == 0


@pytest.mark.parametrize("room", [100, 9_000, 20_000])
def test_a_full_disk_keeps_what_was_written(cache, data, articles, tokens, room):
    """A limit on file size fails writes as a full disk does: here of the index, and of the vectors."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(SummlabError, match="so far is kept; free some space"):
            cache.fill(Arithmetic(), data)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    kept = sum(held.tokens for held in cache.contents())
    assert uncached(cache, articles) == tokens - kept
    assert kept > 0 or room < 20_000
    assert cache.fill(Arithmetic(), data).tokens == tokens
    assert uncached(cache, articles) == 0


@pytest.mark.parametrize("kept_bytes", [0, 5001])
def test_vectors_lost_from_a_short_file_are_embedded_again(cache, data, articles, tokens, kept_bytes):
    path = cache.fill(Arithmetic(), data).folder / "vectors.f16"
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert uncached(cache, articles) >= tokens - kept_bytes // 12
    cache.fill(Arithmetic(), data, split="test")
    cache.fill(Arithmetic(), data)
    assert uncached(cache, articles) == 0


def test_a_damaged_index_says_how_to_mend_it(cache, data, articles, tokens):
    (cache.fill(Arithmetic(), data).folder / "index.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(SummlabError, match=r"damaged.*summlab cache --clear"):
        cache.features(Arithmetic(), articles)
    cache.clear()
    assert uncached(cache, articles) == tokens


def test_clearing_removes_only_what_was_named(cache, elmo, data):
    sizes = [cache.fill(embedder, data, limit=2).size for embedder in (elmo, Arithmetic())]
    (cache.folder / "my-notes").mkdir()
    assert cache.clear(elmo) >= sizes[0]
    assert [held.embedder for held in cache.contents()] == ["arithmetic"]
    assert cache.clear() >= sizes[1]
    assert [path.name for path in cache.folder.iterdir()] == ["my-notes"]


def test_format_1_opens_and_a_newer_one_is_refused(tmp_path):
    cache = FeatureCache(shutil.copytree(FIXTURE, tmp_path / "copy"))
    assert uncached(cache, [[["the", "café", "shut", "."], ["storm", "!"]]]) == 0
    record = cache.contents()[0].folder / "features.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"version": 2}))
    for use in (cache.contents, lambda: cache.fill(Arithmetic(), "sample-news", limit=1)):
        with pytest.raises(SummlabError, match=r"features format 2.*upgrade summlab"):
            use()


def test_the_command(elmo, data, tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from summlab.cli import app

    def run(*arguments):
        return CliRunner().invoke(app, ["cache", *map(str, arguments)], catch_exceptions=False).stdout

    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path))
    chosen = ["--data", data, "--embedder", elmo.name, "--split", "test", "--limit", 3, "--source-length", 7]
    assert "3 articles, about 21 tokens" in run(*chosen, "--estimate")
    assert "Nothing is cached" in run("--list")
    filled = run(*chosen)
    assert f"{elmo.name} (float32): 3 sentences, 21 tokens" in filled
    assert run("--list") == filled
    assert "Freed" in run("--clear", "--embedder", elmo.name)
    assert "Nothing is cached" in run("--list")
    with pytest.raises(SummlabError, match="leave out --split"):
        run("--clear", "--split", "test")
    for arguments in ([], ["--list", "--clear"], [*chosen, "--clear"]):
        with pytest.raises(SummlabError, match="Give one of --data"):
            run(*arguments)


def test_clearing_leaves_the_users_files(cache, data):
    folder = cache.fill(Arithmetic(), data).folder
    (folder / "notes.txt").write_text("mine")
    cache.clear()
    assert ([path.name for path in folder.iterdir()], cache.contents()) == (["notes.txt"], [])


def test_vectors_that_were_zeroed_are_embedded_again(cache, data):
    path = cache.fill(Arithmetic(), data).folder / "vectors.f16"
    path.write_bytes(bytes(path.stat().st_size))
    assert uncached(cache, [split(text) for text in load_corpus(data).train["article"]]) > 0


def test_a_cache_that_cannot_be_made_stops_only_filling(data, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "file/cache"))
    cache = FeatureCache()
    assert uncached(cache, [[["ferry", "left"]]]) == 2
    assert (cache.contents(), cache.clear()) == ([], 0)
    with pytest.raises(SummlabError, match=r"Cannot write.*SUMMLAB_CACHE"):
        cache.fill(Arithmetic(), data)
