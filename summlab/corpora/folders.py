"""Which of a folder's files make which split, going by their names."""

import hashlib
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from summlab.base.errors import SummlabError
from summlab.corpora.columns import ARTICLES, SUMMARIES, ReadOptions, choose_columns, listing, peek
from summlab.corpora.lines import stream_lines, suffix
from summlab.corpora.marks import SPLIT_NAMES, WHOLE
from summlab.corpora.sources import Aligned, Documents, Source
from summlab.corpora.tables import PLAIN, TABLES

log = logging.getLogger(__name__)

_URL_LISTS = {"train": "all_train.txt", "validation": "all_val.txt", "test": "all_test.txt"}
_STORIES = [f"{place}[!.]*.story" for place in ("", "stories/", "*/stories/", "*_stories_tokenized/")]
# The words that tell what a text file or a folder holds.
_ROLES = {
    **dict.fromkeys({*ARTICLES} - {"text", "doc"}, "article"),
    **dict.fromkeys((*SUMMARIES, "titles", "targets", "gold", "abstracts"), "summary"),
}
_OUTPUTS = frozenset(("output", "outputs", "pred", "predicted", "predictions", "system", "hyp", "decoded"))
_TEXT_ENDINGS = ("", "txt", "tok", "tokenized", "tagged", "truncated", *_ROLES)
_TEXT_FOLDERS = ("text", "texts", "doc", "docs", "sources", "inputs", "stories")
_ROLE_IN_NAME = re.compile(r"(?i)^(?:{0})[._ -]*(?=\d)|(?:[._ -]|(?<=\d))(?:{0})$".format("|".join(_ROLES)))


def folder_sources(folder: Path, options: ReadOptions, depth: int = 2) -> dict[str, Source]:
    """A source for each split in a folder, one for the whole if it names no splits, or none."""
    files, folders = _contents(folder)
    splits: defaultdict[str, list[Path]] = defaultdict(list)
    for path in files:
        splits[_split(path)].append(path)
    for inner in folders:
        if split := SPLIT_NAMES.get(inner.name.lower()):
            splits[split] += _contents(inner)[0]
    unsplit = splits.pop(WHOLE, [])
    if sources := {split: source for split, paths in splits.items() if (source := _source(paths, options))}:
        unread = (path for split in splits.keys() - sources for path in splits[split])
        if texts := [path for path in unread if _is_text(path) or _role(path, options)]:
            log.warning("%s: left out, as no pairs can be read from them: %s.", folder, listing(texts))
        return sources
    if sources := _stories(folder):
        return sources
    if whole := _source(unsplit, options):
        return {WHOLE: whole}
    if sources := _parallel(folders, options):
        return sources
    nested = {inner: folder_sources(inner, options, depth - 1) for inner in folders if depth}
    nested = {inner: sources for inner, sources in nested.items() if sources}
    if len(nested) < 2:
        return next(iter(nested.values()), {})
    # A folder for each split, as in `train/articles` and `test/articles`.
    sources = {_split(inner): found[WHOLE] for inner, found in nested.items() if WHOLE in found}
    if len(sources) < len(nested) or WHOLE in sources:
        raise SummlabError(f"{folder} holds several corpora ({listing(nested)}); give one's own folder.")
    return sources


def file_source(path: Path, options: ReadOptions) -> Source:
    """A table, or a text file of articles with the references that lie beside it."""
    if suffix(path) in (*TABLES, ".story", ".arrow") or _holds_pairs(path, options):
        return Source([path])
    beside = [other for other in _contents(path.parent)[0] if other != path and _split(other) == _split(path)]
    if (_role(path, options) == "article" or options.summaries) and (found := _references(beside, options)):
        return Aligned([path, *found])
    raise SummlabError(
        f"{path} is neither a table with known columns nor articles with their references beside them "
        "(test.src, test.tgt); save it as .csv or .jsonl, or name its columns or the file of summaries."
    )


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """Files and folders in counting order, less what editors, archivers and interrupted writes leave."""
    paths = sorted(folder.glob("[!._~]*"), key=_counting)
    return [path for path in paths if path.is_file()], [path for path in paths if path.is_dir()]


def _counting(path: Path) -> str:
    return re.sub(r"\d+", lambda number: f"\0{number[0]:0>20}", str(path))


def _words(path: Path) -> list[str]:
    return re.findall(r"[a-z]+", path.name.lower().removesuffix(".gz"))


def _split(path: Path) -> str:
    named = [SPLIT_NAMES[word] for word in _words(path) if word in SPLIT_NAMES]
    return named[-1] if named and suffix(path) != ".story" else WHOLE


def _is_text(path: Path) -> bool:
    """Whether a file's name tells neither its format nor that it holds a system's outputs."""
    return suffix(path) in PLAIN and _OUTPUTS.isdisjoint(_words(path))


def _role(path: Path, options: ReadOptions) -> str | None:
    """Whether a text file or a folder holds articles or summaries. The last telling word decides."""
    words, named = _words(path), {"summary": options.summaries, "article": [*filter(None, [options.article])]}
    if suffix(path) in (*TABLES, ".story"):
        return None
    for role, names in named.items():
        if any(fnmatchcase(path.name, name) or name.lower() in words for name in names):
            return role
    if suffix(path).strip(".0123456789") not in _TEXT_ENDINGS or not _OUTPUTS.isdisjoint(words):
        return None
    told = next((_ROLES[word] for word in reversed(words) if word in _ROLES), None)
    return None if told is None or named[told] else told


def _references(paths: Sequence[Path], options: ReadOptions) -> list[Path]:
    """The references that were named, or else one series, so that titles are not mixed with abstracts."""
    found = [path for path in paths if _role(path, options) == "summary"]
    if not options.summaries and len(series := _series(found)) > 1:
        raise SummlabError(f"The summaries could be {listing(series)}; name one as the summary column.")
    return found


def _source(paths: Sequence[Path], options: ReadOptions) -> Source | None:
    """The corpus among the files of one split."""
    if stories := [path for path in paths if suffix(path) == ".story"]:
        return Source(stories)
    articles = [path for path in paths if _role(path, options) == "article"]
    if articles and (references := _references(paths, options)):
        if len(articles) > 1:
            raise SummlabError(f"Of {listing(articles)}, give one, or sort them into folders by kind.")
        return Aligned([articles[0], *references])
    tables = (
        [path for path in paths if path.match("data-*-of-*.arrow")]  # beside JSON that is no table
        or [path for path in paths if suffix(path) in TABLES]
        or [path for path in paths if _is_text(path) and _holds_pairs(path, options)]
    )
    return Source(_shards(tables)) if tables else None


def _holds_pairs(path: Path, options: ReadOptions) -> bool:
    """Whether a file such as `train.txt` is a table with columns of articles and of summaries."""
    with suppress(SummlabError):
        columns = peek(Source([path]).records(options))[0]
        return bool(choose_columns(columns, "", options))
    return False


def _series(paths: Sequence[Path]) -> dict[Path, list[Path]]:
    """Files whose names differ only in numbers and hashes, under the first of each kind."""
    series = defaultdict(list)
    for path in paths:
        series[re.sub(r"-[0-9a-f]{16}|\d+", "#", path.name.lower())].append(path)
    return {group[0]: group for group in series.values()}


def _shards(tables: Sequence[Path]) -> list[Path]:
    """One series of shards. A file named for its split alone outranks others, as `test.csv` its outputs."""
    series = _series(tables)
    best = [first for first in series if first.name.lower().partition(".")[0] in SPLIT_NAMES] or list(series)
    if len(best) > 1:
        raise SummlabError(f"{best[0].parent} has several tables ({listing(series)}); give one of them.")
    shards = series[best[0]]
    if len(series) > 1:
        log.warning("%s: of %s, only %s is read.", best[0].parent, listing(series), best[0].name)
    if (numbered := re.search(r"\d+-of-(\d+)", best[0].name)) and (total := int(numbered[1])) != len(shards):
        raise SummlabError(f"{best[0]} is one of {total} shards, and {len(shards)} are here; fetch the rest.")
    return shards


def _parallel(folders: Sequence[Path], options: ReadOptions) -> dict[str, Source]:
    """A folder of articles beside folders of references, in which files of the same name go together."""
    articles = [folder for folder in folders if _role(folder, options) == "article"]
    articles = articles or [folder for folder in folders if folder.name.lower() in _TEXT_FOLDERS]
    if not articles or not (references := _references(folders, options)):
        return {}
    if len(articles) > 1:
        raise SummlabError(f"The articles could be {listing(articles)}; name one as the article column.")
    texts, *summaries = map(_by_name, (*articles, *references))
    if not texts.keys() & summaries[0].keys():
        raise SummlabError(f"No text file in {articles[0]} has a namesake in {references[0]}; rename them.")
    aligned: dict[str, Source] = {}
    documents: defaultdict[str, dict] = defaultdict(dict)
    for key in dict.fromkeys(key for files in (texts, *summaries) for key in files):
        found = [files[key] for files in summaries if key in files]
        split = SPLIT_NAMES.get(key.partition("/")[0].lower(), WHOLE)
        if key in texts and found and (key.lower() in SPLIT_NAMES or len(texts) == 1):  # an article a line
            aligned[split] = Aligned([texts[key], *found])
        else:
            documents[split][key] = [texts.get(key), *found]
    if (aligned or len(documents) > 1) and (unsplit := documents.pop(WHOLE, None)):
        log.warning("%s: files that are in no split are left out: %s.", articles[0], listing(unsplit))
    return aligned | {split: Documents(files) for split, files in documents.items()}


def _by_name(folder: Path) -> dict[str, Path]:
    """The text files under a folder, by their paths less endings and words such as `summary`."""
    named: dict[str, Path] = {}
    for path in sorted(filter(Path.is_file, folder.rglob("[!._~]*")), key=_counting):
        if suffix(path) in (*PLAIN, ".md") or suffix(path)[1:] in _ROLES:
            name = _ROLE_IN_NAME.sub("", Path(path.name.removesuffix(".gz")).stem)
            if named.setdefault((path.relative_to(folder).parent / name).as_posix(), path) != path:
                raise SummlabError(f"{path} and a file beside it are named for one pair; rename one.")
    return named


def _stories(folder: Path) -> dict[str, Source]:
    """Stories as the archives unpack, in the official splits if See et al.'s lists of addresses are there."""
    found = (sorted(folder.glob(pattern)) for pattern in _STORIES)
    stories = next(filter(None, found), [])
    lists = {split: folder / "url_lists" / name for split, name in _URL_LISTS.items()}
    if not stories or not all(path.is_file() for path in lists.values()):
        return {WHOLE: Source(stories)} if stories else {}
    by_name, sources = {path.stem: path for path in stories}, {}
    for split, path in lists.items():
        names = [hashlib.sha1(url.strip().encode()).hexdigest() for url in stream_lines(path) if url]
        if present := [by_name[name] for name in names if name in by_name]:
            sources[split] = Source(present)
        if missing := len(names) - len(present):
            log.warning("%s: %s of its %s stories are not in %s.", path.name, missing, len(names), folder)
    return sources
