"""The evidence that a link differs between rows: what the odds measure and the noise test add up."""
