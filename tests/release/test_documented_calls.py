"""The calls that the released manual gives in its tables and prose. `examples.md` has its code blocks."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from matplotlib.figure import Figure

import summlab
from summlab import views
from summlab.analysis.layers import PAPER_MIX, layer_shares, neighbours, plot_mix, remix
from summlab.analysis.plots import plot_intervals
from summlab.analysis.traces import token_table
from summlab.corpora.wikipedia import first_paragraph, scrape_dumps
from summlab.embeddings import FeatureCache
from summlab.embeddings.sentences import load_sentence_encoder
from summlab.scoring import score
from summlab.summarizer import Summarizer
from summlab.text import split_sentences, tokenize

DUMPS = Path(__file__).parents[2] / "data" / "wiki-dumps"
ARTICLE = (
    "The ferry left Oxlode at dawn with 40 passengers. A storm drove it onto the rocks near the harbour. "
    "The crew rescued every passenger before noon. Captain Quill thanked the town for its help."
)
REFERENCE = "A storm drove the ferry onto the rocks. The crew rescued every passenger."
PAIRS = pd.DataFrame(
    {
        "id": ["ferry", "mill", "choir"],
        "article": [
            ARTICLE,
            "The old mill opened again on Monday. Volunteers mended its wheel. It will grind flour daily.",
            "A village choir won the county prize. It has 12 singers. They practise in a barn each week.",
        ],
        "summary": [REFERENCE, "Volunteers opened the old mill.", "A choir of 12 won the prize."],
    }
)
SHORT = {"min_length": 5, "max_length": 10}
METRICS = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
SCORES = {f"{metric}_{measure}" for metric in METRICS for measure in ("precision", "recall", "f1")}
EXAMPLE_COLUMNS = """
    id article reference output article_length reference_length output_length output_sentences
    article_length_bin coverage density compression coverage_bin density_bin compression_bin
    output_coverage output_density output_compression output_density_bin
    novel_1grams novel_2grams novel_3grams novel_4grams novel_sentences
    repeated_1grams repeated_2grams repeated_3grams repeated_4grams copy_position copy_from_lead
    mean_p_gen mean_copy_share attention_position output_score reference_score truncated_at note tags
    error_unk error_repetition error_unsupported error_splice error_truncation error_unreachable
    error_search error_model unk_count repeated_words unsupported_words spliced_sentence
    lost_share lost_words unreachable_words
"""


def shown(thing):
    """The HTML that a notebook shows for it."""
    from IPython.core.formatters import DisplayFormatter

    return DisplayFormatter().format(thing)[0]["text/html"]


@pytest.fixture(scope="module")
def news():
    return summlab.load(name="news", device="cpu", model=None)


@pytest.fixture(scope="module")
def summary(news):
    return news.summarize(text=ARTICLE, reference=REFERENCE, **SHORT)


@pytest.fixture
def results(news):
    return summlab.evaluate(model=news, frame=PAIRS, progress=False, **SHORT)


def test_a_mistake_is_a_value_error_of_one_line():
    with pytest.raises(summlab.SummlabError, match="nwes") as caught:
        summlab.load("nwes")
    assert isinstance(caught.value, ValueError) and "\n" not in str(caught.value)


@pytest.mark.parametrize(("name", "sizes"), [("sample-news", [40, 8, 56]), ("sample-wiki", [125, 20, 20])])
def test_a_shipped_corpus(name, sizes):
    corpus = summlab.load_corpus(source=name)
    assert [len(corpus.train), len(corpus.validation), len(corpus.test)] == sizes
    assert list(corpus.splits) == ["train", "validation", "test"]
    assert list(corpus.statistics()["pairs"]) == sizes
    assert corpus["test"].equals(corpus.test) and corpus.whole.equals(corpus.test)
    articles = [text for batch in corpus.batches(split="train") for text in batch["article"].to_pylist()]
    assert articles == list(corpus.train["article"])


def test_a_corpus_of_your_own(tmp_path):
    rows = [{"key": f"k{n}", "long": f"Мост {n} opened.", "a": f"A {n}.", "b": f"B {n}."} for n in range(20)]
    pd.DataFrame(rows).to_csv(path := tmp_path / "pairs.csv", index=False, encoding="koi8-r")
    first, second = (
        summlab.load_corpus(path, article="long", summary=["a", "b"], id="key", encoding="koi8-r", seed=seed)
        for seed in (0, 1)
    )
    row = first.whole.iloc[0]
    assert list(row[["id", "article", "summary"]]) == ["k0", "Мост 0 opened.", "A 0."]
    assert list(row["references"]) == ["A 0.", "B 0."]
    assert first.whole.attrs["rows_read"] == 20
    assert len(first.test) == 2 and set(first.train["id"]) != set(second.train["id"])
    assert list(summlab.load_corpus(PAIRS).whole["id"]) == list(PAIRS["id"])
    assert summlab.load_corpus("cnn_dailymail").splits  # nothing is fetched until a split is used


def test_tokens_and_scores():
    tokens = tokenize("The ferry sank. All lived.")
    assert [tokens.words[part] for part in tokens.sentences] == [
        ["the", "ferry", "sank", "."],
        ["all", "lived", "."],
    ]
    assert tuple(tokens.spans[1]) == (4, 9) and list(tokens.sentence_spans) == [(0, 15), (16, 26)]
    assert tokenize(ARTICLE, 2).words == ["the", "ferry"]
    assert split_sentences("The ferry sank. All lived.") == ["The ferry sank.", "All lived."]
    assert split_sentences("no stop\nnor here", lines=True) == ["no stop", "nor here"]
    table = score(outputs=["the ferry"], references=["the ferry sank today"])
    assert set(table) == SCORES and list(table.iloc[0][["rouge1_precision", "rouge1_recall"]]) == [100, 50]


@pytest.mark.parametrize("name", ["news", "news-elmo", "wiki"])
def test_a_shipped_model(name):
    model = summlab.load(name)
    assert model.name == name and isinstance(model.model, torch.nn.Module)
    assert model.decoding == summlab.load_run(name=name, model=None).settings.decoding
    assert {"unigram", "bigram", "trigram", "reorder", "entity", "salience", "pair_salience"} <= set(
        model.features
    )
    written = model.summarize(ARTICLE, **SHORT)
    assert 5 <= len(written.trace.output) <= 10 and str(written) == written.trace.summary
    assert model.follow(text=ARTICLE, reference=REFERENCE).trace.output == tokenize(REFERENCE).words
    traces = list(model.traces(articles=[ARTICLE], references=[REFERENCE], **SHORT))
    assert traces[0].output == written.trace.output and traces[0].reference_score < 0
    again = Summarizer(model=model.model, decoding=model.decoding, name="mine")
    assert again.name == "mine" and str(again.summarize(ARTICLE, **SHORT)) == str(written)


@pytest.mark.parametrize(
    ("name", "text"),
    [("lead-1", "The ferry left Oxlode at dawn with 40 passengers."), ("first-3", "The ferry left")],
)
def test_a_baseline(name, text):
    model = summlab.load(name)
    assert model.name == name and model.decoding is not None
    assert str(model.summarize(text=ARTICLE, reference=REFERENCE)) == text
    assert [trace.summary for trace in model.traces(articles=[ARTICLE], references=[REFERENCE])] == [text]
    assert model.explore(text=ARTICLE).before.summary == text


def test_the_settings_of_the_search(news):
    def traced(**settings):
        return news.summarize(ARTICLE, **SHORT | settings).trace

    assert len(news.summarize(ARTICLE, beam=3, n_best=3, min_length=5, max_length=20).others) == 2
    assert len(traced(min_length=7, max_length=7).output) == 7
    early, late = (traced(stop_bonus=bonus, max_length=20) for bonus in (100, -100))  # room for two sentences
    assert len(early.output) < len(late.output)
    words = traced(block_ngrams=1).output
    assert len(set(words)) == len(words)
    assert len(traced(source_length=12).source) == 12
    assert traced(prefix="Captain Quill").output[:2] == ["captain", "quill"]
    assert "ferry" not in traced(hide=[(4, 9)], p_gen=0).output
    assert np.allclose(traced(p_gen=1.0).p_gen, 1, atol=1e-3)
    named = traced(features={"entity": 100}, model_weight=0.1, splicing="free")
    assert named.output[0] in ("oxlode", "40", "quill")
    assert traced(length_penalty=0, coverage_penalty=1, allow_unk=True, recombine=2, features={}).output
    every = ["unigram", "bigram", "trigram", "reorder", "entity", "salience", "pair_salience"]
    assert traced(features=dict.fromkeys(every, 0.5)).output
    expected = {"n_best": 1, "source_length": 400, "p_gen": None}
    assert {name: getattr(news.decoding, name) for name in expected} == expected
    others = "min_length max_length length_penalty stop_bonus coverage_penalty allow_unk recombine features"
    for name in [*others.split(), "beam", "block_ngrams", "model_weight", "prefix", "hide"]:
        assert traced(**{name: getattr(news.decoding, name), "min_length": 5, "max_length": 10}).output


def test_a_trace_and_its_file(summary, tmp_path):
    trace = summary.trace
    assert isinstance(trace, summlab.Trace) and (trace.article, trace.reference) == (ARTICLE, REFERENCE)
    assert trace.attention.shape == trace.coverage.shape == (len(trace.output), len(trace.source))
    assert trace.p_gen.shape == trace.copy_share.shape == (len(trace.output),)
    summary.save(path=tmp_path / "trace.json")
    opened = summlab.load_summary(path=tmp_path / "trace.json")
    assert str(opened) == str(summary) and not opened.others
    assert np.allclose(opened.trace.attention, trace.attention) and opened.trace.beam == trace.beam
    table = token_table(traces=[trace])
    assert len(table) == len(trace.output) and {"kind", "p_gen", "copy_share"} <= set(table)


def test_the_views(news, summary, tmp_path):
    summary.to_html(path=tmp_path / "view.html")
    other = summlab.load("lead-1").summarize(ARTICLE)
    for html in (
        (tmp_path / "view.html").read_text("utf-8"),
        shown(summary),
        shown(views.side_by_side(summary, other)),
        views.fragment(traces=[summary.trace]),
        views.page(traces=[summary.trace, other.trace]),
    ):
        assert "Oxlode" in html
    assert "greedy" in shown(views.side_by_side(beam=summary, greedy=other))
    figure = summary.heatmap(source=slice(0, 9), output=slice(0, 4), width=6.5, cmap="Greys", title="Mine")
    assert isinstance(figure, Figure) and figure.get_figwidth() == 6.5
    views.write_attn_vis(trace=summary.trace, path=tmp_path / "attn_vis_data.json")
    assert views.read_attn_vis(path=tmp_path / "attn_vis_data.json").output == summary.trace.output
    widget = news.explore(ARTICLE, REFERENCE, others=[summlab.load("wiki")])
    assert (widget.before.article, widget.before.reference) == (ARTICLE, REFERENCE)
    widget.sliders["max_length"].value = 4
    assert len(widget.after.output) <= 4 < len(widget.before.output)


def test_results(results):
    assert list(results.scores.index) == METRICS and results.setup.system.startswith("news")
    assert {"precision", "recall", "f1", "f1_low", "f1_high"} <= set(results.scores)
    assert set(EXAMPLE_COLUMNS.split()) | SCORES <= set(results.examples)
    assert results.scores.loc["rouge1", "f1"] == pytest.approx(results.examples["rouge1_f1"].mean())
    assert "percent" in results.slices()
    table = results.slices(column="density_bin", metric="rouge2_f1")
    plot_intervals(ax := Figure().subplots(), table, "rouge2_f1", 10, title="Density", xlabel="F1")
    assert ax.get_xlabel() == "F1" and len(ax.get_yticks()) == len(table)
    assert str(results.summary(id="mill")) == results.examples["output"].iloc[1]
    assert "Oxlode" in shown(results.browse())


def test_results_on_disk(results, tmp_path):
    folder = results.save(folder=tmp_path / "results")
    assert {"examples.parquet", "notes.json"} <= {path.name for path in folder.iterdir()}
    results.annotate(id="mill", note="Too short.", tags=["length"])
    opened = summlab.load_results(folder=folder)
    assert opened.examples["note"].iloc[1] == "Too short." and "length" in opened.examples["tags"].iloc[1]
    assert not summlab.compare(folder, results).scores["difference"].any()
    for name, read in {"rows.csv": pd.read_csv, "rows.xlsx": pd.read_excel}.items():
        results.export(path=tmp_path / name)
        assert list(read(tmp_path / name)["id"]) == list(PAIRS["id"])


def test_another_systems_outputs(tmp_path):
    table = PAIRS[["id"]].assign(mine=PAIRS["summary"], other="nothing")
    table.to_csv(path := tmp_path / "theirs.csv", index=False, encoding="utf-16")
    results = summlab.evaluate(path, PAIRS, limit=2, column="mine", encoding="utf-16", name="theirs")
    assert (len(results.examples), results.setup.system) == (2, "theirs")
    by_id = PAIRS.set_index("id")["summary"]
    for outputs in (list(by_id), by_id, by_id.to_dict(), by_id.reset_index()):
        assert summlab.evaluate(outputs, PAIRS).scores.at["rouge1", "f1"] == 100
    assert summlab.evaluate(list(by_id), PAIRS, max_bytes=10).scores.at["rouge1", "recall"] < 50


def test_a_comparison(results):
    perfect = summlab.evaluate(list(PAIRS["summary"]), PAIRS)
    comparison = summlab.compare(a=perfect, b=results, measure="f1")
    gap = comparison.scores.loc["rouge1"]
    assert gap["difference"] == pytest.approx(100 - results.scores.at["rouge1", "f1"])
    assert gap["low"] <= gap["difference"] <= gap["high"] and (comparison.examples["rouge1_f1"] > 0).all()
    assert (len(comparison.wins(2)), len(comparison.losses(2))) == (2, 0)
    assert "Oxlode" in shown(comparison.view(id="ferry")) and "Oxlode" in shown(comparison.browse())


def test_tuning():
    tuned = summlab.tune("wiki", PAIRS, metric="rouge1", rounds=1, seed=1, progress=False, beam=3, **SHORT)
    assert list(tuned.weights) == ["unigram", "bigram", "trigram", "reorder", "entity"]
    assert dict(tuned.summarizer.decoding.features) == pytest.approx(tuned.weights)
    assert set(tuned.weights) <= set(tuned.history)
    metrics = ["rouge2", "rouge1_recall"]
    tuned = summlab.tune(model="wiki", frame=PAIRS, features={"bigram": 1}, metric=metrics, rounds=1, **SHORT)
    assert "bigram" in tuned.weights and tuned.history["bigram"].iloc[0] == 1


def test_an_embedder_and_the_feature_cache(tmp_path):
    embedder = summlab.load_embedder(name="elmo-mini", device="cpu", precision="float32")
    words = ["the", "ferry", "left", "."]
    [layers] = embedder.embed(sentences=[words], batch_tokens=4096)
    assert (embedder.name, layers.shape, layers.dtype) == ("elmo-mini", (3, 4, 128), torch.float32)
    for precision in ("bfloat16", "fastest"):
        [rough] = summlab.load_embedder("elmo-mini", precision=precision).embed([words])
        assert (rough - layers).norm() < 0.1 * layers.norm()

    cache, corpus = FeatureCache(folder=tmp_path / "features"), summlab.load_corpus(PAIRS)
    assert "2 articles" in str(cache.estimate(embedder=embedder, data=corpus, limit=1))
    held = cache.fill(embedder=embedder, data=corpus, limit=1, budget_gb=1.0)
    assert held.size >= 768 * held.tokens > 0 and [each.tokens for each in cache.contents()] == [held.tokens]
    assert torch.allclose(cache.features(embedder=embedder, articles=[[words]])[0], layers, atol=0.05)
    cache.clear()
    assert not cache.contents()


def test_looking_into_the_layers():
    summarizer = summlab.load("news-elmo")
    model = summarizer.model
    assert list(model.logged()) == ["layer_0", "layer_1", "layer_2", "gamma"]
    assert isinstance(plot_mix({"shipped": summlab.load_run("news-elmo").history}), Figure) and PAPER_MIX
    shares = layer_shares(model=model, articles=[ARTICLE])
    assert shares["share"].sum() == pytest.approx(1) and {"weight", "norm"} <= set(shares)
    assert len(layer_shares(model, PAIRS["article"], 10)) == 3
    mixed = remix(model=model, weights=[0.5, 0.25, 0.25], gamma=2.0)
    assert list(mixed.logged().values()) == pytest.approx([0.5, 0.25, 0.25, 2])
    assert remix(model, without=1).logged()["layer_1"] == pytest.approx(0, abs=1e-6)
    assert Summarizer(mixed, summarizer.decoding).summarize(ARTICLE, **SHORT).trace.output
    near = neighbours(embedder=model.embedder, word="left", contexts=["She left early."], articles=[ARTICLE])
    assert near.groupby(["layer", "context"])["neighbour"].size().tolist() == [5, 5, 5]


@pytest.mark.parametrize("load", [summlab.load_sentence_encoder, load_sentence_encoder])
def test_a_sentence_encoder(load):
    encoder, sentences = load(name="skip-thought-mini", device="cpu"), split_sentences(ARTICLE)
    assert encoder.encode(sentences=sentences).shape == (4, encoder.width) == (4, 192)
    near = encoder.neighbours(sentences[2], sentences, count=2)
    assert {"query", "rank", "sentence", "cosine", "row"} <= set(near)
    assert len(near) == 2 and near["row"].iloc[0] == 2


def test_scraping(tmp_path):
    scrape = scrape_dumps(tmp_path / "pairs.jsonl", DUMPS / "english.xml", DUMPS / "simple.xml", count=3)
    pairs = pd.read_json(scrape.path, lines=True)
    assert (len(scrape), len(pairs), scrape.requests) == (3, 3, 0)
    fields = "id title simple_title article summary article_revision summary_revision article_url summary_url"
    assert {*fields.split(), "licence"} <= set(pairs)
    assert {"removed", "left", "examples"} <= set(scrape.funnel) and isinstance(scrape.plot(), Figure)
    assert len(scrape_dumps(tmp_path / "sample.jsonl", None, None, count=2)) == 2
    assert first_paragraph("'''Ada''' is a [[Cartography|mapmaker]].\n\nMore.") == "Ada is a mapmaker."
