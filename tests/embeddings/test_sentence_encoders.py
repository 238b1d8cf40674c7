"""Sentence encoders: Kiros's files against his equations, `hf:NAME` against published figures."""

import json
import os
import pickle
import shutil
import struct
from typing import ClassVar

import numpy as np
import pytest
import torch
from numpy.lib import format as npy
from torch.testing import assert_close

from summlab import SummlabError
from summlab.base.folders import bundled
from summlab.base.limits import SOURCE_TOKENS
from summlab.embeddings.sentences import load_sentence_encoder

MINI = bundled("data") / "models" / "skip-thought-mini"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = ["<eos>", "UNK", "odd\u2028word", "The", "the", "café", "did", "n't", "open", ".", "``", "''"]


class Python2Pickler(pickle._Pickler):
    """Writes text and bytes alike as Python 2's `str`, and numpy under its old name."""

    def save_string(self, value):
        data = value if isinstance(value, bytes) else value.encode()
        self.write(pickle.BINSTRING + struct.pack("<i", len(data)) + data)

    def save_global(self, value, name=None):
        self.write(f"c{value.__module__.replace('._core', '.core')}\n{value.__name__}\n".encode())

    dispatch: ClassVar = {**pickle._Pickler.dispatch, str: save_string, bytes: save_string}


def write_table(path, rows):
    table = np.empty(len(rows), object)
    for index, row in enumerate(rows):
        table[index] = row
    with path.open("wb") as file:
        npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(table))
        Python2Pickler(file, 2).dump(table)


@pytest.fixture
def kiros(tmp_path):
    """The published layout, 5 wide in place of 620."""
    random = np.random.default_rng(0)
    (tmp_path / "dictionary.txt").write_bytes("".join(f"{word}\n" for word in WORDS).encode())
    for model, hidden, prefixes in (("uni", 6, ["encoder"]), ("bi", 3, ["encoder", "encoder_r"])):
        rows = [
            random.normal(size=(1, 5) if at % 2 else 5).astype("f4" if at % 3 else "f8")
            for at in range(len(WORDS))
        ]
        write_table(tmp_path / f"{model[0]}table.npy", rows)
        shapes = {"W": (5, 2 * hidden), "U": (hidden, 2 * hidden), "b": 2 * hidden}
        shapes |= {"Wx": (5, hidden), "Ux": (hidden, hidden), "bx": hidden}
        arrays = {
            f"{prefix}_{name}": random.normal(size=shapes[name]).astype("f4")
            for prefix in prefixes
            for name in shapes
        }
        np.savez(tmp_path / f"{model}_skip.npz", **arrays, history_errs=np.array([{}]))
        (tmp_path / f"{model}_skip.npz.pkl").write_text("never opened")
    return tmp_path


def by_the_equations(folder, model, words):
    """The GRU as `skipthoughts.py` arranges it, on files that numpy itself unpickles."""
    table = np.load(folder / f"{model[0]}table.npy", allow_pickle=True, encoding="latin1")
    arrays, halves = np.load(folder / f"{model}_skip.npz"), []
    for prefix, order in [("encoder", words), ("encoder_r", words[::-1])][: 1 + (model == "bi")]:
        W, U, b, Wx, Ux, bx = (arrays[f"{prefix}_{name}"] for name in ("W", "U", "b", "Wx", "Ux", "bx"))
        h = np.zeros(len(bx))
        for word in order:
            x = table[WORDS.index(word)].ravel()
            reset, update = np.split(1 / (1 + np.exp(-(x @ W + h @ U + b))), 2)
            h = update * h + (1 - update) * np.tanh(x @ Wx + bx + reset * (h @ Ux))
        halves.append(h)
    return np.concatenate(halves) / np.linalg.norm(halves)


@pytest.mark.parametrize("models", [("uni", "bi"), ("uni",), ("bi",)])
def test_kiros_files_give_his_vectors(kiros, models):
    for model in {"uni", "bi"} - set(models):
        (kiros / f"{model}_skip.npz").unlink()
    sentences = {
        "The café didn't open.": ["The", "café", "did", "n't", "open", "."],
        "the": ["the"],
        'The zebra did. "open"': ["The", "UNK", "did", ".", "``", "open", "''"],
    }
    expected = [
        np.concatenate([by_the_equations(kiros, model, words) for model in models])
        for words in sentences.values()
    ]
    for _ in ("converted", "from the cache"):
        found = load_sentence_encoder(kiros, device="cpu").encode(sentences)
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("form", ["objects", "plain"])
def test_files_saved_again_by_python_3_and_windows_read_the_same(kiros, form):
    before = load_sentence_encoder(kiros)
    table = np.load(kiros / "utable.npy", allow_pickle=True, encoding="latin1")
    np.save(kiros / "utable.npy", table if form == "objects" else np.vstack(table))
    (kiros / "dictionary.txt").write_bytes("\r\n".join(WORDS).encode("utf-8-sig"))
    after = load_sentence_encoder(kiros)
    assert after.fingerprint == before.fingerprint
    assert_close(after.encode(["The café did open."]), before.encode(["The café did open."]))


@pytest.mark.parametrize("file", ["utable.npy", "uni_skip.npz"])
def test_nothing_in_the_files_is_run(kiros, file):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(kiros / "ran"),)

    if file == "utable.npy":
        write_table(kiros / file, [MakesAFolder()])
    else:
        np.savez(kiros / file, encoder_W=np.array([MakesAFolder()]))
    with pytest.raises(SummlabError, match=f"{file} is damaged .*(refused|allow_pickle)"):
        load_sentence_encoder(kiros)
    assert not (kiros / "ran").exists()


@pytest.mark.parametrize(
    "file", ["dictionary.txt", "utable.npy", "btable.npy", "uni_skip.npz", "bi_skip.npz"]
)
def test_a_download_that_was_cut_short_is_named(kiros, file):
    whole = (kiros / file).read_bytes()
    for size in (0, 9, len(whole) // 2, len(whole) - 8):
        (kiros / file).write_bytes(whole[:size])
        with pytest.raises(SummlabError, match=file) as caught:
            load_sentence_encoder(kiros)
        assert "\n" not in str(caught.value)


def test_the_shipped_encoder_finds_sentences_on_the_same_subject():
    pairs = {
        "The striker scored twice in the second half.": "United won the league match with a late goal.",
        "Doctors treated the infection with drugs.": "The hospital said patients had the disease.",
        "The senator lost the election.": "Voters backed the Republican candidate.",
        "Heavy snow and wind hit the coast.": "Forecasters expect more storms and rain.",
        "The jury found him guilty.": "A judge sentenced the defendant to prison.",
    }
    found = load_sentence_encoder().neighbours(pairs, pairs.values(), 2)
    assert found.query("rank == 1").set_index("query")["sentence"].to_dict() == pairs
    assert (found["cosine"][::2].to_numpy() > found["cosine"][1::2].to_numpy()).all()
    assert sum(path.stat().st_size for path in MINI.iterdir()) <= 3_000_000


def test_a_vector_depends_on_its_sentence_alone():
    encoder = load_sentence_encoder(device="cpu")
    sentences = [
        "The ferry sank.",
        " ",
        "Nobody knows why the old ferry sank so fast. " * 500,
        "the ferry sank .",
    ]
    vectors = encoder.encode(sentences)
    assert_close(vectors, torch.cat([encoder.encode([sentence]) for sentence in sentences]))
    assert_close(vectors.norm(dim=1), torch.tensor([1.0, 0, 1, 1]))
    assert_close(vectors[0], vectors[3])
    assert encoder.encode([]).shape == (0, encoder.width)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("One text.", "list of"),
        ([["a", "b"]], "list of"),
        ([None], "list of"),
        (["a " * (SOURCE_TOKENS + 1)], "limit"),
    ],
)
def test_what_is_not_sentences_is_refused(given, message):
    with pytest.raises(SummlabError, match=message):
        load_sentence_encoder().encode(given)


def test_wrong_names_and_folders_are_explained(tmp_path):
    cut = shutil.copytree(MINI, tmp_path / "cut")
    (cut / "weights.safetensors").write_bytes(b"\0" * 100)
    for name, message in {
        "skip-thoughts-mini": "did you mean 'skip-thought-mini'",
        MINILM: f"write hf:{MINILM}",
        tmp_path: "neither run.json",
        cut: "is damaged",
    }.items():
        with pytest.raises(SummlabError, match=message):
            load_sentence_encoder(name)


@pytest.mark.slow
def test_minilm_gives_the_cosines_in_sentence_transformers_readme():
    transformers = pytest.importorskip("transformers")
    try:
        transformers.AutoModel.from_pretrained(MINILM)
    except OSError as error:
        pytest.skip(f"{MINILM} cannot be downloaded: {str(error).splitlines()[0]}")
    sentences = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = load_sentence_encoder(f"hf:{MINILM}", device="cpu").encode([*sentences, "long " * 900])
    assert (vectors @ vectors.T)[[0, 0, 1], [1, 2, 2]].tolist() == pytest.approx(
        [0.6660, 0.1046, 0.1411], abs=1e-4
    )


def test_a_models_own_pooling_is_followed_or_refused(tmp_path):
    transformers = pytest.importorskip("transformers")
    from test_transformer_embedder import save_tiny

    save_tiny(tmp_path)
    (tmp_path / "1_Pooling").mkdir()
    pooling = tmp_path / "1_Pooling" / "config.json"
    pieces = transformers.AutoTokenizer.from_pretrained(tmp_path)("a b c", return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(tmp_path)(**pieces).last_hidden_state[0].detach()
    for mode, vector in (("mean_tokens", states.mean(0)), ("cls_token", states[0])):
        pooling.write_text(json.dumps({f"pooling_mode_{mode}": True, "pooling_mode_max_tokens": False}))
        found = load_sentence_encoder(f"hf:{tmp_path}", device="cpu").encode(["a b c", "d " * 30])
        assert_close(found[0], vector / vector.norm())
    (tmp_path / "modules.json").write_text(json.dumps([{"type": "sentence_transformers.models.Dense"}]))
    with pytest.raises(SummlabError, match="ends in Dense"):
        load_sentence_encoder(f"hf:{tmp_path}")
