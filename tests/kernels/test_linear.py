"""Packed linear layers against torch's own, at sizes that do and do not fill their tiles."""

import platform
import random

import psutil
import pytest
import torch
from safetensors.torch import load_file, save_file
from test_kernels import built  # noqa: F401
from torch import nn
from torch.testing import assert_close

from summlab.kernels import cpu, linear, native


@pytest.fixture
def kernel(built):  # noqa: F811
    if built is None or not built.panel_outputs():
        pytest.skip("there is no packed layer without AVX2 and a compiler")
    return built


@pytest.mark.parametrize(
    ("precision", "stored", "error"),
    [
        *[("float32", dtype, 1e-6) for dtype in (torch.float32, torch.float16, torch.bfloat16)],
        ("bfloat16", torch.float32, 0.008),
        ("int8", torch.float32, 0.02),
    ],
)
@torch.no_grad()
def test_it_equals_the_plain_layer_whatever_the_other_rows(kernel, precision, stored, error):
    if precision == "bfloat16" and not kernel.multiplies_bfloat16():
        pytest.skip("this processor does not multiply in bfloat16")
    draw = random.Random(0)
    torch.manual_seed(0)
    for _ in range(30):
        depth, outputs = draw.choices([1, 3, 16, 33, 70], k=2)
        layer = nn.Linear(depth, outputs, bias=draw.random() < 0.5)
        layer.weight.copy_(torch.randn(outputs, depth).to(stored))
        packed, x = (
            linear.Packed(layer, precision, kernel),
            torch.randn(draw.choice([1, 5, 13, 250]), 2, depth),
        )
        bound = error * x.norm(dim=-1, keepdim=True) * layer.weight.norm(dim=1) + 1e-6
        assert ((packed(x) - layer(x)).abs() <= bound).all()
        assert torch.equal(packed(x)[-1], packed(x[-1]))
        assert precision != "float32" or packed.panels.element_size() <= stored.itemsize
        x[0, 0, 0] = torch.nan
        assert packed(x)[0, 0].isnan().all()


@torch.no_grad()
def test_the_largest_int8_products_do_not_overflow(kernel):
    layer = nn.Linear(4096, 2, bias=False)
    layer.weight.copy_(torch.tensor([[1.0], [-1.0]]))
    assert_close(linear.Packed(layer, "int8", kernel)(torch.ones(4096)), torch.tensor([4096.0, -4096.0]))


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
@torch.no_grad()
def test_a_lower_precision_without_hardware_for_it_is_float32(monkeypatch, precision):
    monkeypatch.setattr(linear, "has_bfloat16", lambda device: False)
    monkeypatch.setattr(native, "library", lambda build: None)
    network, x = nn.Sequential(nn.Linear(9, 4)), torch.randn(3, 9)
    assert_close(linear.for_inference(network, precision)(x), network(x))


@pytest.mark.skipif(platform.system() != "Linux", reason="only Linux says which pages are unchanged")
@pytest.mark.parametrize("changed", [False, True])
def test_only_unchanged_weights_are_unmapped(tmp_path, changed):
    save_file({"weight": torch.ones(2**20)}, path := tmp_path / "weights.safetensors")
    weight = load_file(path)["weight"]
    if changed:
        weight[0] = 2
    total = weight.sum()
    cpu.unmap_unchanged([weight])
    resident = sum(region.rss for region in psutil.Process().memory_maps() if region.path == str(path))
    assert (resident > 2**21) == changed and weight.sum() == total
