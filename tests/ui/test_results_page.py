"""Every tab of the Results page, on runs that lack something."""

from dataclasses import replace

import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from streamlit.testing.v1 import AppTest

from lego_core import MiningSettings, read_scores
from lego_core.data.catalogue import library
from lego_core.experiments import catalogue
from lego_core.experiments.runner import execute
from lego_core.experiments.spec import ExperimentSpec
from lego_core.experiments.store import Run
from tests.experiments.small import ROOT, small_dataset

TABS = ["Effect of the descriptions", "Ranks", "Rank tables", "Measures", "Labels", "Cost", "Make a model"]
SPEC = ExperimentSpec(MiningSettings(width=2, bins=3), learners=("tree",), folds=3)
DATA = small_dataset()


def make_run(datasets=(DATA,), **changes):
    run = Run.create(catalogue.runs_folder() / "run", replace(SPEC, **changes), datasets)
    execute(run, jobs=1)
    return run


def open_tab(tab, **address):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=90).switch_page("pages/results.py")
    app.session_state["address"] = {
        "results.tab": tab
    } | address  # the shell, which restores it, does not run here
    app.run()
    assert not app.exception and not app.error
    assert next((each for each in app.tabs if each.label == tab), app.tabs[0]).children
    return app


def text_of(app):
    return " ".join(part.value for part in [*app.markdown, *app.caption, *app.info]).replace("\\", "")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"split": "given", "attributes": ("O", "S")}, "a single fold gives no measure"),
        ({"attributes": ("O",), "methods": ("mlknn",)}, "none with descriptions"),
        ({"attributes": ("S", "L"), "selectors": ("random", "diverse")}, "none on the original attributes"),
        (
            {"datasets": [replace(DATA, Y=DATA.Y.iloc[:, :1])], "methods": ("br", "tsvm")},
            "found no description on planted",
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
    ranks = text_of(open_tab("Ranks", **{"results.split": "dataset"}))
    assert "best mean rank" in ranks and "No case has a value" in ranks


def test_an_undefined_measure_is_called_so():
    make_run([replace(DATA, Y=DATA.Y.iloc[:, [0, 0]].set_axis(["a", "b"], axis=1))], methods=("clr",))
    for tab in TABS:
        assert "ranking loss is undefined" in text_of(open_tab(tab, **{"results.measure": "Ranking loss"}))


@pytest.mark.parametrize(("example", "timed"), [("thesis", True), ("selectors", False)])
def test_the_cost_tab_says_when_an_example_has_no_times(example, timed):
    text = text_of(open_tab("Cost", run=f"example-{example}"))
    assert ("Seconds for one fold" in text, "holds no times" in text) == (timed, not timed)


def test_without_runs_the_page_opens_the_thesis():
    assert open_tab("Ranks").selectbox("chosen_run").value == "example-thesis"


def test_labels_of_an_unfinished_run_compare_the_same_folds():
    run = make_run(attributes=("O", "L"))
    (run.folder / "dataset-1/fold-02/L_random_br_tree.npz").unlink()
    app = open_tab("Labels")
    counted = app.dataframe[0].value.groupby("Attribute set")["Rows"].sum()
    assert set(counted) == {DATA.Y[~run.tested("planted", 2)].to_numpy().sum()}
    assert "2 of 3 folds" in app.get("plotly_chart")[0].proto.spec


def test_a_users_estimator_is_on_every_tab_but_is_not_offered_as_a_model():
    make_run(methods=["br", ("my kNN", KNeighborsClassifier())], attributes=("O", "L"))
    for tab in TABS:
        app = open_tab(tab, **{"results.compare": "method"})
        assert "KNeighborsClassifier()" in text_of(app)
    offered = app.selectbox("run.model").options
    assert offered[0].startswith("Blend, the default") and len(offered) == 3 and "kNN" not in str(offered)


def test_scores_from_elsewhere_are_ranked_in_the_direction_that_the_user_gives():
    table = pd.DataFrame({"dataset": list("abcdefgh"), "Mine": range(1, 9), "Theirs": range(8)})
    reference = catalogue.keep_scores(read_scores(table))
    for tab in ("Ranks", "Rank tables", "Measures"):
        app = open_tab(tab, run=reference)
        assert "Mine is significantly better" in text_of(app)
    assert len(app.tabs) == 3
    app.multiselect("run.lower-is-better").select("Score").run()
    assert "Theirs is significantly better" in text_of(app)


def test_a_run_knows_that_the_name_of_its_data_now_means_other_data():
    reference = library.store(DATA)
    make_run(attributes=("O",))
    assert "other data" not in text_of(open_tab("Measures"))
    library.remove(reference)
    library.store(small_dataset(seed=1))
    assert "lists as planted is other data" in text_of(open_tab("Measures"))
