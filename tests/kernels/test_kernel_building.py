"""Kernels are built only when asked for, and a machine where they cannot be still gives the right values."""

import logging

import pytest
from small_pointers import loss_of, make_examples, make_model, reference_of
from small_runs import train
from torch.testing import assert_close

from summlab.kernels import native


@pytest.fixture(autouse=True)
def logged(monkeypatch):
    monkeypatch.setattr(logging.getLogger("summlab"), "propagate", True)


@pytest.mark.parametrize("script", ["exit 1", 'for last; do :; done; echo damaged > "$last"'])
def test_a_broken_compiler_is_tried_once_and_only_when_asked(tmp_path, monkeypatch, caplog, script):
    compiler, calls = tmp_path / "compiler", tmp_path / "calls"
    compiler.write_text(f'#!/bin/sh\necho call >> "{calls}"\n{script}\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler))
    model, examples = make_model(), make_examples()
    assert_close(loss_of(model, examples), reference_of(model, examples)[0])
    assert not calls.exists()
    assert native.library(build=True) is native.library(build=True) is None
    assert calls.read_text() == "call\n"
    assert caplog.text.count("attention runs in torch") == 1


def test_summlab_plain_sets_the_kernels_aside_and_training_says_so(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SUMMLAB_PLAIN", "1")
    assert native.library(build=True) is None
    with caplog.at_level(logging.INFO, "summlab"):
        train(tmp_path, steps=1)
    assert "with attention in torch (SUMMLAB_PLAIN is set)." in caplog.text
