"""The pointer-generator, on each of its paths, against the plain equations of benchmarks/reference.py."""

import shutil
from dataclasses import replace

import pytest
import searches
import torch
from small_pointers import (
    RECIPE,
    SMALL,
    VOCABULARY,
    gradients,
    loss_of,
    make_examples,
    make_model,
    needs_cuda,
    reference_of,
)
from torch.testing import assert_close

from benchmarks.reference import Reference
from summlab.base.errors import SummlabError
from summlab.kernels import native
from summlab.models import Model, PointerGenerator
from summlab.models.batch import Example
from summlab.models.pointer import PointerSettings
from summlab.models.pointer.paper import coverage_loss
from summlab.search.decoding import Decoding
from summlab.text import STOP, Vocabulary

needs_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")


@pytest.fixture(params=[pytest.param("kernel", marks=needs_compiler), "torch"])
def path(request, monkeypatch):
    if request.param == "torch":
        monkeypatch.setenv("CXX", "no-such-compiler")
    assert (native.library(build=True) is not None) == (request.param == "kernel")


def search(model, examples, decoding):
    batch = model.batch(examples)
    with torch.no_grad():
        memory, state = model.encode(batch)
    found = searches.run(
        model.step,
        model.steer(memory, decoding),
        state,
        decoding,
        [decoding.min_length] * len(examples),
        device=model.device,
    )
    best = [result.hypotheses[0] for result in found]
    return [([batch.word(row, token) for token in one.tokens], one) for row, one in enumerate(best)]


@pytest.mark.parametrize(
    ("changes", "count"),
    [
        ({}, 21_504_337),
        ({"coverage": False}, 21_503_825),
        ({"coverage": False, "pointer": False}, 21_502_672),
    ],
)
@pytest.mark.slow
def test_parameter_counts_are_the_papers_plus_torchs_second_lstm_bias(changes, count):
    with torch.device("meta"):
        model = PointerGenerator(PointerSettings(**changes), Vocabulary(map(str, range(49_996))))
    assert sum(weights.numel() for weights in model.parameters()) == count


def test_initial_values_are_the_papers():
    model = PointerGenerator(SMALL, VOCABULARY)
    assert 0 < model.embedding.weight.abs().max() <= 2e-4
    assert 0 < model.output_weight.abs().max() <= 2e-4
    assert 0.019 < model.decoder.weight_hh.abs().max() <= 0.02
    assert (model.decoder.bias_ih + model.decoder.bias_hh).view(4, -1).mean(1).tolist() == [0, 1, 0, 0]
    assert not model.w.any()


@pytest.mark.parametrize("pointer", [True, False])
@pytest.mark.parametrize("coverage", [True, False])
def test_loss_and_every_gradient_equal_the_references(path, pointer, coverage):
    for seed in range(2):
        model, examples = make_model(seed, pointer=pointer, coverage=coverage), make_examples(seed)
        expected_loss, expected = reference_of(model, examples, 0.7)
        loss = loss_of(model, examples, 0.7)
        assert_close(loss, expected_loss)
        assert all(gradient.abs().max() > 1e-5 for gradient in expected.values())
        assert_close(gradients(model, loss), expected, rtol=1e-3, atol=1e-5)


def test_the_coverage_vector_learns_nothing_before_its_phase(path):
    model, examples = make_model(), make_examples()
    expected_loss, expected = reference_of(model, examples, 0.0)
    loss = loss_of(model, examples, 0.0)
    assert_close(loss, expected_loss)
    assert_close(gradients(model, loss), expected | {"w": torch.zeros(19)}, rtol=1e-3, atol=1e-5)


def test_coverage_loss_counts_earlier_steps_only():
    steps = torch.tensor([[[1.0, 0, 0], [0, 1, 0], [0.5, 0.25, 0.25], [0, 0, 1]]])
    assert coverage_loss(steps).tolist() == [[0, 0, 0.75, 0.25]]


@pytest.mark.parametrize("changes", [{}, {"pointer": False}, RECIPE], ids=["paper", "baseline", "recipe"])
def test_stepping_equals_following_in_values_and_gradients(path, changes):
    model = make_model(**changes)
    batch = model.batch(make_examples())
    sides = []
    for follow in (Model.follow, PointerGenerator.follow):
        followed = follow(model, batch, *model.encode(batch))
        values = [column[batch.target_mask] for column in followed if column is not None]
        sides.append((values, gradients(model, values[0].mean() + values[1].square().sum())))
    assert_close(*sides, rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize("changes", [{}, {"pointer": False}, RECIPE], ids=["paper", "baseline", "recipe"])
def test_each_step_is_a_distribution_over_the_words_this_article_has(changes):
    model = make_model(**changes)
    batch = model.batch(make_examples())
    memory, state = model.encode(batch)
    for previous in batch.previous.split(1, 1):
        log_probs, state, weights, _ = model.step(memory, state, previous)
        for row, extras in enumerate(batch.extras):
            assert_close(log_probs[row, 0, : model.generates + len(extras)].exp().sum(), torch.tensor(1.0))
        assert not weights[:, 0][~batch.mask].any()


def test_a_step_has_gradients_for_a_wider_beam(path):
    model = make_model()
    batch = model.batch(make_examples())
    sides = []
    for beam in (1, 3):
        memory, state = model.encode(batch)
        state = {name: value.repeat(1, beam, 1) for name, value in state.items()}
        log_probs = model.step(memory, state, batch.previous[:, :1].expand(-1, beam)).log_probs
        sides.append(gradients(model, log_probs[..., 7].mean()))
    assert_close(*sides, rtol=1e-3, atol=1e-5)


def test_an_attention_function_of_ones_own_is_used_in_training_and_search():
    class Flat(PointerGenerator):
        def attention_scores(self, keys, query, coverage):
            return torch.zeros_like(coverage)

    model = make_model(cls=Flat)
    batch = model.batch(make_examples())
    uniform = batch.mask / batch.mask.sum(1, keepdim=True)
    assert_close(model.follow(batch, *model.encode(batch)).attention[:, 0], uniform)
    assert_close(model.step(*model.encode(batch), batch.previous[:, :1]).attention[:, 0], uniform)


@pytest.mark.parametrize("changes", [{}, RECIPE], ids=["paper", "recipe"])
def test_padding_and_batch_mates_change_nothing(path, changes):
    model, examples = make_model(**changes), make_examples()
    decoding = Decoding(min_length=3, max_length=12, block_ngrams=2, coverage_penalty=0.3)
    assert_close(loss_of(model, examples), torch.stack([loss_of(model, [one]) for one in examples]).mean())
    for example, (words, together) in zip(examples, search(model, examples, decoding), strict=True):
        [(words_alone, alone)] = search(model, [example], decoding)
        assert words == words_alone
        assert together.score == pytest.approx(alone.score, abs=1e-4)


@pytest.mark.parametrize("beam", [1, 4, 7])
@pytest.mark.parametrize("pointer", [True, False])
def test_search_equals_the_references(path, beam, pointer):
    model, examples = make_model(pointer=pointer), make_examples()
    model.output_bias.data[STOP] += 2.5
    reference = Reference(VOCABULARY.words, model.state_dict())
    found = search(model, examples, Decoding(beam=beam, min_length=3, max_length=14))
    for example, (words, hypothesis) in zip(examples, found, strict=True):
        assert (words, pytest.approx(hypothesis.log_prob, abs=1e-3)) == reference.search(
            example.source, beam, 3, 14
        )


@pytest.mark.parametrize("changes", [{}, RECIPE], ids=["paper", "recipe"])
def test_a_beams_score_is_the_teacher_forced_score(path, changes):
    model, examples = make_model(**changes), make_examples()
    model.output_bias.data[STOP] += 3
    found = search(model, examples, Decoding(min_length=4, max_length=12, block_ngrams=2))
    written = [
        replace(example, target=words, stops=hypothesis.stopped)
        for example, (words, hypothesis) in zip(examples, found, strict=True)
    ]
    batch = model.batch(written)
    forced = model.follow(batch, *model.encode(batch)).log_probs.masked_fill(~batch.target_mask, 0).sum(1)
    assert forced.tolist() == pytest.approx([hypothesis.log_prob for _, hypothesis in found], abs=1e-3)
    assert any(word not in VOCABULARY for words, _ in found for word in words)


def test_a_forced_gate_only_copies_or_only_generates():
    model, examples = make_model(), make_examples()
    copied, generated = (
        search(model, examples, Decoding(min_length=6, max_length=6, p_gen=p)) for p in (0, 1)
    )
    assert all(set(words) <= set(one.source) for one, (words, _) in zip(examples, copied, strict=True))
    assert all(word in VOCABULARY for words, _ in generated for word in words)
    with pytest.raises(SummlabError, match="pointer=false"):
        search(make_model(pointer=False), examples, Decoding(p_gen=0.5))


@pytest.mark.parametrize("bias", [-200.0, 200.0])
def test_a_saturated_gate_leaves_loss_and_gradients_finite(path, bias):
    model = make_model()
    model.gate.bias.data.fill_(bias)
    model.v.data *= 100
    loss = loss_of(model, make_examples())
    assert 1 < loss < 1e4
    assert all(gradient.isfinite().all() for gradient in gradients(model, loss).values())


@pytest.mark.parametrize("name", ["v", "w", "key.weight", "query.bias"])
def test_a_weight_that_is_not_a_number_shows_in_the_loss(path, name):
    model = make_model()
    model.get_parameter(name).data.view(-1)[3] = torch.nan
    assert loss_of(model, make_examples()).isnan()


def test_a_target_that_can_only_be_copied_trains():
    model = make_model(**RECIPE)
    loss = model(model.batch([Example(["w55", "w56"], [0], ["w55"], stops=False)]))["loss"]
    assert gradients(model, loss)["gate.bias"] > 0


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_bfloat16_is_close(path, device):
    model, examples = make_model(), make_examples()
    expected_loss, expected = reference_of(model, examples)
    with torch.autocast(device, torch.bfloat16):
        loss = loss_of(model.to(device), examples)
        assert all(
            len(words) == 5 for words, _ in search(model, examples, Decoding(min_length=5, max_length=5))
        )
    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(expected_loss.item(), rel=0.02)
    found = gradients(model, loss)
    error = torch.cat([(found[name] - expected[name]).flatten() for name in expected]).norm()
    assert 0 < error < 0.1 * torch.cat([gradient.flatten() for gradient in expected.values()]).norm()


@needs_cuda
@pytest.mark.parametrize("attention", ["torch", "compiled"])
def test_cuda_equals_the_reference(attention):
    model, examples = make_model(), make_examples()
    expected_loss, expected = reference_of(model, examples)
    decoding = Decoding(min_length=3, max_length=10, block_ngrams=3, recombine=2)
    on_cpu = [words for words, _ in search(model, examples, decoding)]
    model.cuda().compiled = attention == "compiled"
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        loss = loss_of(model, examples)
        assert_close(loss.cpu(), expected_loss, rtol=1e-4, atol=1e-4)
        assert_close(gradients(model, loss), expected, rtol=1e-2, atol=1e-4)
        assert [words for words, _ in search(model, examples, decoding)] == on_cpu
