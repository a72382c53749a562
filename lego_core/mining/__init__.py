"""Exceptional Model Mining: descriptions, their quality, and the search for the best."""
