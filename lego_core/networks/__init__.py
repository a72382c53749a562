"""Bayesian networks on the labels."""

MAX_SPANNED = 64  # labels in a network: a set of them is one 64-bit mask
