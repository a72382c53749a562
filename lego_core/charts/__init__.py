"""Values in, Plotly figures out."""
