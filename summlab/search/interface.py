"""What the search asks of a model."""

from typing import Any, NamedTuple, Protocol

from torch import Tensor

from summlab.text import PAD, START, STOP, UNK

# What the encoder made of each article. Tensors are (batch, ...) and are shared by an article's hypotheses;
# anything else is passed along untouched.
Memory = dict[str, Any]
# What a hypothesis remembers. Unless a model reorders it in its own way, all are tensors (batch, beam, ...).
State = dict[str, Any]
MASKED, IMPOSSIBLE = -1e30, -1e20  # the score of what cannot be written, or -inf; and a bound that tells it


class Specials(NamedTuple):
    """The ids that are not words. Two may be equal, as BART's start and stop are."""

    unk: int = UNK
    pad: int = PAD
    start: int = START
    stop: int = STOP


class Step(NamedTuple):
    log_probs: Tensor  # (batch, beam, words)
    state: State
    attention: Tensor | None = None  # (batch, beam, src)
    p_gen: Tensor | None = None  # (batch, beam)


class Decoder(Protocol):
    def step(self, memory: Memory, state: State, previous: Tensor) -> Step: ...

    def reorder_state(self, state: State, rows: Tensor, parents: Tensor) -> State: ...


def at_step(memory: Memory, step: int, rows: Tensor | slice = slice(None)) -> Memory:
    """The memory as one step sees it. `memory["attended"]` has the entries that differ, for some steps."""
    changes = memory.get("attended", {}).get(step)
    return memory | {name: value[rows] for name, value in changes.items()} if changes else memory


def reordered(state: State, rows: Tensor, parents: Tensor) -> State:
    """Each tensor's `[rows, parents]`, for `rows` (batch, 1) and `parents` (batch, beam)."""

    def select(value: Tensor) -> Tensor:  # sooner than indexing
        chosen = (rows * value.shape[1] + parents).flatten()
        return value.flatten(0, 1).index_select(0, chosen).unflatten(0, parents.shape)

    return {name: select(value) for name, value in state.items()}
