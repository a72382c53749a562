"""The examples in the manual run as printed."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


def run_examples(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.S | re.M)
    names = {}
    for number, block in enumerate(blocks, 1):
        exec(compile(block, f"{page}, example {number}", "exec"), names)
    return names


@pytest.mark.filterwarnings("error::UserWarning")  # how scikit-learn reports a fit or a score that failed
def test_the_librarys_examples_do_what_their_comments_say():
    names = run_examples("library.md")
    assert names["rows"].sum() == names["best"].rows
    assert names["predicted"].shape == names["Y_test"].shape
    assert ((names["scores"] > 0.5) == names["predicted"]).all()
    assert (names["search"].cv_results_["mean_test_score"] > 0).all()


def test_the_readmes_example_prints_what_it_shows(capsys):
    run_examples("../README.md")
    shown = re.search(r"```\n\n```\n(.*?)```", (DOCS.parent / "README.md").read_text("utf-8"), re.S)[1]
    assert capsys.readouterr().out.split() == shown.split()


def test_the_example_of_descriptions_as_attributes():
    assert len(run_examples("features.md")["features"].descriptions_) == 5


def test_the_examples_that_write_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run_examples("experiments.md")["run"].status().state == "finished"
    (tmp_path / "first").rename("my-run")
    assert run_examples("results.md")["figure"].data
    assert len(run_examples("models.md")["model"].labels) == 8
    assert run_examples("inspecting.md")["shallow"].attributes == ("depth (cm)",)
    run_examples("publishing.md")
    assert (tmp_path / "report.html").stat().st_size
    assert "descriptions" in capsys.readouterr().out


def test_links_between_the_pages_lead_somewhere():
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
