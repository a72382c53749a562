"""Every tab of the Results page, on runs that lack something."""

from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from lego_core import MiningSettings
from lego_core.experiments import catalogue
from lego_core.experiments.runner import execute
from lego_core.experiments.spec import ExperimentSpec
from lego_core.experiments.store import Run
from tests.experiments.small import ROOT, small_dataset

TABS = ["Effect of the descriptions", "Measures", "Ranks", "Rank tables", "Labels", "Cost", "Make a model"]
SPEC = ExperimentSpec(MiningSettings(width=2, bins=3), learners=("tree",), folds=3)
DATA = small_dataset()


def make_run(datasets=(DATA,), **changes):
    run = Run.create(catalogue.runs_folder() / "run", replace(SPEC, **changes), datasets)
    execute(run, jobs=1)
    return run


def open_tab(tab, **address):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=90).switch_page("pages/results.py")
    app.query_params.update(view=tab, **address)
    app.session_state["address"] = address  # the shell, which restores it, does not run here
    app.run()
    assert not app.exception and not app.error
    assert len(app.tabs[TABS.index(tab)].children) > 0
    return app


def text_of(app):
    return " ".join(part.value for part in [*app.markdown, *app.caption, *app.info]).replace("\\", "")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"split": "given"}, "a single fold gives no measure"),
        ({"attributes": ("O",), "methods": ("mlknn",)}, "none with descriptions"),
        ({"attributes": ("S", "L"), "selectors": ("random", "diverse")}, "none on the original attributes"),
        (
            {"datasets": [replace(DATA, Y=DATA.Y.iloc[:, :1])], "methods": ("br", "tsvm")},
            "none with descriptions",
        ),
    ],
    ids=["one fold", "only O", "no O", "one label"],
)
def test_every_tab_copes_with_a_thin_run(changes, words):
    make_run(**changes)
    for tab in TABS:
        assert words in text_of(open_tab(tab))


def test_every_tab_copes_with_holes():
    run = make_run([DATA, small_dataset(1, "other")], methods=("clr", "mlknn"))
    for pattern in ("dataset-2/*/[OS]_*.npz", "dataset-1/fold-02/L_*clr*.npz", "dataset-1/*/S_*mlknn.npz"):
        for path in run.folder.glob(pattern):
            path.unlink()
    for tab in TABS:
        assert "leaves out" in text_of(open_tab(tab))
    ranks = text_of(open_tab("Ranks", compare="Attribute set", split="Dataset"))
    assert "best mean rank" in ranks and "No case has a value" in ranks


def test_an_undefined_measure_is_called_so():
    make_run([replace(DATA, Y=DATA.Y.iloc[:, [0, 0]].set_axis(["a", "b"], axis=1))], methods=("clr",))
    for tab in TABS:
        assert "ranking loss is undefined" in text_of(open_tab(tab, measure="Ranking loss"))


@pytest.mark.parametrize(("example", "timed"), [("thesis", True), ("selectors", False)])
def test_the_cost_tab_says_when_an_example_has_no_times(example, timed):
    text = text_of(open_tab("Cost", run=f"example-{example}"))
    assert ("Seconds for one fold" in text, "holds no times" in text) == (timed, not timed)


def test_without_runs_the_page_opens_the_thesis():
    assert open_tab("Ranks").selectbox("chosen_run").value == "example-thesis"
