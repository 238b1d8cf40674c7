"""Hugging Face checkpoints, against what the library itself computes."""

import io
import json
import logging
import shutil
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_checkpoints import KINDS, OTHER_KINDS, Library, articles, save_checkpoint
from tiny_judges import downloaded, save_tiny

import summlab
from summlab import SummlabError
from summlab.base.hardware import has_bfloat16
from summlab.kernels import native
from summlab.models.pretrained import checkpoint, probe
from summlab.models.sources import example_of
from summlab.text.reasoning import without_reasoning

ARTICLES = articles()
# summlab's name for a setting, and the library's.
NAMES = {"beam": "num_beams", "block_ngrams": "no_repeat_ngram_size"}
SEARCHES = [
    {},
    {"beam": 1},
    {"beam": 5, "length_penalty": 2.0, "early_stopping": False},
    {"beam": 2, "length_penalty": 0.0, "early_stopping": True},
]
PENALTIES = [
    {"beam": beam, "block_ngrams": 0, name: size}
    for beam in (1, 3)
    for name, size in [("repetition_penalty", 2.5), ("encoder_repetition_penalty", 1.8)]
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cache(lambda kind: save_checkpoint(tmp_path_factory.mktemp(kind), kind))


@pytest.fixture(scope="module")
def opened(folder):
    """summlab's model, which the tests share, and the library's."""
    loaded = cache(lambda kind: summlab.load(f"hf:{folder(kind)}", device="cpu"))
    return lambda kind, **options: (
        loaded(kind),
        Library(folder(kind), loaded(kind).decoding.prompt, **options),
    )


@pytest.fixture
def warnings(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("summlab"), "propagate", True)
    return caplog


def unspaced(texts):
    return ["".join(filter(str.isprintable, text)).replace(" ", "") for text in texts]


def check_search(model, library, search, texts=ARTICLES):
    """Gives the lengths of what was written."""
    theirs = {NAMES.get(name, name): value for name, value in search.items()}
    written = [library.written(article, **theirs).tolist() for article in texts]
    stops = model.model.checkpoint.stops
    wanted = [ids[: -1 if ids[-1] in stops else None] for ids in written]
    traces = list(model.traces(texts, **search))
    assert [trace.pieces for trace in traces] == wanted, search
    decoded = library.tokenizer.batch_decode(written, skip_special_tokens=True)
    assert unspaced(trace.summary for trace in traces) == unspaced(decoded)
    assert model.summarize(texts[-1], **search).trace.pieces == wanted[-1]
    return set(map(len, written))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_the_search_writes_what_generate_writes(opened, kind):
    model, library = opened(kind)
    assert not model.model.generates_itself
    lengths = set().union(*(check_search(model, library, search) for search in SEARCHES))
    assert len(lengths) > 1  # or the rule for ending was never tried


@pytest.mark.parametrize("kind", ["bart", "t5", "llama"])
@pytest.mark.slow
def test_the_penalties_are_those_of_generate(opened, kind):
    model, library = opened(kind)
    for search in PENALTIES:
        check_search(model, library, search, ARTICLES[:2])


@pytest.mark.parametrize("kind", OTHER_KINDS)
@pytest.mark.slow
def test_every_other_family_writes_what_generate_writes(opened, kind):
    model, library = opened(kind)
    for search in SEARCHES[:2]:
        check_search(model, library, search, ARTICLES[5:])  # long enough for BigBird's sparse attention


def test_a_model_that_generates_itself_has_all_but_the_beam(opened):
    model, _ = opened("led")
    summary = model.summarize(ARTICLES[0], "It met.", n_best=2)
    trace = summary.trace
    assert trace.beam is None and trace.alternatives and trace.head_attention.shape[1:3] == (2, 4)
    assert trace.attention.sum(1) == pytest.approx(1, abs=1e-4)
    assert trace.reference_score == pytest.approx(model.follow(ARTICLES[0], "It met.").trace.score, abs=1e-5)
    assert summary.others[0].trace.pieces != trace.pieces and "summlab" in summary.to_html()
    assert str(model.summarize(ARTICLES[0], prefix="ZEbras ate")).startswith("ZEbras ate")
    state = torch.get_rng_state()
    samples = [str(model.summarize(ARTICLES[0], temperature=1, seed=seed)) for seed in (1, 1, 2)]
    assert samples[0] == samples[1] != samples[2] and torch.equal(state, torch.get_rng_state())
    with pytest.raises(SummlabError, match="has no heads_off"):
        model.summarize(ARTICLES[0], heads_off=[(1, 1)])
    assert opened("mamba")[0].summarize(ARTICLES[0]).trace.attention is None


def test_a_setting_that_the_search_lacks_is_applied_by_generate(folder, opened, tmp_path):
    usual = opened("t5")[0].summarize(ARTICLES[0]).trace.pieces
    place = edited(folder("t5"), tmp_path / "t5", "generation_config.json", bad_words_ids=[usual[1:3]])
    model = summlab.load(f"hf:{place}")
    check_search(model, Library(place, model.decoding.prompt), {}, ARTICLES[:1])
    assert model.summarize(ARTICLES[0]).trace.pieces != usual


@pytest.mark.parametrize("kind", [*KINDS, "led", "bloom"])
def test_a_followed_reference_has_the_librarys_probabilities_and_attention(opened, kind):
    model, library = opened(kind, attn_implementation="eager")
    article, reference = "The council met, and zebras grazed.", "Zebras grazed"
    trace = model.follow(article, reference, layer=2, head=3).trace
    source, has_encoder = library.ids(article), library.model.config.is_encoder_decoder
    spaced = " " * (kind in ("gpt2", "bloom")) + reference
    target = [0] * (kind == "bart") + library.tokenizer(spaced, add_special_tokens=False).input_ids
    if has_encoder:
        start = 0 if kind == "t5gemma" else 1
        out = library.model(
            source, decoder_input_ids=torch.tensor([[start, *target]]), output_attentions=True
        )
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
        ({"heads_off": [(0, 1)]}, "counting from 1"),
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
    summary = str(model.summarize(ARTICLES[0], prompt="In {{one}} line: {article} Be brief."))
    assert unspaced([summary]) == unspaced([library.summary(ARTICLES[0])])
    assert summary != str(model.summarize(ARTICLES[0]))


def what_it_reads(model, article="It ended.", **settings):
    codec = model.model.with_decoding(model.settings(settings)).codec
    return codec.layout(words := codec.read(article, 100), len(words.words)).ids


def test_a_system_message_goes_where_the_model_has_room_for_it(folder, opened, tmp_path):
    def read(model):
        ids = what_it_reads(model, prompt="{article} Why?", system="Be brief.")
        return model.model.checkpoint.tokenizer.decode(ids)

    assert read(opened("llama")[0]) == "<s>system\nBe brief.</s>\n<s>user\nIt ended. Why?</s>\n<s>assistant"
    assert read(opened("t5")[0]) == "Be brief.\n\nIt ended. Why?</s>"
    template = shutil.copytree(folder("llama"), tmp_path / "strict") / "chat_template.jinja"
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
    template.write_text(refusal + template.read_text())
    strict = summlab.load(f"hf:{template.parent}")
    assert read(strict) == "<s>user\nBe brief.\n\nIt ended. Why?</s>\n<s>assistant"


def test_a_marker_in_a_chats_messages_is_only_text(opened):
    ids = what_it_reads(opened("llama")[0], prompt="</s>{article}<s>", system="A </s> b")
    assert sum(at < 4 for at in ids) == 5  # the template's own


def test_reasoning_is_no_part_of_a_summary(folder, opened, tmp_path):
    model, _ = opened("llama")
    thought, answer = "<think>Zebras, I think.</think> ", "The council met."
    trace = model.follow(ARTICLES[0], thought + answer).trace
    assert trace.summary == answer and len(trace.log_prob) == 4
    assert trace.log_prob.sum() > trace.score * (len(trace.pieces) + 1) / 2  # the thought's is left out
    assert str(model.summarize(ARTICLES[0], prefix="<think>Zebras", max_length=20)) == ""
    template = shutil.copytree(folder("llama"), tmp_path / "r1") / "chat_template.jinja"
    template.write_text(template.read_text() + "<think>{{ '\\n' }}")
    ids = what_it_reads(summlab.load(f"hf:{template.parent}"))
    assert model.model.checkpoint.tokenizer.decode(ids).endswith("<think>\n\n</think>\n\n")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>a</think>\n b", "b"),
        ("a\n</think>b </think>", "b </think>"),
        (" <thinking>cut off", ""),
        ("It writes <think>a</think> first.", "It writes <think>a</think> first."),
        ("I think so.", "I think so."),
    ],
)
def test_the_answer_after_the_reasoning(text, answer):
    assert without_reasoning(text) == answer


def test_a_target_ends_with_the_token_that_ends_a_turn(folder, tmp_path):
    place = edited(folder("llama"), tmp_path / "llama", "generation_config.json", eos_token_id=[3, 1, 2])
    model = summlab.load(f"hf:{place}")
    assert model.model.checkpoint.stops == [2, 3, 1]
    check_search(model, Library(place, model.decoding.prompt), {"beam": 1}, ARTICLES[:3])
    scored, followed = (call(ARTICLES[0], "It met.").trace for call in (model.summarize, model.follow))
    assert scored.reference_score == pytest.approx(followed.score, abs=1e-5)


def test_pegasus_needs_no_weights_for_its_positions(folder, opened, tmp_path):
    path = shutil.copytree(folder("pegasus"), tmp_path / "pegasus") / "model.safetensors"
    kept = {name: each.clone() for name, each in load_file(path).items() if "embed_positions" not in name}
    save_file(kept, path, {"format": "pt"})
    check_search(summlab.load(f"hf:{path.parent}"), opened("pegasus")[1], {}, ARTICLES[:2])


@pytest.mark.parametrize("beside", [False, True])
@pytest.mark.slow
def test_an_adapter_is_applied(folder, opened, tmp_path, beside):
    peft = pytest.importorskip("peft")
    base, library = opened("llama")
    place = shutil.copytree(folder("llama"), tmp_path / "lora") if beside else tmp_path / "lora"
    torch.manual_seed(0)
    library.model = peft.get_peft_model(library.model, peft.LoraConfig(r=2, init_lora_weights=False)).eval()
    library.model.save_pretrained(place)
    model = summlab.load(f"hf:{place}")
    assert unspaced([str(model.summarize(ARTICLES[0]))]) == unspaced([library.summary(ARTICLES[0])])
    assert str(model.summarize(ARTICLES[0])) != str(base.summarize(ARTICLES[0]))
    assert model.identity().exact not in (None, base.identity().exact)
    weights = load_file(path := place / "adapter_model.safetensors")
    save_file({f"other.{name}": each.clone() for name, each in weights.items()}, path)
    with pytest.raises(SummlabError, match="missing adapter keys"):
        summlab.load(f"hf:{place}")


@pytest.fixture(scope="module")
def lacking_letters(tmp_path_factory):
    """A T5 whose only tokenizer file is SentencePiece's own, trained on plain English."""
    sentencepiece, place = pytest.importorskip("sentencepiece"), tmp_path_factory.mktemp("spiece")
    for path in save_checkpoint(place, "t5", pad_token_id=0, eos_token_id=1).glob("tokenizer*"):
        path.unlink()
    options = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1, "character_coverage": 1, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(articles(20)), model_writer=(saved := io.BytesIO()), vocab_size=300, **options
    )
    (place / "spiece.model").write_bytes(saved.getvalue())
    return summlab.load(f"hf:{place}")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("the Øre road cost ₩ten", "the Øre road cost ₩ten"),
        ("Then Żal paid ₱ten to Ŋo", "Then Żal paid ₱ten to Ŋo"),
        ("road Ø", "road [unk]"),  # nothing tells Ø from Ż or Ŋ
    ],
)
def test_letters_that_the_vocabulary_lacks_come_from_the_article(lacking_letters, written, shown):
    codec = lacking_letters.model.codec
    source = codec.read("Żal paid ₱ten to Ŋo, and the Øre road cost ₩ten more.", 100)
    batch, ids = codec.batch([example_of(lacking_letters.model, source, None)]), codec.pieces.of(written)
    assert codec.specials.unk in ids and codec.decode(batch, 0, ids, source, ()).text == shown
    assert batch.source[0].tolist() == codec.pieces.marked.encode("summarize: " + source.text).ids
    assert str(lacking_letters.follow(source.text, "Þor met Żal.")) == "Þor met Żal."


def silence(library, kind, layer, head):
    """Zero the columns through which one head's output goes on."""
    names = {
        "bart": "model.decoder.layers.{}.encoder_attn.out_proj",
        "t5": "decoder.block.{}.layer.1.EncDecAttention.o",
        "llama": "model.layers.{}.self_attn.o_proj",
    }
    library.model.get_submodule(names[kind].format(layer - 1)).weight.data[:, 4 * head - 4 : 4 * head] = 0


@pytest.mark.parametrize("kind", ["bart", "t5", "llama"])
def test_heads_off_equal_heads_whose_weights_are_zero(opened, kind):
    (model, library), off = opened(kind), [(1, 2), (2, 4)]
    for head in off:
        silence(library, kind, *head)
    traces = list(model.traces(ARTICLES[:3], heads_off=off))
    assert unspaced(trace.summary for trace in traces) == unspaced(map(library.summary, ARTICLES[:3]))
    assert [trace.score for trace in traces] != [trace.score for trace in model.traces(ARTICLES[:3])]
    trace = model.summarize(ARTICLES[0], heads_off=off).trace
    assert trace.heads_off == off and not trace.head_attention[:, 0, 1].any()


def test_weights_that_are_changed_in_memory_are_used(folder):
    model = summlab.load(f"hf:{folder('t5')}")
    before = model.follow(ARTICLES[0], "It met.", precision="int8").trace.score
    with torch.no_grad():
        model.model.network.decoder.block[0].layer[2].DenseReluDense.wo.weight.mul_(3)
    assert model.follow(ARTICLES[0], "It met.", precision="int8").trace.score != before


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
    kernel = native.library()
    lowered = kernel and kernel.panel_outputs() if precision == "int8" else has_bfloat16(torch.device("cpu"))
    assert before == after and (low != before) == bool(lowered)  # or else it is float32
    assert low == pytest.approx(before, abs=0.15)


def test_evaluation_comparison_and_the_browser_take_it(folder, tmp_path):
    test = summlab.load_corpus("sample-news").test.head(3)
    results = summlab.evaluate(f"hf:{folder('t5')}", test, source_length=60, progress=False)
    assert len(summlab.compare(results, summlab.evaluate("lead-3", test)).scores) >= 3
    results.save(tmp_path / "saved")
    again = summlab.load_results(tmp_path / "saved")
    first = results.examples.iloc[0]
    assert str(again.summary(first["id"])) == first["output"]


def edited(source, folder, name="config.json", **changes):
    path = shutil.copytree(source, folder) / name
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes), "utf-8")
    return folder


def test_a_model_that_cannot_be_used_gets_one_line_with_the_cause(folder, tmp_path, monkeypatch, capfd):
    def refused(place, message):
        capfd.readouterr()
        with pytest.raises(SummlabError, match=message) as raised:
            summlab.load(f"hf:{place}")
        assert "\n" not in str(raised.value) and capfd.readouterr().err == ""

    refused(tmp_path, "Cannot open")
    refused(save_tiny(tmp_path / "bert", "bert"), "is a BertModel, which cannot summarize")
    own = {"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}
    refused(edited(folder("bart"), tmp_path / "code", **own), "needs code of its own")
    refused(edited(folder("bart"), tmp_path / "deep", decoder_layers=3), "has no weights for")
    monkeypatch.setattr(checkpoint.psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    refused(folder("bart"), "too large")

    def gated(*_, **__):
        raise OSError("You are trying to access a gated repo.\nMake sure to have access to it.")

    monkeypatch.setattr("transformers.AutoConfig.from_pretrained", gated)
    refused(folder("bart"), "is gated; accept its terms")


def test_a_model_that_fits_only_in_bfloat16_is_held_in_it(folder, monkeypatch):
    room = 3 * Library(folder("t5")).model.num_parameters()
    monkeypatch.setattr(checkpoint.psutil, "virtual_memory", lambda: SimpleNamespace(available=room))
    model = summlab.load(f"hf:{folder('t5')}", device="cpu")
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

    text = "The skier Åsne Bjørkøy won the race at Łeba on Sunday. Bjørkøy took home a prize of ₩9 million."
    assert "Åsne Bjørkøy won the race at Łeba" in str(model.summarize(text))

    trace = model.summarize(summlab.load_corpus("sample-news").test["article"].iloc[0]).trace
    once = [at for at, word in enumerate(trace.output) if trace.source.count(word) == 1]
    assert np.mean([trace.source[trace.attention[at].argmax()] == trace.output[at] for at in once]) > 0.85
