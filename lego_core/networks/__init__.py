"""Bayesian networks on the labels."""
