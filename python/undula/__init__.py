"""Run the Undula wave solver, and open and draw its results."""

from undula.errors import InputError, ResultsError, RunError, RunStoppedError, RunWarning
from undula.job import Job
from undula.modes import open_modes
from undula.results import Results, open_results
from undula.running import run
from undula.sweeping import Sweep, sweep

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "Job",
    "Results",
    "ResultsError",
    "RunError",
    "RunStoppedError",
    "RunWarning",
    "Sweep",
    "open_modes",
    "open_results",
    "run",
    "sweep",
]
