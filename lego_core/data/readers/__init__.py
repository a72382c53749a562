"""Stage 1: bytes to columns of cells. Readers infer nothing about types or labels."""
