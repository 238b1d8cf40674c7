"""Whether a call to `train` asks for the run that a folder already holds."""

from typing import Any

from summlab.base import identity
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.migrations import UNRECORDED
from summlab.corpora import Corpus, load_corpus
from summlab.training import setup
from summlab.training.run import Run, load_run
from summlab.training.settings import LENGTHS, Settings

_ADJUSTABLE = {"steps", "minutes", "precision", "compile"}  # when resuming
_ADVICE = "overwrite it, or name another folder."


def is_run_of(folder: StrPath, corpus: Any, preset: str | None = None, **keywords: Any) -> bool:
    """Whether the folder holds the run, finished or not, that `train` would make with these arguments."""
    settings, model, parent = setup.read_recipe(keywords | {"preset": preset})
    try:
        run = load_run(folder, model=model)
    except SummlabError:
        return False
    facts, inputs = run.provenance, setup.inputs(settings, model, parent)
    fitted = set(LENGTHS).difference(keywords)  # to the data, which is compared too
    was, now = (
        {k: v for k, v in each.flat().items() if k not in fitted} for each in (run.settings, settings)
    )
    return (
        (run.settings.architecture, was, facts.get("inputs")) == (settings.architecture, now, inputs)
        and set(LENGTHS).difference(facts.get("set", ())) == fitted
        and None not in inputs.values()
        and "earlier_budgets" not in facts
        and setup.fingerprints(load_corpus(corpus)).items() <= facts.items()
    )


def check_settings(
    run: Run, settings: Settings, preset: str | None, changes: dict[str, Any], parent: setup.Parent
) -> None:
    """A call that names its preset or parent describes the whole run, so what it leaves out counts too."""
    was = {"preset": run.provenance.get("preset")} | run.settings.flat()
    now = {"preset": preset.lower() if preset else was["preset"]} | settings.flat()
    left_out = was.keys() & set(run.provenance.get("set", ())).difference(changes)
    names_its_start = parent or (preset and not run.provenance["start_from"])
    if left_out and names_its_start and now["preset"] == was["preset"]:
        fresh = setup.choose_settings(preset, changes, run.model_class, None, parent).flat()
        now |= {name: fresh[name] for name in left_out}
    for name in was:
        if name not in _ADJUSTABLE and was[name] != now[name]:
            raise SummlabError(
                f"{run.folder} has {name}={was[name]}, and resuming cannot make it {now[name]}; "
                f"give the same value, {_ADVICE}"
            )


def resumed_provenance(run: Run, settings: Settings, corpus: Corpus, parent: setup.Parent) -> dict[str, Any]:
    """The provenance to go on with. Other data, other code and another parent are refused."""
    facts, was = dict(run.provenance), run.provenance.get("inputs", {})
    for name, fingerprint in setup.fingerprints(corpus).items():
        if facts.get(name) not in (fingerprint, UNRECORDED):
            verb = "trained" if name == "fingerprint" else "validated"
            raise SummlabError(f"{run.folder} was {verb} on other data; to go on with this, use start_from.")
    code = run.model_class and identity.of_code(run.model_class, with_state=False)
    if code and facts.get("class_code") not in (None, code):
        raise SummlabError(f"{run.class_name} has changed since {run.folder} began; restore it, {_ADVICE}")
    now, start = setup.inputs(settings, run.model_class, parent), parent and setup.origin(parent)
    is_old = was.get("start_from", "") is None  # so only its parent's name was recorded
    if parent and (facts["start_from"] != start if is_old else was.get("start_from") != now["start_from"]):
        raise SummlabError(f"{run.folder} did not start from the weights in {start}; {_ADVICE}")
    facts["inputs"] = {name: each if now.get(name, each) == each else None for name, each in was.items()}
    if settings != run.settings:  # its schedule so far was not that of a new run with these settings
        budget = {name: run.settings.flat()[name] for name in sorted(_ADJUSTABLE)}
        facts["earlier_budgets"] = [*facts.get("earlier_budgets", ()), budget]
    return facts
