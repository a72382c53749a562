"""Lesson 6: four ways to predict."""

import pandas as pd
import streamlit as st

from lego_core.charts.lessons import curve_figure, standings_figure, with_point
from lego_core.evaluation.measures import MEASURES
from lego_core.lessons import votes
from lego_core.ui.learn.stage import Stage, Step
from lego_core.ui.shared.datasets import cached_dataset
from lego_core.ui.shared.text import plain

FIRST_ROW = 15  # one on which the methods disagree
_MEASURES = ("subset_accuracy", "micro_f1", "micro_precision", "micro_recall")
_SHOWN_SETS, _HEIGHT = 6, 360


@st.cache_resource(show_spinner="Training the classifiers…")
def _panel() -> votes.FittedMethods:
    return votes.FittedMethods.fit(cached_dataset("bicycles"))


@st.cache_resource(show_spinner=False)
def _sweep() -> pd.DataFrame:
    return _panel().threshold_sweep()


def _choose_row(stage: Stage, method: str) -> int:
    X = _panel().X
    row = stage.count("Bicycle", 1, len(X), FIRST_ROW, "bicycle") - 1
    values = X.iloc[row].map(lambda v: v if isinstance(v, str) else "missing" if pd.isna(v) else f"{v:g}")
    stage.controls.markdown("; ".join(f"{plain(name)} **{plain(value)}**" for name, value in values.items()))
    right = _panel().exactly_right(method)
    st.caption(f"Of all {len(X)} unseen bicycles, this method gets {right:.0%} exactly right.")
    return row


def _show_probabilities(stage: Stage, chances: pd.Series, asked: int) -> None:
    """A bar for each label whose model is among the first `asked`."""
    shown = chances.where([place < asked for place in range(len(chances))], 0)
    texts = [f"{chance:.0%}, so {'yes' if chance > 0.5 else 'no'}" for chance in chances[:asked]]
    texts += [""] * (len(chances) - asked)
    figure = standings_figure(shown, list(shown > 0.5), texts, "Probability of the fault", 1, 0.5)
    stage.chart(figure, "probabilities", "Each label's probability, against the line at one half", _HEIGHT)


def _show_relevance(stage: Stage) -> str:
    row = _choose_row(stage, "br")
    chances = _panel().probabilities("br", row)
    _show_probabilities(stage, chances, len(chances))
    return _panel().verdict("br", row)


def _show_chain(stage: Stage) -> str:
    row, panel = _choose_row(stage, "cc"), _panel()
    chain = panel.probabilities("cc", row)
    asked = stage.count("Models asked", 1, len(chain), 1, "links")
    _show_probabilities(stage, chain, asked)
    finding = votes.chain_finding(chain, panel.probabilities("br", row), asked)
    return f"{finding} {panel.verdict('cc', row)}" if asked == len(chain) else finding


def _show_powerset(stage: Stage) -> str:
    row, panel = _choose_row(stage, "lp"), _panel()
    sets = panel.label_sets(row)
    best = sets.head(_SHOWN_SETS)
    texts, chosen = [f"{chance:.0%}" for chance in best], list(best.index == best.index[0])
    figure = standings_figure(best, chosen, texts, "Probability of the whole set", 1, None)
    stage.chart(figure, "label-sets", "The likeliest label sets", _HEIGHT)
    known = f"The model knows {len(sets)} of the {2 ** panel.Y.shape[1]} possible sets."
    return f"{panel.verdict('lp', row)} {known}"


def _show_ranking(stage: Stage) -> str:
    row, panel = _choose_row(stage, "clr"), _panel()
    ballots, labels = panel.ballots(row), list(panel.Y.columns)
    cast = ballots[: stage.slide("Votes cast", 1, len(ballots), len(labels), "votes")]
    tally = votes.tally(cast, labels)
    bar = tally[votes.VIRTUAL]
    chosen = list((tally >= bar) & (tally.index != votes.VIRTUAL))
    figure = standings_figure(tally, chosen, list(map(str, tally)), "Votes", len(labels), bar)
    stage.chart(figure, "tally", "The votes so far, against those of the virtual label", _HEIGHT)
    finding = f"Vote {len(cast)} of {len(ballots)}: {cast[-1].question}? Winner: **{cast[-1].winner}**."
    return f"{finding} {panel.verdict('clr', row)}" if len(cast) == len(ballots) else finding


def _show_threshold(stage: Stage) -> str:
    threshold = stage.slide("Threshold", 0, 100, 20, "threshold", step=5, format="%d%%")
    measure = stage.pick("Measure", {name: MEASURES[name].title for name in _MEASURES}, "judged")
    sweep, title = _sweep(), MEASURES[measure].title
    two_stage, at = sweep.drop(["BR", "CLR"]), threshold - threshold % 5
    figure = curve_figure(two_stage["queries"], two_stage[measure], at, ("Models asked for each row", title))
    for method in ("BR", "CLR"):
        with_point(figure, sweep["queries"][method], sweep[measure][method], method)
    stage.chart(figure, "threshold", f"{title} against the models asked, at each threshold")
    return votes.threshold_finding(sweep, at, measure)


STEPS = (
    Step(
        "Binary relevance (BR)",
        "Which faults does this bicycle have? One logistic model for each fault answers alone.",
        "A worn chain makes the gears skip. Can these models make use of that?",
        _show_relevance,
    ),
    Step(
        "Classifier chain (CC)",
        "The models answer in turn, and each is told the answers before it.",
        "What happens further down when an early model is wrong?",
        _show_chain,
    ),
    Step(
        "Label powerset (LP)",
        "Each set of faults seen in training is one class, and one model picks among them.",
        "How many classes could there be with 20 labels? How many rows would each get?",
        _show_powerset,
    ),
    Step(
        "Calibrated label ranking (CLR)",
        "Each fault meets a virtual label, then every other fault. It needs as many votes as that label.",
        "Can a fault whose own model said no still be predicted?",
        _show_ranking,
    ),
    Step(
        "Two-stage voting",
        "A pair's model is asked only if both faults pass a threshold. If just one does, it wins unasked.",
        "How many models can we skip before the predictions get worse?",
        _show_threshold,
    ),
)
