"""Whether an article supports each sentence of its summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod, tanh

from tqdm.auto import tqdm

from summlab.base.errors import SummlabError, unknown
from summlab.base.hardware import Device
from summlab.scoring.evidence import Claim, claims
from summlab.scoring.judges import Entailment, YesNoJudge
from summlab.scoring.scorer import HubScorer
from summlab.trace import Verdict


@dataclass(frozen=True)
class JudgeRecipe:
    """A sentence's log-odds are `bias + answer * the model's + borrowed * Claim.borrowed`."""

    opens: type[HubScorer]
    model: str
    threshold: float  # from which a sentence counts as supported
    bias: float = 0
    answer: float = 1
    borrowed: float = 0


# The weights and the threshold of `support` were fitted on FRANK's validation split. `entailment` has none.
KINDS = {
    "support": JudgeRecipe(YesNoJudge, "google/flan-t5-base", 0.7, bias=-0.9, answer=1.1, borrowed=2.2),
    "entailment": JudgeRecipe(Entailment, "cross-encoder/nli-deberta-v3-small", 0.5),
}


class Judge:
    """`name` is `support` or `entailment`, with `:MODEL` for another model than its own."""

    def __init__(self, name: str = "support", device: Device = None) -> None:
        self.name, _, model = name.partition(":")
        if self.name not in KINDS:
            raise unknown("judge", self.name, KINDS)
        self.kind = KINDS[self.name]
        self.model = self.kind.opens(model.removeprefix("hf:") or self.kind.model, device)

    def __call__(
        self, articles: Sequence[str], summaries: Sequence[str], progress: bool = False
    ) -> list[list[Verdict]]:
        """For each summary, a verdict on each of its sentences."""
        for texts in (articles, summaries):
            if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
                raise SummlabError("Give a list of articles and a list of summaries, each of them text.")
        if len(articles) != len(summaries):
            raise SummlabError(
                f"{len(articles):,} articles have {len(summaries):,} summaries; give one each."
            )
        pairs = zip(articles, summaries, strict=True)
        shown = tqdm(pairs, "Finding evidence", len(articles), delay=2, leave=False, disable=not progress)
        found = [claims(*pair) for pair in shown]
        asked = [(one.premise, one.text) for own in found for one in own if one.evidence and not one.copied]
        answers = dict(zip(asked, self.model(asked, progress), strict=True))
        return [[self._verdict(one, answers.get((one.premise, one.text))) for one in own] for own in found]

    def _verdict(self, claim: Claim, answer: float | None) -> Verdict:
        """No model is asked about a whole sentence of the article, or one that shares no word with it."""
        kind, score = self.kind, float(claim.copied)
        if answer is not None and not claim.copied:
            score = (1 + tanh((kind.bias + kind.answer * answer + kind.borrowed * claim.borrowed) / 2)) / 2
        return Verdict(claim.span, score, score >= kind.threshold, claim.evidence)


kept_judge = lru_cache(maxsize=1)(Judge)  # for one summary after another: opening it takes seconds


def overall(verdicts: Sequence[Verdict]) -> tuple[float, bool]:
    """A summary's score, the product of its sentences', and whether each is supported. An empty one fails."""
    if not verdicts:
        return 0.0, False
    return prod(verdict.score for verdict in verdicts), all(verdict.supported for verdict in verdicts)
