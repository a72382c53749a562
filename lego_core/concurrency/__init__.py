"""Threads, and how work tells its progress."""
