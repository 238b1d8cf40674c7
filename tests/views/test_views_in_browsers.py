"""The viewer in a real browser: as a file, and in an exported notebook."""

import re
from dataclasses import replace
from itertools import permutations

import nbformat
import numpy as np
import pytest
from browsers import drag, figure, opacity, word
from nbconvert import HTMLExporter
from playwright.sync_api import expect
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
)

from summlab import views
from summlab.scoring.measures import text_trace
from summlab.trace import Verdict


def test_a_click_on_a_verdict_shows_its_evidence(visit):
    trace, last = made_up(limit=13), ARTICLE.index("Repairs")
    first, second = trace.summary.split("\n")
    support = [
        Verdict((0, len(first)), 0.912, True, [(0, ARTICLE.index("\n"))]),
        Verdict((len(first) + 1, len(first) + 1 + len(second)), 0.2, False, [(last, len(ARTICLE))]),
    ]
    tab = visit(views.page(replace(trace, support=support)))
    expect(tab.locator(".verdict")).to_have_text(["✓ 0.91", "✗ 0.20"])
    tab.locator(".verdict").last.click()
    expect(tab.locator("blockquote")).to_have_text("4, never read Repairs will cost a fortune.")
    assert opacity(word(tab, "Freya", ".article")) == 0
    tab.locator(".verdict").first.click()
    word(tab, "Oslo", ".article").hover()
    expect(tab.locator("blockquote")).to_have_text("1 " + ARTICLE.partition("\n")[0])
    assert opacity(word(tab, "Freya", ".article")) > 0
    word(tab, "boats").click()
    expect(tab.locator("blockquote")).to_have_count(0)


def test_hovering_pinning_and_the_figures_of_a_word(visit):
    tab = visit(views.page(made_up(limit=21, reference=REFERENCE)))
    word(tab, "boats").hover()
    expect(tab.locator(".article .current")).to_have_text("boats")  # its offsets lie past an emoji
    assert opacity(word(tab, "boats", ".article")) == pytest.approx(0.8**0.5, abs=0.01)
    expected = {
        "p_gen": "0.10",
        "copy share": "97%",
        "probability": "60%",
        "entropy": "1.25",
        "rival2": "10%",
    }
    for name, value in expected.items():
        expect(figure(tab, name)).to_have_text(value)
    word(tab, "Officials").click()
    word(tab, "menace", ".article").hover()
    expect(figure(tab, "10 · menace")).to_have_text("80%")
    tab.mouse.move(0, 0)
    expect(tab.locator(".subject")).to_contain_text("step 6 of 11not in the article")
    expect(tab.locator(".article .tail")).to_contain_text("Tourists adore her.")
    word(tab, "Repairs", ".reference").hover()
    expect(tab.locator(".tail .current")).to_have_text("Repairs")


def test_keys_step_through_and_coverage_builds_up(visit):
    trace = made_up(output="sank two boats sank two boats")
    tab = visit(views.page(trace))
    tab.locator(".summary").focus()
    for key in ("End", "ArrowLeft", "s"):
        tab.keyboard.press(key)
    expect(tab.locator(".subject")).to_contain_text("step 5 of 6repeated")
    overlap = np.minimum(trace.attention, trace.coverage)[4].sum()
    expect(figure(tab, "seen before")).to_have_text(f"{overlap:.2f}")
    shades = []
    for step in ("0", "2", "5"):
        tab.get_by_label("Step", exact=True).fill(step)
        shades.append(opacity(word(tab, "two", ".article")))
    assert 0 == shades[0] < shades[1] < shades[2]
    tab.keyboard.press("Shift+ArrowRight")
    expect(tab.locator(".subject")).to_contain_text("source word 9 of")  # on from the step's source
    tab.keyboard.press("Space")
    expect(tab.get_by_label("Play")).to_have_attribute("aria-pressed", "true")
    expect(tab.locator(".tiles")).to_contain_text("6tokens")  # it has played to the end


def test_beam_tree_and_heatmap_lead_to_their_step(visit):
    tab = visit(views.page(made_up()))
    expect(tab.locator(".node.pruned")).to_have_count(44)
    tab.locator(".node.chosen").nth(2).click()
    expect(tab.locator(".summary .pinned")).to_have_text("two")
    tab.get_by_role("button", name="Heatmap").click()
    tab.locator(".matrix").click(position={"x": 5, "y": 3})
    expect(tab.locator(".summary .pinned")).to_have_text("Walrus")


def test_side_by_side_both_are_named_and_linked_each_way(visit):
    tab = visit(views.side_by_side(made_up(), made_up(output="sank two boats", hide=[(0, 8)])).to_html())
    expect(tab.locator(".system")).to_have_text(["toy (1)", "toy (2)"])
    expect(tab.locator("del")).to_have_text("A walrus")
    for one, other in permutations(tab.locator(".panel").all()):
        for where in (".article", ".summary"):
            word(one, "boats", where).hover()
            expect(tab.locator(".article .current")).to_have_text(["boats", "boats"])
            assert opacity(word(other, "boats")) > 0.8 > opacity(word(other, "two"))
        word(one, "two").click()
        tab.mouse.move(0, 0)
        expect(other.locator(".article .current")).to_have_text("two")
        tab.keyboard.press("Escape")


def explained(trace):
    """Each word depends on its source, but the second on the article's last word."""
    influence = np.where(trace.attention > 0.5, 0.5, 0).astype(np.float32)
    influence[1] = 0
    influence[1, [0, -2]] = -0.25, 0.4
    return replace(trace, influence=influence, influence_spans=trace.spans, influence_by="word")


def test_influence_beside_attention(visit):
    tab = visit(views.page(explained(made_up())))
    expect(tab.locator(".summary .misled")).to_have_text(["sank"])
    word(tab, "sank").click()
    expect(tab.locator(".causes .meter")).to_have_text(["fortune−40%"])
    expect(tab.locator(".article .current")).to_have_text("sank")
    tab.get_by_role("button", name="Influence").click()
    expect(tab.locator(".article .current")).to_have_text("fortune")
    assert opacity(word(tab, "sank", ".article")) == 0 < opacity(word(tab, "A", ".article"))
    tab.get_by_role("button", name="Both").click()
    assert opacity(word(tab, "sank", ".article")) > 0.8
    expect(word(tab, "fortune", ".article")).not_to_have_css("box-shadow", "none")
    tab.locator(".causes .meter").click()
    expect(tab.locator(".effects .meter")).to_have_text(["2 · sank−40%"])


def test_a_second_drag_and_keys_after_the_toolbar(visit):
    tab = visit(views.page(made_up()))
    for first, last, span in (
        ("Freya", "Monday", "Freya sank two boats in Oslo on Monday"),
        ("two", "in", "two boats in"),
    ):
        drag(tab, first, last)
        expect(tab.locator(".subject strong")).to_have_text(span)
    tab.get_by_role("button", name="Coverage", exact=True).click()
    for key in "Shift+Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp":
        tab.keyboard.press(key)
    expect(tab.locator(".subject strong")).to_have_text("A walrus")
    tab.get_by_label("Larger text").click()
    tab.keyboard.press("End")
    expect(tab.locator(".subject")).to_contain_text("step 11 of 11")


LONG = " ".join(f"word{n}{'.' * (n % 9 == 8)}" for n in range(6000))


def in_its_pane(element):
    return element.evaluate("""element => {
        const [box, pane] = [element, element.closest(".article")].map((e) => e.getBoundingClientRect());
        return box.top >= pane.top && box.bottom <= pane.bottom;
    }""")


def test_a_pinned_word_keeps_its_source_in_view_however_far_it_is(visit):
    tab = visit(views.page(made_up(LONG, "word3 word5400", limit=6200, reference="word2000 word5800")))
    word(tab, "word5400").click()
    word(tab, "word3").hover()
    tab.mouse.move(0, 0)
    assert in_its_pane(word(tab, "word5400", ".article"))
    expect(tab.locator(".looked .meter").first).to_have_text("word540080%")
    expect(tab.locator(".cut")).to_have_text("Reading stopped here, after 6,200 words")
    for name in ("word2000", "word5800"):  # the second was never read
        word(tab, name, ".reference").click()
        assert in_its_pane(word(tab, name, ".article"))


def test_what_is_said_of_words_past_those_drawn_is_true(visit):
    tab = visit(views.page(text_trace(f"{LONG} {LONG} The end came.", "The end came")))
    word(tab, "end").hover()
    expect(tab.locator(".subject")).to_contain_text("matches source word 13,334, not shown")
    expect(tab.locator(".cut")).to_contain_text("which the system read too")
    word(tab, "word0", ".article").hover()
    expect(tab.locator(".subject")).to_contain_text("word 1 of 13336")


def test_an_emoji_stays_whole(visit):
    emoji = ["👨‍👩‍👧", "👍🏽", "🇳🇴"]
    tab = visit(views.page(made_up(text := f"Fans {' '.join(emoji)} cheered.", text)))
    for where in (".article", ".summary"):
        words = tab.locator(f"{where} .word").all_text_contents()
        assert list(filter(None, words)) == ["Fans", *emoji, "cheered", "."]


@pytest.mark.parametrize("width", [400, 800])
def test_hovering_moves_nothing_and_cuts_nothing(visit, width):
    trace = explained(made_up(limit=21, reference=REFERENCE))
    tab = visit(views.page([trace] * (width // 400)), width)
    places = "sections => sections.map((each) => [each.offsetTop, each.offsetHeight])"
    cut = """all => all.some(({ scrollWidth, clientWidth, scrollHeight, clientHeight }) =>
        scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 1)"""
    before = tab.locator("section").evaluate_all(places)
    for text, where in [
        ("Walrus", ".summary"),
        ("Officials", ".summary"),
        ("boats", ".article"),
        ("Freya", ".reference"),
    ]:
        word(tab, text, where).hover()
        assert tab.locator("section").evaluate_all(places) == before
        assert not tab.locator(".inspector, .subject > div, .legend, .root").evaluate_all(cut)


def test_themes_follow_the_system_then_jupyter_then_the_user(visit):
    tab = visit(views.page(made_up()), color_scheme="dark")
    root = tab.locator(".root")
    expect(root).to_have_attribute("data-theme", "dark")
    tab.evaluate("document.body.dataset.jpThemeLight = 'true'")
    expect(root).to_have_attribute("data-theme", "light")
    tab.get_by_label("Switch theme").click()
    expect(root).to_have_attribute("data-theme", "dark")


def test_every_control_works_on_traces_that_lack_things(visit):
    gaps = np.full(11, np.nan, np.float32)
    traces = [
        bare(),
        by_sentence(),
        made_up(output=""),
        replace(bare(output="nothing"), article="", source=[], spans=[]),
        made_up(p_gen=gaps, log_prob=np.full(11, -np.inf, np.float32), entropy=gaps, score=-np.inf),
    ]
    tab = visit("<meta charset=utf-8>" + "".join(map(views.fragment, traces)))
    for view in tab.locator(".summlab").all():
        view.locator(".summary").focus()
        for key in ["ArrowRight", *"cccccssss", "Shift+End", "Space", "Escape", "End"]:
            tab.keyboard.press(key)
        assert not re.search("NaN|undefined|null|false|Infinity", view.locator(".panel").inner_text())
    expect(tab.locator(".summlab").nth(1).locator(".article .current")).to_contain_text("The harbour master")
    expect(tab.locator(".summlab").nth(2).locator(".summary")).to_have_text("Nothing was written.")


@pytest.mark.parametrize("scripts", [True, False])
def test_markup_in_any_text_stays_text(visit, scripts):
    nasty = '<img src=x onerror="window.pwned=1"></script>'
    trace = made_up(HOSTILE, HOSTILE, reference=HOSTILE, system=f"</title>{nasty}")
    trace.alternatives[0][1], trace.beam[1] = (nasty, 0.1), trace.beam[1]._replace(word=nasty)
    examples = scored_examples(4).assign(id=nasty, output=nasty, note=nasty, repeated_words=nasty)
    examples = examples.assign(error_repetition=True, length_bin=[nasty, nasty, "b", "b"])
    report = views.browser(examples, browsed(lambda _: [trace]), caption=nasty)._repr_mimebundle_()[
        "text/html"
    ]
    tab = visit(views.page(trace) + report, **({} if scripts else {"java_script_enabled": False}))
    if scripts:
        tab.locator(".summary .word").first.click()
        assert tab.locator(".article").first.text_content() == HOSTILE
        assert tab.evaluate("window.pwned") is None
    else:
        assert HOSTILE in tab.locator(".summlab").first.inner_text()
        assert tab.locator("span[style*=background-color]").count() > len(trace.output)
    assert tab.locator("img").count() == 0


def test_an_exported_notebook_stays_interactive_offline(visit):
    bundles = [
        {"text/html": views.fragment(made_up())},
        {"text/html": views.fragment(made_up())},
        views.what_if({"toy": TOY}, ARTICLE)._repr_mimebundle_(),
        views.browser(scored_examples(), browsed())._repr_mimebundle_(),
    ]
    outputs = [nbformat.v4.new_output("display_data", bundle) for bundle in bundles]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])
    # nbconvert's own page asks a CDN for these, and reports the failure as an error.
    html, _ = HTMLExporter(mermaid_js_url="data:text/javascript,").from_notebook_node(notebook)
    first, twin, editor, browser = visit(html).locator(".summlab").all()
    word(twin, "boats").click()
    twin.page.keyboard.press("ArrowLeft")
    expect(twin.locator(".article .current")).to_have_text("two")
    expect(first.locator(".current")).to_have_count(0)
    word(editor, "Freya").hover()
    expect(editor.locator(".subject")).to_contain_text("outside the vocabulary")
    browser.locator(".slices tr", has_text="long").click()
    for at in range(6):  # every one that is listed
        browser.locator(".examples tbody tr").nth(at).click()
        expect(browser.locator(".summary-card .system")).to_have_text(f"model of id-{20 + at}")


def test_a_layer_and_a_head_can_be_chosen(visit):
    trace = made_up()
    units = np.zeros((len(trace.output), 2, 2, 1), np.int32) + np.int32([[1, 2], [3, 4]])[..., None]
    weights = np.zeros(units.shape, np.float32) + np.float32([[0.9, 0.9], [0.8, 0.4]])[..., None]
    view = visit(views.page(replace(trace, head_units=units, head_attention=weights)))
    view.locator(".summary .word").first.click()
    looked = view.locator(".looked .meter")
    own, names = looked.all_text_contents(), [trace.article[slice(*span)] for span in trace.spans]
    view.get_by_label("Layer").select_option("Layer 2")
    expect(looked).to_have_text([f"{names[3]}40%", f"{names[4]}20%"])
    view.get_by_label("Head", exact=True).select_option("Head 2")
    expect(looked).to_have_text([f"{names[4]}40%"])
    view.get_by_label("Layer").select_option("Default heads")
    expect(looked).to_have_text(own)
