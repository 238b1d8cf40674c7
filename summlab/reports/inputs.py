"""The identity of a report's parameters. It covers what they name, and not how a path is spelt."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import summlab
from summlab.base import identity, user_code
from summlab.base.errors import SummlabError
from summlab.reports.values import CORPORA


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in nested lists and mappings, named by the keys that lead to it."""
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{name} {key}".strip())
    else:
        yield name, value


def contents(name: str, text: str) -> dict[str, str | None]:
    """The identity of each split of a corpus, or of the code, file or model that the text names, if any."""
    with suppress(
        SummlabError
    ):  # the notebook may mean something else by the text, or will say what is wrong
        if name in CORPORA:
            corpus, prefix = summlab.load_corpus(text), "" if name == "data" else f"{name}: "
            return {prefix + split: corpus.fingerprint(split) for split in corpus.splits}
        if user_code.parted(text):
            return {name: identity.of_code(user_code.defined(text, "class or function"))}
    return {} if (found := identity.of_name(text)) == identity.digest(text) else {name: found}
