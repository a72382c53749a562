import io
import json

import pandas as pd
from typer.testing import CliRunner

from lego_core.cli import app
from lego_core.experiments.store import Run
from tests.experiments.small import small_dataset


def lego(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_run_resume_refuse_and_results(tmp_path):
    dataset, file, out = small_dataset(), tmp_path / "sites.csv", tmp_path / "run"
    dataset.X.join(dataset.Y).to_csv(file, index=False)
    options = [
        "--labels",
        "l0,l1,l2,l3",
        "--out",
        out,
        "--methods",
        "BR, mlknn",
        "--methods",
        "cc",
        "--folds",
        2,
    ]
    assert "18 fits and 2 searches" in lego("run", file, *options, "--estimate").stderr
    assert not out.exists()
    assert lego("run", file, *options).exit_code == 0
    assert lego("run", file, *options).exit_code == 0
    assert "seed 0, not 1" in str(lego("run", file, *options, "--seed", 1).exception)
    assert "width 10, not 3" in str(lego("run", "--out", out, "--width", 3).exception)

    file.unlink()
    (out / "dataset-1/fold-02/L_diverse_mlknn.npz").unlink()
    assert "stopped, at 17 of 18 fits" in lego("results", out).stderr
    assert lego("run", "--out", out).exit_code == 0
    printed = pd.read_csv(io.StringIO(lego("results", out, "--csv").stdout), keep_default_na=False)
    pd.testing.assert_frame_equal(printed, Run(out).measures())
    counts = pd.read_csv(io.StringIO(lego("results", out, "--by-label").stdout)).query("method == 'cc'")
    counts = counts.query("attributes == 'O' and label == 'l0'").groupby("measure")["value"].sum()
    assert counts["true_positives"] + counts["false_negatives"] == dataset.Y["l0"].sum()
    mean = printed.query("attributes == 'L' and method == 'cc' and measure == 'micro_f1'")["value"].mean()
    assert f"L diverse cc svm-rbf 2 {mean:.3f}" in " ".join(lego("results", out).stdout.split())


def test_failed_fits_are_reported_and_fail_the_command(tmp_path):
    result = lego(
        "run",
        "tidepools",
        "--out",
        tmp_path / "run",
        "--attributes",
        "s",
        "--min-coverage",
        1,
        "--max-coverage",
        1,
        "--folds",
        2,
    )
    assert result.exit_code == 1
    assert "4 of the fits failed" in result.stderr and "no description" in result.stderr


def test_mistakes_are_named_before_anything_is_written(tmp_path):
    out = tmp_path / "run"
    assert "at least one dataset" in str(lego("run", "--out", out).exception)
    assert "no preset 'slow'" in str(lego("run", "tidepools", "--out", out, "--preset", "slow").exception)
    assert "no learner 'svm'" in str(lego("run", "tidepools", "--out", out, "--learners", "svm").exception)
    assert "not a run folder" in str(lego("results", out).exception)
    assert not out.exists()


def test_scores_from_elsewhere_are_ranked(tmp_path):
    file = tmp_path / "scores.csv"
    file.write_text(
        "dataset,method,Regret\n"
        + "".join(f"d{n},{m},{n + v}.5\n" for n in range(8) for v, m in enumerate("ABC"))
    )
    guessed = lego("results", file)
    assert "Higher is taken as better for 'Regret'" in guessed.stderr and "C has the best" in guessed.stdout
    told = lego("results", file, "--lower-is-better", "regret", "--test", "wilcoxon-holm").stdout
    assert "A is significantly better than B and C" in told and "Holm" in told
    assert "no measure 'f1'" in str(lego("results", file, "--measure", "f1").exception)


def test_the_command_of_a_version_1_run_resumes_it_though_the_defaults_have_changed(tmp_path):
    command = ["run", "cafe", "--out", tmp_path, "--folds", 2, "--attributes", "O"]
    assert lego(*command, "--quality", "weed", "--selectors", "random", "--methods", "br").exit_code == 0
    record = json.loads((tmp_path / "run.json").read_text()) | {"version": 1}
    for name in ("repeats", "cutoff", "own"):
        del record["spec"][name]
    (tmp_path / "run.json").write_text(json.dumps(record))
    (tmp_path / "dataset-1/fold-02/O_br_svm-rbf.npz").unlink()
    assert lego(*command).exit_code == 0 and Run(tmp_path).status().done == 2


def test_naming_a_learner_leaves_the_blend_out(tmp_path):
    command = ["run", "cafe", "--out", tmp_path, "--estimate"]
    assert lego(*command).stderr.startswith("30 fits")
    assert lego(*command, "--learners", "tree").stderr.startswith("15 fits")


def test_one_label_runs_the_original_attributes_alone_and_says_why(tmp_path):
    dataset, file = small_dataset(), tmp_path / "sites.csv"
    dataset.X.join(dataset.Y["l0"]).to_csv(file, index=False)
    for _ in range(2):
        result = lego("run", file, "--labels", "l0", "--out", tmp_path / "run", "--folds", 2)
        assert result.exit_code == 0 and "With one label" in result.stderr
    assert set(Run(tmp_path / "run").measures()["attributes"]) == {"O"}
