"""Settings take the same values from Python, from `--set` text, and from a stored run."""

import json
from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np
import pytest

from summlab.base.errors import SummlabError
from summlab.base.settings import changed, names, require
from summlab.search.decoding import Decoding
from summlab.training.presets import presets
from summlab.training.settings import GROUPS


@dataclass(frozen=True)
class Knobs:
    count: int = 1
    rate: float = 0.5
    on: bool = False
    kind: Literal["sgd", "adamw"] = "sgd"
    limit: int | None = 3
    name: str = ""
    sizes: tuple[int, ...] = ()
    stages: tuple[tuple[float, int], ...] = ()

    def __post_init__(self):
        require(self, 1, 1_000, "count", "limit")


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("count", "7", 7),
        ("count", np.int64(7), 7),
        ("rate", "4e-3", 0.004),
        ("rate", 1, 1.0),
        ("on", "True", True),
        ("on", "false", False),
        ("on", 1, True),
        ("kind", "AdamW", "adamw"),
        ("limit", "none", None),
        ("limit", None, None),
        ("limit", "12", 12),
        ("name", "none", "none"),
        ("sizes", "1,2", (1, 2)),
        ("sizes", "[1, 2]", (1, 2)),
        ("sizes", "", ()),
        ("stages", "[[0.5, 200]]", ((0.5, 200),)),
        ("stages", [(1, 2)], ((1.0, 2),)),
    ],
)
def test_a_value_takes_its_fields_type(name, given, value):
    assert repr(getattr(changed(Knobs(), {name: given}), name)) == repr(value)


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("count", "many", "count cannot be 'many'; give a whole number"),
        ("count", 2.5, "whole number"),
        ("count", True, "whole number"),
        ("count", None, "whole number"),
        ("count", 0, "count is 0; make it from 1 to 1,000"),
        ("rate", "nan", "give a number"),
        ("rate", 10**400, "give a number"),
        ("on", "maybe", "true or false"),
        ("kind", "adam", "one of sgd, adamw"),
        ("limit", "x", "a whole number or none"),
        ("sizes", "1,x", "a list"),
        ("stages", [[0.5]], "a list"),
        ("cuont", 1, "Unknown setting 'cuont'; did you mean 'count'"),
    ],
)
def test_a_wrong_value_is_refused_with_the_mend(name, given, message):
    with pytest.raises(SummlabError, match=message):
        changed(Knobs(), {name: given})


def test_a_prefix_is_text_or_tokens():
    assert changed(Decoding(), {"prefix": "None of them"}).prefix == "None of them"
    assert changed(Decoding(), {"prefix": "none"}).prefix == "none"
    assert changed(Decoding(), {"prefix": ["a", "b"]}).prefix == ("a", "b")


def test_settings_that_depend_on_each_other_change_together():
    assert changed(Decoding(), {"max_length": 10, "min_length": 5}) == Decoding(min_length=5, max_length=10)


@pytest.mark.parametrize("settings", [pytest.param(settings, id=name) for name, settings in presets()])
def test_every_preset_survives_json_and_names_no_field_twice(settings):
    groups = [getattr(settings, group) for group in GROUPS]
    for group in groups:
        assert changed(type(group)(), json.loads(json.dumps(asdict(group)))) == group
    every = [name for group in groups for name in names(group) if name not in ("precision", "seed")]
    assert len(every) == len(set(every))
    seeded = settings.changed({"seed": 7, "precision": "bfloat16"})  # these two mean the training's
    assert (seeded.training.seed, seeded.flat()["seed"], seeded.decoding) == (7, 7, settings.decoding)
