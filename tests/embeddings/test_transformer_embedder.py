"""`hf:NAME` against transformers called directly."""

import json
import shutil
import sys

import pytest
import torch
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from summlab import SummlabError, load_embedder, load_sentence_encoder
from summlab.base.folders import bundled
from summlab.embeddings.transformer import windows

transformers = pytest.importorskip("transformers")

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[", "]", "sep", "##s", *"abcdefgh"]
SIZES = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}


def directly(name, sentence):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name)
    encoded = tokenizer(sentence, is_split_into_words=True, return_tensors="pt")
    with torch.no_grad():
        states = torch.cat(model(**encoded, output_hidden_states=True).hidden_states)
    owners = [[owner == word for owner in encoded.word_ids()] for word in range(len(sentence))]
    return torch.stack([states[:, pieces].mean(1) for pieces in owners], 1)


def save_tiny(folder, family="Bert"):
    """A model with ten positions, and no pooler."""
    torch.manual_seed(0)
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(PIECES), max_position_embeddings=10, pad_token_id=0, **SIZES
    )
    getattr(transformers, f"{family}Model")(config, add_pooling_layer=False).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("bert"))


def test_minilm_pools_pieces_to_words():
    try:
        transformers.AutoModel.from_pretrained(MINILM)
    except OSError as error:
        pytest.skip(f"{MINILM} cannot be downloaded: {str(error).splitlines()[0]}")
    model = load_embedder(f"hf:{MINILM}", device="cpu")
    assert (model.name, model.layers, model.width) == (f"hf:{MINILM}", 7, 384)
    sentence = ["the", "unseaworthiness", "was", "n't", "reported", "."]
    found = model.embed([["a", "ferry"] * 8, sentence, [], ["unseaworthiness"] * 140])
    assert_close(found[1], directly(MINILM, sentence), atol=1e-4, rtol=0)
    assert [layers.shape for layers in found[2:]] == [(7, 0, 384), (7, 140, 384)]


def test_a_long_sentence_is_read_in_overlapping_windows(tiny):
    words = list("abcdefghhgfedcba")
    (found,) = load_embedder(f"hf:{tiny}", device="cpu").embed([words])
    first, second, third = (directly(tiny, words[start : start + 8]) for start in (0, 4, 8))
    assert_close(found, torch.cat([first[:, :6], second[:, 2:6], third[:, 2:]], 1))


def test_windows_cover_each_position_once_with_context_on_both_sides():
    for size in range(1, 12):
        for length in range(1, 40):
            positions, kept = list(range(length)), []
            for read, keep in windows(length, size):
                assert len(positions[read]) <= size
                assert read.start == 0 or keep.start >= size // 4
                assert read.stop == length or size - keep.stop >= size // 4
                kept += positions[read][keep]
            assert kept == positions


def test_roberta_windows_fit_its_shifted_positions(tmp_path):
    model = load_embedder(f"hf:{save_tiny(tmp_path, 'Roberta')}")
    assert model.embed([["as"] * 20])[0].shape == (3, 20, 8)


def last_layer(folder, ids):
    with torch.no_grad():
        return transformers.AutoModel.from_pretrained(folder)(torch.tensor([ids])).last_hidden_state[0]


@pytest.mark.parametrize("kind", ["RobertaTokenizerFast", "PreTrainedTokenizerFast"])
def test_byte_pairs_have_a_space_before_each_word_but_not_before_a_sentence(tmp_path, kind):
    """The second kind of tokeniser may ignore `add_prefix_space`."""
    save_tiny(tmp_path, "Roberta")
    for path in [*tmp_path.glob("*token*"), tmp_path / "vocab.txt"]:
        path.unlink()
    pieces = ["<pad>", "<s>", "</s>", "<unk>", "<mask>", "Ġ", "a", "b", "Ġa", "Ġb"]
    (tmp_path / "vocab.json").write_text(json.dumps({piece: at for at, piece in enumerate(pieces)}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\nĠ a\nĠ b\n", "utf-8")
    transformers.RobertaTokenizerFast.from_pretrained(tmp_path).save_pretrained(tmp_path)
    settings = {"tokenizer_class": kind, "cls_token": "<s>", "sep_token": "</s>", "unk_token": "<unk>"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    (words,) = load_embedder(f"hf:{tmp_path}", device="cpu").embed([["a", "b"]])
    assert_close(words[-1], last_layer(tmp_path, [1, 8, 9, 2])[1:3])
    sentences = load_sentence_encoder(f"hf:{tmp_path}", device="cpu").encode(["a b", " a b\n"])
    mean = last_layer(tmp_path, [1, 6, 9, 2]).mean(0)
    assert_close(sentences, (mean / mean.norm()).expand(2, -1))


def test_a_tokeniser_written_in_python(tmp_path):
    save_tiny(tmp_path)
    for path in tmp_path.glob("*token*"):
        path.unlink()
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "BertJapaneseTokenizer"}')
    (words,) = load_embedder(f"hf:{tmp_path}", device="cpu").embed([["a", "b"]])
    assert_close(words[-1], last_layer(tmp_path, [2, 9, 10, 3])[1:3])
    assert load_sentence_encoder(f"hf:{tmp_path}").encode(["a b"]).shape == (1, 8)


def test_encoders_use_nothing_that_apples_gpu_lacks(tiny):
    used = set()

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            result = operation(*args, **kwargs or {})
            used.add(operation.__name__.partition(".")[0].strip("_"))
            used.update(str(leaf.dtype) for leaf in tree_leaves(result) if torch.is_tensor(leaf))
            return result

    embedders = [load_embedder(name, device="cpu") for name in ("elmo-mini", f"hf:{tiny}")]
    encoders = [load_sentence_encoder(name, device="cpu") for name in ("skip-thought-mini", f"hf:{tiny}")]
    with Watch():
        for embedder, encoder in zip(embedders, encoders, strict=True):
            embedder.embed([["a", "bs"], ["c"]])
            encoder.neighbours("a b", ["a", "c d"])
    assert {"index_select", "torch.float32"} <= used
    assert not used & {"scatter_reduce", "special_entr", "unique_dim", "index_copy", "torch.float64"}


@pytest.mark.parametrize("shipped", [False, True])
def test_weights_that_end_in_zeros_are_refused(tmp_path, shipped):
    if shipped:
        shutil.copytree(bundled("data") / "models/skip-thought-mini", tmp_path, dirs_exist_ok=True)
    else:
        save_tiny(tmp_path)
    (path,) = tmp_path.glob("*.safetensors")
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3].ljust(len(data), b"\0"))
    with pytest.raises(SummlabError, match=r"damaged.*zeros"):
        load_sentence_encoder(tmp_path if shipped else f"hf:{tmp_path}")


def test_odd_words_keep_their_places(tiny):
    model = load_embedder(f"hf:{tiny}", device="cpu")
    (found,) = model.embed([["", "\u200b", "\ud800", "as"]])
    assert_close(found, directly(tiny, ["[UNK]", "[UNK]", "[UNK]", "as"]))
    assert_close(model.embed([["[SEP]"]])[0], directly(tiny, ["[ sep ]"]))


def test_the_fingerprint_ignores_a_pooler_filled_at_random(tiny, monkeypatch):
    monkeypatch.chdir(tiny.parent)
    first = load_embedder(f"hf:{tiny.name}", device="cpu")
    second = load_embedder(first.name, device="cpu", precision="bfloat16")
    assert (first.name, first.fingerprint) == (f"hf:{tiny}", second.fingerprint)
    exact, rough = (model.embed([["a", "bs"]])[0] for model in (first, second))
    assert 0 < (rough - exact).norm() / exact.norm() < 0.01


def test_a_damaged_or_empty_folder(tmp_path):
    with pytest.raises(SummlabError, match="Cannot open hf:"):
        load_embedder(f"hf:{tmp_path}")
    weights = save_tiny(tmp_path) / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(SummlabError, match="Cannot open hf:"):
        load_embedder(f"hf:{tmp_path}")


def test_a_decoder_is_refused(tmp_path):
    config = transformers.GPT2Config(vocab_size=len(PIECES), n_embd=8, n_layer=1, n_head=2)
    transformers.GPT2Model(config).save_pretrained(save_tiny(tmp_path))
    with pytest.raises(SummlabError, match="gpt2 model; name a BERT-family encoder"):
        load_embedder(f"hf:{tmp_path}")


def test_without_the_extra(tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(SummlabError, match=r"pip install .summlab\[hf\]"):
        load_embedder(f"hf:{tiny}")
