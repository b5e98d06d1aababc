"""What all results share: they are frozen, and they read well as text and as HTML."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from html import escape
from inspect import signature
from typing import Any, ClassVar, TypeVar, cast, dataclass_transform

import numpy as np
import pandas as pd

from xaikit.core.column import Column
from xaikit.core.times import TimeLine
from xaikit.core.types import Array, Axes, Feature, Floats

_ROWS_SHOWN, _RUG_MARKS = 24, 300
# Keeps MathJax, in JupyterLab and in a book, from reading a user's dollar signs as maths.
_DOLLAR = "<span>$</span>"
_Plot = TypeVar("_Plot", bound=Callable[..., Any])


@dataclass_transform(kw_only_default=True, eq_default=False, frozen_default=True)
class Frozen:
    """A frozen dataclass that shares no memory with its input, and whose arrays are read-only."""

    def __init_subclass__(cls) -> None:
        # Arrays have no single truth value, so records cannot be compared field by field.
        dataclass(frozen=True, kw_only=True, eq=False, repr=cls.__repr__ is object.__repr__)(cls)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, _own_copy(value))


class Result(Frozen, ABC):
    """The answer of an explanation method.

    Attributes
    ----------
    output
        The class label or output position explained; None if the model has only one output.
    scale : {"probability", "log_odds", "raw", "log", "score"}
        "raw" is whatever a regressor or a plain function returns, and "log" is its logarithm.
        "score" is a class's score before the model's link.
    notes : tuple of str
        Every subsample, omission or estimate behind the numbers.
    rows_predicted : int
        How many rows the model was asked about.
    """

    output: Any
    scale: str
    notes: tuple[str, ...]
    rows_predicted: int

    @property
    @abstractmethod
    def title(self) -> str:
        """The method and its subject, in a few words."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The numbers as a new data frame."""

    @abstractmethod
    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result on `ax`, or on a new figure, and return the axes."""

    @property
    def quantity(self) -> str:
        """What was explained, as an axis would name it."""
        if self.scale in ("raw", "log"):
            own = "prediction" if self.output is None else f"output {self.output}"
            return own if self.scale == "raw" else f"log of the {own}"
        of_class = "" if self.output is None else f" of class {self.output}"
        return self.scale.replace("_", "-") + of_class

    def _summary(self) -> str:
        return f"Explains the {self.quantity}; {self.rows_predicted:,} rows predicted."

    def _shown(self) -> pd.DataFrame:
        """The table of the text and HTML forms."""
        return self.to_frame()

    def _body_html(self, **limits: Any) -> str:
        return str(self._shown().to_html(float_format=_number, **limits))

    def __repr__(self) -> str:
        table = self._shown().to_string(max_rows=_ROWS_SHOWN, max_cols=12, float_format=_number)
        notes = [f"Note: {note}" for note in self.notes]
        return "\n".join([self.title, self._summary(), table, *notes])

    def _repr_html_(self) -> str:
        table = self._body_html(max_rows=_ROWS_SHOWN, max_cols=12)
        heading = f"<p><strong>{escape(self.title)}</strong><br>{escape(self._summary())}</p>"
        notes = "".join(f"<p><em>Note:</em> {escape(note)}</p>" for note in self.notes)
        html = f'<div class="tex2jax_ignore mathjax_ignore">{heading}{table}{notes}</div>'
        return html.replace("$", _DOLLAR)


class PartResult(Result):
    """A value for each part of one input, such as a word, that explains its `prediction`."""

    _column: ClassVar[str]  # what the table calls a value

    values: pd.Series[float]
    std_error: pd.Series[float]
    prediction: float

    @property
    def predictions(self) -> Floats:
        """The `prediction` in an array, as the methods for tables give it."""
        return np.array([self.prediction])

    def to_frame(self) -> pd.DataFrame:
        """One line for each part, the largest in size first."""
        table = pd.DataFrame({self._column: self.values, "std_error": self.std_error})
        return table.sort_values(self._column, key=abs, ascending=False, kind="stable")


@dataclass(frozen=True)
class Axis:
    """A feature's name, its label with the unit, and a rug of where rows lie.

    `numeric` holds for dates and durations too, which a `time_line` turns into numbers.
    """

    name: Feature
    label: str
    numeric: bool
    rug: tuple[float, ...]
    time_line: TimeLine | None = None

    @classmethod
    def of(cls, column: Column) -> Axis:
        # Marks at quantiles crowd where the rows do, whatever the size of the table.
        x = column.floats[np.isfinite(column.floats)] if column.continuous else np.empty(0)
        rug = np.sort(x)[np.linspace(0, len(x) - 1, min(len(x), _RUG_MARKS)).astype(int)].tolist()
        return cls(column.name, column.label, column.continuous, tuple(rug), column.time_line)

    def positions(self, values: Array) -> Floats:
        """Where values of a numeric feature lie along the axis."""
        return self.time_line.positions(values) if self.time_line else values.astype(float)


def takes_most(plot: _Plot) -> _Plot:
    """Let a plot take `most=`, the older name of its argument `max_features`."""

    @wraps(plot)
    def either(*args: Any, **options: Any) -> Any:
        counts = options.pop("max_features", None), options.pop("most", None)
        if given := [count for count in counts if count is not None]:
            options["max_features"] = given[0]
        return plot(*args, **options)

    own = signature(plot)
    most = own.parameters["max_features"].replace(name="most")
    both = sorted([*own.parameters.values(), most], key=lambda parameter: parameter.kind)
    vars(either)["__signature__"] = own.replace(parameters=both)
    return cast(_Plot, either)


def _own_copy(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_own_copy, value))
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        value = value.copy()
    if isinstance(value, np.ndarray):  # pandas has no read-only tables
        value.flags.writeable = False
    return value


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
