"""The JSON of See's attn_vis tool, which her pointer-generator writes as `attn_vis_data.json`."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins, check_output, decode
from summlab.text import tokenize
from summlab.trace import Floats, Trace

# __word__ is outside the vocabulary; !!__word__!! is outside the article too.
_UNKNOWN = re.compile(r"(?<!\S)(?:!!)?__(\S+?)__(?:!!)?(?!\S)")
_VALUE = re.compile(r"[^\s,]")
_KEYS = ["article_lst", "decoded_lst", "abstract_str", "attn_dists"]


def read_attn_vis(path: StrPath, index: int | None = None) -> Trace:
    """The trace in an attn_vis file. Its words keep the file's own tokenisation.

    `index`, from 0, chooses among several examples, which may follow one another or stand in a list.
    """
    path = Path(path).expanduser()
    try:
        if path.stat().st_size > limits.WHOLE_FILE_BYTES:
            raise SummlabError(f"{path} is too large to be read whole; check the path, or split it.")
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise SummlabError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    try:
        records = list(_records(text))
        if index in range(len(records)) or (index is None and len(records) == 1):
            return _trace(records[index or 0], path.stem)
    except KeyError as error:
        raise SummlabError(f"{path} has no {error}, so it is not an attn_vis file; check the path.") from None
    except (ValueError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise SummlabError(f"{path} is not valid attn_vis JSON ({error}); write it again.") from None
    mend = f"choose one with index=0 to {len(records) - 1}" if records else "check the path"
    raise SummlabError(f"{path} holds {len(records):,} example{'s' * (len(records) != 1)}; {mend}.")


def write_attn_vis(trace: Trace, path: StrPath) -> None:
    """Write a trace for attn_vis, with the words outside the vocabulary marked as it expects."""
    if trace.attention is None:
        raise SummlabError("attn_vis needs attention and this trace has none; use a model that attends.")
    path = check_output(path, _ours)
    unknown, read = set(trace.unknown or []), set(trace.source)

    def marked(word: str, impossible: bool = False) -> str:
        # attn_vis puts words into its page as markup.
        safe = html.escape(word, quote=False)
        return safe if word not in unknown else f"!!__{safe}__!!" if impossible else f"__{safe}__"

    unread = [] if trace.truncated_at is None else tokenize(trace.article[trace.truncated_at :]).words
    reference = tokenize(trace.reference or "").words
    record: dict[str, Any] = {
        "article_lst": [marked(word) for word in [*trace.source, *unread]],
        "decoded_lst": [html.escape(word, quote=False) for word in trace.output],
        "abstract_str": " ".join(marked(word, word not in read) for word in reference),
        "attn_dists": trace.attention.tolist(),
    }
    if trace.p_gen is not None:
        record["p_gens"] = trace.p_gen[:, None].tolist()
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(record), "utf-8")


def _records(text: str) -> Iterator[Any]:
    """Examples may have been appended to the file, with or without line breaks, or gathered in a list."""
    decoder, at = json.JSONDecoder(), 0
    while start := _VALUE.search(text, at):
        value, at = decoder.raw_decode(text, start.start())
        yield from value if isinstance(value, list) else [value]


def _ours(path: Path) -> bool:
    """See's code writes the same fields, but one more row of attention, for the stop token."""
    with suppress(ValueError, TypeError, RecursionError):
        if (
            begins(r'\{"article_lst": \[')(path)
            and list(record := json.loads(path.read_bytes()))[:4] == _KEYS
        ):
            return len(record["attn_dists"]) == len(record["decoded_lst"])
    return False


def _trace(record: dict[str, Any], name: str) -> Trace:
    if not all(isinstance(record[key], list) for key in ("article_lst", "decoded_lst", "attn_dists")):
        raise ValueError("article_lst, decoded_lst and attn_dists must be lists")
    texts = [*record["article_lst"], *record["decoded_lst"], record.get("abstract_str") or ""]
    words, written = ([_plain(word) for word in record[key]] for key in ("article_lst", "decoded_lst"))
    (article, spans), (summary, output_spans) = _joined(words), _joined(written)
    # The file has a last row for the stop token, and short articles are padded to their batch.
    rows = record["attn_dists"][: len(written)]
    attention = _weights(rows, "attn_dists") if rows else np.zeros((0, len(words)), np.float32)
    if attention.ndim != 2:
        raise ValueError("attn_dists must hold a list of weights for each word")
    read = min(attention.shape[1], len(words))
    gates = (record.get("p_gens") or [])[: len(written)]
    return Trace(
        article=article,
        source=[word.lower() for word in words[:read]],
        spans=spans[:read],
        output=[word.lower() for word in written],
        summary=summary,
        output_spans=output_spans,
        system=name,
        truncated_at=spans[read][0] if read < len(words) else None,
        reference=_plain(texts[-1]) or None,
        unknown=sorted({html.unescape(word).lower() for text in texts for word in _UNKNOWN.findall(text)}),
        attention=attention[:, :read],
        p_gen=_weights(gates, "p_gens").ravel() if gates and None not in gates else None,
    )


def _weights(values: Any, name: str) -> Floats:
    """NaN is let through: a run that has diverged writes it, and is worth looking at."""
    weights = np.array(values, np.float64)
    if ((weights < 0) | (weights > 1.001)).any():
        raise ValueError(f"{name} must hold probabilities, from 0 to 1")
    return weights.clip(0, 1).astype(np.float32)


def _plain(text: str) -> str:
    return html.unescape(_UNKNOWN.sub(r"\1", text))


def _joined(words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    ends = np.cumsum([len(word) + 1 for word in words]).tolist()
    return " ".join(words), [(end - 1 - len(word), end - 1) for word, end in zip(words, ends, strict=True)]
