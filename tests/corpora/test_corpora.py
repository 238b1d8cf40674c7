"""Cleaning, splitting and streaming, whatever the format."""

import gzip
import json
import logging
import random
import subprocess
import sys
import tracemalloc

import pandas as pd
import pyarrow as pa
import pytest

from summlab import SummlabError, load_corpus
from summlab.base import limits
from summlab.corpora import as_number, lines, read_rows
from summlab.corpora.columns import find_column


def pairs(count, start=0):
    return [{"article": f"Ferry {n} sailed.", "summary": f"Trip {n}"} for n in range(start, start + count)]


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def notes(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("summlab"), "propagate", True)
    return caplog


@pytest.fixture
def untidy(tmp_path):
    first, second, third = pairs(3)
    empty = [{"article": " \n", "summary": "Lost"}, {"article": "No summary."}]
    shouted = {"article": "FERRY 0  sailed.", "summary": "Trip 0"}
    write(tmp_path / "train.jsonl", [first, *empty, shouted, first | {"summary": "Another view"}, second])
    write(tmp_path / "test.jsonl", [third, empty[0], third, second])
    return tmp_path


def test_empty_pairs_go_everywhere_and_duplicates_only_from_training(untidy, notes):
    corpus = load_corpus(untidy)
    assert corpus.train.summary.tolist() == ["Trip 0", "Another view", "Trip 1"]
    assert corpus.test.summary.tolist() == ["Trip 2", "Trip 2", "Trip 1"]
    assert "(train): dropped 2 empty and 1 duplicate of 6 pairs" in notes.text
    assert "(test): pairs whose article is also in train: 1" in notes.text
    assert corpus.statistics().loc["train"].tolist() == [3, 2, 1, 1, 3, 2]
    assert corpus.statistics().loc["test"].tolist() == [3, 1, 0, 1, 3, 2]


def test_positions_are_counted_before_dropping(untidy):
    test = load_corpus(untidy).test
    assert test.index.tolist() == [0, 2, 3]
    assert test.id.tolist() == ["0", "2", "3"]
    assert test.attrs["rows_read"] == 4


def test_a_split_corpus_is_scored_on_its_test_split_and_names_a_missing_one(untidy):
    corpus = load_corpus(untidy)
    assert corpus.splits == ("train", "test")
    assert corpus.whole is corpus.test
    assert "train, test;" in repr(corpus)
    with pytest.raises(SummlabError, match="no validation split, only train and test"):
        corpus["dev"]
    with pytest.raises(SummlabError, match="did you mean 'train'"):
        corpus.batches("trian")


def test_a_split_is_read_only_when_used(untidy):
    (untidy / "train.jsonl").write_text("broken")
    assert len(load_corpus(untidy).test) == 3


@pytest.mark.parametrize("seed", range(5))
def test_a_drawn_split_is_a_partition_that_keeps_copies_together(seed):
    chance = random.Random(seed)
    rows = pairs(chance.randint(3, 80))
    rows += [row | {"summary": f"Again {n}"} for n, row in enumerate(chance.choices(rows, k=20))]
    corpus = load_corpus(pd.DataFrame(rows), seed=seed)
    splits = [corpus[name] for name in corpus.splits]
    assert sorted(position for split in splits for position in split.index) == list(range(len(rows)))
    assert sum(split.article.nunique() for split in splits) == len(rows) - 20
    assert len(corpus.whole) == len(rows)


def test_the_seed_decides_the_split_and_the_order_of_rows_does_not():
    frame = pd.DataFrame(pairs(100))
    drawn = set(load_corpus(frame).test.article)
    assert len(drawn) == 10
    assert set(load_corpus(frame[::-1]).test.article) == drawn
    assert set(load_corpus(frame, seed=1).test.article) != drawn


def test_three_rows_split_and_two_say_why_not():
    three, two = load_corpus(pd.DataFrame(pairs(3))), load_corpus(pd.DataFrame(pairs(2)))
    assert [len(three[split]) for split in three.splits] == [1, 1, 1]
    assert len(two.whole) == 2
    with pytest.raises(SummlabError, match=r"too few different articles \(2\)"):
        two["train"]


def test_batches_hold_the_frames_rows(tmp_path):
    corpus = load_corpus(write(tmp_path / "all.jsonl", pairs(1500) * 2))
    batches = list(corpus.batches("train"))
    assert len(batches) == 2
    assert pa.Table.from_batches(batches).to_pylist() == corpus.train.to_dict("records")


@pytest.mark.slow
def test_streaming_keeps_no_text(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "GUESS_BYTES", 1000)

    def peak(count):
        rows = ({"article": f"{n} {'tide' * 500}", "summary": "Tides"} for n in range(count))
        corpus = load_corpus(write(tmp_path / str(count) / "train.jsonl", rows).parent)
        tracemalloc.start()
        assert sum(map(len, corpus.batches("train"))) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(12_000) - peak(3_000) < 9_000 * 200  # a tenth of an article for each further row


def test_a_fingerprint_follows_content_and_reading_but_not_place(tmp_path):
    rows = [row | {"title": "Ferries"} for row in pairs(5)]
    path = write(tmp_path / "a" / "all.jsonl", rows)
    first = load_corpus(path).fingerprint("train")
    assert load_corpus(write(tmp_path / "b" / "all.jsonl", rows)).fingerprint("train") == first
    others = [
        load_corpus(path).fingerprint("test"),
        load_corpus(path, summary="title").fingerprint("train"),
        load_corpus(path, seed=1).fingerprint("train"),
        load_corpus(write(path, rows[::-1])).fingerprint("train"),
        load_corpus(pd.DataFrame(rows)).fingerprint("train"),
        load_corpus(pd.DataFrame(rows[1:])).fingerprint("train"),
    ]
    assert len({first, *others}) == 7


def test_a_dataframe_is_copied_and_its_missing_values_are_empty():
    frame = pd.DataFrame({"ID": [7.0, 8.0, 9.0], " Text ": ["One.", None, "Three."], "Target": ["a", "b", 3]})
    frame = frame.set_index("ID")
    corpus = load_corpus(frame)
    frame.iloc[0, 0] = "Changed."
    assert corpus.whole.to_numpy().tolist() == [["7", "One.", "a"], ["9", "Three.", "3"]]
    assert load_corpus(corpus) is corpus


@pytest.mark.parametrize(
    ("row", "named", "summary", "references"),
    [
        ({"references": ["a", "", "b"]}, None, "a", ["a", "b"]),
        ({"Ref 10": "b", "Ref 2": "a"}, None, "a", ["a", "b"]),
        ({"summary": "a", "references": ["a", "b"]}, None, "a", ["a", "b"]),
        ({"x": "a", "y": "b"}, ["Y", "x"], "b", ["b", "a"]),
        ({"highlights": ["a", "b"]}, None, "a\nb", None),
        ({"references": ["a"]}, None, "a", None),
        ({"abstract": "a", "references": ["Smith 2001", "Wu 2003"]}, None, "a", None),
    ],
)
def test_several_references(row, named, summary, references):
    pair = load_corpus(pd.DataFrame([{"article": "One."} | row]), summary=named).whole.iloc[0]
    assert (pair.summary, pair.get("references")) == (summary, references)


def test_unusual_columns_are_listed_and_can_be_named():
    frame = pd.DataFrame([{"key": "k", "Report": "One.", "Gist": "a", "summary": "other"}])
    with pytest.raises(SummlabError, match=r"no article column.*'Report', 'Gist'"):
        load_corpus(frame).statistics()
    with pytest.raises(SummlabError, match="no column 'jist'"):
        load_corpus(frame, article="report", summary="jist").statistics()
    whole = load_corpus(frame, id="key", article="report", summary="gist").whole
    assert whole.to_dict("records") == [
        {"id": "k", "article": "One.", "summary": "a", "original_summary": "other"}
    ]
    assert find_column(["Doc ID", "Text"], "id", "doc_id") == "Doc ID"
    assert find_column(["Text"], "id") is None


@pytest.mark.parametrize("row", [{"title": "a"}, {"summary": "a", "reference": "b"}])
def test_a_doubtful_summary_column_is_noted(row, notes):
    assert load_corpus(pd.DataFrame([{"text": "One."} | row])).whole.summary.tolist() == ["a"]
    assert f"taken from '{next(iter(row))}'" in notes.text


@pytest.mark.parametrize(
    ("row", "note"),
    [
        (
            {"text": "A gist.", "full": "It is a longer text.", "ref": "A b"},
            "'text', though 'full' is longer",
        ),
        ({"source": "Wire", "news": "It is the text.", "ref": "A b"}, "'source', though 'news' is longer"),
        ({"text": "A gist.", "target": "It is a longer text."}, "'text', though 'target' is longer"),
        (
            {"text": "It is the text.", "target": 1, "gist": "A gist."},
            "'target', which holds titles or single words",
        ),
    ],
)
def test_a_misleading_column_name_is_noted_once_and_only_if_none_was_named(row, note, notes):
    frame = pd.DataFrame([row])
    load_corpus(frame, article=frame.columns[0], summary=frame.columns[-1]).statistics()
    assert not notes.text
    corpus = load_corpus(frame)
    corpus.statistics()
    assert len(corpus.whole) == notes.text.count(note) == 1


def test_newsroom_keeps_its_measures(tmp_path):
    measures = {"density": 2.5, "coverage": 0.75, "compression": 12.0, "density_bin": "mixed"}
    for name in ("train.jsonl.gz", "dev.jsonl.gz", "test.dataset"):
        record = {"title": "Not this", "text": f"In {name} \ud83d.", "summary": "This"} | measures
        (tmp_path / name).write_bytes(gzip.compress(json.dumps(record).encode()))
    corpus = load_corpus(tmp_path)
    assert corpus.splits == ("train", "validation", "test")
    assert corpus.validation.article.tolist() == ["In dev.jsonl.gz \ufffd."]
    assert corpus.test[["summary", *measures]].to_dict("records") == [{"summary": "This"} | measures]


def test_an_extra_field_may_mix_types(tmp_path):
    rows = [row | {"year": year} for row, year in zip(pairs(2), (1999, "unknown"), strict=True)]
    assert load_corpus(write(tmp_path / "a.jsonl", rows)).whole.year.tolist() == ["1999", "unknown"]


@pytest.mark.parametrize(
    "names",
    [
        ["train-00000-of-00002.jsonl", "train-00001-of-00002.jsonl", "test.jsonl"],
        ["news_Train_2.jsonl", "news_Train_10.jsonl", "news_Test.jsonl", "._news_Test.jsonl", "latest.jsonl"],
        ["train/part-0.jsonl", "train/part-1.jsonl", "test/part-0.jsonl"],
        [
            "release/train_0.jsonl",
            "release/train_1.jsonl",
            "release/test.jsonl",
            "release/test_outputs.jsonl",
        ],
        ["release/train_0.txt", "release/train_1.txt", "release/test.txt", "release/test_output.txt"],
        ["train_0.jsonl", "train_1.jsonl", "test.txt"],
    ],
)
def test_folders_of_shards(tmp_path, names):
    for number, name in enumerate(names):
        write(tmp_path / name, pairs(1, number))
    corpus = load_corpus(tmp_path)
    assert corpus.train[["id", "summary"]].to_numpy().tolist() == [["0", "Trip 0"], ["1", "Trip 1"]]
    assert corpus.test.summary.tolist() == ["Trip 2"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["train.jsonl", "train.json"], "several tables"),
        (["cats.jsonl", "dogs.jsonl"], "several tables"),
        (["1.0.0/train.jsonl", "3.0.0/train.jsonl"], "several corpora"),
        (["train-00000-of-00003.jsonl"], "one of 3 shards"),
        (["README.md"], "holds no corpus"),
    ],
)
def test_an_ambiguous_folder_is_refused(tmp_path, names, message):
    for name in names:
        write(tmp_path / name, pairs(1))
    with pytest.raises(SummlabError, match=message):
        load_corpus(tmp_path)


def test_shipped_samples_open_by_name():
    corpus = load_corpus("sample_news")
    assert corpus.name == "sample-news"
    table = corpus.statistics()
    assert table.pairs.sum() >= 60
    assert not table[["empty", "duplicates", "overlap"]].to_numpy().any()
    with pytest.raises(SummlabError, match="did you mean 'sample-news'"):
        load_corpus("sample-new")


def test_nothing_usable_and_too_much_are_refused():
    with pytest.raises(SummlabError, match="lacks an article or a summary"):
        load_corpus(pd.DataFrame([{"article": "One.", "summary": ""}])).statistics()
    with pytest.raises(SummlabError, match=r"record 1 .* past the limit"):
        load_corpus(
            pd.DataFrame([{"article": "a" * (limits.ARTICLE_CHARACTERS + 1), "summary": "a"}])
        ).statistics()


def test_the_data_command(cli, untidy):
    shown = cli("data", untidy)
    assert ["train", "3", "2", "1", "1", "3", "2"] in [line.split() for line in shown.stdout.splitlines()]
    printed = cli("data", untidy, "--split", "train", "--json", "--summary-column", "Summary")
    assert json.loads(printed.stdout.splitlines()[-1]) == {"id": "5"} | pairs(2)[1]
    assert "dropped 2 empty" in printed.stderr


def test_the_data_command_ends_quietly_when_its_reader_leaves(tmp_path):
    command = [sys.executable, "-m", "summlab", "data", write(tmp_path / "a.jsonl", pairs(9000)), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["summary"] == "Trip 0"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_real_cnn_dailymail_has_its_known_counts(real_data):
    corpus = load_corpus(real_data / "cnn_dailymail")
    assert corpus.statistics("validation", "test").pairs.tolist() == [4361, 11490]


def test_a_query_is_kept_and_tells_pairs_apart():
    rows = [{"doc": "One.", "summary": "Yes", "Question": text} for text in ("Who? ", "When?", None, "Who?")]
    assert load_corpus(pd.DataFrame(rows).assign(split="test")).test["query"].tolist()[:3] == [
        "Who?",
        "When?",
        "",
    ]
    frame = pd.DataFrame(rows).assign(split=["train"] * 4)
    assert len(load_corpus(pd.concat([frame, frame.head(1).assign(split="test")])).train) == 3


def test_any_table_is_read_by_the_usual_names(tmp_path):
    (tmp_path / "a.csv").write_text("Source;Reference;Summary;LABEL;Split;Mine\nOne.;r;s;0,5;Dev ;n/a\n")
    (row,) = read_rows(tmp_path / "a.csv", "label", "reference")
    assert row == {
        "article": "One.",
        "reference": "r",
        "summary": "s",
        "label": "0,5",
        "split": "validation",
        "Mine": "n/a",
    }
    assert [as_number(cell) for cell in ("0,5", "0,125", " TRUE", False, 3, "1e-2")] == [
        0.5,
        0.125,
        1,
        0,
        3,
        0.01,
    ]
    assert all(pd.isna(as_number(cell)) for cell in ("n/a", None, "NaN", " "))
    for cell in ("1,250", "high"):
        with pytest.raises(ValueError, match=cell):
            as_number(cell)


def test_markup_in_a_table_becomes_its_text():
    row = {"article": "Tea &amp; cake.<br>Both <em>sold</em> out.", "summary": "<p>Tea &#38; cake</p>"}
    pair = load_corpus(pd.DataFrame([row])).whole.iloc[0]
    assert (pair.article, pair.summary) == ("Tea & cake.\nBoth sold out.", "Tea & cake")


@pytest.mark.parametrize("save", [lambda cell: cell, json.dumps, repr])
def test_nested_records_are_refused_and_lists_are_read(save):
    turns = save([{"who": "Ann", "said": "Hello."}])
    for row in ({"article": turns, "summary": "A"}, {"article": "A", "summary": turns}):
        with pytest.raises(SummlabError, match="holds records with the fields 'who', 'said'"):
            load_corpus(pd.DataFrame([row])).statistics()
    pair = load_corpus(
        pd.DataFrame([{"article": save(["A.", "B."]), "summary": save(["a", "b"])}])
    ).whole.iloc[0]
    assert (pair.article, pair.references) == ("A.\nB.", ["a", "b"])


def test_a_hugging_face_dataset_is_a_corpus():
    datasets = pytest.importorskip("datasets")
    first, second = (datasets.Dataset.from_list(pairs(4, start)) for start in (0, 4))
    assert load_corpus(first.with_format("numpy")).whole.equals(load_corpus(pd.DataFrame(pairs(4))).whole)
    assert load_corpus(first.select([3, 1])).whole.summary.tolist() == ["Trip 3", "Trip 1"]
    corpus = load_corpus(datasets.DatasetDict(train=first, dev=second))
    assert corpus.splits == ("train", "validation")
    assert corpus.validation.summary.tolist()[0] == "Trip 4"
    assert corpus.fingerprint("train") != load_corpus(datasets.DatasetDict(train=second)).fingerprint("train")
    with pytest.raises(SummlabError, match="named 'a', 'b'"):
        load_corpus(datasets.DatasetDict(a=first, b=second))


def test_a_shard_may_spell_its_columns_otherwise(tmp_path):
    write(tmp_path / "train_0.jsonl", pairs(30))
    write(tmp_path / "train_1.jsonl", [{"Text": "A ferry.", "Target": "Trip"}])
    assert len(load_corpus(tmp_path).train) == 31
