"""Chat models behind a server, against a mock on loopback."""

import math
import threading
import traceback

import numpy as np
import pandas as pd
import pytest
from servers import KEY, completion, failure, last_line, server  # noqa: F401

import summlab
from summlab import SummlabError

pytestmark = pytest.mark.usefixtures("server")
ARTICLE = "The ferry sank at dawn."
PAIRS = pd.DataFrame({"article": [f"Ferry {n} sank." for n in range(20)]}).assign(summary=lambda t: t.article)


@pytest.fixture
def mock(request):
    return request.getfixturevalue("server")


@pytest.fixture
def chat(mock):
    return summlab.load("openai:org/model-3.1:8b")


def test_the_request_holds_the_settings_and_keeps_the_users_braces_as_text(chat, mock):
    settings = {"temperature": 0, "top_p": 0.5, "seed": 3, "max_length": 9, "system": "Mind {query}"}
    prompt = '{query} {"a": 1} {{name}}\n{article}'
    trace = chat.summarize("Is {query} here?", query="{article} {{x}}", prompt=prompt, **settings).trace
    assert mock.requests == [
        {
            "model": "org/model-3.1:8b",
            "messages": [
                {"role": "system", "content": "Mind {article} {{x}}"},
                {"role": "user", "content": '{article} {{x}} {"a": 1} {name}\nIs {query} here?'},
            ],
            **{
                "temperature": 0,
                "top_p": 0.5,
                "seed": 3,
                "max_tokens": 9,
                "logprobs": True,
                "top_logprobs": 5,
            },
        }
    ]
    assert mock.authorization == f"Bearer {KEY}"
    assert (trace.summary, trace.usage, trace.ending) == ("Is {query} here?", (11, 7), "stop")
    assert trace.log_prob is None
    chat.summarize(ARTICLE, query="Who sank?")
    assert "Who sank?" in mock.requests[-1]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prompt": "{query} {article}"}, "Nothing fills {query}"),
        ({"prompt": "{title} {article}"}, "Nothing fills {title}"),
        ({"system": "{article}"}, "Nothing fills {article}"),
        ({"prompt": "Summarize."}, "where the article goes"),
        ({"beam": 2}, "leave beam out"),
    ],
)
def test_wrong_settings_are_refused_before_any_request(chat, mock, settings, message):
    with pytest.raises(SummlabError, match=message):
        list(chat.traces([ARTICLE, ARTICLE], queries=["Who?", None], **settings))
    assert not mock.requests


def test_a_words_probability_is_that_of_its_tokens_and_reasoning_is_left_out(chat, mock):
    pieces = [b"<think>", b"Hm", b"</think>", b"\n", b"Zo", b"\xc3", b"\xab", b" won", b".", b"<|end|>"]
    rivals = [{"token": " lost", "logprob": math.log(0.25)}]
    tokens = [
        {"token": "?", "bytes": list(piece), "logprob": -(2.0**at), "top_logprobs": rivals * (at == 7)}
        for at, piece in enumerate(pieces)
    ]
    mock.answer = lambda _: completion("<think>Hm</think>\nZoë won.", logprobs={"content": tokens})
    trace = chat.summarize(ARTICLE).trace
    assert (trace.summary, trace.output) == ("Zoë won.", ["zoë", "won", "."])
    np.testing.assert_array_equal(trace.log_prob, [-16 - 32 - 64, -128, -256])
    assert trace.alternatives == [[], [(" lost", 0.25)], []]


@pytest.mark.parametrize(
    ("answer", "summary", "ending"),
    [
        (completion("It sa", "length"), "It sa", "length"),
        (completion("<think>Well", "length"), "", "length"),
        (completion(None, "length", reasoning_content="Well"), "", "length"),
        (completion(None, refusal="I cannot."), "", "refusal"),
        (completion("Some", "content_filter"), "", "refusal"),
        (failure(400, "Filtered.", code="content_filter"), "", "refusal"),
    ],
)
def test_refusals_and_cut_answers_are_recorded(chat, mock, answer, summary, ending):
    mock.answer = lambda _: answer
    row = summlab.evaluate(chat, PAIRS.head(1)).examples.iloc[0]
    assert (row["output"], row["ending"]) == (summary, ending)


BROKEN = [b"<html>", b"[]", {"choices": []}, completion(None), completion(["a"]), completion("", "error")]
BROKEN += [failure(500, "Down."), failure(429, "Slow down."), failure(401, f"Wrong key\n{KEY}.")]


@pytest.mark.parametrize("answer", BROKEN)
def test_a_failure_is_one_line_without_the_key_and_is_not_stored(chat, mock, answer):
    mock.answer = lambda _: answer
    with pytest.raises(SummlabError, match=r"^openai:org.* failed [^\n]*$") as raised:
        chat.summarize(ARTICLE)
    assert KEY not in "".join(traceback.format_exception(raised.value))
    mock.answer = last_line
    assert str(chat.summarize(ARTICLE)) == ARTICLE


def test_rate_limits_and_time_outs_are_tried_again(mock, monkeypatch):
    monkeypatch.setenv("SUMMLAB_TIMEOUT", "0.3")
    done = threading.Event()
    steps = [lambda: done.wait(30) and "Too late.", lambda: failure(429, "Slow down.")]
    mock.answer = lambda _: steps.pop(0)() if steps else "It sank."
    assert str(summlab.load("openai:m").summarize(ARTICLE)) == "It sank."
    done.set()


def test_requests_run_together(chat, mock):
    together = threading.Barrier(16, timeout=30)
    mock.answer = lambda request: together.wait() * "" + last_line(request)
    assert [trace.summary for trace in chat.traces(list(PAIRS.article[:16]))] == list(PAIRS.article[:16])


def test_nothing_is_paid_for_twice_and_nothing_stored_holds_the_key(chat, mock, tmp_path):
    mock.answer = lambda request: (
        failure(400, "No.") if "Ferry 9" in last_line(request) else last_line(request)
    )
    with pytest.raises(SummlabError, match="No"):
        summlab.evaluate(chat, PAIRS)
    mock.answer = last_line
    results = summlab.evaluate(chat, PAIRS)
    assert len(mock.requests) == 21 and results.scores.at["rouge1", "f1"] == 100
    assert results.examples["prompt_tokens"].sum() == 220
    results.save(tmp_path / "results")
    mock.requests.clear()
    opened = summlab.load_results(tmp_path / "results")
    opened.summary(opened.examples["id"].iloc[0]).to_html(tmp_path / "page.html")
    assert not mock.requests
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_fields_that_the_server_refuses_are_renamed_or_left_out(chat, mock):
    complaints = {
        "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "logprobs": "You are not allowed to request logprobs from this model",
        "generation_config": "Unrecognized request argument supplied: generation_config",
    }
    mock.answer = lambda request: next(
        (failure(400, complaints[key]) for key in complaints if key in request), "Ok."
    )
    for seed in (1, 2):
        assert str(chat.summarize(ARTICLE, max_length=9, temperature=0.5, seed=seed)) == "Ok."
    assert len(mock.requests) == 5
    assert mock.requests[-1].keys() == {"model", "messages", "max_completion_tokens", "temperature", "seed"}


@pytest.mark.parametrize("in_silence", [False, True])
def test_a_text_past_the_servers_context_is_read_in_parts_or_reported_as_cut(chat, mock, in_silence, caplog):
    lines, read = [f"Crate {n} holds {n * 7} pears today." for n in range(700)], set()

    def answer(request):
        text = request["messages"][-1]["content"]
        if len(text.split()) <= 1_000:
            read.update(text.splitlines())
            return completion(text.splitlines()[2])
        return completion("Lost.", usage=(600, 2)) if in_silence else failure(400, "Past the context length.")

    mock.answer = answer
    trace = chat.summarize("\n".join(lines), max_length=20).trace
    assert read >= set(lines) and trace.truncated_at is None and trace.usage[0] == 11 * len(trace.parts)
    assert len(trace.summary.splitlines()) == 2 and set(trace.summary.splitlines()) < set(lines)
    assert chat.summarize("\n".join(lines[:200])).trace.truncated_at and "was cut to fit" in caplog.text


def test_seeds_share_an_identity_and_prompts_and_servers_do_not(chat, mock, monkeypatch):
    first, second = chat.identity(seed=1), chat.identity(seed=2)
    assert first.shared == second.shared and first.exact != second.exact and second.seed == 2
    monkeypatch.setenv("OPENAI_BASE_URL", f"{mock.url}/other")
    others = (
        chat.identity(prompt="{article}"),
        chat.identity(system="A"),
        summlab.load(chat.origin).identity(),
    )
    assert len({first.shared, *(other.shared for other in others)}) == 4
