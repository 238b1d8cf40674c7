"""Which of a folder's files make which split, going by their names."""

import hashlib
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from summlab.base.errors import SummlabError
from summlab.corpora.columns import ARTICLES, SUMMARIES, choose_columns
from summlab.corpora.lines import read_lines, read_start, suffix
from summlab.corpora.marks import SPLIT_NAMES, WHOLE
from summlab.corpora.sources import Aligned, Documents, Files, ReadOptions, Source
from summlab.corpora.tables import PLAIN, TABLES, evident_format

log = logging.getLogger(__name__)

_URL_LISTS = {"train": "all_train.txt", "validation": "all_val.txt", "test": "all_test.txt"}
_ARTICLE_WORDS = frozenset(ARTICLES) - {"text"}
_SUMMARY_WORDS = frozenset((*SUMMARIES, "titles", "targets", "gold"))
_OUTPUT_WORDS = frozenset(
    ("output", "outputs", "pred", "predicted", "predictions", "system", "hyp", "decoded")
)
_TEXTS = frozenset(("", ".txt", ".tok", ".tokenized", ".tagged", ".truncated"))
_TEXT_FOLDERS = ("text", "texts", "doc", "docs", "sources", "inputs", "stories")
_ROLES = "|".join(sorted(_ARTICLE_WORDS | _SUMMARY_WORDS | {"text", "doc", "sum"}))
_ROLE_IN_NAME = re.compile(rf"^(?:{_ROLES})[._ -]*(?=\d)|(?:[._ -]|(?<=\d))(?:{_ROLES})$", re.IGNORECASE)


def folder_sources(folder: Path, reading: ReadOptions) -> dict[str, Source]:
    """A source for each split in a folder, one for the whole if it names no splits, or none."""
    return _search(folder, reading, loosely=False) or _search(folder, reading, loosely=True)


def _search(folder: Path, reading: ReadOptions, loosely: bool, depth: int = 2) -> dict[str, Source]:
    """`loosely` also admits parallel folders, and tables whose names do not show that they are."""
    files, folders = _listing(folder)
    if loosely and (parallel := _parallel(folders, reading) or _parallel_splits(folders, reading)):
        return parallel
    splits: defaultdict[str, list[Path]] = defaultdict(list)
    for path in files:
        splits[_split(path)].append(path)
    for inner in folders:
        if split := SPLIT_NAMES.get(inner.name.lower()):
            splits[split] += _listing(inner)[0]
    unsplit = splits.pop(WHOLE, [])
    sources = {split: source for split, paths in splits.items() if (source := _source(paths, reading))}
    for split, paths in splits.items():
        if (sources or loosely) and split not in sources and (source := _disguised(paths, reading)):
            sources[split] = source
    if sources:
        unread = (path for split in splits if split not in sources for path in splits[split])
        if texts := [path.name for path in unread if _is_text(path) or _role(path, reading)]:
            log.warning("%s: left out, as no pairs can be read from them: %s.", folder, _names(texts))
        return sources
    if stories := _stories(folder):
        return _story_splits(folder, stories)
    if whole := (_disguised if loosely else _source)(unsplit, reading):
        return {WHOLE: whole}
    nested = {
        inner.name: found
        for inner in folders
        if depth and (found := _search(inner, reading, loosely, depth - 1))
    }
    if len(nested) > 1:
        raise SummlabError(f"{folder} holds several corpora ({_names(list(nested))}); give one's own folder.")
    return next(iter(nested.values()), {})


def file_source(path: Path, reading: ReadOptions) -> Source:
    """A table, or a text file of articles with the references that lie beside it."""
    if suffix(path) in (*TABLES, ".story", ".arrow"):
        return Files((path,))
    beside = [other for other in _listing(path.parent)[0] if other != path and _split(other) == _split(path)]
    references = [other for other in beside if _role(other, reading) == "summary"]
    if references and (_role(path, reading) == "article" or reading.summaries):
        return Aligned((path, *_references(path, references, reading)))
    tabbed = suffix(path) == ".txt" and "\t" in read_start(path, reading.encoding, 2**16)  # by a spreadsheet
    if tabbed or evident_format(path, reading.encoding) or _holds_pairs(path, reading):
        return Files((path,))
    raise SummlabError(
        f"{path} is neither a table (.csv, .tsv, .json, .jsonl, .parquet, .xlsx) nor articles with their "
        "references beside them (test.src, test.tgt); save it as one, or name the file of summaries."
    )


def _listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """Files and folders in counting order, less what editors, archivers and interrupted writes leave."""
    paths = sorted((path for path in folder.iterdir() if path.name[0] not in "._~"), key=_counting)
    return [path for path in paths if path.is_file()], [path for path in paths if path.is_dir()]


def _counting(path: Path) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]


def _words(path: Path) -> list[str]:
    return re.findall(r"[a-z]+", path.name.lower().removesuffix(".gz"))


def _split(path: Path) -> str:
    named = [SPLIT_NAMES[word] for word in _words(path) if word in SPLIT_NAMES]
    return named[-1] if named and suffix(path) != ".story" else WHOLE


def _role(path: Path, reading: ReadOptions) -> str | None:
    """Whether a file holds articles or summaries a line at a time. The last telling word decides."""
    words = _words(path)
    if suffix(path) in (*TABLES, ".story"):
        return None
    if any(fnmatchcase(path.name, name) or name.lower() in words for name in reading.summaries):
        return "summary"
    if reading.article and (fnmatchcase(path.name, reading.article) or reading.article.lower() in words):
        return "article"
    ending = suffix(path).rstrip("0123456789").removesuffix(".")
    if _OUTPUT_WORDS.intersection(words) or not (
        ending in _TEXTS or ending[1:] in _ARTICLE_WORDS | _SUMMARY_WORDS
    ):
        return None
    for word in reversed(words):
        if word in _SUMMARY_WORDS:
            return None if reading.summaries else "summary"
        if word in _ARTICLE_WORDS:
            return None if reading.article else "article"
    return None


def _source(paths: Sequence[Path], reading: ReadOptions) -> Source | None:
    """The corpus among the files of one split."""
    if stories := tuple(path for path in paths if suffix(path) == ".story"):
        return Files(stories)
    articles = [path for path in paths if _role(path, reading) == "article"]
    references = [path for path in paths if _role(path, reading) == "summary"]
    if articles and references:
        if len(articles) > 1:
            raise SummlabError(
                f"{articles[0].parent} has several files of articles ({_names([p.name for p in articles])}); "
                "give one of them or, if each is one article, sort them into folders: articles, summaries."
            )
        return Aligned((articles[0], *_references(articles[0], references, reading)))
    saved = [path for path in paths if path.match("data-*-of-*.arrow")]  # beside JSON that is no table
    tables = saved or [path for path in paths if suffix(path) in TABLES]
    return Files(_shards(tables)) if tables else None


def _disguised(paths: Sequence[Path], reading: ReadOptions) -> Source | None:
    """Tables under a name such as `train.txt`."""
    tables = [path for path in paths if _is_text(path) and _holds_pairs(path, reading)]
    return Files(_shards(tables)) if tables else None


def _is_text(path: Path) -> bool:
    """Whether a file's name tells neither its format nor that it holds a system's outputs."""
    return suffix(path) in PLAIN and _OUTPUT_WORDS.isdisjoint(_words(path))


def _holds_pairs(path: Path, reading: ReadOptions) -> bool:
    """Whether a file reads as a table with columns of articles and of summaries."""
    with suppress(SummlabError):
        table, records = next(Files((path,)).tables(reading))
        for record in islice(records, 20):  # a JSON record may leave a field out
            with suppress(SummlabError):
                choose_columns(list(record), table, reading.id, reading.article, reading.summaries)
                return True
    return False


def _parallel(folders: Sequence[Path], reading: ReadOptions) -> dict[str, Source]:
    """A folder of articles beside folders of references, in which files of the same name go together."""
    articles = [folder for folder in folders if _role(folder, reading) == "article"]
    articles = articles or [folder for folder in folders if folder.name.lower() in _TEXT_FOLDERS]
    references = [folder for folder in folders if _role(folder, reading) == "summary"]
    references = references or [folder for folder in folders if folder.name.lower() == "abstracts"]
    if not articles or not references:
        return {}
    if len(articles) > 1:
        raise SummlabError(
            f"{articles[0].parent} has several folders of articles ({_names([f.name for f in articles])}); "
            "name one as the article column."
        )
    texts, *summaries = map(_by_name, (articles[0], *_references(articles[0], references, reading)))
    if not texts.keys() & summaries[0].keys():
        raise SummlabError(
            f"No text file in {articles[0]} has a namesake in {references[0]}; "
            "give each summary the name of its article."
        )
    aligned: dict[str, Source] = {}
    documents: defaultdict[str, dict] = defaultdict(dict)
    for key in dict.fromkeys(key for files in (texts, *summaries) for key in files):
        found = tuple(files[key] for files in summaries if key in files)
        if key in texts and found and (key.lower() in SPLIT_NAMES or len(texts) == 1):  # an article a line
            aligned[SPLIT_NAMES.get(key.lower(), WHOLE)] = Aligned((texts[key], *found))
        else:
            split = SPLIT_NAMES.get(key.partition("/")[0].lower(), WHOLE)
            documents[split][key] = texts.get(key), found
    if (aligned or len(documents) > 1) and (unsplit := documents.pop(WHOLE, None)):
        log.warning("%s: files that are in no split are left out: %s.", articles[0], _names(list(unsplit)))
    return aligned | {split: Documents(articles[0].parent, files) for split, files in documents.items()}


def _parallel_splits(folders: Sequence[Path], reading: ReadOptions) -> dict[str, Source]:
    """Parallel folders inside each split's own, as `train/articles` and `train/summaries`."""
    named = [(_split(folder), folder) for folder in folders if _split(folder) != WHOLE]
    if len(dict(named)) < len(named):
        return {}
    found = {split: _parallel(_listing(folder)[1], reading) for split, folder in named}
    return {split: sources[WHOLE] for split, sources in found.items() if WHOLE in sources}


def _by_name(folder: Path) -> dict[str, Path]:
    """The text files under a folder, by their paths less endings and words such as `summary`."""
    files, folders = _listing(folder)
    named: dict[str, Path] = {}
    for path in files:
        if suffix(path) in (*PLAIN, ".md") or suffix(path)[1:] in _ROLES.split("|"):
            name = _ROLE_IN_NAME.sub("", Path(path.name.removesuffix(".gz")).stem)
            if named.setdefault(name, path) != path:
                raise SummlabError(f"{named[name]} and {path.name} are named for one pair; rename one.")
    for inner in folders:
        if not inner.is_symlink() or not folder.resolve().is_relative_to(inner.resolve()):
            named |= {f"{inner.name}/{name}": path for name, path in _by_name(inner).items()}
    return named


def _series(paths: Sequence[Path]) -> list[tuple[Path, ...]]:
    """Files grouped by what is left of their names without numbers and hashes."""
    series = defaultdict(list)
    for path in paths:
        series[re.sub(r"-[0-9a-f]{16}|\d+", "#", path.name.lower())].append(path)
    return [tuple(group) for group in series.values()]


def _references(articles: Path, candidates: Sequence[Path], reading: ReadOptions) -> tuple[Path, ...]:
    """The references that were named, or else one series, so that titles are not mixed with abstracts."""
    if reading.summaries:
        return tuple(candidates)
    series = _series(candidates)
    if len(series) > 1:
        raise SummlabError(
            f"{articles} could go with {_names([group[0].name for group in series])}; "
            "name one as the summary column."
        )
    return series[0]


def _shards(tables: Sequence[Path]) -> tuple[Path, ...]:
    """One series of shards. A file named for its split alone outranks others, as `test.csv` its outputs."""
    series = _series(tables)
    if len(series) > 1:
        names, folder = _names([group[0].name for group in series]), tables[0].parent
        series = [group for group in series if group[0].name.lower().partition(".")[0] in SPLIT_NAMES]
        if len(series) != 1:
            raise SummlabError(
                f"{folder} has several tables ({names}); give one file, "
                "or keep one for each split, with train, validation or test in its name."
            )
        log.warning("%s: of %s, only %s is read.", folder, names, series[0][0].name)
    numbering = [re.search(r"\d+-of-(\d+)", path.name) for path in series[0]]
    if numbering[0] and int(numbering[0][1]) != len(numbering):
        raise SummlabError(
            f"{series[0][0]} is one of {int(numbering[0][1])} shards, but its folder has {len(numbering)}; "
            "fetch the rest, or give one file."
        )
    return series[0]


def _stories(folder: Path) -> tuple[Path, ...]:
    """Stories in the folder itself, or as the archives unpack: in `stories` or `cnn/stories`."""
    patterns = ("*.story", "stories/*.story", "*/stories/*.story", "*_stories_tokenized/*.story")
    found = (sorted(p for p in folder.glob(pattern) if not p.name.startswith(".")) for pattern in patterns)
    return tuple(next(filter(None, found), ()))


def _story_splits(folder: Path, stories: tuple[Path, ...]) -> dict[str, Source]:
    """The official splits, given See et al.'s lists: a story is named by the SHA-1 of its address."""
    lists = {split: folder / "url_lists" / name for split, name in _URL_LISTS.items()}
    if not all(path.is_file() for path in lists.values()):
        return {WHOLE: Files(stories)}
    by_name = {path.stem: path for path in stories}
    sources: dict[str, Source] = {}
    for split, path in lists.items():
        names = [hashlib.sha1(url.encode()).hexdigest() for url in read_lines(path) if url]
        if present := tuple(by_name[name] for name in names if name in by_name):
            sources[split] = Files(present)
        if missing := len(names) - len(present):
            log.warning("%s: %s of its %s stories are not in %s.", path.name, missing, len(names), folder)
    return sources


def _names(names: Sequence[str]) -> str:
    return ", ".join(names[:6]) + (", ..." if len(names) > 6 else "")
