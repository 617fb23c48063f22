"""Open and draw the results of the Undula wave solver."""

from undula.errors import ResultsError
from undula.results import Results, open_results

__all__ = ["Results", "ResultsError", "open_results"]
