import csv
import json
import math
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from in_process import command

from summlab import SummlabError, compare, evaluate, load_corpus, load_results
from summlab.evaluation import exports

FIXTURE = Path(__file__).parents[1] / "fixtures/formats/results-1"
PAIRS = pd.DataFrame(
    {
        "id": ["kite", "blank", "ferry", "bridge"],
        "article": [
            "A red kite flew off. It came back.",
            "",
            "The ferry sank at dawn.",
            "A bridge opened today.",
        ],
        "summary": ["red kite flew", "nothing here", "ferry sank", "bridge opened"],
        "desk": ["nature", "none", "sea", "nature"],
    }
)
RIGHT = ["red kite flew", "ferry sank", "bridge opened"]
BY_ID = dict(zip(["kite", "ferry", "bridge"], RIGHT, strict=True))


@pytest.fixture
def frame():
    return load_corpus(PAIRS).whole


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def outputs_of(source, frame, **options):
    return list(evaluate(source, frame, **options).examples["output"])


@pytest.mark.parametrize(
    "source",
    [
        RIGHT,
        np.array(RIGHT),
        [RIGHT[0], "for the empty pair", *RIGHT[1:]],
        pd.Series(RIGHT),
        pd.Series(BY_ID).iloc[::-1],
        BY_ID | {"unused": "extra"},
        pd.DataFrame({"ID": list(BY_ID), "summary": "the reference", "Prediction": RIGHT}).iloc[::-1],
        pd.DataFrame({"mine": pd.Series(BY_ID).iloc[::-1]}).rename_axis("id"),
    ],
)
def test_outputs_in_memory(source, frame):
    assert outputs_of(source, frame) == RIGHT
    assert outputs_of(source, frame, limit=2) == RIGHT[:2]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("out.txt", "\n".join(RIGHT), "utf-8"),
        ("out.hyp", "\r\n".join(RIGHT) + "\r\n", "utf-16"),
        ("out.txt", "red kite flew\n\nferry sank\nbridge opened\n\n\n", "utf-8-sig"),
        ("out.txt", "\n".join(RIGHT) + "\n\n\n", "utf-8"),
        ("out.csv", "Id;Output\nbridge;bridge opened\nkite;red kite flew\nferry;ferry sank\n", "cp1252"),
        ("out.jsonl", "\n".join(json.dumps({"summary": text}) for text in RIGHT), "utf-8"),
    ],
)
def test_outputs_in_files(tmp_path, frame, name, text, encoding):
    assert outputs_of(str(written(tmp_path / name, text, encoding)), frame) == RIGHT


def test_a_file_that_can_be_matched_in_two_ways_is_refused(tmp_path, frame):
    with pytest.raises(SummlabError, match="blank lines from line 4"):
        evaluate(written(tmp_path / "out.txt", "a\nb\nc\n\n"), frame)


def test_a_file_follows_the_datas_own_order_and_a_list_follows_the_frames(tmp_path):
    backwards = load_corpus(PAIRS.drop(index=1)).whole.iloc[::-1]
    assert outputs_of(written(tmp_path / "out.txt", "\n".join(RIGHT)), backwards) == RIGHT[::-1]
    assert outputs_of(RIGHT[::-1], backwards) == RIGHT[::-1]


def test_data_without_ids_is_matched_by_order_even_if_the_outputs_count_from_one():
    data = PAIRS.drop(index=1, columns="id").rename(columns={"summary": "highlights"})
    assert outputs_of(pd.DataFrame({"id": [1, 2, 3], "output": RIGHT}), data) == RIGHT


def test_a_test_set_that_repeats_an_id_is_scored_whole():
    results = evaluate(pd.DataFrame({"id": "same", "output": RIGHT}), PAIRS.assign(id="same"))
    assert list(results.examples["id"]) == ["same", "same#2", "same#3"]
    assert results.scores.at["rouge1", "f1"] == 100


def test_sentence_marks_are_not_words(frame):
    marked = ["<t> red kite </t> <t> flew </t>", "ferry<q>sank", "bridge <n>opened"]
    assert outputs_of(marked, frame) == ["red kite\nflew", "ferry\nsank", "bridge\nopened"]


def test_an_empty_output_scores_zero_and_is_counted(frame, caplog):
    assert list(evaluate([None, *RIGHT[1:]], frame).examples["rouge1_f1"]) == [0, 100, 100]
    assert "1 of 3 outputs are empty" in caplog.text


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (RIGHT[:2], {}, "has 2 outputs and the data needs 3 or 4"),
        ({"kite": "a"}, {}, r"no output for 2 of 3 ids \(the first is 'ferry'\)"),
        (pd.Series([*RIGHT, "again"], [*BY_ID, "kite"]), {}, "2 outputs for id 'kite'"),
        (pd.DataFrame({"x": RIGHT, "y": RIGHT}), {}, "no column of outputs .* 'x', 'y'"),
        (pd.DataFrame({"x": RIGHT}), {"column": "z"}, "no column 'z'"),
        ("absent.txt", {}, "no file of outputs at absent.txt"),
        (RIGHT, {"beam": 2}, "'beam' cannot apply"),
        (RIGHT, {"limit": 0}, "limit of 0"),
        (RIGHT, {"limit": 2.0}, "limit of 2.0 articles"),
        (RIGHT, {"limit": "2"}, "limit of '2' articles"),
        (RIGHT, {"max_bytes": 7.5}, "limit of 7.5 bytes"),
        (7, {}, "Cannot evaluate a"),
    ],
)
def test_mistakes_are_named(frame, source, options, message):
    with pytest.raises(SummlabError, match=message):
        evaluate(source, frame, **options)


def test_a_split_that_was_edited_is_checked(frame, caplog):
    with pytest.raises(SummlabError, match="Id 'ferry' has no text"):
        evaluate(RIGHT, frame.assign(summary=["a", None, "c"]))
    evaluate(RIGHT, frame.assign(references=[["one", "two"]] * 3))
    assert "'references' is scored against" in caplog.text


def test_tables_state_their_settings():
    data = pd.DataFrame({"article": ["A red kite flew."], "ref0": ["red kite"], "ref1": ["blue kite"]})
    results = evaluate(["red kite"], data, max_bytes=75, name="<b>mine")
    assert results.scores.at["rouge1", "recall"] == 75
    for shown in (str(results), results._repr_html_(), str(results.scores.round(1)), str(results.slices())):
        assert "with stemming, outputs cut at 75 bytes, mean over up to 2 references" in shown
    assert "&lt;b&gt;mine" in results._repr_html_()


def test_imported_outputs_have_only_the_labels_that_text_supports(frame):
    results = evaluate(RIGHT, frame)
    labels = results.examples.filter(regex="^error_")
    assert set(labels) == {
        f"error_{name}" for name in ["unk", "repetition", "unsupported", "splice", "broken", "pronoun"]
    }
    assert results.slices("desk")["count"].to_dict() == {"nature": 2, "sea": 1}


def test_saved_results_come_back_with_notes_and_added_columns(tmp_path, frame):
    results = evaluate(RIGHT, frame, max_bytes=9)
    results.annotate("kite", "before saving", "short, odd")
    results.examples["mine"] = [1, 2, 3]
    results.save(tmp_path)
    results.annotate("ferry", tags=["odd"])
    loaded = load_results(tmp_path)
    pd.testing.assert_frame_equal(loaded.examples, results.examples, check_like=True)
    assert loaded.setup == results.setup
    assert list(loaded.examples["note"]) == ["before saving", "", ""]
    assert loaded.slices("tags")["count"].to_dict() == {"odd": 2, "short": 1}


def test_the_first_format_opens():
    results = load_results(FIXTURE)
    assert results.scores.at["rouge1", "recall"] == pytest.approx(100 * (2 / 3 + 1) / 2)
    assert results.examples.loc[0, ["note", "tags"]].tolist() == ["drops the verb", ["short"]]


def test_a_newer_or_damaged_folder_is_refused(tmp_path):
    folder = Path(shutil.copytree(FIXTURE, tmp_path / "results"))
    written(folder / "notes.json", '{"format": "summlab-notes", "version": 3}')
    with pytest.raises(SummlabError, match="notes format 3"):
        load_results(folder)
    path = folder / "examples.parquet"
    newer = {"summlab": '{"format": "summlab-results", "version": 9}'}
    pq.write_table(pq.read_table(path).replace_schema_metadata(newer), path)
    with pytest.raises(SummlabError, match="results format 9"):
        load_results(folder)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SummlabError, match="damaged"):
        load_results(folder)
    with pytest.raises(SummlabError, match="no saved results"):
        load_results(tmp_path)


@pytest.mark.parametrize("text", ["=1+1", "+1 for kites", "-- a dash", "@ferry", " =A1", "\t=A1"])
def test_exported_cells_are_not_formulas(tmp_path, frame, text):
    results = evaluate([text, "a;=1\x0b", "bridge"], frame.assign(**{"=header": -1.5}))
    results.annotate("kite", text, [text])
    results.export(tmp_path / "out.csv")
    results.export(tmp_path / "out.xlsx")
    raw = (tmp_path / "out.csv").read_text("utf-8-sig")
    row = next(csv.DictReader(raw.splitlines()))
    assert (row["output"], row["note"], row["'=header"]) == (f"'{text}", f"'{text}", "-1.5")
    assert '"a;=1 "' in raw
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert sheet["B2"].value == f"'{text}"
    assert not [cell for cells in sheet.iter_rows() for cell in cells if cell.data_type == "f"]


def test_no_text_however_split_or_trimmed_starts_a_formula(tmp_path):
    chance = random.Random(0)
    pieces = [*"=+-@＝\t\r\n\0\x1f\xa0\"';,| ", "1", "cmd", "\ufeff", "\u200b", "\ud800", "_x003D_"]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(600)]
    table = pd.DataFrame(
        {"text": texts, "tags": [[text] for text in texts], "score": -math.inf}, dtype=object
    )
    for name in ("out.csv", "out.xlsx"):
        exports.export(table, tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert len(rows) == sheet.max_row == 601
    for row in [*rows, *sheet.values]:
        assert not [cell for cell in row if re.match(r"[\s\ufeff\u200b]*[-=+@＝]", cell or "")]


def test_compare_pairs_articles_by_id(frame):
    a = evaluate(["red kite flew", "ferry", "bridge opened"], frame)
    b = evaluate(["bridge opened", "ferry sank", "nothing"], frame.iloc[::-1])
    comparison = compare(a, b, measure="recall")
    row = comparison.scores.loc["rouge1"]
    assert (row.difference, row.wins, row.ties, row.losses) == pytest.approx((50 / 3, 1, 1, 1))
    assert comparison.wins()[["id", "difference"]].values.tolist() == [["kite", 100]]
    assert comparison.losses()[["id", "difference"]].values.tolist() == [["ferry", -50]]


def test_a_comparison_is_browsed_from_its_largest_loss(frame):
    a = evaluate(["red kite flew", "ferry", "bridge opened"], frame, name="ours")
    b = evaluate(["bridge opened", "ferry sank"], frame.iloc[:0:-1], name="theirs")
    shown = json.loads(compare(a, b, shared_only=True).browse().viewer.data)
    assert [(row["id"], round(row["value"])) for row in shown["listing"]["rows"]] == [
        ("ferry", -33),
        ("bridge", 0),
    ]
    assert [trace["summary"] for trace in shown["example"]["traces"]] == ["ferry", "ferry sank"]
    assert shown["caption"] == "ours minus theirs"


def test_a_paired_interval_finds_a_gain_that_separate_intervals_hide():
    words = [f"w{number}" for number in range(50)]
    data = pd.DataFrame({"article": "An article.", "summary": [" ".join(words)] * 40})
    a, b = (evaluate([" ".join(words[: size + more]) for size in range(1, 41)], data) for more in (1, 0))
    assert a.scores.at["rouge1", "recall_low"] < b.scores.at["rouge1", "recall"]
    assert list(compare(a, b, measure="recall").scores.loc["rouge1", ["low", "high"]]) == pytest.approx(
        [2, 2]
    )


def test_compare_refuses_results_that_are_not_comparable(frame):
    results = evaluate(RIGHT, frame)
    for other, message in [
        (evaluate(RIGHT, frame, limit=2), "shared_only"),
        (evaluate(RIGHT, frame, max_bytes=5), "max_bytes None and 5"),
        (evaluate(RIGHT, frame.assign(id=list("xyz"))), "no id in common"),
        (evaluate(RIGHT, frame.assign(summary="other")), "another reference"),
    ]:
        with pytest.raises(SummlabError, match=message):
            compare(results, other)
    assert len(compare(results, evaluate(RIGHT, frame, limit=2), shared_only=True).examples) == 2


def test_the_command_scores_outputs_without_torch(tmp_path):
    PAIRS.rename(columns={"article": "words"}).to_parquet(tmp_path / "data.parquet")
    written(tmp_path / "out.txt", "red kite\nunused\nferry sank\nbridge opened\n")
    options = "--data data.parquet --article-column words --outputs out.txt --limit 2 --json --save kept"
    launch = [sys.executable, "-X", "importtime", "-m", "summlab", "evaluate", *options.split()]
    done = subprocess.run(launch, capture_output=True, text=True, check=True, cwd=tmp_path)
    found = json.loads(done.stdout)
    assert list(found) == ["n", "rouge1", "rouge2", "rougeL", "rougeLsum"]
    assert found["rouge1"] == pytest.approx({"precision": 100, "recall": 250 / 3, "f1": 90})
    assert "rouge_score" in done.stderr
    assert " torch\n" not in done.stderr
    assert len(load_results(tmp_path / "kept")) == found["n"] == 2


@pytest.mark.parametrize("setting", ["model", "references"])
def test_the_command_names_an_argument_that_is_no_setting(setting):
    with pytest.raises(SummlabError, match=rf"^.*{setting}.*\Z"):
        command("evaluate", "--data", "sample-news", "--model", "lead-3", "--set", f"{setting}=x")


def test_the_command_wants_one_system(cli):
    done = cli("evaluate", "--data", "sample-news")
    assert (done.returncode, done.stderr) == (1, "summlab: Give either --model or --outputs.\n")
