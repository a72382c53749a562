"""Wording, short names, and tables as CSV and LaTeX."""
