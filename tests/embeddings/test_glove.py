"""GloVe and word2vec text files, and GloVe by name against a server on this machine."""

import gzip
import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from summlab import SummlabError
from summlab.base import limits
from summlab.embeddings import glove
from summlab.embeddings.glove import load_vectors

TEXT = "the 1 2 3\ncafé -4 5e-1 6\n7 7 8 9\n"
WORDS = ["café", "the", "7", "absent"]
TABLE = [[-4, 0.5, 6], [1, 2, 3], [7, 8, 9], [4 / 3, 3.5, 6]]


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "vectors.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


FORMS = {
    "glove": TEXT,
    "word2vec": "3 3\n" + TEXT.replace("\n", " \n"),
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "utf-16": TEXT.encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "tabs and blank lines": "\n" + TEXT.replace(" ", "\t").replace("\n", "\n\n"),
    "no last line feed": TEXT.strip(),
    "gzip": gzip.compress(TEXT.encode()),
    "zip": zipped(**{"a/v.txt": TEXT, "README.txt": "hello", "__MACOSX/a/._v.txt": "\0"}),
    "zip of widths": zipped(**{"g.2d.txt": "the 1 2", "g.3d.txt": TEXT}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form, saved):
    table, found = load_vectors(saved(FORMS[form]), WORDS, 3)
    np.testing.assert_allclose(table, TABLE, rtol=1e-6)
    assert found.tolist() == [True, True, True, False]


def test_unknown_is_the_mean_of_the_last_thousand(saved):
    path = saved("".join(f"w{rank} {rank} 1\n" for rank in range(1500)))
    assert load_vectors(path, ["other"]).table.tolist() == [[999.5, 1]]  # the mean of 500 to 1,499


def test_case_phrases_and_words_with_spaces(saved):
    path = saved(
        "The 1 1\n. . . 9 9\nthe 2 2\nParis 3 3\nPARIS 4 4\nNew_York 5 5\n. 6 6\n\xa0 0 0\nthe 8 8\n"
    )
    table, found = load_vectors(path, ["the", "paris", "new york", "the paris", "."])
    assert table[:, 0].tolist() == [2, 3, 5, 2.5, 6]
    assert found.all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no vectors"),
        ("3 3\n", "holds no vectors"),
        (TEXT + "cut 1 2", "line 4 is not a word and 3 numbers"),
        (TEXT + "long 0.1 2 3 4", "line 4 is not"),
        (TEXT.replace("5e-1", "nan"), "line 2 is not"),
        (TEXT.replace("5e-1", "0,5"), "line 2 is not"),
        (TEXT.replace(" ", ","), "line 1 is not"),
        ("the 1 2\n", "2 wide, not 3; set embedding=2"),
        (b"1 3\nthe " + np.array([1, 2, 3], "<f4").tobytes(), r"binary=False"),
        (gzip.compress(TEXT.encode())[:-9], "cut short"),
        (zipped(a=TEXT)[:-30], "vectors.txt(, line 1)? is not"),
        (zipped(a=TEXT, b=TEXT), "holds a, b"),
    ],
)
def test_a_bad_file_is_named(content, message, saved):
    with pytest.raises(SummlabError, match=message):
        load_vectors(saved(content), WORDS, 3)


def test_a_short_word2vec_file_is_refused(saved):
    with pytest.raises(SummlabError, match="announces 9 vectors and holds 3"):
        load_vectors(saved("9 3\n" + TEXT), WORDS)


@pytest.mark.parametrize("filler", ["x", "\n"])
def test_an_endless_line_is_refused(filler, saved, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 100)
    with pytest.raises(SummlabError, match="limit"):
        load_vectors(saved(gzip.compress((TEXT + filler * 1000).encode())), WORDS)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The folder that it serves."""
    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        monkeypatch.setattr(glove, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder
        server.shutdown()


def test_one_download_serves_every_width(server):
    archive = server / "glove.6B.zip"
    archive.write_text("<html>Moved</html>")
    with pytest.raises(SummlabError, match="was not kept"):
        load_vectors("glove.6B.50d", ["the"])
    archive.write_bytes(
        zipped(**{f"glove.6B.{width}d.txt": "the" + f" {width}" * width for width in (50, 100)})
    )
    assert load_vectors("glove.6B.50d", ["the"]).table.tolist() == [[50] * 50]
    archive.unlink()
    assert load_vectors("GloVe.6b.100d", ["the"]).table.tolist() == [[100] * 100]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("glove.6B.50d", "set embedding=50"),
        ("glove.6B.300", "did you mean 'glove.6B.300d'"),
        ("glove.6B.300d", "404"),
        ("nowhere.txt", "Unknown file or name of vectors 'nowhere.txt'"),
        (".", "Unknown file"),
    ],
)
def test_a_wrong_name(name, message, server):
    with pytest.raises(SummlabError, match=message):
        load_vectors(name, WORDS, 300)


def test_real_glove_against_pandas(real_data):
    path = real_data / "glove" / "glove.6B.50d.top50k.txt.gz"
    expected = pd.read_csv(path, sep=" ", header=None, index_col=0, quoting=3, na_filter=False)
    words = ['"', "nan", *expected.index[::97]]
    table, _ = load_vectors(path, [*words, "[unk]"])
    np.testing.assert_allclose(table[:-1], expected.loc[words], atol=1e-6)
    np.testing.assert_allclose(table[-1], expected.tail(1000).mean(), atol=1e-5)
