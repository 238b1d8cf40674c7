"""A trace saves, loads, and is refused when it does not hold together."""

import json
import random
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from fuzzing import damaged_bytes, damaged_json

from summlab import SummlabError, Trace
from summlab.trace import BeamNode, Part, Usage, Verdict

FORMAT_1 = Path(__file__).parent / "fixtures/formats/trace-1.json"
BARE = Trace("Zoë won. Rain.", ["zoë", "won", "."], [(0, 3), (4, 7), (7, 8)], [], "", [])
FULL = replace(
    BARE,
    output=["zoë", "wins"],
    summary="Zoë wins",
    output_spans=[(0, 3), (4, 8)],
    system="example",
    truncated_at=8,
    hidden=[(9, 13)],
    reference="Zoë won",
    forced=1,
    unknown=["zoë"],
    attention=np.float32([[0.75, 0.25, 0], [0.125, 0.5, 0.375]]),
    salience=np.float32([0.9, 0.5, 0.1]),
    p_gen=np.float32([0.1, 0.8]),
    copy_share=np.float32([1, 0]),
    log_prob=np.float32([-0.4, -1.5]),
    entropy=np.float32([0.7, 2.1]),
    alternatives=[[("zoë", 0.67)], [("won", 0.5), ("wins", 0.22)]],
    beam=[
        BeamNode(-1, "zoë", -0.4, "chosen"),
        BeamNode(0, "won", -1.1, "kept"),
        BeamNode(0, "wins", -1.9, "chosen"),
    ],
    score=-0.9,
    reference_score=-0.5,
)
JUDGED = replace(FULL, support=[Verdict((0, 8), 0.75, True, [(0, 8)])])
WITH_HEADS = replace(
    JUDGED,
    head_units=np.int32([[[[0, 1], [2, 0]]], [[[1, 2], [1, 0]]]]),
    head_attention=np.float32([[[[0.75, 0.25], [0.5, 0.25]]], [[[0.5, 0.375], [0.125, 0]]]]),
)
EXPLAINED = replace(
    WITH_HEADS, influence=np.float32([[0.5], [-0.25]]), influence_spans=[(0, 8)], influence_by="sentence"
)
WITH_REASONS = replace(
    EXPLAINED,
    beam=[node._replace(parts={"model": node.score - 1, "bigram": 1.0}) for node in FULL.beam],
    support=[Verdict((0, 8), 0.25, False, [(0, 8)], [(4, 8)])],
    influence=np.float32([[0.5, np.nan], [-0.25, np.nan]]),
    influence_spans=[(0, 8), (9, 14)],
    reasons=[{}, {"won": "Its path fell out of the beam at word 3."}],
    query="Who won?",
    ending="length",
    usage=Usage(12, 2),
    attended={1: (4, 7)},
    heads_off=[(1, 2)],
    attention_head=(1, None),
    pieces=[7, 0, 9],
    parts=[Part((0, 8), "Zoë wins", (0, 2), [0, 1]), Part((9, 14), "Rain.", (2, 2), [])],
    head_effects=np.float32([[0.5, -0.125]]),
)


def assert_same(found, expected):
    for field in fields(Trace):
        ours, theirs = getattr(found, field.name), getattr(expected, field.name)
        if isinstance(theirs, np.ndarray):
            np.testing.assert_array_equal(ours, theirs, strict=True)
        else:
            assert ours == theirs


@pytest.mark.parametrize("trace", [WITH_REASONS, BARE, replace(BARE, attention=np.zeros((0, 3), np.float32))])
def test_a_trace_comes_back_as_it_was(tmp_path, trace):
    trace.save(tmp_path / "new/trace.json")
    assert_same(Trace.load(tmp_path / "new/trace.json"), trace)


def test_format_1_opens():
    assert_same(Trace.load(FORMAT_1), FULL)


def test_format_2_opens():
    assert_same(Trace.load(FORMAT_1.with_name("trace-2.json")), JUDGED)


def test_format_3_opens():
    assert_same(Trace.load(FORMAT_1.with_name("trace-3.json")), WITH_HEADS)


def test_format_4_opens():
    assert_same(Trace.load(FORMAT_1.with_name("trace-4.json")), EXPLAINED)


def test_format_5_opens():
    assert_same(Trace.load(FORMAT_1.with_name("trace-5.json")), WITH_REASONS)


def test_a_span_that_was_not_measured_is_saved_as_standard_json(tmp_path):
    WITH_REASONS.save(tmp_path / "trace.json")
    assert json.loads((tmp_path / "trace.json").read_bytes())["influence"] == [[0.5, None], [-0.25, None]]


def test_coverage_is_the_attention_of_earlier_steps():
    assert FULL.coverage.tolist() == [[0, 0, 0], [0.75, 0.25, 0]]
    assert BARE.coverage is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 6}, "trace format 6.*upgrade"),
        ({"reasons": [{}]}, "damaged.*reasons"),
        ({"parts": [[[0, 8], "", [0, 3], []]]}, "damaged.*parts"),
        ({"ending": "<b>"}, "damaged.*ending"),
        ({"attended": {"0": [0, 99]}}, "damaged.*attended"),
        ({"support": [[[0, 8], 0.5, False, [], [[0, 99]]]]}, "support does not fit"),
        ({"support": [[[0, 8], 0.5, False, [[0, 99]]]]}, "support does not fit"),
        ({"format": "summlab-run"}, "not in summlab's trace format"),
        ({"head_units": [[[[7]]]] * 2, "head_attention": [[[[1]]]] * 2}, "damaged.*head_units"),
        (
            {"influence": [[1], [1]], "influence_spans": [[0, 99]], "influence_by": "word"},
            "damaged.*influence",
        ),
        ({"influence": [[1], [1]]}, "damaged.*influence"),
        ({"p_gen": [0.5]}, "damaged.*p_gen"),
        ({"attention": [[1, 0], [0, 1], [1, 0]]}, "damaged.*attention"),
        ({"spans": [[0, 3], [4, 7], [7, 99]]}, "damaged.*spans"),
        ({"hidden": [[5, 2]]}, "damaged.*hidden"),
        ({"alternatives": []}, "damaged.*alternatives"),
        ({"beam": [[0, "zoë", -1, "kept"]]}, "damaged.*tree"),
        ({"beam": [[-1, "zoë", -1, "<b>"]]}, "damaged.*beam"),
        ({"unit": "<b>"}, "damaged.*unit"),
        ({"forced": 3}, "damaged.*forced"),
        ({"system": None}, "damaged.*system"),
    ],
)
def test_a_file_that_does_not_hold_together_is_refused(tmp_path, change, message):
    (tmp_path / "t.json").write_text(json.dumps(json.loads(FORMAT_1.read_bytes()) | change))
    with pytest.raises(SummlabError, match=message):
        Trace.load(tmp_path / "t.json")


@pytest.mark.parametrize("damage", [damaged_bytes, damaged_json])
def test_a_damaged_file_is_refused_in_one_line_or_is_still_a_trace(tmp_path, damage):
    draw, path, refused = random.Random(0), tmp_path / "trace.json", 0
    for _ in range(600):
        path.write_bytes(damage(FORMAT_1.with_name("trace-5.json").read_bytes(), draw))
        try:
            trace = Trace.load(path)
        except SummlabError as error:
            assert str(path) in str(error) and "\n" not in str(error)
            refused += 1
        else:
            assert all(isinstance(text, str) for text in [trace.article, trace.summary, *trace.source])
            assert trace.coverage is None or trace.coverage.shape == (len(trace.output), len(trace.spans))
    assert 0 < refused < 600
