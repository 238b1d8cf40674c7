"""Saving and exporting lose no note and no file."""

import json
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from in_process import command

from summlab import SummlabError, compare, evaluate, load_results

DATA = pd.DataFrame({"id": ["kite", "ferry"], "article": ["A kite flew.", "A ferry sank."]})
DATA["summary"] = OUTPUTS = ["kite flew", "ferry sank"]


def fresh(**options):
    return evaluate(OUTPUTS, DATA, **options)


@pytest.fixture
def folder(tmp_path):
    return fresh().save(tmp_path / "results")


def stored(folder, at=0):
    return load_results(folder).examples.loc[at, ["note", "tags"]].tolist()


def test_a_change_leaves_what_others_wrote(folder):
    one, other = load_results(folder), load_results(folder)
    one.annotate("kite", "theirs", "short, odd")
    other.annotate("kite", tags="vague")
    one.annotate("kite", tags="short")
    assert stored(folder) == ["theirs", ["short", "vague"]]


def test_two_notes_on_one_example_are_both_kept(folder, caplog):
    one, other, late = (load_results(folder) for _ in range(3))
    one.annotate("kite", "first")
    other.annotate("kite", "second")
    late.annotate("kite", "")
    one.annotate("kite", "first, reworded")
    assert stored(folder)[0] == "second | first, reworded"
    assert "another note on kite; both are kept" in caplog.text


def test_saving_again_neither_undoes_nor_revives(folder):
    one = load_results(folder)
    one.annotate("kite", "first")
    one.annotate("ferry", "wrong")
    other = load_results(folder)
    other.annotate("kite", "second")
    other.annotate("ferry", "")
    one.save(folder)
    assert list(one.examples["note"]) == list(load_results(folder).examples["note"]) == ["second", ""]


def test_new_results_add_their_notes_to_the_folders(folder):
    load_results(folder).annotate("ferry", "old", "a")
    fresh(limit=1).save(folder, overwrite=True)
    new = fresh()
    new.annotate("ferry", "new", "b")
    new.save(folder)
    assert stored(folder, 1) == ["old | new", ["a", "b"]]


def test_copies_have_the_notes_of_others_and_edits_to_the_table(folder, tmp_path):
    one = load_results(folder)
    one.examples.loc[1, "note"] = "typed in"
    load_results(folder).annotate("kite", "theirs")
    one.export(tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")["note"]) == ["theirs", "typed in"]
    load_results(folder).annotate("kite", tags="late")
    one.save(tmp_path / "copy")
    assert [stored(tmp_path / "copy", at) for at in (0, 1)] == [["theirs", ["late"]], ["typed in", []]]


def test_notes_outlive_a_deleted_or_damaged_folder(folder, tmp_path):
    results = load_results(folder)
    results.annotate("kite", "mine")
    shutil.rmtree(folder)
    fresh().save(folder)
    assert stored(results.save(folder))[0] == "mine"
    (folder / "notes.json").write_text('{"format": "summlab-notes", "ver')
    with pytest.raises(SummlabError, match="damaged"):
        results.save(folder)
    assert stored(results.save(tmp_path / "rescued"))[0] == "mine"


@pytest.mark.parametrize("browse", [lambda a: a.browse(), lambda a: compare(a, fresh()).browse()])
def test_a_browser_does_not_erase_what_it_never_showed(folder, browse):
    results = load_results(folder)
    browser = browse(results)
    results.annotate("kite", "from a cell")
    for seen, note in pairwise(["", "", "typed", "typed", "typed again"]):
        browser._act({"action": "annotate", "at": 0, "note": note, "tags": "odd", "seen": [seen, ""]})
    assert stored(folder) == ["from a cell | typed again", ["odd"]]


def test_a_browser_says_when_a_note_is_not_saved():
    browser = fresh().browse()
    browser._act({"action": "annotate", "at": 0, "note": "odd", "tags": "", "seen": ["", ""]})
    assert "is not saved" in browser.viewer.data and "Noted" not in browser.viewer.data


def unnumbered(*rows):
    pairs = DATA.iloc[list(rows)].drop(columns="id")
    return evaluate(list(pairs["summary"]), pairs)


def test_without_ids_a_note_stays_with_its_article(tmp_path):
    first = unnumbered(0, 1)
    first.save(tmp_path)
    first.annotate(first.examples.at[0, "id"], "on the kite")
    assert stored(unnumbered(1).save(tmp_path, overwrite=True))[0] == ""
    assert list(load_results(unnumbered(1, 0).save(tmp_path)).examples["note"]) == ["", "on the kite"]


def test_so_does_a_note_of_format_1(tmp_path):
    key = load_results(unnumbered(0, 1).save(tmp_path)).examples.at[0, "id"]
    record = {"format": "summlab-notes", "version": 1, "notes": {key: {"note": "on the kite", "tags": []}}}
    (tmp_path / "notes.json").write_text(json.dumps(record))
    assert stored(tmp_path)[0] == "on the kite"
    assert list(load_results(unnumbered(1, 0).save(tmp_path)).examples["note"]) == ["", "on the kite"]


def test_notes_of_format_2_open():
    assert stored(Path(__file__).parents[1] / "fixtures/formats/notes-2", 1) == ["on the ferry", ["wet"]]


WRITER = """
import sys, summlab
folder, name = sys.argv[1:]
results, idle = summlab.load_results(folder), summlab.load_results(folder)
print(flush=True)
input()
results.annotate("kite", name)
for number in range(15):
    results.annotate("ferry", tags=[*results.examples.at[1, "tags"], f"{name}{number}"])
    idle.save(folder)
"""


@pytest.mark.slow
def test_processes_that_write_at_once_lose_nothing(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, folder, name], **pipes) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert sorted(stored(folder)[0].split(" | ")) == list("abc")
    assert set(stored(folder, 1)[1]) == {f"{name}{number}" for name in "abc" for number in range(15)}


@pytest.mark.parametrize("name", ["examples.parquet", "notes.json", "out.csv", "out.xlsx"])
@pytest.mark.parametrize("content", [b"mine", DATA.to_parquet()], ids=["text", "parquet"])
def test_a_users_file_is_not_replaced(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(SummlabError, match="summlab did not write it"):
        fresh().export(path) if name.startswith("out") else fresh().save(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: content}


@pytest.mark.parametrize(("name", "read"), [("out.csv", pd.read_csv), ("out.xlsx", pd.read_excel)])
def test_an_export_is_replaced_unless_it_is_the_input(tmp_path, name, read):
    fresh(limit=1).export(path := tmp_path / name)
    fresh().export(path)
    with pytest.raises(SummlabError, match="also an input"):
        evaluate(path, DATA, limit=1).export(path)
    assert len(read(path)) == 2


def test_an_export_that_a_spreadsheet_saved_is_kept(tmp_path):
    fresh().export(path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    book.properties.lastModifiedBy = "A reader"
    book.save(path)
    with pytest.raises(SummlabError, match="did not write"):
        fresh().export(path)


def test_saved_results_are_replaced_if_damaged_but_not_if_they_are_the_input(folder):
    with pytest.raises(SummlabError, match="also an input"):
        evaluate(folder / "examples.parquet", DATA).save(folder)
    (folder / "examples.parquet").write_bytes(b"PAR1")
    assert len(load_results(fresh().save(folder))) == 2


@pytest.mark.parametrize(
    ("option", "place", "message"),
    [("--export", "data.csv", "also an input"), ("--save", "data.csv/results", "no writable folder")],
)
def test_the_command_refuses_before_it_opens_the_model(tmp_path, option, place, message):
    DATA.to_csv(tmp_path / "data.csv")
    with pytest.raises(SummlabError, match=message):
        command("evaluate", "--data", tmp_path / "data.csv", "--model", "absent", option, tmp_path / place)
