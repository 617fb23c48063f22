"""The error that this package raises for bad input."""


class ResultsError(Exception):
    """A file of Undula's is missing, damaged, or not what it should be."""
