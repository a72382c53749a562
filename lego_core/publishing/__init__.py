"""What leaves the workspace: reports, and analyses as one file."""
