"""Shoal simulates tsunamis, storm surges and coastal floods. docs/python.md is this package's manual."""

from ._arrays import raster
from ._callbacks import Callback, Step, callback
from ._commands import check, ensemble, run
from ._fields import Grid
from ._library import version
from ._model import Model
from .bmi import Bmi
from .errors import BadInput, Error, FolderTaken, Interrupted, NoResults, RunWarning, Stopped
from .results import Ensemble, Run, open

__all__ = [
    "BadInput",
    "Bmi",
    "Callback",
    "Ensemble",
    "Error",
    "FolderTaken",
    "Grid",
    "Interrupted",
    "Model",
    "NoResults",
    "Run",
    "RunWarning",
    "Step",
    "Stopped",
    "callback",
    "check",
    "ensemble",
    "open",
    "raster",
    "run",
    "version",
]
