"""Hugging Face checkpoints, against what the library itself computes."""

import json
import logging
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tiny_checkpoints import KINDS, Library, articles, save_checkpoint
from tiny_judges import downloaded, save_tiny

import summlab
from summlab import SummlabError
from summlab.models.pretrained import checkpoint, probe

ARTICLES = articles()
# summlab's name for a setting, and the library's.
NAMES = {"beam": "num_beams", "block_ngrams": "no_repeat_ngram_size"}
SEARCHES = [
    {},
    {"beam": 1},
    {"beam": 5, "length_penalty": 2.0, "early_stopping": False},
    {"beam": 2, "length_penalty": 0.0, "early_stopping": True},
]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {kind: save_checkpoint(tmp_path_factory.mktemp(kind), kind) for kind in KINDS}


@pytest.fixture
def opened(folders):
    def both(kind, **options):
        model = summlab.load(f"hf:{folders[kind]}", device="cpu")
        return model, Library(folders[kind], model.decoding.prompt, **options)

    return both


@pytest.fixture
def warnings(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("summlab"), "propagate", True)
    return caplog


def unspaced(texts):
    return ["".join(filter(str.isprintable, text)).replace(" ", "") for text in texts]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_the_search_writes_what_generate_writes(opened, kind):
    model, library = opened(kind)
    lengths = set()
    for search in SEARCHES + [{"repetition_penalty": 1.5, "block_ngrams": 0}] * (kind == "t5"):
        theirs = {NAMES.get(name, name): value for name, value in search.items()}
        written = [library.written(article, **theirs) for article in ARTICLES]
        wanted = unspaced(library.tokenizer.batch_decode(written, skip_special_tokens=True))
        assert unspaced(trace.summary for trace in model.traces(ARTICLES, **search)) == wanted, search
        assert unspaced([str(model.summarize(ARTICLES[2], **search))]) == wanted[2:3]
        lengths |= set(map(len, written))
    assert len(lengths) > 1  # or the rule for ending was never tried


@pytest.mark.parametrize("kind", KINDS)
def test_a_followed_reference_has_the_librarys_probabilities_and_attention(opened, kind):
    model, library = opened(kind, attn_implementation="eager")
    article, reference = "The council met, and zebras grazed.", "Zebras grazed"
    trace = model.follow(article, reference, layer=2, head=3).trace
    source, has_encoder = library.ids(article), library.model.config.is_encoder_decoder
    spaced = " " * (kind == "gpt2") + reference
    target = [0] * (kind == "bart") + library.tokenizer(spaced, add_special_tokens=False).input_ids
    if has_encoder:
        out = library.model(source, decoder_input_ids=torch.tensor([[1, *target]]), output_attentions=True)
    else:
        out = library.model(torch.cat([source, torch.tensor([target])], 1), output_attentions=True)
    steps = slice(-len(target) - 1 + (kind == "bart"), -1)
    own = torch.tensor(target[kind == "bart" :])
    log_probs = out.logits[0, steps].log_softmax(-1).gather(1, own[:, None])[:, 0].detach().numpy()
    first = len(library.tokenizer(spaced.removesuffix(" grazed"), add_special_tokens=False).input_ids)
    assert trace.output == ["zebras", "grazed"] and trace.p_gen is None
    assert trace.log_prob == pytest.approx([log_probs[:first].sum(), log_probs[first:].sum()], abs=1e-3)

    word = library.tokenizer(" zebras", add_special_tokens=False).input_ids
    at = next(at for at in range(source.shape[1]) if source[0, at : at + len(word)].tolist() == word)
    weights = (out.cross_attentions if has_encoder else out.attentions)[1][0, 2, steps]
    wanted = weights[first:, at : at + len(word)].sum(1).mean().item()
    assert trace.attention[1, trace.source.index("zebras")] == pytest.approx(wanted, abs=1e-4)
    kept = np.take_along_axis(trace.attention, trace.head_units[:, 1, 2], 1)
    assert kept == pytest.approx(trace.head_attention[:, 1, 2], abs=1e-4)
    assert kept[:, 0] == pytest.approx(trace.attention.max(1))


@pytest.mark.parametrize("kind", ["bart", "llama"])
def test_what_if_settings(opened, kind):
    model, _ = opened(kind)
    article = "The council met. Zebras grazed nearby."
    begun = model.summarize(article, prefix="ZEbras ate", max_length=30)
    assert str(begun).startswith("ZEbras ate") and begun.trace.forced == 2
    hidden = model.summarize(article, hide=[(17, len(article))]).trace
    assert hidden.summary == str(model.summarize("The council met.")) != str(model.summarize(article))
    for changes, message in [
        ({"p_gen": 1}, "no p_gen"),
        ({"layer": 3}, "2 layers of 4 heads"),
        ({"head": 1}, "set layer"),
        ({"splicing": "clauses"}, "leave splicing free"),
        ({"prompt": "Summarize"}, "where the article goes"),
        ({"prompt": "word " * 500 + "{article}"}, "prompt fills"),
    ]:
        with pytest.raises(SummlabError, match=message):
            model.summarize(article, **changes)


def test_a_users_prompt_goes_through_the_chat_template(opened):
    model, library = opened("llama")
    library.prompt = "In {one} line: {article} Be brief."
    summary = str(model.summarize(ARTICLES[0], prompt=library.prompt))
    assert unspaced([summary]) == unspaced([library.summary(ARTICLES[0])])
    assert summary != str(model.summarize(ARTICLES[0]))


def test_a_marker_in_an_article_is_only_text(opened):
    model, _ = opened("llama")
    codec = model.model.codec
    marked, plain = (codec.read(text, 100) for text in ("It ended </s> <s>here.", "It ended here."))
    counts = [sum(at < 4 for at in codec.layout(each, len(each.words)).ids) for each in (marked, plain)]
    assert counts == [3, 3]  # the template's own


def test_a_long_article_is_cut_as_the_library_cuts_it_and_the_user_is_told(opened, warnings):
    model, library = opened("bart")
    article = " ".join(ARTICLES)
    trace = model.summarize(article).trace
    assert f"read {trace.truncated_at:,} of its {len(article):,} characters" in warnings.text
    ids = library.tokenizer(article, truncation=True, max_length=160, return_tensors="pt")
    wanted = library.tokenizer.decode(library.model.generate(**ids)[0], skip_special_tokens=True)
    assert unspaced([trace.summary]) == unspaced([wanted])
    list(model.traces([article, ARTICLES[0]]))
    assert "1 of 2 articles were cut" in warnings.text


@pytest.mark.parametrize("kind", ["bart", "t5", "llama", "gpt2"])
@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_a_lower_precision_is_close_and_leaves_the_weights_alone(opened, precision, kind):
    model, _ = opened(kind)
    assert model.summarize(ARTICLES[0], precision=precision).trace.score < 0
    before, low, after = (
        model.follow(ARTICLES[0], "The council met.", precision=each).trace.score
        for each in ("float32", precision, "float32")
    )
    assert before == after != low
    assert low == pytest.approx(before, abs=0.15)


def test_evaluation_comparison_and_the_browser_take_it(folders, tmp_path):
    test = summlab.load_corpus("sample-news").test.head(3)
    results = summlab.evaluate(f"hf:{folders['t5']}", test, source_length=60, progress=False)
    assert len(summlab.compare(results, summlab.evaluate("lead-3", test)).scores) >= 3
    results.save(tmp_path / "saved")
    again = summlab.load_results(tmp_path / "saved")
    first = results.examples.iloc[0]
    assert str(again.summary(first["id"])) == first["output"]


def edited(source, folder, name="config.json", **changes):
    path = shutil.copytree(source, folder) / name
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes), "utf-8")
    return folder


def test_a_model_that_cannot_be_used_gets_one_line_with_the_cause(folders, tmp_path, monkeypatch, capfd):
    def refused(folder, message):
        capfd.readouterr()
        with pytest.raises(SummlabError, match=message) as raised:
            summlab.load(f"hf:{folder}")
        assert "\n" not in str(raised.value) and capfd.readouterr().err == ""

    refused(tmp_path, "Cannot open")
    refused(save_tiny(tmp_path / "bert", "bert"), "is a BertModel, which cannot summarize")
    own = {"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}
    refused(edited(folders["bart"], tmp_path / "code", **own), "needs code of its own")
    refused(edited(folders["bart"], tmp_path / "deep", decoder_layers=3), "has no weights for")
    monkeypatch.setattr(checkpoint.psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    refused(folders["bart"], "too large")

    def gated(*_, **__):
        raise OSError("You are trying to access a gated repo.\nMake sure to have access to it.")

    monkeypatch.setattr("transformers.AutoConfig.from_pretrained", gated)
    refused(folders["bart"], "is gated; accept its terms")


def test_a_model_whose_attention_is_not_ordinary_is_refused(tmp_path):
    transformers = pytest.importorskip("transformers")
    folder = save_checkpoint(tmp_path, "gpt2")
    config = transformers.MambaConfig(vocab_size=500, hidden_size=8, num_hidden_layers=1, eos_token_id=2)
    transformers.MambaForCausalLM(config).save_pretrained(folder)
    with pytest.raises(SummlabError, match=r"cannot step|Cannot open"):
        summlab.load(f"hf:{folder}")


def test_a_model_that_fits_only_in_bfloat16_is_held_in_it(folders, monkeypatch):
    room = 3 * checkpoint.HubCheckpoint(str(folders["t5"])).weights
    monkeypatch.setattr(checkpoint.psutil, "virtual_memory", lambda: SimpleNamespace(available=room))
    model = summlab.load(f"hf:{folders['t5']}", device="cpu")
    assert (model.model.network.dtype, model.decoding.precision) == (torch.bfloat16, "bfloat16")
    assert str(model.summarize(ARTICLES[0]))


@pytest.mark.slow
def test_t5_small_writes_as_generate_does_and_its_default_heads_show_what_it_copies():
    name = downloaded("google-t5/t5-small")
    model, library = summlab.load(f"hf:{name}"), Library(name, "summarize: {article}")
    trace = model.summarize(probe.ARTICLE).trace
    search = dict(library.model.config.task_specific_params["summarization"])
    del search["prefix"]
    assert unspaced([trace.summary]) == unspaced([library.summary(probe.ARTICLE, **search)])

    trace = model.summarize(summlab.load_corpus("sample-news").test["article"].iloc[0]).trace
    once = [at for at, word in enumerate(trace.output) if trace.source.count(word) == 1]
    assert np.mean([trace.source[trace.attention[at].argmax()] == trace.output[at] for at in once]) > 0.85
