"""The views' Python side: what they send to the page, the figure, attn_vis files and the widgets' logic."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from tiny_checkpoints import save_checkpoint
from view_traces import (
    ARTICLE,
    HOSTILE,
    REFERENCE,
    TOY,
    bare,
    browsed,
    by_sentence,
    made_up,
    scored_examples,
    toy_model,
)

import summlab
from summlab import SummlabError, views
from summlab.analysis.traces import alignment
from summlab.lessons.mixing import Mixer
from summlab.trace import BeamNode
from summlab.views.payload import SHOWN_BEAM_ROWS, SHOWN_UNITS, article_key, payload, payloads, repeated_steps
from summlab.views.trials import Answer, ExploredSystem, Question, Trial


def long_trace(words=400, steps=100):
    article = " ".join(f"word{n}" for n in range(2 * words))
    output = " ".join(f"word{3 * n}" for n in range(steps))
    return made_up(article, output, limit=words, reference=" ".join(f"word{9 * n}" for n in range(60)))


def shown(widget):
    return json.loads(widget.viewer.data)


def click(widget, **message):
    """What the page sends when the user acts."""
    widget.viewer._handle_custom_msg(
        {"article": article_key(ARTICLE), "seen": ["", ""], "at": 0} | message, []
    )


def test_a_page_needs_no_notebook_or_plotting_library():
    code = (
        "import sys; sys.path.insert(0, 'tests'); from view_traces import made_up; from summlab import views;"
        "views.page(made_up()); print({'matplotlib', 'pandas', 'IPython', 'anywidget'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_400_by_100_page_is_under_250_kb():
    trace = long_trace()
    assert trace.attention.shape == (100, 400) and len(trace.beam) == 800
    assert len(views.page(trace).encode()) < 250_000


def test_a_huge_article_gives_a_bounded_page_that_says_what_it_leaves_out():
    trace = bare("Rain fell on the plain. " * 8_000, "rain fell")
    data = payload(trace)
    assert len(data["article"]) + data["omitted"] == len(trace.article)
    larger = bare("Rain fell on the plain. " * 16_000, "rain fell")
    assert len(views.page(larger)) - len(views.page(trace)) < 20  # only its counts are longer
    assert len(views.page(trace)) < 40 * SHOWN_UNITS  # bytes for each word that is drawn


def test_a_sentence_written_in_one_step_is_copied_and_not_novel():
    words = by_sentence()
    whole = {"output": [" ".join(words.output)], "output_spans": [(0, len(words.summary))]}
    trace = replace(words, **whole, reference=words.summary, attention=np.float32([[0, 1, 0, 0]]))
    data = payload(trace)
    assert (data["novel"], data["origins"], data["fragments"]) == ([], [1], [0])
    assert set(data["reference"]["fates"]) == {"written", ""}
    assert alignment(trace) == 1
    assert alignment(trace, np.array([2])) == 0
    assert payload(replace(trace, output=[trace.output[0] + " zebras"]))["novel"] == [0]


def test_copied_novel_and_lost_words():
    data = payload(made_up(limit=21, reference=REFERENCE))
    assert data["fragments"] == [None, 0, 0, 0, None, None, 1, 1, 1, 1, 1]
    assert [data["output"][step] for step in data["novel"]] == ["officials"]
    assert data["reference"]["fates"] == ["read", "written", "written", "unread", "absent", "absent"]
    assert [ARTICLE[start:end] for start, end, _ in data["reference"]["lost"]] == ["Repairs"]


def test_words_of_an_extractive_summary_point_to_their_sentence():
    assert set(payload(by_sentence())["origins"]) == {1}


def test_repeats_are_the_later_copies_of_a_trigram():
    assert repeated_steps("a b c d a b c a b".split()) == [4, 5, 6]  # noqa: SIM905


def test_a_followed_reference_shows_what_the_model_could_not_have_written():
    trace = made_up(output=REFERENCE, limit=21, reference=REFERENCE, forced=6, beam=None)
    assert payload(trace)["reference"]["fates"] == ["read"] * 3 + ["unread", "absent", "absent"]
    assert payload(replace(trace, forced=5))["reference"]["fates"] == ["written"] * 6


def test_side_by_side_takes_names_from_keywords():
    view = views.side_by_side(made_up(), greedy=made_up(output="two boats"))
    assert [trace.system for trace in view.traces] == ["toy", "greedy"]
    assert "Summary by greedy" in view._repr_html_()


def test_side_by_side_each_marks_its_own_words():
    first, second = payloads(
        [made_up(output="freya sank two boats"), made_up(output="freya sank a fortune .")]
    )
    assert (first["differs"], second["differs"]) == ([2, 3], [2, 3, 4])


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_is_cut_to_a_tree_that_keeps_the_chosen_path(seed):
    chance, nodes, alive, chosen = random.Random(seed), [], [-1], -1
    for step in range(12):
        nodes += [BeamNode(chance.choice(alive), f"{step}-{n}", -chance.random(), "kept") for n in range(30)]
        nodes.append(BeamNode(chosen, f"{step}-best", -9.0, "chosen"))
        alive, chosen = range(len(nodes) - 31, len(nodes)), len(nodes) - 1
    data = payload(made_up(beam=nodes))
    parents = {node.word: nodes[node.parent].word for node in nodes if node.parent >= 0}
    assert all(parents[word] == data["beam"][at][1] for at, word, *_ in data["beam"] if at >= 0)
    assert sum(fate == "chosen" for _, _, fate, _ in data["beam"]) == 12
    assert len(data["beam"]) == len(nodes) - data["beam_omitted"] <= 12 * SHOWN_BEAM_ROWS


def test_half_a_surrogate_pair_can_be_saved():
    assert "\ufffd".encode() in views.page(made_up(ARTICLE + " \ud83d")).encode()


@pytest.mark.parametrize("wrong", [[], "some text", [None]])
def test_only_traces_are_shown(wrong):
    with pytest.raises(SummlabError, match=r"summary\.trace"):
        views.fragment(wrong)


def test_heatmap_draws_attention_p_gen_and_coverage():
    trace = made_up()
    axes = {part.get_label(): part for part in views.heatmap(trace, source=slice(2, 9), output=slice(4)).axes}
    assert np.array_equal(axes["attention"].images[0].get_array(), trace.attention[:4, 2:9])
    assert [label.get_text() for label in axes["attention"].get_xticklabels()][1:3] == ["named", "Freya"]
    assert [bar.get_width() for bar in axes["p_gen"].patches] == pytest.approx(trace.p_gen[:4])
    assert axes["coverage"].patches[0].get_data().values == pytest.approx(trace.attention.sum(0)[2:9])


@pytest.mark.parametrize(
    ("words", "steps", "width", "room"),
    [(400, 60, None, "attended"), (3000, 300, None, "some"), (400, 120, 5, "some"), (60, 9, 6.5, "attended")],
)
def test_heatmap_names_the_attended_words_without_overlap(words, steps, width, room):
    article = " ".join(f"extraordinarily{n}" if n % 7 == 6 else f"word{n}" for n in range(words))
    attended = article.split()[6 : 3 * steps : 3]
    trace = made_up(article, " ".join(attended))
    peaks = np.linspace(1, 0.6, len(attended), dtype=np.float32)  # so the earliest are the most attended
    figure = views.heatmap(replace(trace, attention=trace.attention * peaks[:, None]), width=width)
    FigureCanvasAgg(figure).draw()
    main = next(part for part in figure.axes if part.get_label() == "attention")
    named = [label.get_text() for label in main.get_xticklabels()]
    assert named == (attended if room == "attended" else attended[: len(named)])
    if room == "some":  # as many as fit
        assert len(named) * main.get_xticklabels()[0].get_window_extent().width > 0.7 * main.bbox.width
    for labels in (main.get_xticklabels(), main.get_yticklabels()):
        boxes = [label.get_window_extent() for label in labels]
        assert not any(first.overlaps(second) for first, second in pairwise(boxes))


def test_heatmap_takes_dollars_as_text_and_needs_no_p_gen(tmp_path):
    trace = replace(made_up(p_gen=None), summary="$\\nope{$".ljust(60), output_spans=[(0, 8)] * 11)
    views.heatmap(trace, source=slice(3, 9), title="$\\nope{$").savefig(tmp_path / "figure.pdf")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("trace", "cause"), [(bare(), "no attention"), (made_up(output=""), "no words")])
def test_heatmap_says_why_it_cannot_draw(trace, cause):
    with pytest.raises(SummlabError, match=cause):
        views.heatmap(trace)


def test_attn_vis_round_trip(tmp_path):
    trace = made_up(f"{ARTICLE} {HOSTILE}", limit=45, reference="Freya met a yeti", unknown=["freya", "yeti"])
    views.write_attn_vis(trace, path := tmp_path / "attn_vis_data.json")
    record = json.loads(path.read_text())
    assert record["abstract_str"] == "__freya__ met a !!__yeti__!!"
    assert "<" not in path.read_text() and np.shape(record["p_gens"]) == (11, 1)
    back = views.read_attn_vis(path)
    assert (back.source, back.output, back.unknown) == (trace.source, trace.output, trace.unknown)
    assert np.array_equal(back.attention, trace.attention) and np.array_equal(back.p_gen, trace.p_gen)
    assert back.article[back.truncated_at :].endswith("more .")


def test_attn_vis_file_from_sees_own_code(real_data):
    path = real_data / "formats" / "attn_vis_data.json"
    trace, record = views.read_attn_vis(path), json.loads(path.read_text())
    assert trace.attention.shape == (44, 200)  # the file's 45th row is the stop token's
    assert trace.p_gen[3] == pytest.approx(record["p_gens"][3][0])
    assert trace.source[trace.attention[1].argmax()] == trace.output[1]
    assert trace.output[2] in trace.unknown and "__" not in trace.article + trace.reference


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"article_lst": ["a"]}',
        '{"article_lst": "a b", "decoded_lst": ["a"], "attn_dists": [[1]]}',
        '{"article_lst": [1], "decoded_lst": ["a"], "attn_dists": [[1]]}',
        '{"article_lst": ["a"], "decoded_lst": ["a", "b"], "attn_dists": [[1]]}',
        '{"article_lst": ["a"], "decoded_lst": ["a"], "attn_dists": [1]}',
    ],
)
def test_a_damaged_attn_vis_file_is_named(tmp_path, text):
    (path := tmp_path / "damaged.json").write_text(text)
    with pytest.raises(SummlabError, match=r"damaged\.json"):
        views.read_attn_vis(path)


def attn_vis_record(word, rows=1):
    return {"article_lst": [word], "decoded_lst": [word], "abstract_str": "", "attn_dists": [[1]] * rows}


@pytest.mark.parametrize("layout", ["{}\n{}\n", "{}\r\n\r\n{}", "{}{}", "{},\n{},\n", "[{}, {}]"])
def test_one_of_several_attn_vis_examples_is_chosen(tmp_path, layout):
    path = tmp_path / "several.json"
    path.write_text(layout.format(*(json.dumps(attn_vis_record(word)) for word in ("ebb", "flow"))))
    assert [views.read_attn_vis(path, index).output for index in (0, 1)] == [["ebb"], ["flow"]]
    for index in (None, 2):
        with pytest.raises(SummlabError, match="holds 2 examples; choose one with index=0 to 1"):
            views.read_attn_vis(path, index)


def test_writing_attn_vis_replaces_only_its_own_file(tmp_path):
    path = tmp_path / "attn_vis_data.json"
    for output in ("two boats", "two boats sank"):
        views.write_attn_vis(made_up(output=output), path)
    assert len(views.read_attn_vis(path).output) == 3
    for text in ("my notes", json.dumps(attn_vis_record("ebb", rows=2)), path.read_text() * 2):
        path.write_text(text)
        with pytest.raises(SummlabError, match="did not write it"):
            views.write_attn_vis(made_up(), path)
        assert path.read_text() == text


def mutated(value, chance):
    """A JSON value with one part, at any depth, dropped, doubled or replaced by something odd."""
    if isinstance(value, list | dict) and value and chance.random() < 0.8:
        value = value.copy()
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if chance.random() < 0.15:
            del value[key]
        else:
            value[key] = mutated(value[key], chance)
        return value
    words = ["", " ", "a b", "__", "!!__x__!!", "&#0;", "\ud800", "İ", "0.5", HOSTILE]
    numbers = [0, 1, -1, 7.5, 1e39, 10**400, float("nan"), float("inf")]
    return chance.choice([None, True, [], {}, {"a": 1}, [[]], [value], [value, value], *words, *numbers])


@pytest.mark.filterwarnings("error")
def test_any_attn_vis_file_is_refused_in_a_line_or_can_be_shown_and_written(tmp_path):
    views.write_attn_vis(
        made_up(output="two boats sank", limit=9, reference=REFERENCE), path := tmp_path / "a"
    )
    record, chance, read = json.loads(path.read_text()), random.Random(0), 0
    for attempt in range(400):
        data = bytearray(json.dumps(mutated(record, chance)).encode())
        if attempt % 4 == 0:
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 9, 9999])] = chance.randbytes(chance.randrange(3))
        path.write_bytes(data)
        try:
            trace = views.read_attn_vis(path)
        except SummlabError as error:
            assert str(path) in str(error) and "\n" not in str(error)
            continue
        read += 1
        for weights in (trace.attention, trace.p_gen):
            assert weights is None or not ((weights < 0) | (weights > 1)).any()
        assert views.page(trace).encode().count(b"</script>") == 2
        path.unlink()
        views.write_attn_vis(trace, path)
        assert np.array_equal(views.read_attn_vis(path).attention, trace.attention, equal_nan=True)
    assert 50 < read < 350


@pytest.fixture
def calls():
    return []


@pytest.fixture
def editor(calls):
    def model(text, reference=None, **decoding):
        calls.append(decoding)
        return toy_model(text, reference, **decoding)

    return views.what_if(
        {"toy": TOY._replace(write=model), "baseline": ExploredSystem(model, None, {})}, ARTICLE
    )


@pytest.mark.parametrize("browsing", [False, True])
def test_in_colab_the_box_carries_its_viewers_metadata(editor, monkeypatch, browsing):
    box = views.browser(scored_examples(), browsed()) if browsing else editor
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="manager.js")
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    data, metadata = DisplayFormatter().format(box)
    view = "application/vnd.jupyter.widget-view+json"
    assert data[view]["model_id"] == box.model_id and "text/html" in data
    assert metadata[view] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}


def test_what_if_decodes_once_for_each_change_and_keeps_the_first_result(editor, calls):
    editor.sliders["max_length"].value = 3
    editor.sliders["p_gen"].value = 0
    assert calls == [{}, {"max_length": 3}, {"max_length": 3, "p_gen": 0}]
    assert [(item["label"], len(item["output"])) for item in shown(editor)["traces"]] == [
        ("Before", 8),
        ("After", 3),
    ]
    assert "max_length: 8 → 3" in editor.message.value


def test_what_if_gives_a_baseline_no_settings(editor, calls):
    editor.model.value = "baseline"
    assert calls[1:] == [{}] and editor.sliders["beam"].layout.display == "none"


def test_what_if_drops_edits_that_a_baseline_cannot_take(editor, calls):
    click(editor, action="prefix", words=["two"])
    editor.model.value = "baseline"
    assert calls[-1] == {} and ">model: toy → baseline<" in editor.message.value


def test_what_if_keeps_the_lengths_in_order(editor, calls):
    editor.sliders["min_length"].value = 12
    editor.sliders["max_length"].value = 1
    assert calls[1:] == [{"min_length": 12, "max_length": 12}, {"min_length": 1, "max_length": 1}]


def test_what_if_restores_overlapping_hidden_spans(editor, calls):
    for span in ([2, 8], [0, 4], [17, 22]):
        click(editor, action="hide", spans=[span])
    assert calls[-1]["hide"] == [(0, 4), (2, 8), (17, 22)]
    click(editor, action="restore", span=[2, 8])
    assert editor.after.hidden == [(17, 22)]


def test_what_if_starts_afresh_on_a_new_article(editor):
    click(editor, action="prefix", words=["oslo"])
    editor.article.value = "Snow fell."
    click(editor, action="hide", spans=[[0, 4]])  # from the view of the old one
    assert [item["summary"] for item in shown(editor)["traces"]] == ["Snow fell."]


def test_undo_brings_back_the_edits_that_a_change_to_the_article_dropped(editor):
    click(editor, action="prefix", words=["oslo"])
    click(editor, action="hide", spans=[[0, 8]])
    edited = editor.after
    editor.article.value = ARTICLE + " "
    assert editor.after.hidden is None and "Undo brings them back" in editor.message.value
    click(editor, action="undo", article=article_key(ARTICLE + " "))
    assert editor.after is edited and editor.article.value == ARTICLE


@pytest.mark.parametrize("seed", range(3))
def test_the_sliders_always_agree_with_the_summary_and_undo_retraces_every_step(editor, seed):
    chance, states = random.Random(seed), [editor.after]
    for _ in range(30):
        if (kind := chance.choice(["max_length", "min_length", "prefix", "undo"])) == "undo":
            click(editor, action="undo")
            states = states[:-1] or states
            assert editor.after is states[-1]
            continue
        steps = len(editor._trial.earlier)
        if kind == "prefix":  # one that is longer than max_length is refused, as is the reverse
            click(editor, action="prefix", words=["oslo"] * chance.randrange(9))
        else:
            editor.sliders[kind].value = chance.randrange(1, 12)
        states += [editor.after] * (len(editor._trial.earlier) - steps)
        assert editor.sliders["max_length"].value == len(editor.after.output)


def test_moved_attention_lasts_only_while_the_words_before_it_do(editor, calls):
    click(editor, action="attend", words=["a"], span=[2, 8])
    click(editor, action="attend", words=["a", "walrus", "named"], span=[0, 1], panel=1)
    assert calls[-1] == {"prefix": ["a", "walrus", "named"], "attend": {1: (2, 8), 3: (0, 1)}}
    click(editor, action="prefix", words=["a", "boat"], panel=1)
    assert calls[-1]["attend"] == {1: (2, 8)}
    click(editor, action="prefix", words=["a"], panel=1)
    assert calls[-1] == {"prefix": ["a"]}


def test_a_server_is_sent_only_what_was_set(calls):
    def write(text, reference, **settings):
        calls.append(settings)
        return bare()

    controls = {"temperature": None, "max_length": None, "prompt": "{article}", "query": ""}
    editor = views.what_if({"chat": ExploredSystem(write, None, controls)}, ARTICLE, query="Who?")
    assert editor.sliders["temperature"].description == "Temperature (unset)"
    assert (editor.texts["query"].value, editor.texts["system"].layout.display) == ("Who?", "none")
    editor.sliders["temperature"].value = 0
    editor.texts["prompt"].value = "{query} {article}"
    assert calls[::2] == [
        {"query": "Who?"},
        {"query": "Who?", "temperature": 0, "prompt": "{query} {article}"},
    ]
    assert editor.sliders["temperature"].description == "Temperature"


def test_a_reference_stays_with_an_edited_article_and_goes_with_a_new_one(editor):
    editor.reference.value = "Freya sank two boats in Oslo."
    editor.article.value = ARTICLE.replace("Freya", "Wally")
    assert editor.after.reference == "Freya sank two boats in Oslo."
    editor.reference.value = "Snow shut two roads."  # pasted before its article
    editor.article.value = "Snow shut the roads."
    assert editor.after.reference == "Snow shut two roads."
    editor.article.value = "Rain fell on the town."
    assert editor.after.reference is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings", "lacks"),
    [
        ("news", None, ""),
        ("wiki", None, "p_gen"),
        ("hf", None, "p_gen"),
        ("lead-3", None, "p_gen prefix hide explain beam min_length max_length block_ngrams"),
        ("pointer-tiny", {"pointer": False}, "p_gen"),
        ("sentences-naive", {}, "p_gen prefix block_ngrams"),
        ("sentences-refined", {}, "p_gen"),
    ],
)
def test_each_model_is_offered_the_controls_that_it_takes(name, settings, lacks, tmp_path):
    if settings is not None:
        name = summlab.train("sample-news", name, out=tmp_path, steps=1, progress=False, **settings)
    model = summlab.load(f"hf:{save_checkpoint(tmp_path, 'bart')}" if name == "hf" else name)
    editor = model.explore(ARTICLE, "Freya sank boats.")
    can = shown(editor)["traces"][0]["can"]
    uses = {
        name: lambda slider=slider: setattr(slider, "value", 2)
        for name, slider in editor.sliders.items()
        if name not in ("temperature", "top_p", "seed")
    }
    uses |= {"max_length": lambda: setattr(editor.sliders["max_length"], "value", 5)}  # room for the prefix
    uses |= {"prefix": lambda: click(editor, action="prefix", words=["the"])}
    uses |= {"hide": lambda: click(editor, action="hide", spans=[[0, 8]])}
    uses |= {"explain": lambda: click(editor, action="explain", by="sentence", panel=1)}
    widgets = editor.sliders
    offered = {name for name, widget in widgets.items() if widget.layout.display != "none"}.union(
        can
    ) & uses.keys()
    assert offered == uses.keys() - set(lacks.split())
    for name in filter(offered.__contains__, uses):
        uses[name]()
        assert "alert" not in editor.message.value, editor.message.value
    assert (editor.after.influence is not None) == ("explain" in offered)


def test_what_if_says_when_the_minimum_length_gave_way():
    editor = summlab.load("news").explore(ARTICLE)
    assert len(editor.after.output) < editor.sliders["min_length"].value
    assert f"Only {len(editor.after.output)} tokens" in editor.message.value


def test_what_if_shows_a_mistake_and_recovers(editor):
    click(editor, action="prefix", words=["oslo"] * 9)
    assert "raise max_length" in editor.message.value
    editor.sliders["beam"].value = 2
    assert "beam: 4 → 2" in editor.message.value
    editor.article.value = " "
    assert "&lt;empty&gt;" in editor.message.value and editor.article.value == " "


def test_browser_slices_equal_a_group_by():
    examples = scored_examples(11_490).sample(frac=1, random_state=0)
    widget = views.browser(examples, browsed())
    slices = {item["key"]: item for item in shown(widget)["slices"]}
    assert list(slices) == ["all", "labels:repetition", "length:short", "length:long"]
    for name, rows in examples.groupby("length_bin", observed=True):
        item = slices[f"length:{name}"]
        assert (item["size"], item["means"][1]) == (len(rows), pytest.approx(rows.rouge2_f1.mean(), abs=1e-4))
        assert item["intervals"][0][1] - item["means"][0] == pytest.approx(
            1.96 * rows.rouge1_f1.sem(), rel=0.15
        )
    click(
        widget,
        action="list",
        query={"slice": "labels:repetition", "sort": "length", "descending": True, "page": 1},
    )
    assert [row["id"] for row in shown(widget)["listing"]["rows"]][:2] == ["id-103", "id-107"]
    assert len(widget.viewer.data) < 20_000


def test_browser_gives_the_evidence_for_an_examples_labels():
    examples = scored_examples(4).assign(repeated_words="two boats", error_mine=True, one_bin="same")
    widget = views.browser(examples, browsed())
    click(widget, action="open", at=3)
    assert [(label, words) for label, _, words in shown(widget)["example"]["evidence"]] == [
        ("repetition", "two boats")
    ]
    assert {item["group"] for item in shown(widget)["slices"]} == {"", "labels", "length"}


def test_browser_notes_become_slices_and_can_be_found():
    saved = []
    widget = views.browser(
        scored_examples(), browsed(annotate=lambda id, typed, _: (saved.append((id, *typed)) or typed, True))
    )
    click(widget, action="annotate", at=7, note="Wrong (city", tags="place, , name,place")
    assert saved == [("id-7", "Wrong (city", ["place", "name"])]
    click(widget, action="list", query={"slice": "tags:place", "text": "g (CITY"})
    assert [row["id"] for row in shown(widget)["listing"]["rows"]] == ["id-7"]
    click(widget, action="list", query={"text": "NAME"})
    assert [row["id"] for row in shown(widget)["listing"]["rows"]] == ["id-7"]
    click(widget, action="annotate", at=7, note="", tags="")
    assert shown(widget)["query"]["slice"] == "all"


def test_a_browsed_example_keeps_its_edits_when_it_is_opened_again():
    def trial(_id, trace):
        return Trial({"toy": TOY}, Answer(Question("toy", ARTICLE, None, {"hide": ()}), trace))

    widget = views.browser(scored_examples(), browsed()._replace(trial=trial))
    click(widget, action="hide", spans=[[0, 8]])
    for at in (0, 1, 0):
        click(widget, action="open", at=at)
        assert shown(widget)["example"]["undoes"] == (at == 0)
    assert shown(widget)["example"]["traces"][1]["hidden"] == [[0, 8]]
    click(widget, action="restore", span=[0, 8])
    assert len(shown(widget)["example"]["traces"]) == 1


def test_browser_copes_with_gaps_and_failures():
    def fail(*_):
        raise SummlabError("The run has moved.")

    examples = scored_examples(3).drop(columns=["note", "tags"])
    examples = examples.assign(error_unk=pd.array([True, None, False]), rouge1_f1=[None, 2.0, 1.0])
    widget = views.browser(examples, browsed(fail, fail))
    assert shown(widget)["example"]["problem"] == "The run has moved."
    assert [row["value"] for row in shown(widget)["listing"]["rows"]] == [1, 2, None]
    click(widget, action="annotate", at=2, note="lost", tags="")
    assert "is not saved: The run has moved" in shown(widget)["noted"]["2"]["status"]
    assert shown(widget)["example"]["note"] == ""


def test_the_mixer_s_figures_follow_its_sliders_and_it_resets():
    mixer = Mixer(summlab.load("news-elmo"), "The ferry sank at dawn. All were saved.", "The ferry sank.")
    said, learned = [], [slider.value for slider in mixer.sliders.values()]
    mixer.message.observe(lambda change: said.append(change.new), "value")
    for slider, value in zip(mixer.sliders.values(), [0.4, 0, 0.4], strict=False):
        slider.value = value
    before, after = (-trace.reference_score for trace in (mixer.before, mixer.after))
    assert "Working…" in said[0] and "Weights 0.50, 0.00, 0.50" in said[-1]
    assert before != after and f"{before:.2f} → {after:.2f}" in said[-1] and mixer.after.system == "your mix"
    next(each for each in mixer.children[-2].children if each.description == "Reset").click()
    assert [slider.value for slider in mixer.sliders.values()] == learned and mixer.before is mixer.after
