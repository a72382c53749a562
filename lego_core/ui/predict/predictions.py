"""The predictions: all rows, and one in full."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from lego_core.text.names import without_stem
from lego_core.text.phrases import counted
from lego_core.ui.shared.display import show_table
from lego_core.ui.shared.reading import show_notices

if TYPE_CHECKING:
    from lego_core.prediction import Predictions

_MOST_CELLS_SHOWN = 200_000


def show_predictions(found: Predictions) -> None:
    show_notices(found.notices)
    st.subheader("Predictions", anchor=False)
    table = found.table
    most = max(_MOST_CELLS_SHOWN // table.shape[1], 10)
    st.caption(
        f"{counted(len(table), 'row')}"
        + (f"; the first {most:,} are shown, and the downloads hold all" if len(table) > most else "")
        + ". A label is predicted where its score is above 0.5. "
        + (
            "Scores rank the labels; they are not probabilities."
            if found.probabilities.empty
            else "The score is the probability, rescaled so that the model's cut-off lies at 0.5."
        )
        + " Select a row to see it in full."
    )
    row = show_table(
        table,
        "predictions",
        alt="Each row's predicted labels, scores and descriptions",
        most_rows=most,
        column_config={
            f"{kind}: {label}": st.column_config.NumberColumn(f"{kind}: {name}", format=digits)
            for label, name in without_stem(found.labels.columns).items()
            for kind, digits in (("predicted", "%d"), ("score", "%.3f"), ("probability", "%.3f"))
        },
        placeholder="",
        selectable=True,
        download=table,
    )
    _show_row(found, row)


def _show_row(found: Predictions, row: int) -> None:
    st.subheader(f"Row {found.numbers[row]:,}", anchor=False)
    left, right = st.columns(2)
    scores = pd.DataFrame(
        {
            "Label": list(without_stem(found.labels.columns).values()),
            "Predicted": found.labels.iloc[row].map({0: "No", 1: "Yes"}).to_numpy(),
            "Score": found.scores.iloc[row].to_numpy(),
        }
    )
    if not found.probabilities.empty:
        scores["Probability"] = found.probabilities.iloc[row].to_numpy()
    with left:
        bars = {
            "Score": st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.3f"),
            "Probability": st.column_config.NumberColumn(format="%.3f"),
        }
        show_table(
            scores.sort_values("Score", ascending=False),
            "row-scores",
            alt="This row's scores",
            column_config=bars,
        )
    with right:
        met = found.met.columns[found.met.iloc[row].to_numpy(bool)]
        if len(met):
            heading = f"Meets {len(met):,} of {counted(found.met.shape[1], 'description')}"
            show_table(
                pd.DataFrame({heading: met}), "row-descriptions", alt="The descriptions that this row meets"
            )
        else:
            st.caption(
                "This row meets none of the descriptions."
                if found.met.shape[1]
                else "The model uses no descriptions."
            )
