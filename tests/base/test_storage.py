"""Bytes to text, atomic writes, and stamped records."""

import codecs
import random

import pytest

from summlab.base.errors import SummlabError
from summlab.base.files import atomic, begins, check_output, decode
from summlab.base.folders import cache_dir, work_dir
from summlab.base.records import read_record, stamped, write_record

SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 little-endian": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}
WESTERN = [
    "",
    "a",
    "OK",
    "café",
    "Zoë won.",
    "£5",
    "It’s “fine” – €20…",
    "article;summary\r\nSeñor Müller left.;He left\r\n",
    '<meta charset="iso-8859-5"> is what Zoë’s page said.',
    "# coding: utf-16\nThe café opened.",
    "?!… — ¿¡ §§ ±±",
    "The council met on Monday. " * 4_000 + "Zoë left.",
]


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_text_reads_the_same_however_it_was_saved(saved_as):
    assert [decode(SAVED_AS[saved_as](text), "file") for text in WESTERN] == WESTERN


@pytest.mark.parametrize("saved_as", list(SAVED_AS)[:4])
def test_other_scripts_read_the_same(saved_as):
    texts = ["你好", "Привет, мир", "שלום", "ข่าววันนี้", "😀", "Ann met 李 in Αθήνα 😀"]
    assert [decode(SAVED_AS[saved_as](text), "file") for text in texts] == texts


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_short_files_read_the_same(saved_as):
    draw = random.Random(0)
    words = ["the", "café", "Zoë", "it’s", "“yes”", "£5", "–", "naïve", "U.S.", "São", "won,", "20€", "\n"]
    texts = [" ".join(draw.choices(words, k=draw.randint(1, 6))) for _ in range(200)]
    assert [decode(SAVED_AS[saved_as](text), "file") for text in texts] == texts


def test_a_named_encoding_is_obeyed():
    assert decode("Привет".encode("cp1251"), "file", "cp1251") == "Привет"
    assert decode("Zoë".encode("utf-8-sig"), "file", "utf-8") == "Zoë"


@pytest.mark.parametrize("encoding", [None, "utf-8", "no-such-encoding"])
def test_bytes_that_are_not_text_are_refused_by_name(encoding):
    with pytest.raises(SummlabError, match=r"^photo\.jpg"):
        decode(b"\x81\x8d\x00\xd8\x00\xd8\xff", "photo.jpg", encoding)


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
    with atomic(path) as scratch:
        scratch.write_text("new")
        assert path.read_text() == "old"
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "new")


def test_a_record_comes_back_without_its_stamp_and_older_versions_open(tmp_path):
    write_record(tmp_path / "a/b.json", "thing", 1, {"name": "Zoë \ud800", "sizes": [1]})
    assert read_record(tmp_path / "a/b.json", "thing", 2) == {"name": "Zoë \ud800", "sizes": [1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Cannot read"),
        ('{"format": "summlab-thing", "ver', "damaged"),
        ("[" * 100_000, "damaged"),
        ("[]", "not in summlab's thing format"),
        ('{"format": "summlab-other", "version": 1}', "not in summlab's thing format"),
        ('{"format": "summlab-thing", "version": 2}', "thing format 2, and this summlab reads up to 1"),
    ],
    ids=["missing", "cut", "deep", "list", "other", "newer"],
)
def test_a_wrong_record_is_refused(tmp_path, text, message):
    if text:
        (tmp_path / "record.json").write_text(text)
    with pytest.raises(SummlabError, match=message):
        read_record(tmp_path / "record.json", "thing", 1)


def test_the_cache_can_be_moved(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "elsewhere"))
    assert cache_dir("tokens") == tmp_path / "elsewhere/tokens"
    assert (tmp_path / "elsewhere/tokens").is_dir()
    assert work_dir("tokens") == cache_dir("tokens")


def test_a_cache_that_cannot_be_made_has_a_stand_in(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "file/cache"))
    assert cache_dir("tokens") == tmp_path / "file/cache/tokens"
    (work_dir("tokens") / "made").write_text("once")
    assert (work_dir("tokens") / "made").read_text() == "once"


def test_new_empty_and_own_files_may_be_written(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "empty").touch()
    write_record(tmp_path / "own", "thing", 1, {})
    inputs = ["sample-news", "x" * 5000, "a\0b", "~no-such-user/x"]
    for name in ("not/yet/there", "empty", "own"):
        assert check_output(f"~/{name}", stamped("thing"), inputs) == tmp_path / name
    assert not (tmp_path / "not").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("theirs", "did not write it"),
        ("own", "also an input"),
        ("link", "also an input"),
        (".", "is a folder"),
        ("theirs/below", "no writable folder"),
        ("x" * 300, "too long"),
        ("~no-such-user/x", "Cannot write"),
    ],
)
def test_other_places_are_refused(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "theirs").write_text("mine")
    write_record("own", "thing", 1, {})
    (tmp_path / "link").symlink_to("own")
    with pytest.raises(SummlabError, match=message):
        check_output(name, stamped("thing"), [tmp_path / "own"])


@pytest.mark.parametrize("indent", [None, 1])
def test_a_file_is_known_by_how_it_begins(tmp_path, indent):
    write_record(path := tmp_path / "a", "thing", 1, {}, indent)
    assert [stamped(kind)(path) for kind in ("thing", "thin", "other")] == [True, False, False]
    path.write_bytes("Zoë\nleft".encode() + b"\xff" * 5000 + b"late")
    assert [begins(pattern)(path) for pattern in ("Zoë.left", "left", ".*late")] == [True, False, False]
