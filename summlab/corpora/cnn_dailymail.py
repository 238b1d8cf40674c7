"""CNN/Daily Mail in its three forms: the Hub's parquet, stories and See et al.'s chunks."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.folders import cache_dir
from summlab.corpora.columns import Record
from summlab.corpora.lines import check_size, read_text

REPOSITORY = "abisee/cnn_dailymail"
SHARDS = {"train": 3, "validation": 1, "test": 1}

_HIGHLIGHT = re.compile(r"^[^\S\n]*@highlight[^\S\n]*$", re.MULTILINE)
_SENTENCE_TAG = re.compile(r"</?[st]>")


def download(split: str) -> tuple[Path, ...]:
    """One split's files, version 3.0.0. Once they are in the cache, the network is not asked again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    where: Record = {"repo_type": "dataset", "cache_dir": cache_dir("hub")}
    paths = []
    for shard in range(SHARDS[split]):
        name = f"3.0.0/{split}-{shard:05}-of-{SHARDS[split]:05}.parquet"
        try:
            path = try_to_load_from_cache(REPOSITORY, name, **where)
            path = path if isinstance(path, str) else hf_hub_download(REPOSITORY, name, **where)
        except Exception as error:  # its HTTP client's errors come through, and the client varies
            cause = " ".join(str(error.__cause__ or error).split())[:160]
            raise SummlabError(f"Cannot download {name} ({cause}); run again when online.") from None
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
            place, length = f"{path}, record {number}", int.from_bytes(prefix, "little")
            check_size(place, length, limits.LINE_BYTES, "check that the file is in See et al.'s format")
            if len(prefix) < 8 or len(example := file.read(length)) < length:
                raise SummlabError(f"{place} is cut short; fetch the file again.")
            article, abstract = _feature(example, b"article"), _feature(example, b"abstract")
            if article is None or abstract is None:
                raise SummlabError(f"{place} lacks an article or an abstract; fetch the file again.")
            yield {"article": article, "summary": untagged(abstract)}


def _feature(example: bytes, name: bytes) -> str | None:
    """A text feature of an Example: its name, then the lengths of the Feature, its BytesList and the text."""
    varint = rb"[\x80-\xff]{0,4}[\0-\x7f]"
    if not (found := re.search(name + rb"\x12%b\n%b\n(%b)" % (varint, varint, varint), example)):
        return None
    length = sum((byte & 0x7F) << 7 * at for at, byte in enumerate(found[1]))
    return example[found.end() : found.end() + length].decode(errors="replace")
