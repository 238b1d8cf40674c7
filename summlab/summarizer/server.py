"""A chat model behind a server, as a system."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from summlab.base.prompts import around_article, check_prompt, with_query
from summlab.base.server import PREFIX, PromptTooLongError, Server, Token
from summlab.base.settings import require
from summlab.summarizer.parts import Input
from summlab.summarizer.system import System, TextSettings
from summlab.text.articles import article_tokens
from summlab.text.reasoning import without_reasoning
from summlab.trace import Trace, Usage

_PROMPT = "Summarize this text in a few sentences.\n\n{article}"
_QUERY_PROMPT = "{article}\n\nFrom the text above, answer in a few sentences: {query}"
_SAMPLING = "temperature", "top_p", "seed"
_FEWEST_TOKENS = 100  # of an article; a server that cannot take so many has another problem


@dataclass(frozen=True)
class ChatSettings(TextSettings):
    """A setting that is None is left to the server."""

    prompt: str | None = None  # by default a request for a short summary, or for an answer to the query
    system: str = ""
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    max_length: int | None = None  # in the model's tokens, including any that it reasons with

    def __post_init__(self) -> None:
        super().__post_init__()
        check_prompt(_PROMPT if self.prompt is None else self.prompt)
        check_prompt(self.system, articles=0)
        require(self, 1, np.inf, "max_length")

    @property
    def samples(self) -> bool:
        return self.temperature != 0

    def filled(self, query: str | None) -> tuple[str, str, str]:
        """The system prompt, the text before the article, and the text after it."""
        prompt = self.prompt or (_QUERY_PROMPT if query else _PROMPT)
        return around_article(with_query(self.system, query))[0], *around_article(with_query(prompt, query))


class ChatModel(System):
    """`model` is the name that the server knows it by."""

    decoding = ChatSettings()

    def __init__(self, model: str) -> None:
        self.name, self.origin, self._server = model, PREFIX + model, Server(model)
        self.made_from = self._server.identity

    def _controls(self) -> dict[str, Any]:
        offered = {name: getattr(self.decoding, name) for name in (*_SAMPLING, "max_length", "system")}
        return offered | {"prompt": self.decoding.prompt or _PROMPT, "query": ""}

    def _write(self, inputs: Sequence[Input], settings: ChatSettings) -> Iterator[dict[int, Trace]]:
        for given in inputs:
            settings.filled(given.query)  # refuses a missing query before anything is paid for
        answers = self._server.each(lambda given: self._write_one(given, settings)[0], inputs)
        return ({number: trace} for number, trace in answers)

    def _write_one(self, given: Input, settings: ChatSettings) -> list[Trace]:
        """A server does not say how much it can read, so `source_length` is halved until it accepts."""
        try:
            return [self._asked(given, settings)]
        except PromptTooLongError:
            size = 0 if settings.source_length else len(article_tokens(given.article).words)
            while (size := size // 2) >= _FEWEST_TOKENS:
                with suppress(PromptTooLongError):
                    return self._summarize(given, replace(settings, source_length=size))
            raise

    def _asked(self, given: Input, settings: ChatSettings) -> Trace:
        read = article_tokens(given.article, settings.source_length)
        if not read.words:
            return self._text_trace(given, read, "")
        optional: dict[str, Any] = {"logprobs": True, "top_logprobs": 5}
        if settings.samples and (settings.temperature or settings.top_p):
            optional["generation_config"] = '{"do_sample": true}'  # or `transformers serve` ignores both
        system, before, after = settings.filled(given.query)
        fields = {name: getattr(settings, name) for name in _SAMPLING} | {"max_tokens": settings.max_length}
        reply = self._server.ask(system, before + read.text[: read.truncated_at] + after, optional, **fields)
        trace = self._text_trace(given, read, without_reasoning(reply.text).strip())
        usage = Usage(*reply.usage) if reply.usage else None
        return replace(_with_probabilities(trace, reply.tokens), ending=reply.ending, usage=usage)


def _with_probabilities(trace: Trace, tokens: list[Token]) -> Trace:
    """A token belongs to the word in which it begins. A word has the alternatives of its first token."""
    summary = trace.summary.encode(errors="replace")
    if not trace.output or (start := b"".join(data for data, _, _ in tokens).rfind(summary)) < 0:
        return trace
    ends = [len(trace.summary[:end].encode(errors="replace")) for _, end in trace.output_spans]
    log_prob, at = np.zeros(len(ends), np.float32), -start
    alternatives: list[list[tuple[str, float]]] = [[] for _ in ends]
    for data, own, rivals in tokens:
        at += len(data)
        if (text := data.lstrip()) and 0 <= at - len(text) < ends[-1]:
            word = bisect_right(ends, at - len(text))
            log_prob[word] += own
            alternatives[word] = alternatives[word] or rivals
    return replace(trace, log_prob=log_prob, alternatives=alternatives)
