"""What can be known of other devices without having one."""

import pytest
import torch
from small_runs import train
from torch.utils._python_dispatch import TorchDispatchMode

import summlab
from benchmarks import device
from summlab.base import hardware

ARTICLE = summlab.load_corpus("sample-news").test["article"].iloc[0]
NOT_ON_MPS = {"special_entr", "unique_dim", "index_copy", "index_copy_"}  # in torch 2.6


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = set()

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        name = operation.overloadpacket.__name__
        reduces_integers = name.startswith("scatter_reduce") and not arguments[0].is_floating_point()
        self.names.add("integer scatter_reduce" if reduces_integers else name)
        return operation(*arguments, **keywords or {})


def test_nothing_is_used_that_mps_lacks(tmp_path):
    with Operations() as seen:
        train(tmp_path, steps=2)
        for name in ("news", "news-elmo", "wiki"):
            summlab.load(name).summarize(ARTICLE, "It won.", recombine=2, min_length=4, max_length=4)
    assert "topk" in seen.names
    assert not seen.names & {*NOT_ON_MPS, "integer scatter_reduce"}


def test_a_gpu_that_allocates_but_cannot_compute_is_passed_over(monkeypatch):
    ones = torch.ones
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda size, device: ones(size, device=device.replace("cuda", "meta")))
    with pytest.raises(summlab.SummlabError, match="no device 'cuda' that works"):
        hardware.choose_device("cuda")
    assert hardware._best_device.__wrapped__() == torch.device("cpu")


def test_the_device_check_passes_on_a_cpu_and_sees_a_wrong_gradient(monkeypatch):
    cpu = torch.device("cpu")
    assert device._outcome(lambda: device._attention(cpu)).startswith("ok")
    passes, scales = device._passes, iter([1, 1.1])
    monkeypatch.setattr(device, "_passes", lambda model: (passes(model)[0], passes(model)[1] * next(scales)))
    assert "FAILED: AssertionError: gradients off" in device._outcome(lambda: device._attention(cpu))
