"""The Learn page: a frame, and one module for each lesson with its `STEPS`."""
