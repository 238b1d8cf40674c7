"""Tables and line-aligned text as people really save them."""

import csv
import gzip
import io
import json
import random

import openpyxl
import pandas as pd
import pytest

from summlab import SummlabError, load_corpus
from summlab.base import limits
from summlab.corpora import lines, read_table
from summlab.corpora.lines import stream_lines

HEADER = ["id", "article", "summary"]
ROWS = [
    ["007", 'Zoë’s café, by the quay; it said "open".\nIt costs £5 – or less.', "Café opens"],
    ["2", "NA", "null"],
    ["3", '"Stop," she said.', "None"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TITLE = [["Summary"], ["Exported on 3 May, by Zoë"], []]


def grid(rows=(HEADER, *ROWS), delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def dump(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


TEXTS = {
    "commas.csv": grid(),
    "semicolons.csv": grid(delimiter=";"),
    "tabs.csv": grid(delimiter="\t"),
    "tabs.tsv": grid(delimiter="\t"),
    "tabs.txt": grid(delimiter="\t"),
    "hinted.CSV": "sep=;\n" + grid(delimiter=";"),
    "headers.csv": grid([[" ID", "Article ", "SUMMARY"], *ROWS]),
    "titled.csv": grid([*TITLE, HEADER, *ROWS]),
    "padded-title.csv": grid([["Pairs", "", ""], HEADER, *ROWS], ";"),
    "empty-rows.csv": grid([[], HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], ["", "", ""]]),
    "margins.csv": grid([["", *row, ""] for row in (HEADER, *ROWS)]),
    "lines.jsonl": "\n" + "\n\n".join(map(dump, RECORDS)),
    "lines.txt": "\n".join(map(dump, RECORDS)),
    "lines.csv": "\n".join(map(dump, RECORDS)),
    "list": dump(RECORDS, indent=1),
    "commas.txt": grid(),
    "tabs.tab": grid(delimiter="\t"),
    "lines.json": "\n".join(map(dump, RECORDS)),
    "list.json": dump(RECORDS, indent=1),
    "list.jsonl": dump(RECORDS),
    "wrapped.json": dump({"version": 1, "data": RECORDS}),
    "columns.json": dump(pd.DataFrame(RECORDS).to_dict()),
    "lists.json": dump(pd.DataFrame(RECORDS).to_dict("list")),
    "by-id.json": dump({key: {"text": text, "target": target} for key, text, target in ROWS}),
}
SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "mac": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def put(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def rows_of(path, **options):
    return load_corpus(path, **options).whole.to_numpy().tolist()


@pytest.mark.parametrize("name", TEXTS)
def test_every_form_of_a_table_gives_the_clean_result(tmp_path, name):
    for saved, save in SAVED.items():
        assert rows_of(put(tmp_path, name, save(TEXTS[name]))) == ROWS, saved


@pytest.mark.parametrize("saved", SAVED)
def test_every_form_of_aligned_text_and_stories_gives_the_clean_result(tmp_path, saved):
    save = SAVED[saved]
    put(tmp_path, "test.src", save("Zoë’s café opened by the quay.\nNA\n\n"))
    put(tmp_path, "test.tgt", save("The café opens\nnull"))
    assert rows_of(tmp_path) == [
        ["0", "Zoë’s café opened by the quay.", "The café opens"],
        ["1", "NA", "null"],
    ]
    story = put(
        tmp_path, "a.story", save("Zoë’s café.\n\nIt opened.\n\n@highlight\n\nNA\n\n@highlight\n\nnull\n")
    )
    assert rows_of(story) == [["a", "Zoë’s café.\n\nIt opened.", "NA\nnull"]]


def test_parquet_and_workbooks(tmp_path):
    pd.DataFrame(RECORDS).to_parquet(tmp_path / "a.parquet")
    assert rows_of(tmp_path / "a.parquet") == ROWS
    book = openpyxl.Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet()
    for row in (*TITLE, ["ID", " Article", "Summary"], ROWS[0], [], [2, *ROWS[1][1:]], [3.0, *ROWS[2][1:]]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert rows_of(tmp_path / "a.xlsx") == ROWS
    for name in ("a.parquet", "a.xlsx"):
        assert rows_of((tmp_path / name).rename(tmp_path / f"{name}.csv")) == ROWS


def test_speech_marks_in_an_unquoted_tsv_are_text(tmp_path):
    rows = [["1", '"Stop," she said.', '"Stop"'], ["2", 'A 12" pipe.', "Pipe"]]
    assert rows_of(put(tmp_path, "a.tsv", "\n".join(map("\t".join, [HEADER, *rows])))) == rows


def test_odd_articles_are_kept(tmp_path):
    rows = [
        [str(n), text, text] for n, text in enumerate(["Word", "?!...", "東京で会議", "ง่าย", "a" * 200_000])
    ]
    assert rows_of(put(tmp_path, "a.csv", grid([HEADER, *rows]))) == rows


@pytest.mark.parametrize("seed", range(10))
def test_any_cells_come_back_from_any_separator(tmp_path, seed):
    chance = random.Random(seed)
    pieces = [",", ";", "\t", "|", '"', "\n", " ", "text", "summary", "NA"]

    def cell():
        return chance.choice(['"', "x"]) + "".join(chance.choices(pieces, k=chance.randint(0, 8)))

    rows = [[str(n), cell(), cell()] for n in range(chance.randint(1, 40))]
    for delimiter in ",;\t|":
        assert rows_of(put(tmp_path, "a.csv", grid([HEADER, *rows], delimiter))) == rows


def test_a_named_encoding(tmp_path):
    path = put(tmp_path, "a.csv", "article,summary\nПаром ушёл.,Паром\n".encode("cp1251"))
    assert rows_of(path, encoding="cp1251") == [["0", "Паром ушёл.", "Паром"]]
    with pytest.raises(SummlabError, match="klingon"):
        rows_of(path, encoding="klingon")


def test_a_streamed_file_is_utf8_unless_named(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "GUESS_BYTES", 10)
    for saved in ("bom", "gzip"):
        assert rows_of(put(tmp_path, "a.csv", SAVED[saved](grid()))) == ROWS
    path = put(tmp_path, "a.csv", SAVED["windows"](grid()))
    assert rows_of(path, encoding="cp1252") == ROWS
    with pytest.raises(SummlabError, match="name its encoding"):
        rows_of(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'article,summary\na,b\n"open,c\nd,e\n', "a.csv, line 3 has a quotation mark"),
        ("a.csv", 'article,summary\n"a\nb",c\nd,e,f\n', "a.csv, line 4 has 3 cells under a header of 2"),
        ("a.tsv", 'article\tsummary\n"a" b\tc\nd\n', "a.tsv, line 3 has 1 cells"),
        ("a.tsv", "article\tsummary\nOne.\rTwo.\tc\n", "a.tsv, line 2 is cut in two by a carriage"),
        ("a.csv", "text,text,summary\na,b,c\n", "a.csv, line 1 names two columns 'text'"),
        ("a.csv", "article,summary\n", "has no pairs"),
        ("a.csv", "", "has no pairs"),
        ("a.jsonl", '{"text": "a", "summary": "b"}\n\n{"text": "a', "a.jsonl, line 3 is not valid JSON"),
        ("a.jsonl", '{"text": "a", "summary": "b"}\n3\n', "line 2 is not a JSON object"),
        ("a.json", '[\n{"text": "a"},\n{text}]', "a.json, line 3 is not valid JSON"),
        ("a.json", "[1, 2]", "item 1 is not a JSON object"),
        pytest.param("a.json", "[" * 100_000, "nests too deeply", id="nested"),
        pytest.param("a.csv.gz", gzip.compress(grid().encode())[:-12], "cut short", id="cut"),
        ("a.parquet", "PAR1 and no more", "cannot be read as parquet"),
        ("a.xlsx", "article,summary\n", "not a workbook"),
        ("a.txt", "Only, an article.\n", "neither a table"),
        ("a.pkl", "", "neither a table"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_place(tmp_path, name, content, message):
    with pytest.raises(SummlabError, match=message) as refusal:
        rows_of(put(tmp_path, name, content))
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("filler", [b"a", b"\n"])
def test_a_file_that_unpacks_to_one_endless_line_is_refused(tmp_path, monkeypatch, filler):
    monkeypatch.setattr(limits, "LINE_BYTES", 1000)
    with pytest.raises(SummlabError, match=r"line \d+ passes the limit"):
        rows_of(put(tmp_path, "a.jsonl.gz", gzip.compress(filler * 100_000)))


@pytest.mark.parametrize(
    ("limit", "name", "save"),
    [
        ("DECOMPRESSED_BYTES", "a.csv.gz", pd.DataFrame.to_csv),
        ("DECOMPRESSED_BYTES", "a.parquet", pd.DataFrame.to_parquet),
        ("WHOLE_FILE_BYTES", "a.json", pd.DataFrame.to_json),
        ("WHOLE_FILE_BYTES", "a.xlsx", pd.DataFrame.to_excel),
    ],
)
def test_sizes_are_limited(tmp_path, monkeypatch, limit, name, save):
    save(pd.DataFrame(RECORDS), tmp_path / name)
    assert rows_of(tmp_path / name) == ROWS
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(SummlabError, match="the limit of"):
        rows_of(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "Run 4, May\nID,mine\n1,NA\n2,\n", {"ID": ["1", "2"], "mine": ["NA", ""]}),
        ("a.csv", "Run 4\n\nours;theirs\na,b;c\nd;e\n", {"ours": ["a,b", "d"], "theirs": ["c", "e"]}),
        ("a.csv", 'mine\n"a, b"\n""\n\nSummary\n', {"mine": ["a, b", "", "Summary"]}),
        ("a.jsonl", '{"id": 1, "mine": null}\n{"id": 2.0}', {"id": ["1", "2"], "mine": ["", ""]}),
    ],
)
def test_read_table_gives_text(tmp_path, name, content, expected):
    assert read_table(put(tmp_path, name, content)).to_dict("list") == expected


def test_only_line_endings_end_a_line(tmp_path):
    assert list(stream_lines(put(tmp_path, "a", "one\u2028more\x0cstill\r\n\r\ntwo\r\n"))) == [
        "one\u2028more\x0cstill",
        "",
        "two",
    ]
    with pytest.raises(SummlabError, match="check the path"):
        list(stream_lines(tmp_path / "absent.txt"))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r\r\n"])
def test_a_carriage_return_inside_a_line_shifts_no_pair(tmp_path, ending):
    put(tmp_path, "test.src", f"One.\rMore.\rMost.{ending}Two.{ending}")
    put(tmp_path, "test.tgt", f"1{ending}2\rb\rc{ending}")
    assert rows_of(tmp_path) == [["0", "One. More. Most.", "1"], ["1", "Two.", "2 b c"]]
    table = put(tmp_path, "a.csv", f'article,summary{ending}"One.\rMore.",1{ending}Two.,2{ending}')
    assert rows_of(table) == [["0", "One.\nMore.", "1"], ["1", "Two.", "2"]]


def test_rows_may_end_in_carriage_returns_while_cells_hold_line_feeds(tmp_path):
    path = put(tmp_path, "a.csv", 'article,summary\r"One.\nMore.",1\rTwo.,2\r')
    assert rows_of(path) == [["0", "One.\nMore.", "1"], ["1", "Two.", "2"]]


@pytest.mark.parametrize(
    ("articles", "references"),
    [
        ("train.article.txt", "train.title.txt"),
        ("train.source", "train.target"),
        ("train.txt.src", "train.txt.tgt.tagged"),
        ("src-train.txt", "tgt-train.txt"),
    ],
)
def test_aligned_text_keeps_its_alignment(tmp_path, articles, references):
    put(tmp_path, articles, "one\n\n\nfour\n")
    put(tmp_path, references, "1\n2\n\n<t> 4 . </t> <t> 5 . </t>\n")
    put(tmp_path, "valid.article.filter.txt", "five\n")
    put(tmp_path, "valid.title.filter.txt", "5\n")
    corpus = load_corpus(tmp_path)
    assert corpus.train.to_numpy().tolist() == [["0", "one", "1"], ["3", "four", "4 .\n5 ."]]
    assert corpus.validation.article.tolist() == ["five"]
    assert load_corpus(tmp_path / articles).whole.equals(corpus.train)


def test_references_are_told_from_outputs_and_can_be_named(tmp_path):
    for name in ("input", "task1_ref0", "task1_ref1", "prefix", "system_summary"):
        put(tmp_path, f"{name}.txt", name)
    assert load_corpus(tmp_path).whole.references.tolist() == [["task1_ref0", "task1_ref1"]]
    assert rows_of(tmp_path, article="prefix.txt", summary="*ref1*") == [["0", "prefix", "task1_ref1"]]
    put(tmp_path, "title.txt", "title")
    with pytest.raises(SummlabError, match=r"'task1_ref0.txt', 'title.txt'; name one"):
        load_corpus(tmp_path)


def test_files_of_unequal_length_are_refused(tmp_path):
    put(tmp_path, "test.src", "one\ntwo\n")
    put(tmp_path, "test.tgt", "1\n")
    with pytest.raises(SummlabError, match=r"test\.tgt ends before line 2, which test\.src has"):
        rows_of(tmp_path)


def test_real_duc_and_newsroom(real_data):
    duc = load_corpus(real_data / "duc2004").whole
    for number in range(4):
        expected = (real_data / "duc2004" / f"task1_ref{number}.txt").read_text().splitlines()
        assert [references[number] for references in duc.references] == [line.strip() for line in expected]
    assert set(duc.references.map(len)) == {4}
    path = real_data / "formats" / "newsroom_record.jsonl"
    record, pair = json.loads(path.read_bytes()), load_corpus(path).whole.iloc[0]
    assert (pair.article, pair.summary, pair.density) == (
        record["text"],
        record["summary"],
        record["density"],
    )
