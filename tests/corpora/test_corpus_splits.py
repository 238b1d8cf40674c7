"""Splits that a column gives, parallel folders, and the fingerprints that stored runs rely on."""

import json
import logging

import pandas as pd
import pyarrow as pa
import pytest

from summlab import SummlabError, evaluate, load_corpus
from summlab.corpora import read_table


def table(*marks, column="split", start=0):
    numbers = range(start, start + len(marks))
    texts = {"article": [f"Ferry {n} sailed." for n in numbers], "summary": [f"Trip {n}" for n in numbers]}
    return pd.DataFrame(texts | {column: marks})


def trips(corpus):
    return {split: [int(text.split()[1]) for text in corpus[split].summary] for split in corpus.splits}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def notes(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("summlab"), "propagate", True)
    return caplog


@pytest.mark.parametrize("name", [None, "all.csv", "train-00000-of-00001.csv", "train_val_test.csv"])
@pytest.mark.parametrize("column", ["split", " Data Split", "Set", "partition"])
def test_a_column_gives_the_splits(tmp_path, column, name):
    frame = table("Train", "TEST ", "dev", "training", "test set", "val", column=column)
    corpus = load_corpus(put(tmp_path, {name: frame.to_csv(index=False)}) if name else frame)
    assert trips(corpus) == {"train": [0, 3], "validation": [2, 5], "test": [1, 4]}
    assert corpus.whole is corpus.test
    assert (corpus.test.id.tolist(), corpus.test.attrs["rows_read"]) == (["1", "4"], 6)
    assert corpus.statistics().pairs.tolist() == [2, 2, 2]


def test_rows_in_no_split_are_named_and_left_out(notes):
    assert trips(load_corpus(table("train", "tset", None, "test", "tset"))) == {"train": [0], "test": [3]}
    assert "'tset' (2), empty (1)" in notes.text
    with pytest.raises(SummlabError, match=r"nothing to train or to test on \(it has 'tset' \(1\)"):
        load_corpus(table("train", "tset")).statistics()


@pytest.mark.parametrize(
    ("frame", "note"),
    [
        (table(0, 1, 1), "names no split: '1' (2), '0' (1)"),
        (table("train", "train", "train"), ""),
        (table("train", "bus", "test", column="type"), ""),
    ],
)
def test_a_column_that_divides_nothing_leaves_the_corpus_whole(frame, note, notes):
    corpus = load_corpus(frame)
    assert (len(corpus.whole), len(corpus.train)) == (3, 1)
    assert note in notes.text if note else not notes.text


def test_test_rows_alone_are_scored_and_not_trained_on():
    corpus = load_corpus(table("test", "test", "test"))
    assert len(corpus.whole) == 3
    with pytest.raises(SummlabError, match="no train split, only test; write 'train' in a file's name"):
        corpus.fingerprint("train")


def test_a_column_divides_the_training_file_of_a_folder(tmp_path, notes):
    table("train", "val", "test", "").to_csv(tmp_path / "train.csv", index=False)
    table("val", start=9).to_csv(tmp_path / "test.csv", index=False)
    assert trips(load_corpus(tmp_path)) == {"train": [0, 3], "validation": [1], "test": [9]}
    assert "left out for what column 'split' says of them: 'test' (1)" in notes.text


ROWS = "article,summary,split\nA b.,A,train\nC d.,C,{}\nE f.,E,train\n"


@pytest.mark.parametrize(
    ("files", "stored", "same_rows"),
    [
        ({"all.csv": ROWS.format("train")}, "fa234b8409665fe2e6ecf76e869ae71c", True),
        ({"train.csv": ROWS.format("train"), "test.csv": ROWS}, "e6d50154afa776335163d75cd22e1ec8", True),
        ({"train.src": "A.\r\nB.\r\n", "train.tgt": "a\rb\r"}, "2463eb64546019538a648da518a7fc63", True),
        ({"all.csv": ROWS.format("test")}, "a377c94bfe93a75eda1e73f380c06052", False),
        ({"train.csv": ROWS.format("test")}, "f72f2ff914bfb1c3bffb598c2ee44ca7", False),
    ],
)
def test_a_stored_fingerprint_holds_exactly_while_its_rows_do(tmp_path, files, stored, same_rows):
    """Runs and token caches hold these digests, from a reader that knew no split column."""
    assert (load_corpus(put(tmp_path, files)).fingerprint("train") == stored) == same_rows


@pytest.mark.parametrize(
    ("article", "summary"),
    [
        ("News Summary/News Articles/{split}/{n}.txt", "News Summary/Summaries/{split}/{n}.txt"),
        ("{split}/texts/sea/{n}.txt", "{split}/abstracts/sea/{n}.txt"),
        ("{split}-data/source/article_{n}.txt", "{split}-data/target/summary_{n}.txt"),
        ("docs/{split}/{n}.txt", "references/{split}/{n}.summary"),
    ],
)
def test_parallel_folders_are_matched_by_name(tmp_path, article, summary):
    for n, split in {2: "train", 10: "train", 3: "test", 4: "test"}.items():
        names = article.format(split=split, n=n), summary.format(split=split, n=n)
        put(tmp_path, dict(zip(names, (f"Ferry {n}.\r\n\r\nIt sailed.\r\n", f"Trip {n}\n"), strict=True)))
    corpus = load_corpus(tmp_path)
    assert trips(corpus) == {"train": [2, 10], "test": [3, 4]}
    assert corpus.test.article.tolist() == ["Ferry 3.\n\nIt sailed.", "Ferry 4.\n\nIt sailed."]


def test_parallel_folders_can_be_named_and_a_file_without_a_twin_shifts_nothing(tmp_path, notes):
    files = {"cases/a.txt": "A.", "cases/b.txt": "B.", "cases/c.txt": "C.", "gist1/c.txt": "c"}
    put(tmp_path, files | {"gist1/a.txt": "a", "gist1/d.txt": "d", "gist2/a.txt": "aa"})
    whole = load_corpus(tmp_path, article="cases", summary="gist*").whole
    assert whole.to_numpy().tolist() == [["a", "A.", "a", ["a", "aa"]], ["c", "C.", "c", ["c"]]]
    assert "dropped 2 empty and 0 duplicate of 4" in notes.text


@pytest.mark.parametrize("name", ["test.txt", "all.txt"])
def test_parallel_folders_of_aligned_text(tmp_path, name):
    put(tmp_path, {f"source/{name}": "A.\nB.\n", f"target/{name}": "a\nb\n"})
    assert load_corpus(tmp_path).whole.summary.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["articles/a.txt", "summaries/b.txt"], "namesake"),
        (["articles/a.txt", "summaries/a.txt", "titles/a.txt"], "name one as the summary column"),
        (["articles/a.txt", "articles/a.md", "summaries/a.txt"], "named for one pair"),
        (["src/1.txt", "src/2.txt", "tgt/1.txt", "tgt/2.txt"], "each line may be an article"),
        (["1_article.txt", "1_summary.txt", "2_article.txt", "2_summary.txt"], "sort them into folders"),
    ],
)
def test_doubtful_parallel_folders_are_refused(tmp_path, names, message):
    with pytest.raises(SummlabError, match=message):
        load_corpus(put(tmp_path, dict.fromkeys(names, "A line.\n" * 60))).statistics()


def test_a_dataset_saved_to_disk(tmp_path):
    put(tmp_path, {"dataset_dict.json": json.dumps({"splits": ["train", "test"]})})
    for start, split in enumerate(("train", "test")):
        put(tmp_path / split, {"state.json": "{}", "dataset_info.json": "{}"})
        rows = pa.Table.from_pandas(table("x", column="note", start=start))
        with pa.ipc.new_stream(tmp_path / split / "data-00000-of-00001.arrow", rows.schema) as writer:
            writer.write_table(rows)
    assert trips(load_corpus(tmp_path)) == {"train": [0], "test": [1]}


@pytest.mark.parametrize(
    "read",
    [
        lambda path: load_corpus(path).whole.head(1),
        lambda path: load_corpus(path).test,
        lambda path: load_corpus(load_corpus(path).whole[["article", "summary"]]),
        read_table,
    ],
)
def test_results_do_not_replace_the_file_that_they_were_scored_on(tmp_path, read):
    path = evaluate("lead-1", table("test", "test")).save(tmp_path) / "examples.parquet"
    before = path.read_bytes()
    with pytest.raises(SummlabError, match="also an input"):
        evaluate("lead-2", read(path)).save(tmp_path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["test.txt", "test.src"])
def test_a_split_whose_files_hold_no_pairs_is_named(tmp_path, notes, name):
    files = {"train.csv": table("train").to_csv(), name: "A ferry sailed.\n", "val_output.txt": "Trip\n"}
    assert load_corpus(put(tmp_path, files)).splits == ("train",)
    assert f"no pairs can be read from them: '{name}'." in notes.text


def test_records_named_txt_are_found_though_the_first_lacks_a_field(tmp_path):
    rows = table("test", "test").to_json(orient="records", lines=True)
    files = {"train.jsonl": rows.replace("test", "train"), "test.txt": '{"article": "A ferry."}\n' + rows}
    assert trips(load_corpus(put(tmp_path, files)))["test"] == [0, 1]
