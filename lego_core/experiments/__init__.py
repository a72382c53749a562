"""Cross-validated comparisons, each kept in a folder that describes itself and can be resumed."""
