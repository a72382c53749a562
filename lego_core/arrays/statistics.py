"""What every significance test here shares."""

ALPHA = 0.05
