"""The one exception for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches


class SummlabError(ValueError):
    """A mistake the user can mend. The message is one line that names the cause and the mend."""


def unknown(kind: str, name: str, known: Iterable[str]) -> SummlabError:
    """The error for a misspelt name, with the nearest right one."""
    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    mend = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}."
    return SummlabError(f"Unknown {kind} '{name}'; {mend}")
