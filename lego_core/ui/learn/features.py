"""Lesson 5: from descriptions to features."""

import streamlit as st

from lego_core.charts.lessons import decision_figure, grouped_bars, with_band
from lego_core.estimators import attribute_set
from lego_core.evaluation.factors import title_of
from lego_core.lessons import features, leakage
from lego_core.mining.description import Description
from lego_core.selection import ATTRIBUTE_SETS
from lego_core.text.phrases import counted
from lego_core.ui.learn.stage import Stage, Step
from lego_core.ui.shared.text import plain

ROWS = (60, 120, 240, 480)
_TRAINING = features.greenhouses(0, features.TRAINING_ROWS)
_SETS = {name: f"{name}: {title.lower()}" for name, title in ATTRIBUTE_SETS.items()}
_SELECTORS = dict(zip(features.SELECTORS, ("at random", "by χ² with a label"), strict=True))
_SHOWN_ROWS, _SHOWN_DESCRIPTIONS, _MOST_DESCRIPTIONS = 8, 3, 40


@st.cache_resource(max_entries=64, show_spinner=False)
def _descriptions(selector: str, size: int) -> list[Description]:
    return features.chosen_descriptions(_TRAINING, selector, size)


@st.cache_resource(max_entries=64, show_spinner=False)
def _fits(selector: str, size: int) -> dict[tuple[str, str], features.Fit]:
    return features.fit_all(_TRAINING, _descriptions(selector, size))


@st.cache_resource(show_spinner="Cross-validating…")
def _leak(rows: int) -> leakage.Leak:
    return leakage.measure_leak(rows)


def _show_table(stage: Stage) -> str:
    attributes = stage.choose("Attribute set", _SETS, "columns")
    descriptions = _descriptions("random", _SHOWN_DESCRIPTIONS)
    # Two rows for each combination of zeros and ones, so that every column has something to show.
    described = attribute_set(_TRAINING.X, descriptions, "S")
    rows = described.groupby(list(described)).head(2).index[:_SHOWN_ROWS]
    table = attribute_set(_TRAINING.X.loc[rows], descriptions, attributes)
    shown = table.map("{:g}".format).rename(columns=lambda name: plain(name.strip("[]")))
    labels = _TRAINING.Y.loc[rows]
    shown["Labels to predict"] = [", ".join(labels.columns[row == 1]) or "none" for row in labels.to_numpy()]
    st.table(shown, hide_index=True, alt=f"Some rows under attribute set {attributes}")
    what = {
        "O": "the attributes as they were measured",
        "S": "one for each description, with a 1 where the row meets it",
        "L": "the original attributes and the descriptions, side by side",
    }
    return f"**{attributes} has {counted(table.shape[1], 'column')}:** {what[attributes]}."


def _show_models(stage: Stage) -> str:
    attributes = stage.choose("Attribute set", _SETS, "set")
    selector, size = features.SELECTORS[0], _MOST_DESCRIPTIONS
    if attributes != "O":
        selector = stage.choose("Descriptions are picked", _SELECTORS, "picked")
        size = stage.slide("Descriptions", 2, size, size, "descriptions", step=2)
    fits = _fits(selector, size)
    for place, learner in zip(st.columns(2), features.COMPARED, strict=True):
        with place.container(gap=None):
            fit, title = fits[learner, attributes], title_of("learner", learner)
            st.markdown(f"**{title}: {fit.accuracy:.1%} right**")
            alt = f"Where the {title.lower()} predicts mould"
            stage.chart(decision_figure(fit.mould, features.MUGGY), f"map-{learner}", alt, height=350)
    return features.finding(fits, attributes)


def _show_leak(stage: Stage) -> str:
    selector = stage.choose("Descriptions are picked", _SELECTORS, "leaking")
    leak = _leak(stage.choose("Rows", ROWS, "rows", default="120", width="stretch"))
    accuracy = leak.accuracy.loc[[selector]].rename(index=lambda name: f"Picked {_SELECTORS[name]}")
    figure = with_band(grouped_bars(accuracy, "Reported accuracy", 1), leak.luck, "what guessing reaches")
    alt = "Cross-validated accuracy with the mining inside the folds and outside them"
    stage.chart(figure.update_yaxes(range=[0, 0.75]), "leak", alt)
    return leakage.finding(leak, selector)


STEPS = (
    Step(
        "O, S and L",
        "Each row is a greenhouse. A mined description becomes a new attribute: does the row meet it or not?",
        "Does L hold any information that O does not? Then how could it help?",
        _show_table,
    ),
    Step(
        "Lines and trees",
        "Mould thrives in the dashed corner. Colour is where a model predicts it; scores are on new rows.",
        "Which model has more to gain from descriptions, and why?",
        _show_models,
    ),
    Step(
        "Mining outside the fold",
        f"Here the labels are coin tosses. Attribute set S, a linear SVM, {leakage.FOLDS} folds, "
        f"averaged over {leakage.TABLES} such tables.",
        "Mining once on all rows saves time. What does it do to the score? And if the labels also pick?",
        _show_leak,
    ),
)
