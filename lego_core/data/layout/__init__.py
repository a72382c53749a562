"""Stage 2: where the table is in its sheet, and how several tables belong together."""
