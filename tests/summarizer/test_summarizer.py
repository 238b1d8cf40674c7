"""Summarizing from Python and from the command line, with a model that trains in a moment."""

import json
import logging
import shutil
import sys
from contextlib import suppress

import numpy as np
import pytest
import torch
from servers import server  # noqa: F401
from small_runs import SMALL, train
from torch.utils._python_dispatch import TorchDispatchMode

import summlab
from summlab import SummlabError
from summlab.base import limits
from summlab.cli import main
from summlab.search import beam
from summlab.summarizer import Summarizer
from summlab.text import tokenize

ARTICLE = "Zoë Quill, 35, won the Orrery Prize on Monday. She thanked her crew.\n\n"
ARTICLE += "It rained all day. Nobody minded."
ODD_ARTICLES = [
    "Hello",
    "?!… -- ***",
    "Привет, мир. Это новость.",
    "今天下雨。我们在家。",
    "[UNK] [stop] <b>",
    "x" * 5_000,
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("run"), source_length=60)


@pytest.fixture(scope="module")
def model(run):
    return summlab.load(run.folder)


@pytest.fixture
def command(monkeypatch, capsys):
    """`summlab ...` in this process, which has torch loaded: (exit status or message, standard output)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["summlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    for name, value in {"handlers": [], "propagate": True, "level": logging.NOTSET}.items():
        monkeypatch.setattr(logging.getLogger("summlab"), name, value)
    return call


def test_a_summarys_trace_holds_together(model):
    summary = model.summarize(ARTICLE, "Quill wins a prize.")
    trace = summary.trace
    assert (
        [ARTICLE[start:end].lower() for start, end in trace.spans] == trace.source == tokenize(ARTICLE).words
    )
    assert [str(summary)[start:end].lower() for start, end in trace.output_spans] == trace.output
    np.testing.assert_allclose(trace.attention.sum(1), 1, atol=1e-5)
    assert "zoë" in trace.unknown and "the" not in trace.unknown
    chosen = [node for node in trace.beam if node.fate == "chosen"]
    assert [node.word for node in chosen][: len(trace.output)] == trace.output
    assert chosen[-1].score / len(chosen) == pytest.approx(trace.score, abs=1e-4)
    assert trace.reference_score == pytest.approx(model.follow(ARTICLE, "Quill wins a prize.").trace.score)


def test_copy_share_and_alternatives_agree_with_the_mixture(model):
    trace = model.follow(ARTICLE, "Zoë of the crew").trace
    for step, word in enumerate(trace.output):
        copied = (1 - trace.p_gen[step]) * trace.attention[step][np.array(trace.source) == word].sum()
        assert trace.copy_share[step] * np.exp(trace.log_prob[step]) == pytest.approx(copied, abs=1e-6)
    assert trace.copy_share[:2].tolist() == [1, 0]
    greedy = model.summarize(ARTICLE, beam=1, block_ngrams=0, allow_unk=True, min_length=0).trace
    assert [words[0] for words in greedy.alternatives] == [
        (word, pytest.approx(np.exp(log_prob), abs=1e-5))
        for word, log_prob in zip(greedy.output, greedy.log_prob, strict=True)
    ]


def test_many_articles_at_once_give_what_each_gives_alone(model):
    articles = [*summlab.load_corpus("sample-news").test["article"][:3], ARTICLE, *ODD_ARTICLES]
    together = list(model.traces(["", *articles], ["None.", *["It rained."] * len(articles)]))
    assert together[0].summary == ""
    for article, trace in zip(articles, together[1:], strict=True):
        alone = model.summarize(article, "It rained.").trace
        assert (trace.article, trace.summary) == (article.removesuffix(" <b>"), alone.summary)
        assert trace.reference_score == pytest.approx(alone.reference_score, abs=1e-4)
        np.testing.assert_allclose(trace.attention, alone.attention, atol=1e-5)


STEERED = [{"beam": 1}, {"prefix": "Zzyzx said", "beam": 5}, {"model_weight": 0.5, "features": {"bigram": 2}}]


@pytest.mark.parametrize("settings", STEERED, ids=str)
@pytest.mark.parametrize("name", ["news", "news-elmo", "wiki"])
@pytest.mark.slow
def test_traces_read_back_from_the_search_equal_those_of_a_second_pass(monkeypatch, name, settings):
    model, articles = (
        summlab.load(name),
        [*summlab.load_corpus("sample-news").test["article"][:4], "Hello all"],
    )
    with monkeypatch.context() as patch:
        patch.setattr(type(model.model), "follow", None)
        read_back = list(model.traces(articles, **settings))
    for ours in read_back:
        forced = model.follow(ours.article, " ".join(ours.output)).trace
        assert forced.output == ours.output
        if ours.ending == "stop":
            assert ours.score == pytest.approx(forced.score, abs=1e-4)
        for field in ("log_prob", "attention", "p_gen", "copy_share"):
            assert getattr(ours, field) == pytest.approx(getattr(forced, field), abs=1e-4)


def waits(operation, arguments):
    """Whether the host would have to wait for a device to run this."""
    if "index" in operation.__name__ and isinstance(arguments[1], list | tuple):
        return any(index is not None and index.dtype == torch.bool for index in arguments[1])
    return bool({torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(operation.tags))


def test_off_the_cpu_the_search_waits_for_the_device_once_in_eight_steps(model, monkeypatch):
    steps, waited, step = [], set(), model.model.step

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
            waited.update([len(steps)] * waits(operation, arguments))
            return operation(*arguments, **keywords or {})

    monkeypatch.setattr("summlab.search.beam._patience", lambda device: beam._STEPS_UNSEEN)
    monkeypatch.setattr(model.model, "step", lambda *given: steps.append(1) or step(*given))
    settings = {"features": {"pair_salience": 1}, "coverage_penalty": 1, "min_length": 20, "max_length": 20}
    with Watch():
        list(model.traces([ARTICLE, ARTICLE[:40]], **settings))
    assert waited - {0} == {8, 16, 20}


@pytest.mark.parametrize("name", ["run", "news", "lead-3", "first-20"])
def test_odd_articles_get_a_summary_or_a_clear_message(model, name):
    system = model if name == "run" else summlab.load(name)
    for article in ODD_ARTICLES:
        summary = system.summarize(article, **{"max_length": 12} if name == "news" else {})
        assert str(summary).strip()
        assert summary.to_html().lower().startswith("<!doctype html>")
    oversized = "a " * limits.ARTICLE_CHARACTERS
    for article, message in [
        ("", "empty"),
        (" \n\u200b", "empty"),
        (None, "must be text"),
        (oversized, "limit"),
    ]:
        with pytest.raises(SummlabError, match=message):
            system.summarize(article)


def test_a_very_short_article_is_not_padded_out():
    news = summlab.load("news")
    assert str(news.summarize("Hello")) == "Hello"
    articles = ["The ferry sank at dawn.", ARTICLE * 4]
    short, long = news.traces(articles)
    assert len(short.output) <= len(short.source) < 35 <= len(long.output)
    assert long.output == news.summarize(articles[1]).trace.output


@pytest.mark.parametrize(("article", "warned"), [("Привет, мир.", True), ("?! --", True), (ARTICLE, False)])
def test_an_article_of_unknown_words_gets_a_warning(article, warned, caplog):
    summlab.load("news").summarize(article)
    assert ("knows none" in caplog.text) == warned


def test_the_trace_says_where_reading_stopped(model):
    assert ARTICLE[: model.summarize(ARTICLE, source_length=4).trace.truncated_at] == "Zoë Quill, 35"
    assert model.summarize(ARTICLE).trace.truncated_at is None


@pytest.mark.parametrize(
    ("settings", "shortest", "longest"),
    [({"max_length": 2}, 2, 2), ({"min_length": 30}, 30, 30), ({"min_length": 5, "max_length": 7}, 5, 7)],
)
def test_a_length_that_is_given_is_kept(model, settings, shortest, longest):
    assert shortest <= len(model.summarize(ARTICLE, **settings).trace.output) <= longest


def test_a_summary_begins_with_its_prefix_even_in_unknown_words(model):
    trace = model.summarize(ARTICLE, prefix="Zoë flummoxed the").trace
    assert (trace.output[:3], trace.forced) == (["zoë", "flummoxed", "the"], 3)
    assert trace.summary.startswith("Zoë flummoxed the")


def test_hiding_a_passage_is_deleting_it(model):
    start, end = ARTICLE.index("She"), ARTICLE.index("It rained")
    hidden, deleted = (
        model.summarize(ARTICLE, hide=[(start, end)]),
        model.summarize(ARTICLE[:start] + ARTICLE[end:]),
    )
    assert (hidden.trace.output, hidden.trace.hidden) == (deleted.trace.output, [(start, end)])
    np.testing.assert_allclose(hidden.trace.attention, deleted.trace.attention, atol=1e-6)


def test_the_gate_can_be_forced(model):
    copied, generated = (model.summarize(ARTICLE, p_gen=p_gen).trace for p_gen in (0, 1))
    assert set(copied.output) <= set(copied.source)
    assert not set(generated.output) & set(generated.unknown)
    assert copied.p_gen.max() < 1e-6 < 0.999 < generated.p_gen.min()


def test_n_best_adds_different_summaries_in_order_and_keeps_the_best(model):
    best = model.summarize(ARTICLE, n_best=3, min_length=6, max_length=6)
    traces = [summary.trace for summary in (best, *best.others)]
    assert str(best) == str(model.summarize(ARTICLE, min_length=6, max_length=6))
    assert len({trace.summary for trace in traces}) == 3
    assert traces[0].score >= traces[1].score >= traces[2].score


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"beem": 2}, "did you mean 'beam'"),
        ({"beam": 100_000}, "from 1 to 256"),
        ({"min_length": 9, "max_length": 4}, "above max_length"),
        ({"prefix": "word " * 11}, "longer than max_length"),
        ({"hide": [(0, 10_000)]}, "hidden"),
        ({"hide": [(9, 2)]}, "span"),
        ({"features": [("unigran", 1)]}, "did you mean 'unigram'"),
    ],
)
def test_wrong_settings_are_refused(model, settings, message):
    with pytest.raises(SummlabError, match=message):
        model.summarize(ARTICLE, **settings)


def test_a_summary_saves_and_loads(model, tmp_path):
    summary = model.summarize(ARTICLE, "Quill wins.")
    summary.save(tmp_path / "summary.json")
    loaded = summlab.load_summary(tmp_path / "summary.json")
    assert (str(loaded), loaded.trace.beam) == (str(summary), summary.trace.beam)
    np.testing.assert_array_equal(loaded.trace.attention, summary.trace.attention)


def test_baselines_copy_the_opening():
    lead = "Zoë Quill, 35, won the Orrery Prize on Monday.\nShe thanked her crew.\nIt rained all day."
    assert str(summlab.load("lead-3").summarize(ARTICLE)) == lead
    assert str(summlab.load("first-4").summarize(ARTICLE)) == "Zoë Quill, 35"


@pytest.mark.parametrize(
    ("name", "message"), [("nevs", "did you mean 'news'"), ("no/such", "no folder"), (".", "not a run")]
)
def test_a_wrong_model_name_is_refused(name, message):
    with pytest.raises(SummlabError, match=message):
        summlab.load(name)


def test_the_train_command_gives_what_python_does(run, command, tmp_path):
    settings = {name: value for name, value in SMALL.items() if name not in ("device", "progress", "steps")}
    arguments = [
        "train",
        "--data",
        "sample-news",
        "--preset",
        "pointer-tiny",
        "--out",
        tmp_path,
        "--steps",
        12,
    ]
    arguments += [
        "--device",
        "cpu",
        *(f"--set={k}={v}" for k, v in (settings | {"source_length": 60}).items()),
    ]
    assert command(*arguments) == (0, f"{tmp_path}\n")
    assert (tmp_path / "weights.safetensors").read_bytes() == (
        run.folder / "weights.safetensors"
    ).read_bytes()
    assert "already holds a run" in command(*arguments)[0]
    assert "did you mean 'batch'" in command(*arguments, "--overwrite", "--set", "bach=2")[0]
    assert command(*arguments, "--resume")[0] == 0


def test_the_summarize_command_reads_files_as_people_save_them(model, run, command, tmp_path):
    files = [tmp_path / f"{encoding}.txt" for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    for path in files:
        path.write_text(ARTICLE, path.stem, newline="\r\n")
    options = "--model", run.folder, "--set", "prefix=Zoë", "--json", "--html", tmp_path / "page.html"
    status, printed = command("summarize", *files, *options)
    assert status == 0
    expected = str(model.summarize(ARTICLE, prefix="Zoë"))
    assert [json.loads(line)["summary"] for line in printed.splitlines()] == [expected] * 4
    assert "Orrery" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "No such file"),
        (b" \n", "is empty"),
        (b"PK\x03\x04\0\0", "not plain text"),
        (b"a " * 600_000, "limit"),
    ],
    ids=["missing", "empty", "binary", "oversized"],
)
def test_the_summarize_command_refuses_a_file_by_name(command, tmp_path, data, message):
    if data:
        (tmp_path / "article.txt").write_bytes(data)
    status, printed = command("summarize", tmp_path / "article.txt")
    assert message in status and "article.txt" in status and "\n" not in status and not printed


def test_the_summarize_command_prints_only_the_summary_of_what_is_piped_in(cli):
    done = cli("summarize", input=ARTICLE, encoding="utf-8")
    assert (done.returncode, done.stdout) == (0, f"{summlab.load('news').summarize(ARTICLE)}\n")


def test_the_summarize_command_judges_a_summary_written_elsewhere(command, tmp_path, request):
    mock, given = request.getfixturevalue("server"), "## Summary\r\n\r\n* Quill won **two** prizes.\r\n"
    mock.answer = lambda _: "No\ntwo"
    (tmp_path / "article.txt").write_text(ARTICLE, "utf-8")
    (tmp_path / "theirs.md").write_bytes(given.encode())
    options = "summarize", tmp_path / "article.txt", "--summary", tmp_path / "theirs.md"
    status, printed = command(
        *options, "--judge", "support:openai:m", "--json", "--html", tmp_path / "a.html"
    )
    fields = json.loads(printed)
    assert (status, fields["model"], fields["summary"]) == (0, "theirs.md", given)
    assert [verdict["doubts"] for verdict in fields["support"]] == [["two"]]
    assert "Quill won" in (tmp_path / "a.html").read_text("utf-8")
    assert "==> theirs.md <==" in command(*options, "--model", "lead-1")[1]
    assert "is also an input" in command(*options, "--html", tmp_path / "theirs.md")[0]
    assert "add --model" in command(*options, "--explain")[0]


@pytest.mark.parametrize("name", ["news", "wiki", "lead-3"])
def test_the_explorer_is_offered_the_controls_that_work(name):
    system = summlab.load(name)
    edits = {"prefix": "it", "p_gen": 1.0, "attend": {0: (0, 3)}, "heads_off": [(1, 1)]}
    works = set()
    for edit, value in edits.items():
        with suppress(SummlabError):
            system.summarize(ARTICLE, max_length=3, **{edit: value})
            works.add(edit)
    assert system._controls().keys() & edits == works and ("attend" in works) == (name != "lead-3")


def test_a_run_is_opened_in_place_of_a_baseline_of_its_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run.export("lead-3")
    assert summlab.load("lead-3").run.folder == tmp_path / "lead-3"


def test_an_identity_follows_all_that_decides_the_summaries(run, tmp_path):
    model, moved = summlab.load(run.folder), summlab.load(shutil.copytree(run.folder, tmp_path / "moved"))
    first = model.identity()
    assert first == moved.identity() == model.identity(seed=5) and first.exact
    samples = [model.identity(temperature=1, seed=seed) for seed in (1, 2)]
    assert samples[0].shared == samples[1].shared != first.shared and samples[0].seed != samples[1].seed
    seen = [first, *samples, model.identity(beam=3)]
    for weight in (1, 2):
        model.features["own"] = lambda context, weight=weight: weight
        seen.append(model.identity())
    moved.model.v.data += 1
    assert len({each.exact for each in [*seen, moved.identity()]}) == 7
    assert Summarizer(model.model).identity().exact is None  # where its weights came from is unknown
