"""Folds, measures, and the statistics that compare configurations."""
