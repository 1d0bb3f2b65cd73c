"""Statistical models of networks. Each command of the tiewise program is a function of the same name.

import tiewise
fit = tiewise.ergm("faux.mesa.high", "edges + nodematch('Grade') + gwesp(0.5, fixed=TRUE)", seed=1)
fit.summary(); fit.gof().plot()
"""

from typing import Any as _Any

from . import datasets as datasets
from ._commands import *  # noqa: F403
from ._data import Data as Data
from ._figure import Figure as Figure
from ._fit import Fit as Fit
from ._fit import Fits as Fits
from ._library import lib as _lib
from ._network import Network as Network
from ._result import Result as Result
from ._run import load as load
from ._run import run as run
from ._shown import ModelTable as ModelTable
from ._shown import Predictions as Predictions
from ._shown import Report as Report
from ._shown import Simulation as Simulation
from ._step import Step as Step
from ._table import Table as Table
from .errors import InputError as InputError
from .errors import NoEstimateError as NoEstimateError
from .errors import RefusedError as RefusedError
from .errors import TiewiseError as TiewiseError
from .errors import TiewiseWarning as TiewiseWarning

__version__: str = _lib.tw_version().decode()

# The rest are ergmx's names.
ErgmFit = Fit
DegeneracyError = NoEstimateError
load_fit = load


def summary_stats(network: _Any, formula: str, **options: _Any) -> dict[str, float]:
    """The command stats, as a dict."""
    table = run("stats", network, formula, **options).tables["statistics"]
    return dict(zip(table.tolist("term"), table.tolist("value"), strict=True))


def compare(*fits: Fit) -> Result:
    """The command test on nested fits: their likelihood ratios."""
    result: Result = run("test", *fits)
    return result
