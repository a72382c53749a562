"""The parts of the Inspect page: the choice of a description, and one module for each kind of question."""
