"""Base learners: each turns one sub-problem into a model."""
