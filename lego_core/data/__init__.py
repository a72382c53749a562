"""Datasets, and the files and catalogues that they come from."""
