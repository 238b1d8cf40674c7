"""Each kernel against the plain equations in float64, at sizes that do and do not fill its vectors."""

import random
import shutil

import pytest
import torch
from torch.nn import functional as F
from torch.testing import assert_close

from summlab.kernels import native, softmax
from summlab.kernels.attention import Attention

OLDER = ["x86-64", "haswell"] if torch.backends.cpu.get_cpu_capability() == "AVX512" else []


@pytest.fixture(scope="module", params=["torch", "native", *OLDER])
def built(request):
    """Without the kernels, with them, and with them as narrower processors would have them."""
    if request.param != "torch" and not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(native, "_kernels", {})
        patch.setattr(native, "_path", native._path.__wrapped__)
        if request.param == "torch":
            patch.setenv("SUMMLAB_PLAIN", "1")
        else:
            patch.setattr(native, "_FLAGS", [flag.replace("native", request.param) for flag in native._FLAGS])
        assert (native.library(build=True) is None) == (request.param == "torch")
        yield native.library()


def plain_attention(keys, values, v, w, lengths, query, coverage, bias):
    scores = (keys[:, None] + query[:, :, None] + coverage[..., None] * w).tanh() @ v + bias
    real = torch.arange(keys.shape[1]) < lengths[:, None, None]
    attention = scores.masked_fill(~real, -1e30).softmax(-1) * real
    return scores, attention, attention @ values


def check_attention(seed, beam, half, src, width, depth):
    """Two steps, the second with an article that has ended; for a beam of one, their gradients too."""
    torch.manual_seed(seed)
    shapes = (
        (3, src, width),
        (3, src, depth),
        (width,),
        (width,),
        (2, 3, beam, width),
        *[(2, 3, beam, src)] * 2,
    )
    drawn = [torch.randn(shape).bfloat16() for shape in shapes]  # so that `half` loses nothing
    lengths, sides = torch.tensor([[src, 1, src // 2 + 1], [src, 0, src // 2 + 1]]), []
    scales = [torch.randn(3, beam, size) for size in (src, src, depth)]
    for dtype in (torch.float32, torch.float64):
        inputs = [tensor.to(dtype).requires_grad_() for tensor in drawn]
        attend, found, total = Attention(*inputs[:4], half=half), [], 0
        for step in zip(lengths, *inputs[4:], strict=True):
            with torch.set_grad_enabled(beam == 1):
                fused = dtype == torch.float32
                scores, *others = attend(*step) if fused else plain_attention(*inputs[:4], *step)
            found += [scores * (torch.arange(src) < step[0][:, None, None]), *others]
            total = total + sum((part * scale).sum() for part, scale in zip(found[-3:], scales, strict=True))
        sides.append([*found, *(torch.autograd.grad(total, inputs) if beam == 1 else ())])
    assert_close(*sides, rtol=1e-3, atol=3e-4, check_dtype=False)


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize("beam", [1, 3, 4, 9])
@pytest.mark.slow
def test_attention_equals_the_equations(built, beam, half):
    draw = random.Random(beam)
    for seed in range(6):
        check_attention(seed, beam, half, *draw.choices([1, 3, 16, 19, 32, 70], k=3))


def test_tanh_is_accurate_everywhere(built):
    keys = torch.cat([torch.linspace(-12, 12, 200_001), torch.tensor([-1e30, 1e30])])[None, :, None]
    nothing = torch.zeros(1, 1, keys.shape[1])
    attend = Attention(keys, keys, torch.ones(1), torch.zeros(1))
    scores = attend(torch.tensor([keys.shape[1]]), torch.zeros(1, 1, 1), nothing, nothing)[0]
    assert_close(scores.flatten(), keys.flatten().tanh(), rtol=0, atol=4e-7)


@pytest.mark.parametrize("half", [False, True])
def test_the_softmax_in_blocks_equals_the_whole(built, monkeypatch, half):
    monkeypatch.setattr(softmax, "_BLOCK", 1)
    torch.manual_seed(0)
    inputs = [
        torch.randn(*shape).mul(1 if half else 3).requires_grad_() for shape in [(9, 5), (701, 5), (701,)]
    ]
    words, scale = torch.tensor([0, 700, 3, 3, 256, 255, 3, 512, 9]), torch.randn(9)
    with torch.autocast("cpu", torch.bfloat16, enabled=half):
        fused = softmax.word_log_probs(*inputs, words)
    plain = F.linear(*inputs).log_softmax(1)[range(9), words]
    sides = [(found, torch.autograd.grad(found @ scale, inputs)) for found in (fused, plain)]
    assert_close(*sides, rtol=0.03 if half else 1e-4, atol=0.03 if half else 1e-4)


@pytest.mark.parametrize("large", [False, True])
def test_the_output_layer_equals_the_equations(built, monkeypatch, large):
    monkeypatch.setattr(softmax, "_LARGE", 1 if large else 2**30)
    draw = random.Random(0)
    torch.manual_seed(0)
    for _ in range(40):
        words, depth, rows = draw.choice([5, 64, 65, 700]), draw.choice([1, 2, 17, 64]), draw.randint(1, 15)
        weight, bias = torch.randn(words, depth) * torch.rand(words, 1), torch.randn(words)
        hidden, shift, extras = torch.randn(rows, 1, depth), torch.randn(rows, 1, 1), draw.randint(0, 20)
        weight[0], weight[1], hidden[0] = 0, hidden[-1, 0], hidden[0] * (rows == 1)  # nothing, and the most
        layer = softmax.InferenceSoftmax(weight, bias, extras)
        found, plain = (
            layer(hidden, shift),
            F.linear(*(t.double() for t in (hidden, weight, bias))).log_softmax(-1),
        )
        paired = large and built and built.can_pair()
        error = 1e-4 * hidden.norm(dim=-1).max() * weight.norm(dim=-1).max() if paired else 0
        assert_close(found[..., :words].double(), plain + shift, rtol=1e-5, atol=float(error) + 1e-5)
        assert found.shape[-1] == words + extras
        assert (found[..., words:] < -1e20).all()


def test_sixteen_bit_products_err_less_than_a_tenth_of_what_bfloat16_does(built):
    torch.manual_seed(0)
    weight, bias, hidden = torch.randn(8192, 256) / 5, torch.randn(8192), torch.randn(8, 1, 256)
    exact = F.linear(hidden, weight, bias).log_softmax(-1)
    rounded = F.linear(hidden.bfloat16().float(), weight.bfloat16().float(), bias).log_softmax(-1)
    found = softmax.InferenceSoftmax(weight, bias, 0)(hidden, torch.zeros(8, 1, 1))
    assert (found - exact).std() < (rounded - exact).std() / 10


@pytest.mark.parametrize("broken", range(3))
def test_the_output_layer_does_not_hide_a_nan(built, monkeypatch, broken):
    monkeypatch.setattr(softmax, "_LARGE", 1)
    weight, bias, hidden = inputs = torch.ones(70, 6), torch.ones(70), torch.ones(1, 1, 6)
    inputs[broken].view(-1)[3] = torch.nan
    assert softmax.InferenceSoftmax(weight, bias, 0)(hidden, torch.zeros(1, 1, 1)).isnan().all()
