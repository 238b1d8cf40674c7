"""A mock of an OpenAI-compatible server, on loopback. Import the `server` fixture to use it."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-test-0123456789abcdef"


def completion(content, finish="stop", usage=(11, 7), logprobs=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish, "logprobs": logprobs}
    return {"choices": [choice], "usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}}


def failure(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


def last_line(request):
    return request["messages"][-1]["content"].splitlines()[-1]


def agreeable(request):
    """The prompt's last line; to a judge, whose data is a JSON object, a yes."""
    return "Yes" if last_line(request).startswith('{"article":') else last_line(request)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.authorization = self.headers["Authorization"]
        answer = self.server.answer(request)
        answer = completion(answer) if isinstance(answer, str) else answer
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for header in (
            ("Content-Type", "application/json"),
            ("Content-Length", len(data)),
            ("retry-after-ms", 1),
        ):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """`answer(request)` gives text, a `completion`, a `failure` or raw bytes. `requests` lists what came."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.answer = [], agreeable
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """A client that has timed out is gone before its answer."""


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A mock that `openai:NAME` reaches, and an empty cache."""
    with MockServer() as mock:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
        yield mock
        mock.shutdown()
