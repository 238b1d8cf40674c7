"""The feed-forward model, against the paper's equations written out with loops."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import summlab
from summlab import SummlabError
from summlab.models.batch import Example
from summlab.models.feedforward import FeedForward, FeedForwardSettings
from summlab.models.feedforward.hints import find_phrases, merge_phrases
from summlab.models.protocol import Model
from summlab.reports.plan import plan
from summlab.text import START, UNK, Vocabulary
from summlab.training.presets import preset

VOCABULARY = Vocabulary([*"abcdefgh", "a b"])
ENCODERS = ["none", "bag", "convolutional", "attention"]
VARIANTS = [
    *({"encoder": encoder, "tied": tied} for encoder in ENCODERS for tied in (False, True)),
    {"hints": True, "copy_unknown": True, "tied": True},
    {"copy_unknown": True, "phrases": 1, "context": 1, "window": 0},
]
each_variant = pytest.mark.parametrize("changes", VARIANTS, ids=str)
EXAMPLES = [
    Example(list("abxcdyexfgh"), [0, 5], list("xabzyc")),
    Example(["c"], [0], ["c"]),
    Example(list("hgfez"), [0], list("zzef"), stops=False),
]


def build(**changes):
    torch.manual_seed(0)
    model = FeedForward(replace(FeedForwardSettings(embedding=6, hidden=7, context=3), **changes), VOCABULARY)
    for weights in model.parameters():
        weights.data += torch.randn_like(weights) * 0.1
    return model.eval()


def follow(model, examples):
    batch = model.batch(examples)
    return model.follow(batch, *model.encode(batch))


def by_the_paper(model, source, context):
    """log p(y | y_c, x), a word at a time."""
    tables, encoder, zero = list(model.tables), model.encoder, torch.zeros(6)
    features = [torch.tanh(model.hidden(torch.cat([tables[0][word] for word in context])))]
    x = [tables[1][word] for word in source] if encoder else []

    def window(vectors, i):
        return [vectors[q] if 0 <= q < len(vectors) else zero for q in range(i - 2, i + 3)]

    if model.settings.encoder == "bag":
        features.append(sum(x) / len(x))
    elif model.settings.encoder == "attention":
        query = encoder.query.weight @ torch.cat([tables[2][word] for word in context])
        p = torch.stack([word @ query / 6**0.5 for word in x]).softmax(0)
        features.append(sum(p[i] * sum(window(x, i)) / 5 for i in range(len(x))))
    elif model.settings.encoder == "convolutional":
        for layer in encoder.layers:
            x = [
                (layer.weight * torch.stack(window(x, i), 1)).sum((1, 2)) + layer.bias for i in range(len(x))
            ]
            x = [torch.stack(x[i : i + 2]).amax(0).tanh() for i in range(0, len(x), 2)]
        features.append(torch.stack(x).amax(0))
    return (model.output.weight @ torch.cat(features) + model.bias).log_softmax(0)


@pytest.mark.parametrize("encoder", ENCODERS)
def test_the_equations(encoder):
    model = build(encoder=encoder)
    for example, found in zip(EXAMPLES, follow(model, EXAMPLES).log_probs, strict=True):
        source, words = VOCABULARY.encode(example.source), [START] * 3 + VOCABULARY.encode(example.target)
        expected = [by_the_paper(model, source, words[i : i + 3])[word] for i, word in enumerate(words[3:])]
        torch.testing.assert_close(found[: len(expected)], torch.stack(expected))


@each_variant
def test_training_agrees_with_the_step(changes):
    model = build(**changes)
    batch = model.batch(EXAMPLES)
    fast, slow = (kind.follow(model, batch, *model.encode(batch)) for kind in (FeedForward, Model))
    torch.testing.assert_close(fast.log_probs[batch.target_mask], slow.log_probs[batch.target_mask])
    torch.testing.assert_close(fast.attention, slow.attention)


@each_variant
def test_batch_mates_change_nothing_and_probabilities_sum_to_one(changes):
    model = build(**changes)
    for example, together in zip(EXAMPLES, follow(model, EXAMPLES).log_probs, strict=True):
        alone = follow(model, [example]).log_probs[0]
        torch.testing.assert_close(together[: len(alone)], alone)
    step = model.step(*model.encode(model.batch(EXAMPLES)), torch.full((3, 1), START))
    torch.testing.assert_close(step.log_probs.exp().sum(-1), torch.ones(3, 1))


@each_variant
@pytest.mark.parametrize("bfloat16", [False, True])
def test_every_weight_is_trained(changes, bfloat16):
    model = build(**changes)
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        loss = model(model.batch(EXAMPLES))["loss"]
    loss.backward()
    assert [name for name, each in model.named_parameters() if not 0 < each.grad.norm() < torch.inf] == []


def test_copying_only_divides_the_probability_of_unk():
    plain, copying = build(), build(copy_unknown=True)
    copying.load_state_dict(plain.state_dict(), strict=False)
    before, after = (
        model.step(*model.encode(model.batch(EXAMPLES)), torch.full((3, 1), START)).log_probs.exp()[:, 0]
        for model in (plain, copying)
    )
    size = len(VOCABULARY)
    torch.testing.assert_close(after[:, 1:size], before[:, 1:])
    torch.testing.assert_close(after[:, UNK] + after[:, size:].sum(1), before[:, UNK])
    assert (after[:, size:] > 0).sum(1).tolist() == [2, 0, 1]  # x and y; none; z
    torch.testing.assert_close(*(model(model.batch(EXAMPLES))["nll"] for model in (plain, copying)))


def test_l2_adds_the_squares_of_the_matrices():
    model = build(encoder="none", l2=0.01)
    losses = model(model.batch(EXAMPLES))
    squares = sum((each**2).sum() for each in (model.tables[0], model.hidden.weight, model.output.weight))
    torch.testing.assert_close(losses["loss"], losses["nll"] + 0.01 * squares)


def test_the_papers_preset():
    settings = preset("feedforward-paper")
    stated = {
        "vectors": "glove.6B.300d",
        "freeze": True,
        "l2": 0,
        "beam": 10,
        "batch": 25,
        "optimizer": "sgd",
    }
    assert settings.flat().items() >= (stated | {"min_length": 20, "max_length": 20}).items()
    with torch.device("meta"):
        model = FeedForward(settings.model, Vocabulary(map(str, range(settings.training.vocabulary - 4))))
    u, p, v_and_w = 1_500 * 1_000 + 1_000, 1_500 * 300, 50_000 * (1_000 + 300 + 1)
    assert sum(each.numel() for each in model.parameters() if each.requires_grad) == u + p + v_and_w


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"freeze": True}, "name vectors"), ({"encoder": "bag", "copy_unknown": True}, "no attention")],
)
def test_settings_that_cannot_go_together(changes, message):
    with pytest.raises(SummlabError, match=message):
        FeedForwardSettings(**changes)


def test_the_parameter_files_name_real_settings():
    def settings(name):
        jobs = plan([str(Path(__file__).parents[2] / "reports" / name)]).jobs
        return [preset(job.parameters["preset"]).changed(job.parameters["settings"]) for job in jobs]

    assert [each.model.encoder for each in settings("feedforward.yaml")[:4]] == ENCODERS
    bag, attention = settings("feedforward-paper.yaml")
    assert bag.model.encoder == "bag"
    assert attention == preset("feedforward-paper").changed({"pairs": 6_600})


def test_phrases_are_the_words_that_go_together():
    chance = random.Random(0)
    pieces = ["new york", "rio de janeiro", ", too", *["the", "of"] * 5, *"abcdefgh"]
    examples = [Example(["x"], [0], " ".join(chance.choices(pieces, k=8)).split()) for _ in range(200)]
    assert set(find_phrases(examples, 4)) == {"new york", "rio de janeiro", "rio de", "de janeiro"}


def test_the_longest_phrase_is_merged_but_never_across_sentences():
    example = Example(list("abcxabab"), [0, 5], list("abxabc"))
    merged = merge_phrases(example, {"a b", "a b c"})
    assert merged == Example(["a b c", "x", "a", "b", "a b"], [0, 3], ["a b", "x", "a b c"])


def train(out, **changes):
    return summlab.train("sample-wiki", "feedforward-tiny", out=out, steps=3, validations=1, **changes)


@pytest.mark.parametrize("freeze", [True, False])
def test_pretrained_vectors_are_frozen_or_tuned_and_travel_with_the_run(freeze, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("the 1 2\nis 3 6\n")
    run = train(tmp_path / "run", vectors=vectors, embedding=2, freeze=freeze, tied=False)
    vectors.unlink()
    model = run.model("cpu")
    expected = torch.tensor([[1.0, 2], [2, 4], [2, 4]])
    for table in model.tables:
        rows = table[model.vocabulary.encode(["the", "a", "[unk]"])]
        torch.testing.assert_close(rows, expected, atol=0.05, rtol=0)
        assert torch.equal(rows, expected) == freeze


def test_as_an_output_layer_pretrained_vectors_are_centred_and_scaled(tmp_path):
    (tmp_path / "vectors.txt").write_text("the 100 200\nis 300 600\n")
    run = train(tmp_path / "run", vectors=tmp_path / "vectors.txt", embedding=2, freeze=True)
    the, is_, other = run.model("cpu").tables[0][run.vocabulary.encode(["the", "is", "a"])]
    torch.testing.assert_close(the, -is_)
    assert other.tolist() == [0, 0]
    assert the[1] == pytest.approx(2 * the[0]) and 1 < is_[1] < 10


def test_a_model_with_phrases_reads_and_writes_them(tmp_path):
    summarizer = summlab.load(train(tmp_path, phrases=10).folder)
    phrase = summarizer.model.vocabulary.words[-1]
    assert " " in phrase
    article = f"Zork, {phrase}, Quux."
    trace = summarizer.follow(article, f"{phrase}.").trace
    assert [article[start:end] for start, end in trace.spans] == ["Zork", ",", phrase, ",", "Quux", "."]
    assert trace.output == [phrase, "."]
    assert trace.attention.shape == (2, 6)
    # Only the entity feature speaks, and it must find its word past the phrase.
    steered = {"model_weight": 0, "features": [("entity", 1)], "min_length": 1, "max_length": 1}
    assert str(summarizer.summarize(f"a, {phrase}, The, of.", **steered)).lower() == "the"


@pytest.mark.parametrize("encoder", ENCODERS)
def test_each_encoder_writes_twenty_words_and_a_page(encoder, tmp_path):
    summary = summlab.load(train(tmp_path, encoder=encoder).folder).summarize("Oslo is a city in Norway.")
    assert len(summary.trace.output) == 20
    assert (summary.trace.attention is not None) == (encoder in ("bag", "attention"))
    assert "Norway" in summary.to_html()


def test_attention_beats_the_bag_which_beats_no_encoder(real_data, tmp_path):
    corpus, nll = summlab.load_corpus(real_data / "wikipedia"), {}
    small = {"steps": 200, "validations": 1, "dropout": 0, "hints": False, "source_length": 32, "batch": 32}
    for encoder in ("attention", "bag", "none"):
        run = summlab.train(corpus, "feedforward-tiny", out=tmp_path / encoder, encoder=encoder, **small)
        nll[encoder] = run.history["validation_nll"].min()
    assert nll["attention"] + 0.03 < nll["bag"] < nll["none"] - 0.03
