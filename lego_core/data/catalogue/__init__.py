"""Datasets that open by name: built-in sets, benchmarks and the user's library."""
