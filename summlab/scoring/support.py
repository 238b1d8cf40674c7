"""Whether an article supports each sentence of its summary."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from math import prod

from scipy.special import expit
from tqdm import tqdm

from summlab.base import hub
from summlab.base.errors import unknown
from summlab.base.folders import bundled
from summlab.base.hardware import Device
from summlab.base.records import read_record
from summlab.scoring.evidence import Case, cases
from summlab.scoring.head import Head
from summlab.scoring.judges import Answer, open_model
from summlab.scoring.server_judge import ServerJudge
from summlab.trace import Verdict

HEAD_VERSION = 1
_AT_ONCE = 256  # summaries whose evidence is held in memory
SUPPORT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MODELS = {"support": SUPPORT_MODEL, "entailment": "cross-encoder/nli-deberta-v3-small"}


class Judge:
    """`name` is `support` or `entailment`, with `:MODEL` for another model than its own."""

    def __init__(self, name: str = "support", device: Device = None) -> None:
        self.name, _, model = name.partition(":")
        if self.name not in MODELS:
            raise unknown("judge", self.name, MODELS)
        model = model.removeprefix(hub.PREFIX) or MODELS[self.name]
        is_fitted = (self.name, model) == ("support", SUPPORT_MODEL)  # the shipped head suits no other model
        path = bundled("data") / "judge/head.json"
        self.head = Head(**read_record(path, "judge", HEAD_VERSION)) if is_fitted else Head()
        self.model = open_model(model, device, self.head.probe, self.head.layer)
        self.method = f"{self.name} of each claim by {model}, passing from {self.head.threshold}"

    def __call__(
        self, articles: Sequence[str], summaries: Sequence[str], progress: bool = False
    ) -> list[list[Verdict]]:
        """For each summary, a verdict on each of its claims."""
        verdicts, left = list[list[Verdict]](), map(cases, articles, summaries)
        with tqdm(desc="Judging", total=len(articles), delay=2, leave=False, disable=not progress) as bar:
            while found := list(islice(left, _AT_ONCE)):
                asked = [case.question for own in found for case in own if case.needs_a_model]
                answers = dict(zip(asked, self.model(asked, progress), strict=True))
                verdicts += [
                    [self._verdict(case, answers.get(case.question)) for case in own] for own in found
                ]
                bar.update(len(found))
        return verdicts

    def _verdict(self, case: Case, answer: Answer | None) -> Verdict:
        if answer is None or not case.needs_a_model:
            doubts = [] if case.copied else [case.claim.span]
            return Verdict(case.claim.span, float(case.copied), case.copied, case.evidence, doubts)
        entailment, pieces = answer
        word_odds = self.head.word_odds(case, pieces)
        score = float(expit(self.head.odds(case, entailment, word_odds)))
        supported = score >= self.head.threshold
        doubts = [] if supported else self.head.doubts(case.claim, word_odds)
        return Verdict(case.claim.span, score, supported, case.evidence, doubts)


def open_judge(name: str = "support", device: Device = None) -> Judge | ServerJudge:
    """`support:openai:NAME` is a model behind a server."""
    model = name.removeprefix("support:openai:")
    return Judge(name, device) if model == name else ServerJudge(model)


kept_judge = lru_cache(maxsize=1)(open_judge)  # for one summary after another: opening it takes seconds


def overall(verdicts: Sequence[Verdict]) -> tuple[float, bool]:
    """The probability that every claim is supported, and whether each passes. A summary with none fails."""
    if not verdicts:
        return 0.0, False
    return prod(verdict.score for verdict in verdicts), all(verdict.supported for verdict in verdicts)
