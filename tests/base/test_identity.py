"""An identity changes with everything that can change a result, and with nothing else."""

import os
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch

from summlab.base import identity, user_code

CODE = """
import functools, re
from dataclasses import dataclass
import torch
from summlab.models.pointer import PointerGenerator, PointerSettings
import identity_helper

WORDS = {"a", "b", "c"}
PATTERN = re.compile("x+")
UNUSED = 10

@functools.cache
def count(depth=2):
    return 11 if depth < 0 else count(depth - 1)

def summarize(text, mark="!"):
    return [word for word in PATTERN.split(text) if word in WORDS][: count() + identity_helper.MORE]

@dataclass(frozen=True)
class Wider(PointerSettings):
    width: int = 12

class Base(PointerGenerator):
    @property
    def scale(self):
        return 13

    @classmethod
    def made(cls):
        return Wider()

class Mine(Base):
    settings: Wider
    sign = 14

    @torch.no_grad()
    def logged(self):
        return super().logged() | {"extra": 15}
"""


@pytest.fixture
def identity_of(tmp_path, monkeypatch):
    (tmp_path / "identity_helper.py").write_text("MORE = 1")
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "identity_helper", raising=False)

    def of(name, code=CODE, file="mine.py"):
        (tmp_path / file).write_text(code)
        found = identity.of_code(user_code.defined(f"{tmp_path / file}:{name}", "function"))
        assert found is not None
        return found

    return of


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        *[("summarize", *edit) for edit in [('"c"', '"d"'), ("x+", "y+"), ("11", "21"), ('"!"', '"?"')]],
        *[("Mine", str(number), "99") for number in (12, 13, 14, 15)],
    ],
)
def test_an_edit_to_anything_that_the_code_uses_changes_it(identity_of, name, old, new):
    assert identity_of(name) != identity_of(name, CODE.replace(old, new))


@pytest.mark.parametrize("name", ["summarize", "Mine"])
def test_comments_unused_names_and_the_files_name_do_not(identity_of, name):
    assert identity_of(name) == identity_of(name, "# A note\n" + CODE.replace("10", "20"), "other.py")


def test_the_users_other_modules_count(identity_of):
    before = identity_of("summarize")
    sys.modules["identity_helper"].MORE = 2
    assert identity_of("summarize") != before


def test_closures_partials_and_objects_count_with_their_state():
    def first(count):
        return lambda text: text[:count]

    class Cutter:
        def __init__(self, weights):
            self.weights = weights

        def cut(self, text):
            return text[: int(self.weights.sum())]

    for make in (
        first,
        lambda n: partial(str.split, maxsplit=n),
        lambda n: Cutter(np.ones(n)).cut,
        lambda n: Cutter(torch.ones(n)).cut,
    ):
        assert identity.of_code(make(1)) == identity.of_code(make(1)) != identity.of_code(make(2))


def test_what_cannot_be_known_makes_the_whole_unknown(tmp_path):
    lock = threading.Lock()
    assert identity.of_code(lambda text: lock) is None
    assert identity.of_path(tmp_path / "missing") is None
    assert identity.of_checkpoint("nobody/no-such-model") is None
    assert identity.combine("a", None) is None
    assert identity.combine("a", "b") != identity.combine("b", "a")


def test_values_that_differ_have_different_digests():
    values = [None, "None", 1, "1", 1.5, True, [], {}, [[]], ["a", "b"], ["a b"], [["a"], "b"], {"a": "b"}]
    assert len(set(map(identity.digest, values))) == len(values)
    assert identity.digest({"a": 1, "b": (2,)}) == identity.digest({"b": [2], "a": 1})


def test_another_process_agrees():
    script = "from summlab.base.identity import *; print(of_code(lambda x: x in {'a', 'b', 'c', 'd'}))"
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second and b"None" not in first


def test_a_folder_is_known_by_its_contents(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "weights").write_text("1")
    (tmp_path / "b" / ".lock").touch()
    assert identity.of_checkpoint(str(tmp_path / "a")) == identity.of_path(tmp_path / "b")
    (tmp_path / "b" / "weights").write_text("2")
    assert identity.of_path(tmp_path / "a") != identity.of_path(tmp_path / "b")


def test_data_is_known_by_the_texts_that_are_read():
    pairs = pd.DataFrame({"id": ["1"], "article": ["Rain fell."], "summary": ["Rain."]})
    assert identity.of_data(pairs) == identity.of_data(pairs.assign(year=2020))
    assert identity.of_data(pairs) != identity.of_data(pairs.assign(query="When?"))


@pytest.mark.parametrize("form", ["{}", "hf:{}", "bertscore:hf:{}@3", "{}/mine.py:Name"])
def test_a_setting_is_known_by_the_contents_of_what_it_names(tmp_path, form):
    for name, weights in {"a": "1", "moved": "1", "edited": "2"}.items():
        (tmp_path / name).mkdir()
        for file in ("config.json", "mine.py"):
            (tmp_path / name / file).write_text(weights)
    first, moved, edited = (
        identity.of_name(form.format(tmp_path / name)) for name in ("a", "moved", "edited")
    )
    assert first == moved != edited


def test_other_text_is_known_by_itself_and_a_servers_model_by_its_address(tmp_path, monkeypatch):
    for text in ("", "hf:some/model", "Be brief:\n{article}" * 500, "a\0b", "~nobody", str(tmp_path)):
        assert identity.of_name(text) == identity.digest(text)
    before = identity.of_name("support:openai:small")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:1/v1")
    assert identity.of_name("support:openai:small") != before
