"""Outputs as toolkits leave them, and whether each reaches its own article."""

import json

import numpy as np
import pandas as pd
import pytest

from summlab import SummlabError, evaluate, load_corpus
from summlab.evaluation.outputs import join, read_outputs
from summlab.scoring.alignment import check_alignment

STORIES = {
    "Beekeepers on the moor lost forty hives to a late frost.": "Frost kills moorland hives",
    "The observatory has found a comet, visible before sunrise.": "Observatory finds comet",
    "Dockers ended their strike after a deal over pensions.": "Dockers end pensions strike",
    "A violin left on a tram was returned to its owner.": "Violin left on tram returned",
    "Surgeons used a robot to repair a jockey's shoulder.": "Robot repairs jockey shoulder",
    "The bakery will close because rents have doubled.": "Rents close bakery",
}
DATA = pd.DataFrame({"id": list("abcdef"), "article": list(STORIES), "summary": list(STORIES.values())})
RIGHT = list(STORIES.values())
MIXED = [3, 0, 5, 1, 2, 4]
RECORDS = [{"id": "abcdef"[at], "prediction": RIGHT[at]} for at in MIXED]
PIPELINE = [{"summary_text": text} for text in RIGHT]


@pytest.fixture
def frame():
    return load_corpus(DATA).whole


@pytest.fixture
def saved(tmp_path):
    def save(lines, name="out.txt"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / name

    return save


def is_right(outputs, frame, **options):
    return list(evaluate(outputs, frame, **options).examples["output"]) == list(frame["summary"])


@pytest.mark.parametrize(
    "outputs",
    [
        RECORDS,
        PIPELINE,
        [[record] for record in PIPELINE],
        pd.DataFrame({"id": list("abcdef"), "output": [[record] for record in PIPELINE]}).iloc[MIXED],
        {record["id"]: {"generated_text": record["prediction"]} for record in RECORDS},
        [tuple(record.values()) for record in RECORDS],
        [text.split() for text in RIGHT],
        [np.array([text]) for text in RIGHT],
        [f"<pad> {text}</s>" for text in RIGHT],
    ],
)
def test_objects(outputs, frame, caplog):
    assert is_right(outputs, frame)
    assert not caplog.text


FILES = {
    "records.txt": ["", *map(json.dumps, RECORDS)],
    "printed.txt": [repr([record]) for record in PIPELINE],
    "bytes.txt": [repr(text.encode()) for text in RIGHT],
    "indented.txt": [json.dumps(RECORDS, indent=1)],
    "list.json": [json.dumps(RIGHT)],
    "strings.jsonl": list(map(json.dumps, RIGHT)),
    "by_id.json": [json.dumps(dict(map(dict.values, RECORDS)))],
    "cells.csv": ["output", *(f'"{[record]}"' for record in PIPELINE)],
    "fairseq.log": [
        "2020-01-01 | INFO | loading model",
        *(
            f"S-{at}\tsource\nT-{at}\ttarget\nH-{at}\t-0.5\t17 4\nD-{at}\t-0.5\t{RIGHT[at]}\nP-{at}\t-1 -2\n"
            f"H-{at}\t-0.9\t8\nD-{at}\t-0.9\tsecond best"
            for at in MIXED
        ),
    ],
    "fairseq.hyp": [f"H-{at}\t-1e-05\t{RIGHT[at].replace('s ', '@@ s ')}" for at in MIXED],
    "onmt.log": [f"\nSENT {n}: ['a']\nPRED {n}: {text}\nPRED SCORE: -1.2" for n, text in enumerate(RIGHT, 1)],
    "marian.nbest": [
        f"{n} ||| {text} ||| F0= -2 ||| -1" for n, best in enumerate(RIGHT) for text in (best, "x")
    ],
}


@pytest.mark.parametrize("name", FILES)
def test_files(name, saved, frame, caplog):
    path = saved(FILES[name], name)
    assert is_right(path, frame)
    assert is_right(path, frame.iloc[[4, 1]])
    assert not caplog.text


def test_a_field_of_records_in_a_text_file_can_be_named(saved, frame):
    assert is_right(saved(json.dumps({"a": "other", "b": text}) for text in RIGHT), frame, column="b")


def test_a_quotation_is_not_a_json_string(frame):
    outputs = ['"Frost kills hives"', *RIGHT[1:]]
    assert list(evaluate(outputs, frame).examples["output"]) == outputs


def test_missing_values_are_empty_outputs(frame):
    outputs = pd.Series([pd.NA, *RIGHT[1:]], dtype="string")
    for given in (outputs, outputs.to_frame("output"), list(outputs), [None, *PIPELINE[1:]]):
        assert list(evaluate(given, frame).examples["rouge1_f1"]) == [0, *[100] * 5]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([f"D-{at}\t-0.5\t{RIGHT[at]}" for at in MIXED[:-2]], "lacks a line for fairseq's D-2"),
        ([f"-0.5\t{text}" for text in RIGHT], "tabs between"),
        ([f"{text}\t-0.5" for text in RIGHT], "tabs between"),
        ([*map(json.dumps, PIPELINE[:5]), '{"summary_text": "Ren'], "number 6 is not"),
        ([json.dumps([record, record]) for record in PIPELINE], "records in output 1"),
    ],
)
def test_lines_that_cannot_be_read_are_named(saved, frame, lines, message):
    with pytest.raises(SummlabError, match=message):
        evaluate(saved(lines), frame)


def test_tokens_that_count_as_words_are_named(frame, caplog):
    caplog.set_level("INFO", "summlab")
    evaluate(["Frost kills <unk> hives", "UNK finds comet", *RIGHT[2:]], frame)
    assert "2 of 6 outputs hold a token such as <unk>" in caplog.text


def test_token_ids_are_named(frame):
    with pytest.raises(SummlabError, match="token ids"):
        evaluate(np.ones((6, 4), int), frame)


def test_measures_see_no_marks():
    data = pd.DataFrame({"article": ["ki@@ tes flew . all ran ."], "summary": ["<S> kites flew . </S>"]})
    row = evaluate(["kites flew .<q>"], data).examples.iloc[0]
    assert (row.reference, row.reference_length, row.coverage, row.rouge2_f1) == ("kites flew .", 3, 1, 100)


@pytest.mark.parametrize("order", [MIXED, [1, 2, 3, 4, 5, 0], [0, 1, 2, 3, 5, 4]])
def test_outputs_of_other_articles_are_refused(order):
    with pytest.raises(SummlabError, match=r"outputs match other articles better.*allow_misaligned"):
        check_alignment([RIGHT[at] for at in order], list(STORIES), "abcdef", "outputs")


def test_outputs_for_another_split_are_refused_and_a_poor_systems_are_not():
    others = [
        "Minister resigns",
        "Floods shut motorway",
        "Striker signs",
        "Tax cut",
        "Whale freed",
        "Mine reopens",
    ]
    with pytest.raises(SummlabError, match="no better than other articles"):
        check_alignment(others, list(STORIES), "abcdef", "outputs")
    for poor in (["Minister resigns"] * 6, [""] * 6, RIGHT):
        check_alignment(poor, list(STORIES), "abcdef", "outputs")


def test_references_of_other_articles_are_refused():
    with pytest.raises(SummlabError, match="references match other articles"):
        check_alignment(list(np.roll(RIGHT, 1)), list(STORIES), "abcdef", "references")


def test_the_texts_never_decide_the_order(saved, frame):
    mixed = frame.iloc[MIXED]
    assert is_right(saved(RIGHT), mixed)
    assert is_right(list(mixed["summary"]), mixed)
    assert join(read_outputs(RIGHT), mixed, mixed) == RIGHT


def test_outputs_stay_as_given_but_for_reasoning(saved):
    given = ["  **Frost** kills &amp; maims ", '"Comet found."', "## Summary\n\n- Dockers  end strike\n"]
    assert read_outputs(given).texts == given
    assert read_outputs(given[1:2]).texts == given[1:2]
    assert read_outputs(saved(given[:2])).texts == given[:2]
    assert read_outputs(["<think>Bees?\nYes.</think>\n\nFrost kills"]).texts == ["Frost kills"]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("rows", [slice(None), MIXED, [4, 2], [1]])
def test_ids_may_number_the_rows_of_data_that_has_none(first, rows):
    outputs = pd.DataFrame({"id": range(first, first + 6), "output": RIGHT}).iloc[::-1]
    assert is_right(outputs, load_corpus(DATA.drop(columns="id")).whole.iloc[rows])


def test_published_outputs_are_refused_only_when_moved(real_data):
    frame = pd.read_parquet(next((real_data / "cnn_dailymail").glob("test*"))).head(500)
    table = pd.read_parquet(real_data / "published_outputs/see2017.parquet").set_index("id")
    outputs, rest = (
        list(table.loc[frame["id"], "baseline"]),
        (list(frame["article"]), list(frame["id"]), "outputs"),
    )
    check_alignment(outputs, *rest)
    with pytest.raises(SummlabError, match="match other articles better"):
        check_alignment([*outputs[:480], *outputs[481:], ""], *rest)
