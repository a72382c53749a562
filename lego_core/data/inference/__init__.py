"""Stage 3: what the cells mean, and which role each column has. It knows nothing of formats."""
