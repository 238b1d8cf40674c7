"""A folder's run is taken for the one that is asked for only if nothing that decides it has changed."""

import shutil

import pytest
from small_runs import SMALL, train

import summlab
from summlab import SummlabError
from summlab.training.resuming import is_run_of

CLASS = """
from summlab.models import PointerGenerator

LOSSES = []

class Mine(PointerGenerator):
    def loss_terms(self, *arguments):
        losses = super().loss_terms(*arguments)
        LOG
        return losses | {"loss": SIGN * losses["loss"]}
"""
BRIEF = SMALL | {"steps": 2, "validations": 1}


def own_class(path, sign=1, log="pass"):
    path.write_text(CLASS.replace("SIGN", str(sign)).replace("LOG", log))
    return f"{path}:Mine"


def holds(run, data="sample-news", without=(), **changes):
    recipe = {name: value for name, value in (BRIEF | changes).items() if name not in without}
    return is_run_of(run, data, "pointer-tiny", **recipe)


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    return [train(tmp_path_factory.mktemp("seed"), **BRIEF, seed=seed) for seed in (0, 1)]


def test_seeds_share_an_identity_and_a_copy_is_the_same_run(seeds, tmp_path):
    first, second = (run.identity for run in seeds)
    assert first.shared == second.shared is not None
    assert (first.seed, second.seed) == (0, 1) and first.exact != second.exact
    assert summlab.load_run(shutil.copytree(seeds[0], tmp_path / "copy")).identity == first
    assert seeds[0].export(tmp_path / "export", beam=2).identity[:2] == first[:2]
    assert train(tmp_path / "faster", **BRIEF, learning_rate=0.1).identity.shared != first.shared


def test_any_changed_or_removed_setting_asks_for_another_run(seeds, tmp_path):
    run = seeds[0]
    assert holds(run) and holds(run, seed=0) and not holds(tmp_path)
    assert not any(holds(run, **change) for change in ({"seed": 1}, {"steps": 3}, {"beam": 2}))
    assert not any(holds(run, without=[name]) for name in ("steps", "warmup", "max_length"))
    assert not holds(run, "sample-wiki")


def test_a_run_whose_budget_was_raised_is_not_one_that_began_with_it(seeds, tmp_path):
    longer = train(shutil.copytree(seeds[0], tmp_path / "longer"), **BRIEF | {"steps": 3}, resume=True)
    assert not holds(longer, steps=3)
    assert longer.identity.shared != train(tmp_path / "fresh", **BRIEF | {"steps": 3}).identity.shared


def test_a_removed_setting_is_refused_unless_the_call_names_no_preset(seeds, tmp_path):
    folder = shutil.copytree(seeds[0], tmp_path / "run")
    recipe = {name: value for name, value in BRIEF.items() if name != "warmup"}
    with pytest.raises(SummlabError, match="has warmup=2, and resuming cannot make it 5"):
        summlab.train("sample-news", "pointer-tiny", out=folder, resume=True, **recipe)
    run = summlab.train("sample-news", out=folder, resume=True, steps=3, progress=False)
    assert (run.settings.training.warmup, run.history["step"].max()) == (2, 3)


def test_another_parent_is_refused_and_a_moved_one_is_not(seeds, tmp_path):
    run = train(tmp_path / "run", **BRIEF, start_from=seeds[0])
    moved = shutil.copytree(seeds[0], tmp_path / "moved")
    assert holds(run, start_from=moved) and not holds(run, start_from=seeds[1]) and not holds(run)
    train(run, **BRIEF, start_from=moved, resume=True)
    for folder in (run, seeds[0]):
        with pytest.raises(SummlabError, match="did not start from the weights in"):
            train(folder, **BRIEF, start_from=seeds[1], resume=True)


def test_an_edited_class_is_another_system(tmp_path):
    run = train(tmp_path / "run", **BRIEF, model=own_class(tmp_path / "mine.py"))
    assert holds(run, model=own_class(tmp_path / "renamed.py"))
    edited = own_class(tmp_path / "mine.py", sign=-1)
    assert not holds(run, model=edited)
    with pytest.raises(SummlabError, match="Mine has changed since"):
        train(run, **BRIEF, model=edited, resume=True)
    assert train(tmp_path / "other", **BRIEF, model=edited).identity.shared != run.identity.shared


def test_a_class_that_keeps_a_log_resumes_but_is_not_reused(tmp_path):
    model = own_class(tmp_path / "mine.py", log="LOSSES.append(1)")
    train(tmp_path / "run", **BRIEF, model=model)
    run = train(tmp_path / "run", **BRIEF | {"steps": 3}, model=model, resume=True)
    assert run.history["step"].max() == 3 and run.identity.exact is None


def test_a_run_in_the_working_folder_wins_over_a_shipped_model(seeds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = summlab.evaluate("wiki", summlab.load_corpus("sample-wiki").test, limit=1).save("results")
    shutil.copytree(seeds[0], "wiki")
    assert summlab.load_run("wiki").folder == summlab.load("wiki").run.folder == tmp_path / "wiki"
    stored = summlab.load_results(results)
    assert stored.summary(stored.examples.at[0, "id"]).trace.attention is not None


def test_an_export_replaces_another_model_only_with_overwrite(seeds, tmp_path):
    before = seeds[0].export(tmp_path).identity
    assert seeds[0].export(tmp_path, beam=2).settings.decoding.beam == 2
    with pytest.raises(SummlabError, match="holds another model"):
        seeds[1].export(tmp_path)
    assert summlab.load_run(tmp_path).identity == before
    assert seeds[1].export(tmp_path, overwrite=True).identity.seed == 1
