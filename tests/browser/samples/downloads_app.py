"""Two charts and a table, shown as every page shows them."""

import pandas as pd

from lego_core.charts.style import new_figure
from lego_core.ui.shared.display import show_chart, show_table

show_chart(new_figure(200).add_bar(x=["first", "chart"], y=[1, 2]), "bars", alt="Bars")
points = new_figure(240, xaxis_title="Coverage", showlegend=True)
points.add_scatter(x=[1, 2, 3], y=[3, 1, 2], mode="markers", name="Points").add_annotation(text="Note")
show_chart(points, 'points/"2"', alt="Points")
show_table(pd.DataFrame({"Rule": ["=1+1", "a_b ≤ 5%"], "Share": [0.5, -0.25]}), "rules", alt="Rules")
