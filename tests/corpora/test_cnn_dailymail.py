"""The Hub, stories and See et al.'s chunks."""

import hashlib
import os
import random
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from huggingface_hub import constants

from summlab import SummlabError, load_corpus

PREFIX = "/datasets/abisee/cnn_dailymail/resolve/main/3.0.0/"
SHARDS = [
    *(f"train-0000{number}-of-00003.parquet" for number in range(3)),
    "validation-00000-of-00001.parquet",
    "test-00000-of-00001.parquet",
]


class Hub(BaseHTTPRequestHandler):
    """The Hub's `resolve` route. A shard named in the server's `cut` stops half way."""

    def do_HEAD(self):
        name = self.path.removeprefix(PREFIX)
        self.server.asked.append(name)
        if name not in SHARDS:
            return self.send_error(404)
        body = pd.DataFrame([{"article": f"In {name}.", "highlights": "A .\nB .", "id": name}]).to_parquet()
        self.send_response(200)
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if name in self.server.cut else body)

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A Hub on the loopback address, to which this process and its children send every request."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked, server.cut = [], set()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setenv("HF_ENDPOINT", endpoint)
    switches = {
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
    }
    for name, value in switches.items():
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv(name, str(int(value)))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(time, "sleep", lambda _: None)  # between the library's retries
    yield server
    server.shutdown()
    server.server_close()


def test_only_the_splits_used_are_fetched_and_only_once(hub):
    corpus = load_corpus("cnn_dailymail")
    assert corpus.splits == ("train", "validation", "test")
    assert hub.asked == []
    assert corpus.test.to_numpy().tolist() == [[SHARDS[4], f"In {SHARDS[4]}.", "A .\nB ."]]
    assert set(hub.asked) == {SHARDS[4]}
    hub.asked.clear()
    assert load_corpus("cnn_dailymail").test.equals(corpus.test)
    assert hub.asked == []


def test_offline_what_was_fetched_still_reads(hub):
    fingerprint = load_corpus("cnn_dailymail").fingerprint("test")
    hub.shutdown()
    hub.server_close()
    corpus = load_corpus("cnn_dailymail")
    assert (len(corpus.test), corpus.fingerprint("test")) == (1, fingerprint)
    with pytest.raises(SummlabError, match=r"^Cannot download 3.0.0/train-.* when online"):
        corpus["train"]


def test_a_cut_download_is_never_used_and_whole_shards_are_kept(hub):
    hub.cut = {SHARDS[1]}
    corpus = load_corpus("cnn_dailymail")
    with pytest.raises(SummlabError, match="run again"):
        corpus["train"]
    hub.cut, hub.asked = set(), []
    assert corpus.train.id.tolist() == SHARDS[:3]
    assert set(hub.asked) == set(SHARDS[1:3])


def test_the_command_obeys_hf_endpoint_and_offline_mode(hub, cli):
    assert SHARDS[3] in cli("data", "cnn_dailymail", "--split", "dev", "--json").stdout
    refused = cli("data", "cnn_dailymail", "--split", "test", env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert set(hub.asked) == {SHARDS[3]}


def field(number, value):
    length, varint = len(value), b""
    while length > 127:
        varint, length = varint + bytes([length % 128 + 128]), length // 128
    return bytes([number * 8 + 2]) + varint + bytes([length]) + value


def record(**features):
    entries = [
        field(1, key.encode()) + field(2, field(1, field(1, text.encode()))) for key, text in features.items()
    ]
    example = field(1, b"".join(field(1, entry) for entry in entries))
    return struct.pack("q", len(example)) + example


CHUNK = (
    record(article="the café opened . " * 20, abstract="<s> it opened . </s> <s> at last . </s>")
    + record(abstract="<s> lost . </s>", article="")
    + record(abstract="<s> ferry . </s>", publisher="quay", article="a ferry sailed .")
)
STORY = "A café opened.\n\nAsk @highlight.\n\n@highlight\n\nIt opened\n\n@highlight\n\nAt\nlast\n"


def test_chunks(tmp_path):
    (tmp_path / "chunked").mkdir()
    for name in ("train_000.bin", "val_000.bin", "val_001.bin"):
        (tmp_path / "chunked" / name).write_bytes(CHUNK)
    (tmp_path / "vocab").write_text("the 20\n")
    corpus = load_corpus(tmp_path)
    assert corpus.train.to_numpy().tolist() == [
        ["0", "the café opened . " * 20, "it opened .\nat last ."],
        ["2", "a ferry sailed .", "ferry ."],
    ]
    assert corpus.validation.id.tolist() == ["0", "2", "3", "5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CHUNK[:-1], "record 3 .*cut short"),
        (CHUNK + b"\0\0", "record 4 .*cut short"),
        (struct.pack("q", -1), "record 1 .*passes the limit"),
        (record(article="a"), "record 1 .*lacks an article or an abstract"),
    ],
    ids=["cut", "tail", "huge", "other"],
)
def test_a_damaged_chunk_names_its_record(tmp_path, content, message):
    (tmp_path / "a.bin").write_bytes(content)
    with pytest.raises(SummlabError, match=message):
        load_corpus(tmp_path / "a.bin").statistics()


def test_stories_and_their_official_splits(tmp_path):
    stories = tmp_path / "cnn" / "stories"
    stories.mkdir(parents=True)
    names = {
        split: hashlib.sha1(f"http://news.example/{split}".encode()).hexdigest()
        for split in ("train", "val", "test")
    }
    for name in names.values():
        (stories / f"{name}.story").write_text(STORY, "utf-8")
    (stories / "bodiless.story").write_text("\n\n@highlight\n\nOnly this")
    corpus = load_corpus(tmp_path)
    assert corpus.statistics().loc["whole", ["pairs", "empty"]].tolist() == [3, 1]
    assert corpus.whole.article.iloc[0] == "A café opened.\n\nAsk @highlight."
    assert corpus.whole.summary.iloc[0] == "It opened\nAt last"
    (tmp_path / "url_lists").mkdir()
    for split in names:
        (tmp_path / "url_lists" / f"all_{split}.txt").write_text(f"http://news.example/{split}\n")
    corpus = load_corpus(tmp_path)
    assert [corpus[split].id.item() for split in corpus.splits] == list(names.values())


@pytest.mark.parametrize(
    ("name", "sound"), [("a.bin", CHUNK), ("a.story", STORY.encode())], ids=["bin", "story"]
)
def test_fuzzed_files_give_pairs_or_one_line(tmp_path, name, sound):
    chance, outcomes = random.Random(0), set()
    for _ in range(300):
        damaged = bytearray(sound)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(damaged) + 1)
            damaged[at : at + chance.choice([0, 1, 1, 1, 40])] = chance.randbytes(
                chance.choice([0, 1, 1, 1, 9])
            )
        (tmp_path / name).write_bytes(damaged)
        try:
            pairs = [
                pair for batch in load_corpus(tmp_path / name).batches("whole") for pair in batch.to_pylist()
            ]
            assert all(pair["article"].strip() and pair["summary"].strip() for pair in pairs)
            outcomes.add("read")
        except SummlabError as error:
            assert name in str(error)
            assert "\n" not in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_real_files_agree_with_each_other_and_with_pandas(real_data):
    formats = real_data / "formats"
    chunk, stories = load_corpus(formats / "see_chunk.bin").whole, load_corpus(formats / "stories").whole
    assert (len(chunk), len(stories)) == (25, 24)

    def letters(summaries):
        return set(summaries.str.lower().str.replace("[^a-z\n]", "", regex=True))

    assert letters(chunk.summary) & letters(stories.summary)
    expected = pd.read_csv(formats / "cnn_dailymail_hub.csv")[["id", "article", "highlights"]]
    assert (
        load_corpus(formats / "cnn_dailymail_hub.csv").whole.to_numpy().tolist()
        == expected.to_numpy().tolist()
    )
