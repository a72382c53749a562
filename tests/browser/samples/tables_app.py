import pandas as pd
import streamlit as st

from lego_core.ui.shared import address
from lego_core.ui.shared.display import show_table

address.restore("tables")
table = pd.DataFrame({"name": ["b", "C", "a"], "n": [1, 3, 2]})
titles = {"name": st.column_config.TextColumn("Name", width=200)}
row = show_table(table, "table", alt="Names", selectable=True, column_config=titles)
st.text(f"Selected {table['name'][row]}")
