"""Array routines and constants that several layers share."""
