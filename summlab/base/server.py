"""A chat model behind an OpenAI-compatible server. Each answer is stored as it arrives."""

import json
import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Semaphore
from typing import Any, NamedTuple, TypeVar

from summlab.base.errors import SummlabError
from summlab.base.files import atomic
from summlab.base.folders import work_dir
from summlab.base.identity import digest
from summlab.base.settings import convert

PREFIX = "openai:"
Job = TypeVar("Job")
Done = TypeVar("Done")
Token = tuple[bytes, float, list[tuple[str, float]]]  # its UTF-8, log-probability and likeliest rivals
_NEWER_LIMIT = "max_completion_tokens"  # OpenAI's reasoning models need this name, and Ollama ignores it
_TOO_LONG = re.compile(r"(?i)context.(length|size|window)|(prompt|input) is too long|maximum model length")
_SMALLEST_CONTEXT = 512  # tokens; a lower count of the prompt is no sign that it was cut
_ENDINGS = {"length": "length", "content_filter": "refusal"}


class PromptTooLongError(SummlabError):
    """The server refused a prompt for its length, or read only some of it."""


class Reply(NamedTuple):
    text: str
    ending: Any  # as in a trace
    usage: tuple[int, int] | None  # the prompt's tokens and the reply's
    tokens: list[Token]  # empty if the server gives no probabilities


class Server:
    """The address and the key come from the environment. Nothing is sent before `ask`."""

    def __init__(self, model: str) -> None:
        self.model, self._name = model, PREFIX + model
        try:
            import openai
        except ImportError:
            raise SummlabError(f"{self._name} needs openai; pip install 'summlab[openai]'.") from None
        address, self._key = os.getenv("OPENAI_BASE_URL", "").strip(), os.getenv("OPENAI_API_KEY", "").strip()
        if not model or not (re.match(r"https?://.", address) if address else self._key):
            raise SummlabError(
                f"{self._name} needs a name and a server; write openai:NAME, and set OPENAI_BASE_URL "
                "(such as http://localhost:8000/v1), or only OPENAI_API_KEY for OpenAI itself."
            )
        seconds = convert("SUMMLAB_TIMEOUT", os.getenv("SUMMLAB_TIMEOUT") or 600, float)
        self._client = openai.OpenAI(
            api_key=self._key or "none",  # the client wants one, though a local server may not
            base_url=address or "https://api.openai.com/v1",
            max_retries=4,
            timeout=openai.Timeout(max(0, seconds), connect=5),
        )
        self.identity = digest(str(self._client.base_url), model)
        self._at_once = max(1, convert("SUMMLAB_REQUESTS", os.getenv("SUMMLAB_REQUESTS") or 16, int))
        self._slots = Semaphore(self._at_once)  # a job may have jobs of its own, such as a document's parts
        self._refused: set[str] = set()  # the request fields that this server does not take

    def ask(self, system: str, user: str, optional: dict[str, Any], **settings: Any) -> Reply:
        """The `optional` request fields are left out if the server refuses them."""
        request = {key: value for key, value in settings.items() if value is not None}
        request["messages"] = [
            {"role": role, "content": text.encode(errors="replace").decode()}
            for role, text in (("system", system), ("user", user))
            if text
        ]
        stored = work_dir("answers") / f"{digest(self.identity, request, optional)}.json"
        body = stored.read_bytes() if (is_stored := stored.exists()) else self._send(request, optional)
        try:
            reply = _parsed(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            raise self._failure(SummlabError, "its reply holds no answer", "check the server") from None
        if not is_stored:
            with atomic(stored) as scratch:
                scratch.write_bytes(body)
        # Ollama cuts a long prompt in silence. No tokenizer has fewer tokens than words.
        if reply.usage and _SMALLEST_CONTEXT <= reply.usage[0] < len(user.split()):
            raise self._failure(PromptTooLongError, "it cut the prompt", "lower source_length")
        return reply

    def each(self, work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[tuple[int, Done]]:
        """Each job's number and result, as it finishes. After a failure, those under way still finish."""
        pool = ThreadPoolExecutor(self._at_once)
        try:
            numbers = {pool.submit(work, job): number for number, job in enumerate(jobs)}
            yield from ((numbers.pop(future), future.result()) for future in as_completed(numbers))
        finally:
            pool.shutdown(cancel_futures=True)

    def _send(self, request: dict[str, Any], optional: dict[str, Any]) -> bytes:
        import openai

        fields = {key: value for key, value in (request | optional).items() if key not in self._refused}
        if "max_tokens" in self._refused & request.keys():
            fields[_NEWER_LIMIT] = request["max_tokens"]
        create = self._client.chat.completions.with_raw_response.create
        try:
            with self._slots:
                return create(model=self.model, messages=fields.pop("messages"), extra_body=fields).content
        except openai.APIStatusError as error:
            said = error.message
            if error.code == "content_filter":
                return b'{"choices": [{"message": {}, "finish_reason": "content_filter"}]}'
            if error.status_code == 413 or _TOO_LONG.search(said):
                raise self._failure(PromptTooLongError, said, "lower source_length or max_length") from None
            signs = {key: key.removeprefix("top_") for key in optional} | {"max_tokens": _NEWER_LIMIT}
            if refused := {key for key in fields.keys() & signs.keys() if signs[key] in said}:
                self._refused |= refused
                return self._send(request, optional)
            raise self._failure(SummlabError, said, "check the model's name and OPENAI_API_KEY") from None
        except (openai.OpenAIError, UnicodeError) as error:
            raise self._failure(SummlabError, str(error), "check OPENAI_BASE_URL and the server") from None

    def _failure(self, kind: type[SummlabError], cause: str, mend: str) -> SummlabError:
        """One line without the key, which a server may quote."""
        cause = " ".join((cause.replace(self._key, "[key]") if len(self._key) > 3 else cause).split())[:300]
        place = self._client.base_url.netloc.decode()
        return kind(f"{self._name} at {place} failed ({cause.rstrip('.')}); {mend}. Answers so far are kept.")


def _parsed(body: dict[str, Any]) -> Reply:
    choice = body["choices"][0]
    message, finish, usage = choice["message"], choice.get("finish_reason"), body.get("usage") or {}
    ending = "refusal" if message.get("refusal") else _ENDINGS.get(finish, "stop")
    text = message["content"] if ending == "stop" else (ending == "length" and message.get("content")) or ""
    if not isinstance(text, str) or finish in ("error", "abort"):
        raise TypeError
    tokens = [
        (
            bytes(token.get("bytes") or token["token"].encode(errors="replace")),
            float(token["logprob"]),
            [(str(rival["token"]), math.exp(rival["logprob"])) for rival in token.get("top_logprobs") or ()],
        )
        for token in (choice.get("logprobs") or {}).get("content") or ()
    ]
    counts = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
    return Reply(text, ending, counts if any(counts) else None, tokens)
