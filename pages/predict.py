import streamlit as st

from lego_core.ui.predict.model import choose_model
from lego_core.ui.predict.predictions import show_predictions
from lego_core.ui.predict.rows import choose_rows

st.title("Predict", anchor=False)
st.caption(
    "Apply a trained model to new rows: their labels, the scores, and the descriptions that they meet."
)

path = choose_model()
show_predictions(choose_rows(path))
