"""The viewer in a real browser: as a file, and in an exported notebook."""

import re
from dataclasses import replace
from itertools import permutations

import nbformat
import numpy as np
import pytest
from browsers import drag, figure, opacity, percent, word
from nbconvert import HTMLExporter
from playwright.sync_api import expect
from view_traces import (
    ARTICLE,
    HOSTILE,
    OUTPUT,
    REFERENCE,
    TOY,
    bare,
    browsed,
    by_sentence,
    made_up,
    scored_examples,
)

import summlab
from summlab import views
from summlab.scoring.measures import text_trace
from summlab.trace import Part, Usage, Verdict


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
    expect(tab.locator(".article .shaded")).to_have_text("Repairs will cost a fortune.")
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
    expect(tab.locator(".mismatch")).to_have_text(
        "≠ Attention is greatest on “sank” (word 6), 80% in all, but hiding “fortune” (word 30) matters "
        "more: −40% against 0%."
    )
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
    trace = explained(overruled(made_up(limit=21, reference=REFERENCE)))
    tab = visit(views.page([trace] * (width // 400)), width)
    places = "sections => sections.map((each) => [each.offsetTop, each.offsetHeight])"
    cut = """all => all.some(({ scrollWidth, clientWidth, scrollHeight, clientHeight }) =>
        scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 1)"""
    before = tab.locator("section").evaluate_all(places)
    for text, where in [
        ("Walrus", ".summary"),
        ("Officials", ".summary"),
        ("sank", ".summary"),
        ("boats", ".article"),
        ("Freya", ".reference"),
    ]:
        word(tab, text, where).hover()
        assert tab.locator("section").evaluate_all(places) == before
        assert not tab.locator(".inspector, .subject > div, .legend, .root").evaluate_all(cut)
    tab.get_by_role("button", name="Heatmap").first.click()
    before = tab.locator("section").evaluate_all(places)
    tab.locator(".matrix").first.hover()
    assert tab.locator("section").evaluate_all(places) == before and not tab.locator(".caption").evaluate_all(
        cut
    )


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
    trace.alternatives[0].insert(0, (nasty, 0.9))
    trace.beam[1] = trace.beam[1]._replace(word=nasty, parts={nasty: 1})
    trace = replace(trace, query=nasty, reasons=[{nasty: nasty}] * len(trace.output))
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


def with_heads(trace):
    """Two layers of two heads. Only layer 2, head 1 follows the copy; the others each rest on one word."""
    units = np.zeros((len(trace.output), 2, 2, 1), np.int32) + np.int32([[1, 2], [0, 4]])[..., None]
    units[:, 1, 0, 0] = trace.attention.argmax(1)
    weights = np.zeros(units.shape, np.float32) + np.float32([[0.9, 0.9], [0.8, 0.4]])[..., None]
    return replace(trace, head_units=units, head_attention=weights)


def test_a_chosen_head_shows_right_figures_or_none(visit):
    view = visit(views.page(explained(with_heads(made_up()))))
    word(view, "sank").click()
    looked, derived = (
        view.locator(".looked .meter"),
        view.locator(".misled, .mismatch, .meter:has-text('seen')"),
    )
    own, shown = looked.all_text_contents(), derived.count()
    view.get_by_label("Layer", exact=True).select_option("Layer 2")
    expect(looked).to_have_text(["sank≥40%", "Freya≥20%"])
    view.get_by_label("Head", exact=True).select_option("Head 2")
    expect(looked).to_have_text(["Freya40%"])
    expect(derived).to_have_count(0)
    expect(view.locator(".tiles")).not_to_contain_text("attend to the cause")
    expect(view.get_by_role("button", name="Coverage", exact=True)).to_be_disabled()
    view.get_by_label("Layer", exact=True).select_option("Default heads")
    expect(looked).to_have_text(own)
    assert derived.count() == shown == 4


def test_a_page_written_with_one_head_names_it_and_has_all_its_figures(visit):
    view = visit(views.page(replace(with_heads(made_up()), attention_head=(2, 1))))
    expect(view.locator(".heads option:checked")).to_have_text(["Layer 2", "Head 1"])
    word(view, "sank").click()
    expect(view.locator(".looked .meter")).to_have_count(5)
    expect(figure(view, "seen before")).to_be_visible()


def test_a_cell_of_the_head_map_shows_its_head(visit):
    effects = np.float32([[np.nan, -0.25], [3.5, 0]])
    view = visit(views.page(replace(with_heads(made_up()), head_effects=effects, heads_off=[(2, 2)])))
    for cell, said in {
        "Layer 1, head 1": "Its effect is not measured. It points at the source of 0%",
        "Layer 1, head 2": "log-probability rises by 0.25",
        "Layer 2, head 2": "It is turned off",
        "Layer 2, head 1": "falls by 3.50. It points at the source of 100% of the copied words",
    }.items():
        view.get_by_label(cell).click()
        expect(view.locator(".caption").first).to_contain_text(said)
    expect(view.locator(".heads option:checked")).to_have_text(["Layer 2", "Head 1"])
    for key in "ArrowUp", "Enter":
        view.keyboard.press(key)
    word(view, "boats").hover()
    expect(view.locator(".looked .meter")).to_have_text(["walrus90%"])


def overruled(trace):
    """Seven words were likelier than the second."""
    trace.alternatives[1] = [("[stop]", 0.4), *((f"rival{n}", 0.08) for n in range(6)), ("sank", 0.07)]
    reasons = {"[stop]": "It was too early to stop."} | {
        f"rival{n}": f"Rule {n % 5} barred it." for n in range(6)
    }
    return replace(trace, reasons=[reasons if step == 1 else {} for step in range(len(trace.output))])


def test_each_rival_says_why_it_lost_and_the_written_word_is_listed(visit):
    tab = visit(views.page(overruled(made_up())))
    expect(tab.locator(".summary .overruled")).to_have_text(["sank"])
    word(tab, "sank").click()
    said = "“sank” (7.0%) was written rather than a stop (40%). It was too early to stop."
    expect(tab.locator(".why")).to_have_text(said)
    expect(tab.locator(".alternatives .chosen")).to_have_text("sank7.0%")
    expect(tab.locator(".rivals p").first).to_have_text("“rival0” (8.0%), “rival5” (8.0%): Rule 0 barred it.")
    tab.get_by_text("2 more reasons").click()
    expect(tab.get_by_text("Rule 4 barred it.")).to_be_visible()


def test_a_trace_of_an_earlier_release_lists_the_written_word_and_invents_no_reason(visit):
    trace = made_up()
    trace.alternatives[1] = [(f"rival{n}", 0.7) for n in range(6)]
    tab = visit(views.page(trace))
    word(tab, "sank").click()
    expect(tab.locator(".alternatives .chosen")).to_have_text("sank60%")
    expect(tab.locator(".why")).to_contain_text("This trace does not record why.")


def test_the_reasons_and_scores_of_a_real_search_are_those_of_its_trace(visit):
    trace = summlab.load("news").summarize(summlab.load_corpus("sample-news").test["article"].iloc[0]).trace
    tab = visit(views.page(trace))
    steps = [step for step, reasons in enumerate(trace.reasons) if reasons]
    assert steps and tab.locator(".summary .overruled").count() == len(steps)
    for step in steps[:4]:
        tab.locator(f".summary [data-step='{step}']").click()
        chance, (best, best_chance) = percent(np.exp(trace.log_prob[step])), trace.alternatives[step][0]
        expect(tab.locator(".why")).to_contain_text(f"({percent(best_chance)}). {trace.reasons[step][best]}")
        expect(tab.locator(".alternatives .chosen")).to_have_text(trace.output[step] + chance)
        assert all(
            reason in tab.locator(".inspector").text_content() for reason in trace.reasons[step].values()
        )
    node = [node for node in trace.beam if node.fate == "chosen"][9]
    tab.locator(".node.chosen").nth(9).hover()
    score, terms = (
        tab.locator(".caption").inner_text().replace("−", "-").split("Search score ")[1].split(" = ")
    )
    shown = {
        name: float(amount.replace(" ", ""))
        for amount, name in re.findall(r"([+-]? ?[\d.]+\d) ([\w-]+)", terms)
    }
    parts = {name: amount for name, amount in node.parts.items() if round(amount, 2)}
    parts["log-probability"] = parts.pop("model")
    assert float(score) == pytest.approx(node.score, abs=0.006) and shown == pytest.approx(parts, abs=0.006)


def test_a_span_that_was_not_measured_is_not_shown_as_no_cause(visit):
    trace = explained(made_up())
    trace.influence[:, 4] = np.nan
    tab = visit(views.page(trace))
    tab.get_by_role("button", name="Influence").click()
    expect(tab.locator(".article .unmeasured")).to_have_text(["Freya"])
    word(tab, "boats").hover()
    expect(tab.locator(".causes")).to_contain_text("1 of 31 not measured")
    word(tab, "Freya", ".article").click()
    expect(tab.locator(".effects")).to_have_text("Words that need itNot measured")


@pytest.mark.parametrize("scripts", [True, False])
def test_doubts_are_underlined_beside_the_evidence_and_markdown_stays_text(visit, scripts):
    given = "## News\n\n- 🦭 **Freya** sank *three boats* in [Oslo](http://oslo.invalid)."
    start, doubt = given.index("🦭"), given.index("three")
    verdict = Verdict((start, len(given)), 0.1, False, [(0, ARTICLE.index("\n"))], [(doubt, doubt + 5)])
    trace = replace(text_trace(ARTICLE, given), support=[verdict])
    tab = visit(views.page(trace), **({} if scripts else {"java_script_enabled": False}))
    if not scripts:
        expect(tab.locator("[style*=underline]")).to_have_text("three")
        return
    assert tab.locator(".summary").text_content().replace("✗ 0.10", "") == given
    tab.locator(".verdict").click()
    expect(tab.locator(".summary .doubted, .claim .doubted")).to_have_text(["three", "three"])
    expect(tab.locator(".inspector blockquote")).to_contain_text("sank two boats")


def test_evidence_is_shaded_and_scrolled_to_wherever_it_lies(visit):
    trace = made_up(LONG, "word3 . word4 .", limit=20)
    places = [(LONG.index(f"word{n} "), LONG.index(f"word{n + 9} ") - 1) for n in (900, 5400)]
    support = [Verdict(trace.output_spans[2 * at], 0.9, True, [span]) for at, span in enumerate(places)]
    tab = visit(views.page(replace(trace, support=support)))
    for badge, span in zip(
        tab.locator(".verdict").all(), places, strict=True
    ):  # the second is past what is drawn
        badge.click()
        expect(tab.locator(".article .shaded")).to_have_text(LONG[slice(*span)])
        assert in_its_pane(tab.locator(".article .shaded"))


def test_side_by_side_there_is_one_selection(visit):
    whole, last = with_heads(made_up()), ARTICLE.index("Repairs")
    whole = replace(whole, support=[Verdict((0, 6), 0.9, True, [(last, len(ARTICLE))])])
    tab = visit(views.page([whole, made_up(output="sank two boats", limit=13, system="short")]))
    first, second = tab.locator(".panel").all()
    word(second, "two").click()
    word(first, "menace").click()
    tab.mouse.move(0, 0)
    expect(tab.locator(".pinned")).to_have_text(["menace"])
    expect(second.locator(".why")).to_have_text("short never read this place. Reading stopped before it.")
    first.get_by_label("Layer", exact=True).select_option("Layer 1")
    expect(second.locator(".article .current")).to_have_text("walrus")
    first.locator(".verdict").click()
    expect(second.locator(".article .shaded")).to_have_text("Repairs will cost a fortune.")
    second.locator(".summary").press("Escape")
    expect(tab.locator(".current, .pinned, .shaded")).to_have_count(0)


@pytest.mark.parametrize(("width", "count"), [(1280, 4), (1440, 4), (900, 4), (1280, 6)])
def test_all_the_summaries_are_in_view_together(visit, width, count):
    tab = visit(views.page([made_up(output=f"{OUTPUT} " * 3, reference=REFERENCE)] * count), width)
    assert all(
        box["y"] + box["height"] < 680
        for box in (each.bounding_box() for each in tab.locator(".summary").all())
    )
    last = tab.locator(".panel").last
    word(last, "boats").click()
    expect(last.locator(".alternatives")).to_be_in_viewport()
    expect(last.locator(".article")).to_be_visible()


def test_the_keyboard_reaches_the_reference_the_beam_and_the_heatmap(visit):
    tab = visit(views.page(made_up(reference=REFERENCE)))

    def press(*keys):
        for key in keys:
            tab.keyboard.press(key)

    tab.locator(".article").focus()
    press("Tab", "ArrowRight", "ArrowRight")
    expect(tab.locator(".article .current")).to_have_text("boats")
    press("Tab", "Tab", "Tab", "ArrowRight", "ArrowDown")
    expect(tab.locator(".caption")).to_have_text("“walrus rival1”, kept in the beam. Search score −2.00.")
    press("Enter", "Shift+Tab", "Enter")
    expect(tab.locator(".summary .pinned")).to_have_text("sank")
    press("Tab", "ArrowDown", "ArrowDown")
    expect(tab.locator(".caption")).to_have_text("“two” gave 80% to “two”.")


def test_each_sentence_of_a_long_document_opens_its_part(visit):
    middle, end = ARTICLE.index("The harbour"), ARTICLE.index("Repairs")
    trace = made_up(output="sank two boats . repairs will cost .", hide=[(middle, end)], beam=None)
    parts = [
        Part((0, middle), "Sank two boats. And more.", (0, 4), [0, 1, 2, 3]),
        Part((middle, end), "A menace.", (4, 4), []),
        Part((end, len(ARTICLE)), "Repairs will cost.", (4, 8), [0, 1, 2, 3]),
    ]
    tab = visit(views.page(replace(trace, hidden=None, parts=parts, reference="harbour master")))
    expect(tab.locator(".summary .part")).to_have_text(["Part 1", "Part 3"])
    expect(tab.locator(".cut")).to_have_text(
        ["Part 1 of 3", "Part 2 of 3: read, but gave no sentence", "Part 3 of 3"]
    )
    expect(tab.locator(".tail, .unread")).to_have_count(0)
    tab.get_by_role("button", name="Part 3", exact=True).click()
    expect(tab.locator(".summary .word:not(.later)")).to_have_text(["Repairs", "will", "cost", "."])
    assert opacity(word(tab, "boats", ".article")) == 0 < opacity(word(tab, "cost", ".article"))
    tab.get_by_role("button", name="Part 2 of 3").click()
    expect(tab.locator("blockquote")).to_have_text("A menace.")
    word(tab, "cost").click()
    expect(tab.locator(".subject")).to_contain_text("from part 3")
    expect(tab.locator(".looked .meter").first).to_have_text("cost80%")


def test_a_server_s_trace_shows_its_query_probabilities_and_ending(visit):
    given = {"query": "Who sank them?", "ending": "length", "usage": Usage(120, 3)}
    listed = [[(" The", 0.5), (" Freya", 0.25)], [(" sank", 0.9)], [(" boats", 0.5)]]
    trace = replace(text_trace(ARTICLE, "Freya sank boats"), **given, alternatives=listed)
    tab = visit(views.page(replace(trace, log_prob=np.log(np.float32([0.25, 0.9, 0.5])))))
    expect(tab.locator(".ending, .query")).to_have_text(
        ["cut off at the length limit", "Query Who sank them?"]
    )
    expect(tab.locator(".tiles")).to_contain_text("120prompt tokens")
    word(tab, "Freya").click()
    expect(tab.locator(".alternatives .meter")).to_have_text(["The50%", "Freya25%"])
    expect(figure(tab, "probability")).to_have_text("25%")


def test_a_skipped_headline_does_not_look_read(visit):
    trace = made_up(f"Walrus on the loose\n{ARTICLE}", hide=[(0, 19)])
    tab = visit(views.page(replace(trace, hidden=None)))
    expect(tab.locator(".skipped, .cut")).to_have_text(
        ["Walrus on the loose", "The heading above was not read"]
    )


def test_with_scripts_off_causes_show_and_a_long_address_wraps(visit):
    trace = explained(made_up(f"{ARTICLE} http://example.invalid/{'x' * 300}", limit=31))
    tab = visit(views.page(trace), 400, java_script_enabled=False)
    assert "boats ← boats" in tab.locator(".summlab").inner_text()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 400
