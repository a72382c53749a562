"""The workspace, its versioned records and guarded archives."""
