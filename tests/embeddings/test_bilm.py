"""The biLM against TensorFlow's outputs, against allennlp, and against its own equations."""

import copy
import json
import random
import shutil
from dataclasses import replace
from importlib.util import find_spec

import h5py
import pytest
import torch
from torch.testing import assert_close

from benchmarks import allennlp_elmo, timing
from summlab import SummlabError, load_embedder
from summlab.base.folders import bundled
from summlab.embeddings import BiLM, BiLMOptions, embedder
from summlab.kernels.cpu import Product

SMALL = BiLMOptions(projection=8, cells=24, character_width=4, filters=((1, 4), (3, 8), (7, 4)))
SENTENCES = [
    ["the", "ferry", "left", "late", "."],
    ["the", "ferry", "sank", "."],
    ["the", "ferry"],
    ["."],
    ["Zoë", "東京", "", "<S>", "</S>", "a\ud800b", "x" * 41, "y" * 47 + "é", "z" * 200],
    ["the", "ferry", "sank", "."],
]


def lively(options=SMALL):
    """Weights large enough that both clips act, and biases that are not zero."""
    torch.manual_seed(0)
    model = BiLM(options).eval().requires_grad_(False)
    for values in model.parameters():
        values.add_(0.3 * torch.randn_like(values))
    return model


def frozen(model, folder, **options):
    model.write(folder)
    return load_embedder(folder, device="cpu", **options)


def unmarked(model, sentences):
    return list(model(sentences).split([len(words) for words in sentences], 1))


def agree(found, expected):
    assert_close(found, expected, atol=1e-4, rtol=0)


@pytest.fixture
def folder(tmp_path):
    lively().write(tmp_path)
    return tmp_path


@pytest.mark.parametrize("stream", range(3))
def test_top_layer_matches_tensorflow(real_data, stream):
    """TensorFlow carried its state along each stream, as if its sentences were one, with markers between."""
    fixture = real_data / "elmo_fixture"
    sentences = [text.split() for text in json.loads((fixture / "sentences.json").read_text())[stream]]
    with h5py.File(fixture / f"lm_embeddings_{stream}.hdf5", locking=False) as file:
        expected = [torch.from_numpy(file[str(index)][...]) for index in range(len(sentences))]
    model, trainable = load_embedder(fixture, device="cpu"), BiLM.read(fixture)
    agree(model.embed(sentences)[0][2], torch.cat(list(expected[0]), 1))
    for direction, order in enumerate((range(10), range(9, -1, -1))):
        joined = [word for index in order for word in ["<S>", *sentences[index], "</S>"]][1:-1]
        real = [word not in ("<S>", "</S>") for word in joined]
        for layers in (*model.embed([joined]), *unmarked(trainable, [joined])):
            top = layers[2, real].chunk(2, 1)[direction]
            agree(top, torch.cat([expected[index][direction] for index in order]))


def test_word_vectors_match_tensorflow(real_data):
    fixture = real_data / "elmo_fixture"
    words = (fixture / "vocab_test.txt").read_text("utf-8").split()
    with h5py.File(fixture / "elmo_token_embeddings.hdf5", locking=False) as file:
        expected = torch.from_numpy(file["embedding"][...])
    agree(load_embedder(fixture, device="cpu").embed([words])[0][0], expected.repeat(1, 2))


@pytest.mark.skipif(not find_spec("allennlp"), reason="needs allennlp, which `make test` installs")
def test_allennlp_reads_what_summlab_writes_and_agrees(tmp_path):
    variants = [
        SMALL,
        replace(SMALL, cell_clip=0.5, projection_clip=0.7),
        replace(SMALL, activation="tanh", highways=1, lstm_layers=3, cell_clip=None, projection_clip=None),
    ]
    with timing.fresh_process() as worker:
        for index, options in enumerate(variants):
            model = lively(options)
            ours = frozen(model, tmp_path / str(index))
            theirs = worker.submit(allennlp_elmo.embed, tmp_path / str(index), SENTENCES).result()
            expected = [torch.from_numpy(layers) for layers in theirs]
            agree(ours.embed(SENTENCES), expected)
            agree(unmarked(model, SENTENCES), expected)


def test_skip_connections_add_the_layer_below_and_nothing_else(tmp_path):
    plain = lively(replace(SMALL, skip_connections=False))
    without = frozen(plain, tmp_path / "off").embed(SENTENCES)
    agree(without, unmarked(plain, SENTENCES))
    for on, off in zip(frozen(lively(), tmp_path / "on").embed(SENTENCES), without, strict=True):
        agree(on, torch.stack([off[0], off[1], off[2] + off[1]]))


@pytest.mark.parametrize(
    ("options", "count"),
    [(BiLMOptions(), 93_600_848), (BiLMOptions(projection=128, cells=1024, highways=1), 13_593_296)],
)
def test_published_parameter_counts(options, count):
    with torch.device("meta"):
        assert sum(values.numel() for values in BiLM(options).parameters()) == count


@pytest.mark.parametrize("batch_tokens", [1, 50, 10_000])
def test_a_sentence_depends_on_nothing_else(folder, batch_tokens):
    chance = random.Random(batch_tokens)
    sentences = [chance.choices(["a", "b", "cc", "<S>"], k=chance.randrange(14)) for _ in range(90)]
    model = lively()
    alone = [unmarked(model, [words])[0] for words in sentences]
    agree(load_embedder(folder, device="cpu").embed(sentences, batch_tokens=batch_tokens), alone)
    agree(unmarked(model, sentences), alone)


def test_batches_keep_to_the_budget_except_for_one_long_sentence():
    assert list(embedder.batches([3, 0, 12, 5, 4, 1], 9)) == [[2], [3, 4], [0, 5]]


def test_predictors_are_the_top_layer_after_the_marker():
    model = lively()
    tops, sizes = [layers[2] for layers in unmarked(model, SENTENCES)], [len(s) + 1 for s in SENTENCES]
    forward, backward = (rows.split(sizes) for rows in model.predictors(SENTENCES))
    agree([rows[1:] for rows in forward], [top[:, :8] for top in tops])
    agree([rows[:-1] for rows in backward], [top[:, 8:] for top in tops])


def test_no_predictor_has_seen_its_target():
    model = lively()
    one, other = (model.predictors([["a", "b", word, "d"]]) for word in ("c", "x"))
    changed = [((a - b).abs().amax(1) > 1e-4).tolist() for a, b in zip(one, other, strict=True)]
    assert changed == [[False, False, False, True, True], [True, True, True, False, False]]


def test_gradients_match_finite_differences():
    torch.manual_seed(0)
    model = BiLM(SMALL).double()

    def loss():
        return torch.cat(model.predictors(SENTENCES[:4])).sin().sum()

    loss().backward()
    with torch.no_grad():
        for name, values in model.named_parameters():
            step = 1e-7 * torch.randn_like(values)
            values += step
            above = loss()
            values -= 2 * step
            below = loss()
            values += step
            assert values.grad.any(), name
            assert float(above - below) == pytest.approx(2 * float((values.grad * step).sum()), rel=1e-3), (
                name
            )


def test_embeddings_are_constants_that_a_model_can_learn_on(folder):
    model = load_embedder(folder, device="cpu")
    with torch.autocast("cpu", torch.bfloat16):
        (layers,) = model.embed(SENTENCES[:1])
    agree(layers, model.embed(SENTENCES[:1])[0])
    holder = torch.nn.Linear(model.width, 1)
    holder.embedder = model
    holder(layers).sum().backward()
    assert not layers.requires_grad
    assert list(holder.state_dict()) == ["weight", "bias"]
    assert copy.deepcopy(holder).embedder is model


def test_packed_weights_survive_being_placed_again(folder):
    model = load_embedder(folder, device="cpu")
    before = model.embed(SENTENCES)
    for module in model._model.modules():
        if isinstance(module, Product):
            module.place(torch.device("cpu"))
    agree(model.to("cpu").embed(SENTENCES), before)


def test_bfloat16_is_close_and_is_chosen_only_where_the_processor_has_it(tmp_path, monkeypatch):
    torch.manual_seed(0)
    exact = torch.cat(frozen(BiLM(SMALL), tmp_path).embed(SENTENCES), 1)
    rough = torch.cat(load_embedder(tmp_path, device="cpu", precision="bfloat16").embed(SENTENCES), 1)
    assert rough.dtype == torch.float32
    if embedder.has_bfloat16(torch.device("cpu")):
        assert 1e-4 < (rough - exact).norm() / exact.norm() < 0.01
    else:
        assert rough.equal(exact)  # it ran in float32, as emulating bfloat16 is slower
    for present, precision in ((True, "bfloat16"), (False, "float32")):
        monkeypatch.setattr(embedder, "has_bfloat16", lambda device, present=present: present)
        assert load_embedder(tmp_path, device="cpu", precision="fastest").precision == precision


def test_name_and_fingerprint(folder, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(folder.parent)
    model = load_embedder(folder.name)
    assert (model.name, model.layers, model.width) == (str(folder), 3, 16)
    elsewhere, same = tmp_path_factory.mktemp("copy"), BiLM.read(folder)
    assert frozen(same, elsewhere).fingerprint == model.fingerprint
    assert frozen(lively(replace(SMALL, cell_clip=1)), elsewhere).fingerprint != model.fingerprint
    same.lstms[3].projection.weight.data[-1, -1] += 1e-3
    assert frozen(same, elsewhere).fingerprint != model.fingerprint


def test_empty_input_gives_empty_output(folder):
    model = load_embedder(folder)
    assert model.embed([]) == []
    assert [layers.shape for layers in model.embed(iter([[], ("a",)]))] == [(3, 0, 16), (3, 1, 16)]


@pytest.mark.parametrize("given", ["a text", "", ["a", "sentence"], [[1, 2]], [None], [[["a"]]], None])
def test_unsplit_text_is_refused(folder, given):
    with pytest.raises(SummlabError, match="list of sentences, each a list of words"):
        load_embedder(folder).embed(given)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("elmo-smal", {}, "did you mean 'elmo-small'"),
        ("google-bert/bert-base-uncased", {}, "write hf:google-bert/bert-base-uncased"),
        (__file__, {}, "name a folder"),
        ("", {}, "Unknown embedder"),
        ("elmo-mini", {"precision": "bfloat"}, "did you mean 'bfloat16'"),
        ("elmo-mini", {"device": "gpu"}, "no device 'gpu'"),
        ("elmo-mini", {"device": "cuda:99"}, "no device 'cuda:99'"),
    ],
)
def test_mistaken_arguments(name, options, message):
    with pytest.raises(SummlabError, match=message):
        load_embedder(name, **options)


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("weights.hdf5", lambda data: data[: len(data) // 2], "weights.hdf5 is cut short"),
        ("weights.hdf5", lambda data: b"<Error>AccessDenied</Error>", "cut short or damaged"),
        ("options.json", lambda data: data[:40], "no ELMo options file"),
        ("options.json", lambda data: b"[]", "no ELMo options file"),
        ("options.json", lambda data: data.replace(b"n_highway", b"other"), "KeyError.'n_highway'"),
        ("options.json", lambda data: data.replace(b"24", b"-24"), "positive whole numbers"),
        ("options.json", lambda data: data.replace(b"24", b"32"), r"is \(16, 96\) and should be \(16, 128\)"),
        ("options.json", lambda data: data.replace(b'highway": 2', b'highway": 3'), "W_transform is missing"),
        ("options.json", lambda data: data.replace(b'highway": 2', b'highway": 1'), "also holds CNN_high_1"),
    ],
)
def test_damaged_files(folder, file, damage, message):
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(SummlabError, match=message):
        load_embedder(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_options_saved_by_an_editor(folder, encoding):
    path = folder / "options.json"
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert BiLM.read(folder).options == SMALL


def test_a_folder_holds_one_model(folder):
    (folder / "other_weights.hdf5").touch()
    with pytest.raises(SummlabError, match=r"has 2 files named \*weights"):
        load_embedder(folder)


def test_weights_that_are_not_finite_never_replace_good_ones(folder):
    model, before = lively(), load_embedder(folder).fingerprint
    model.words.projection.bias[0] = torch.nan
    with pytest.raises(SummlabError, match="NaN"):
        model.write(folder)
    assert load_embedder(folder).fingerprint == before


def test_spoilt_weights_are_refused_or_read_whole(folder):
    path, expected = folder / "weights.hdf5", load_embedder(folder).fingerprint
    data, refused = path.read_bytes(), 0
    for start in range(0, len(data), len(data) // 16):
        for size in (512, len(data) - start):
            path.write_bytes((data[:start] + bytes(size) + data[start + size :])[: len(data)])
            try:
                assert load_embedder(folder).fingerprint == expected
            except SummlabError as error:
                refused += 1
                assert "weights.hdf5" in str(error)
    assert refused >= 16


def test_a_block_of_zeros_is_refused_in_a_file_without_checksums(tmp_path):
    shutil.copytree(bundled("data") / "models/elmo-mini", tmp_path, dirs_exist_ok=True)
    path = tmp_path / "weights.hdf5"
    path.write_bytes(path.read_bytes()[:-8192] + bytes(8192))
    with pytest.raises(SummlabError, match=r"damaged.*block of zeros"):
        load_embedder(tmp_path)
    lively().write(tmp_path)
    assert BiLM.read(tmp_path).options == SMALL


@pytest.mark.parametrize("foreign", ["options.json", "weights.hdf5"])
def test_files_from_elsewhere_are_not_replaced(folder, foreign):
    if foreign == "options.json":
        (folder / foreign).write_text(json.dumps(SMALL.record(), sort_keys=True))
    else:
        (folder / "options.json").unlink()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(SummlabError, match=f"{foreign} exists and summlab did not write it"):
        BiLM(SMALL).write(folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
