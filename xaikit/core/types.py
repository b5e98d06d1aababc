"""Names for the kinds of value that the methods pass around."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:  # matplotlib is imported only when a plot is drawn
    Axes = Any

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]

Data: TypeAlias = pd.DataFrame | Array
Feature: TypeAlias = Hashable
Scale: TypeAlias = Literal["probability", "log_odds", "raw"]

# A fitted estimator with scikit-learn's interface, or a function of the table.
Model: TypeAlias = Any
# One column's cells in that column's own dtype: a NumPy array or a pandas extension array.
Cells: TypeAlias = Any
