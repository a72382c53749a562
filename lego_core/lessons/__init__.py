"""What the lessons compute, and their findings in words. Each stands on the real core."""
