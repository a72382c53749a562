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


def test_the_example_of_descriptions_as_attributes():
    assert len(run_examples("features.md")["features"].descriptions_) == 5
