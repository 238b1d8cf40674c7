"""CNN/Daily Mail in its three forms: the Hub's parquet, stories and See et al.'s chunks."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.folders import cache_dir
from summlab.corpora.columns import Record
from summlab.corpora.lines import read_text, size

REPOSITORY = "abisee/cnn_dailymail"
SHARDS = {"train": 3, "validation": 1, "test": 1}

_HIGHLIGHT = re.compile(r"^[^\S\n]*@highlight[^\S\n]*$", re.MULTILINE)
_SENTENCE_TAG = re.compile(r"</?[st]>")


def download(split: str) -> tuple[Path, ...]:
    """One split's files, version 3.0.0. Once they are in the cache, the network is not asked again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cache, paths = cache_dir("hub"), []
    for shard in range(SHARDS[split]):
        name = f"3.0.0/{split}-{shard:05}-of-{SHARDS[split]:05}.parquet"
        path = try_to_load_from_cache(REPOSITORY, name, cache_dir=cache, repo_type="dataset")
        if not isinstance(path, str):
            try:
                path = hf_hub_download(REPOSITORY, name, repo_type="dataset", cache_dir=cache)
            except Exception as error:  # its HTTP client's errors come through, and the client varies
                cause = " ".join(str(error.__cause__ or error).split())[:160]
                raise SummlabError(
                    f"Cannot download the {split} split of {REPOSITORY} ({cause}); check the connection and "
                    "free space and run again, or give a folder that holds the corpus."
                ) from None
        paths.append(Path(path))
    return tuple(paths)


def story_record(path: Path, encoding: str | None) -> Record:
    """A `.story` file of Hermann et al.: the article, then each highlight under a line `@highlight`."""
    article, *highlights = _HIGHLIGHT.split(read_text(path, encoding, limits.LINE_BYTES))
    lines = [" ".join(words) for highlight in highlights if (words := highlight.split())]
    return {"id": path.name.rpartition(".")[0], "article": article.strip(), "summary": "\n".join(lines)}


def untagged(summary: str) -> str:
    """`<s> one . </s> <s> two . </s>` as a sentence on each line; OpenNMT's copy writes `<t>`."""
    if not _SENTENCE_TAG.match(summary.lstrip()):
        return summary
    return "\n".join(filter(None, map(str.strip, _SENTENCE_TAG.split(summary))))


def chunk_records(path: Path) -> Iterator[Record]:
    """A `.bin` file of See et al.: each record is an eight-byte length and a serialised `tf.Example`."""
    with path.open("rb") as file:
        for number in count(1):
            if not (prefix := file.read(8)):
                return
            try:
                if (length := int.from_bytes(prefix, "little")) > limits.LINE_BYTES:
                    raise ValueError(f"its length passes the limit of {size(limits.LINE_BYTES)}")
                if len(prefix) < 8 or len(message := file.read(length)) < length:
                    raise ValueError("it is cut short")
                features = _features(message)
                if not features.keys() >= {b"article", b"abstract"}:
                    raise ValueError("it lacks an article or an abstract")
                article, abstract = features[b"article"].decode(), features[b"abstract"].decode()
            except ValueError as error:
                raise SummlabError(
                    f"{path}, record {number} is not in See et al.'s format ({error}); fetch the file again."
                ) from None
            yield {"article": article, "summary": untagged(abstract)}


def _features(example: bytes) -> dict[bytes, bytes]:
    """The first string of each feature. Field 1 leads from Example to Features to its map's entries."""
    features = {}
    for entry in _fields(_first(example, 1), 1):
        bytes_list = _first(_first(entry, 2), 1)
        features[_first(entry, 1)] = _first(bytes_list, 1)
    return features


def _first(message: bytes, number: int) -> bytes:
    return next(_fields(message, number), b"")


def _fields(message: bytes, number: int) -> Iterator[bytes]:
    """The values of a protocol buffer's field. Every field on the way to an Example's text has a length."""
    at = 0
    while at < len(message):
        key, at = _varint(message, at)
        length, at = _varint(message, at)
        if key & 7 != 2 or at + length > len(message):
            raise ValueError("it is no tf.Example")
        if key >> 3 == number:
            yield message[at : at + length]
        at += length


def _varint(message: bytes, at: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[at : at + 10]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, at + index + 1
    raise ValueError("it is no tf.Example")
