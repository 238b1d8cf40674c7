"""Many systems and seeds in one table: its statistics, its text, and the command."""

import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from summlab import SummlabError, compare, evaluate
from summlab.cli import app
from summlab.scoring.seeds import Estimate, holm

WORDS = [f"w{n}" for n in range(10)]
DATA = pd.DataFrame(
    {"article": [f"Story {n}: {' '.join(WORDS)}." for n in range(40)], "summary": " ".join(WORDS)}
)


def system(share, seed, **options):
    """It recalls each of the ten words with this chance."""
    chance = np.random.default_rng(seed)
    outputs = [
        " ".join(word if chance.random() < share else "no" for word in WORDS) for _ in range(len(DATA))
    ]
    return evaluate(outputs, DATA, **options)


@pytest.fixture(scope="module")
def systems():
    return {"weak": [system(0.3, n) for n in range(3)], "strong": [system(0.8, n + 3) for n in range(3)]}


def test_with_one_seed_each_it_is_a_paired_t_test():
    a, b = np.random.default_rng(0).normal(size=(2, 30, 1))
    found, test = Estimate.of(a, b), stats.ttest_rel(a[:, 0], b[:, 0])
    assert found.p == pytest.approx(test.pvalue)
    assert found.mean + found.margin() == pytest.approx(test.confidence_interval().high)


def test_where_only_seeds_vary_it_is_welchs():
    a, b = np.array([40.0, 40.5, 41.3]), np.array([38.1, 38.2, 38.6, 38.0])
    found = Estimate.of(np.tile(a, (9, 1)), np.tile(b, (9, 1)))
    assert found.p == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue)


def test_holm_on_a_worked_example():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


@pytest.mark.slow
@pytest.mark.parametrize("spreads", [(0, 0, 0), (0.3, 0.3, 0.3), (2, 2, 2), (None, 0.4, 2), (0.1, 1, 0.1)])
def test_equal_systems_are_called_different_at_most_one_time_in_twenty(spreads):
    """Three systems of three seeds, or with None a baseline; each has articles that suit it; two metrics."""
    random, alarms, trials = np.random.default_rng(0), 0, 1_000
    for _ in range(trials):
        gaps = []
        for _ in range(2):
            first, *others = (
                random.normal(0, 4, (200, 1))
                + (0 if spread is None else random.normal(0, spread, 3) + random.normal(0, 5, (200, 3)))
                for spread in spreads
            )
            gaps += [Estimate.of(other, first) for other in others]
        alarms += any(abs(gap.mean) > gap.margin(0.05 / len(gaps)) for gap in gaps)  # Holm's first step
    assert alarms / trials <= 0.05


def test_the_table_has_each_runs_own_scores_and_finds_a_real_difference(systems):
    table = compare(systems | {"weak again": [system(0.3, n + 6) for n in range(3)]})
    own = [each.scores.at["rouge1", "f1"] for each in systems["strong"]]
    assert table.scores.loc[("strong", "rouge1"), ["runs", "mean", "sd"]].tolist() == pytest.approx(
        [3, np.mean(own), np.std(own, ddof=1)]
    )
    assert table.differences.groupby("system")["different"].sum().to_dict() == {"strong": 4, "weak again": 0}
    assert "Holm's correction for 8 comparisons" in repr(table) and "left out" not in repr(table)
    assert len(table.plot().axes) == 4


def test_one_seed_is_never_called_different_and_the_table_says_why(systems):
    table = compare({name: runs[0] for name, runs in systems.items()}, against="strong")
    assert not table.differences["different"].any() and table.differences["runs_differ"].all()
    assert "With one run of weak, strong, the variance between seeds is left out" in table.to_markdown()
    assert "seeds is left out" in repr(compare(*systems["weak"][:2]))
    baselines = compare({name: evaluate(name, DATA) for name in ("first-4", "first-9")})
    assert baselines.differences["different"].all() and "left out" not in repr(baselines)


def test_every_shared_metric_is_there_and_may_have_gaps(caplog):
    def length(article, output):
        return None if "Story 7" in article else len(output)

    runs = [system(0.5, n, metrics=[length]) for n in range(4)]
    table = compare({"a": runs[:2], "b": runs[2:]})
    assert table.scores.at[("a", "length"), "mean"] == pytest.approx(
        np.mean([r.scores.at["length", "mean"] for r in runs[:2]])
    )
    assert "left out: length of a lacks 1, length of b lacks 1" in repr(table)
    unlike = {"a": runs[:2], "b": system(0.5, 9)}
    assert (
        "length" not in compare(unlike).scores.index.unique("metric") and "Leaving out length" in caplog.text
    )
    with pytest.raises(SummlabError, match="Not all results measured length"):
        compare(unlike, metrics="length")


def test_only_the_metrics_asked_for_are_shown_and_corrected_for():
    a, b = system(0.5, 0), system(0.55, 1)
    whole, one = compare({"a": a, "b": b}), compare({"a": a, "b": b}, metrics=["rouge2"])
    p = stats.ttest_rel(a.examples["rouge2_f1"], b.examples["rouge2_f1"]).pvalue
    assert one.differences["p"].tolist() == pytest.approx([p])
    assert whole.differences.at[("b", "rouge2"), "p"] > 1.5 * p
    assert whole.to_latex(metrics="rouge2") == one.to_latex() and "rouge1" not in one.to_latex()
    assert whole.to_markdown(["rouge2"]) == one.to_markdown()
    assert [ax.get_title() for ax in whole.plot(["rougeL", "rouge1"]).axes] == ["rougeL", "rouge1"]
    assert list(compare(a, b, metrics="rouge2").scores.index) == ["rouge2"]
    with pytest.raises(SummlabError, match="did you mean 'rouge2'"):
        whole.to_latex("ruoge2")


def test_one_run_given_twice_is_one_run(systems):
    table = compare({"weak": [system(0.3, 0), system(0.3, 0, metrics=len)], "strong": systems["strong"]})
    assert table.scores.at[("weak", "rouge1"), "runs"] == 1
    assert table.differences["runs_differ"].all() and not table.differences["different"].any()


def test_articles_are_dropped_only_when_that_is_asked_for(systems):
    whole, part = systems["weak"][0], evaluate("lead-1", DATA, limit=30)
    for given in (whole, part), ({"a": whole, "b": part},):
        with pytest.raises(SummlabError, match=r"share 30 of 40.*shared_only"):
            compare(*given)
    mean = pytest.approx(whole.examples["rouge1_f1"][:30].mean())
    assert compare(whole, part, shared_only=True).scores.at["rouge1", "a"] == mean
    assert compare({"a": whole, "b": part}, shared_only=True).scores.at[("a", "rouge1"), "mean"] == mean


def test_under_a_byte_limit_the_measure_is_recall():
    short, long = (evaluate([" ".join(WORDS[:size])] * len(DATA), DATA, max_bytes=75) for size in (2, 6))
    assert compare(long, short).scores.at["rouge1", "difference"] == pytest.approx(40)
    assert compare({"a": short, "b": long}).differences.at[("b", "rouge1"), "difference"] == pytest.approx(40)
    assert compare(long, short, measure="precision").scores.at["rouge1", "difference"] == 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_the_latex_compiles_whatever_the_names(systems, tmp_path):
    names = ["β ≥ 0.5 → Łódź", "naïve “café” – Straße", "[x] *_&%$#{}~^\\<|>"]
    table = compare(dict(zip(names, [systems["weak"], systems["strong"], systems["weak"][0]], strict=True)))
    opening = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{opening}{table.to_latex()}\\end{{document}}", "utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, input=b"", capture_output=True
    )
    assert done.returncode == 0, done.stdout


def test_names_stay_text_in_latex_markdown_and_html(systems):
    table = compare({"a_b & 5% <i>|": systems["weak"], "[x] \\input{y}": systems["strong"]})
    latex, markdown = table.to_latex(), table.to_markdown()
    assert r"a\_b \& 5\% {\ensuremath{<}}i" in latex and r"\input" not in latex and latex.isascii()
    assert [latex.count(rule) for rule in (r"\toprule", r"\midrule", r"\bottomrule")] == [2, 2, 2]
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()[:4]} == {7}
    assert f"{table.scores['mean'].iloc[0]:.2f} ± " in markdown and "<i>" not in table._repr_html_()
    assert "rouge1" in systems["weak"][0].scores.to_markdown()


def test_what_cannot_be_compared_is_refused(systems):
    first = systems["weak"][0]
    other_texts = evaluate("lead-1", DATA.assign(article=DATA["article"] + " More."))
    wrong = {
        "another article": [{"a": first, "b": other_texts}],
        "no results": [{"a": []}],
        "max_bytes": [{"a": first, "b": system(0.3, 0, max_bytes=9)}],
        "two results, or one mapping": [{}, first],
    }
    for message, cases in wrong.items():
        for case in cases:
            with pytest.raises(SummlabError, match=message):
                compare(case)


def command(*arguments):
    return CliRunner().invoke(app, ["compare", *arguments], catch_exceptions=False).stdout


def test_the_command_takes_named_folders(systems, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, runs in systems.items():
        for seed, results in enumerate(runs):
            results.save(tmp_path / name / str(seed))
    folders = ["weak=weak", *(f"strong=strong/{seed}" for seed in range(3))]
    assert command(*folders, "--latex", "--metric", "rouge2") == compare(systems).to_latex("rouge2")
    found = json.loads(command(*folders, "--json", "--against", "strong"))
    assert found["differences"][0]["system"] == "weak" and found["differences"][0]["high"] < 0


def test_a_row_is_named_by_its_folder_and_not_by_a_prompt(tmp_path):
    for seed, folder in enumerate(["brief", "long"]):
        system(0.5, seed, name=f"chat, prompt=Be {folder}. {{article}}").save(tmp_path / folder)
    system(0.5, 2, name="mine").save(tmp_path / "other")
    scores = json.loads(command(str(tmp_path), "--json"))["scores"]
    assert list(dict.fromkeys(row["system"] for row in scores)) == ["brief", "long", "mine"]
