import streamlit as st

from lego_core.ui.predict.predicting import choose_model, choose_rows, show_predictions

st.title("Predict", anchor=False)
st.caption(
    "Apply a trained model to new rows: their labels, the scores, and the descriptions that they meet."
)

path = choose_model()
show_predictions(choose_rows(path))
