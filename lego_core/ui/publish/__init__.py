"""The Publish page."""
