"""AllenAI's models by name, against a server on this machine."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from summlab import SummlabError, load_embedder
from summlab.embeddings import BiLM, BiLMOptions, loading

STEM = "/2x1024_128_2048cnn_1xhighway/elmo_2x1024_128_2048cnn_1xhighway"
OPTIONS, WEIGHTS = f"{STEM}_options.json", f"{STEM}_weights.hdf5"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body, length = self.server.replies.get(self.path, (404, b"", 0))
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def whole(body):
    return 200, body, len(body)


def write_model(folder, cells):
    BiLM(BiLMOptions(projection=4, cells=cells, filters=((2, 4),))).write(folder)
    return (folder / "options.json").read_bytes(), (folder / "weights.hdf5").read_bytes()


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        options, weights = write_model(tmp_path / "published", 8)
        server.replies, server.asked = {OPTIONS: whole(options), WEIGHTS: whole(weights)}, []
        monkeypatch.setattr(loading, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SUMMLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_model_is_downloaded_once_with_progress(server, tmp_path, capsys):
    with ThreadPoolExecutor(2) as pool:
        models = [*pool.map(load_embedder, ["elmo-small", "ELMo-small"]), load_embedder("elmo-small")]
    assert server.asked == [OPTIONS, WEIGHTS]
    assert {model.name for model in models} == {"elmo-small"}
    assert {model.fingerprint for model in models} == {load_embedder(tmp_path / "published").fingerprint}
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "fault", "message"),
    [
        (WEIGHTS, lambda body, other: (200, body[:5000], len(body)), "IncompleteRead"),
        (WEIGHTS, lambda body, other: (200, body[:5000], None), "cut short"),
        (WEIGHTS, lambda body, other: whole(other), "does not fit"),
        (WEIGHTS, lambda body, other: (403, b"", 0), "403 Client Error: Forbidden"),
        (OPTIONS, lambda body, other: whole(b"<html>Sign in</html>"), "no ELMo options file"),
    ],
)
def test_a_bad_download_is_not_kept_and_the_next_try_works(server, tmp_path, path, fault, message):
    good = server.replies[path]
    server.replies[path] = fault(good[1], write_model(tmp_path / "other", 16)[1])
    with pytest.raises(SummlabError, match=f"{message}.*Try again online, or name a folder"):
        load_embedder("elmo-small")
    assert not list((tmp_path / "cache").rglob(f"*{path.rsplit('_', 1)[1]}"))
    server.replies[path] = good
    assert load_embedder("elmo-small").width == 8


def test_offline_only_what_was_downloaded_opens(server):
    before = load_embedder("elmo-small").fingerprint
    server.shutdown()
    server.server_close()
    assert load_embedder("elmo-small").fingerprint == before
    with pytest.raises(SummlabError, match=r"2xhighway_5\.5B_options\.json.*online.*elmo-mini"):
        load_embedder("elmo-5.5b")


def test_a_download_damaged_later_says_what_to_delete(server, tmp_path):
    load_embedder("elmo-small")
    (weights,) = (tmp_path / "cache").rglob("*.hdf5")
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(SummlabError, match=f"{weights.name} is cut short.*; delete it"):
        load_embedder("elmo-small")
    weights.unlink()
    assert load_embedder("elmo-small").width == 8
