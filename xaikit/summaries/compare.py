"""Results of one kind in one table and one plot."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

import pandas as pd

from xaikit.core.result import Result
from xaikit.effects.results import Curve, Surface
from xaikit.shapley.results import ShapleyValues
from xaikit.surrogates.anchors import Anchor


def compare(results: Mapping[Any, Result]) -> "Comparison":
    """Put results of one kind side by side, for several classes, models or features.

    Nothing is computed again or rescaled.

    Parameters
    ----------
    results : dict
        Each result under its name. All must be of one kind, such as all from `xk.ale`.

    Returns
    -------
    Comparison
        ``to_frame()`` stacks the tables, with the names as the first level of the index.
        ``plot()`` draws all results, and ``notes`` has the notes of all.

    Examples
    --------
    >>> import pandas as pd, xaikit as xk
    >>> X = pd.DataFrame({"age": [20, 40]})
    >>> models = {"old": lambda X: X["age"], "new": lambda X: 2 * X["age"]}
    >>> both = xk.compare({name: xk.pdp(f, X, "age") for name, f in models.items()})
    >>> both.to_frame().loc["new", "value"].tolist()
    [40.0, 80.0]
    """
    check_named(results, "compare", (Result,))
    kinds = {_kind(result): name for name, result in results.items()}
    if len(kinds) > 1 or "Comparison" in kinds:
        found = ", ".join(f"{name!r} is {kind}" for kind, name in kinds.items())
        raise TypeError(
            f"compare takes single results of one kind, but {found}. xk.report takes any kinds."
        )
    outputs, scales = {r.output for r in results.values()}, {r.scale for r in results.values()}
    return Comparison(
        names=tuple(str(name) if isinstance(name, tuple) else name for name in results),
        results=tuple(results.values()),
        output=outputs.pop() if len(outputs) == 1 else None,
        scale=scales.pop() if len(scales) == 1 else "mixed",
        notes=tuple(f"{name}: {note}" for name, r in results.items() for note in r.notes),
        rows_predicted=sum(result.rows_predicted for result in results.values()),
    )


def check_named(results: Any, call: str, allowed: tuple[type, ...]) -> None:
    if not isinstance(results, Mapping) or not results:
        raise TypeError(f"{call} needs a dictionary with at least one result: {{name: result}}.")
    for name, result in results.items():
        if not isinstance(result, allowed):
            raise TypeError(
                f"{name!r} is of type {type(result).__name__}. "
                f"{call} needs the result itself, as a method such as xk.ale returns it."
            )


class Comparison(Result):
    """Results of one kind. Where they differ, `output` is None and `scale` is "mixed".

    Attributes
    ----------
    names, results : tuple
        In the order in which they were given.
    """

    names: tuple[Any, ...]
    results: tuple[Result, ...]

    @property
    def title(self) -> str:
        titles = "; ".join(dict.fromkeys(result.title for result in self.results))
        return f"{titles} (comparing {', '.join(map(str, self.names))})"

    @property
    def quantity(self) -> str:
        """What the results explain."""
        return " and the ".join(dict.fromkeys(result.quantity for result in self.results))

    def to_frame(self) -> pd.DataFrame:
        """The results' tables, one below the other, under their names."""
        return pd.concat([r.to_frame() for r in self.results], keys=self.names, names=["result"])

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw all results, passing `options` to the plot of each.

        Up to seven results share one axes if they are bars, or curves of one feature, and have
        the same units. Shapley values of several rows are drawn as bars of their mean size.
        Other results get a panel each: then `ax` is a list of axes, and so is the return value.
        """
        from xaikit.plots.panels import overlaid, panels

        names = [str(name) for name in self.names]
        draws = [_plot_of(result) for result in self.results]
        estimates = [getattr(result, "estimate", result) for result in self.results]
        same_units = len({_units(estimate) for estimate in estimates}) == 1
        features = {e.axis.label for e in estimates if isinstance(e, Curve)}
        # An anchor's bars are successive steps, so they cannot be matched by name.
        can_share = not isinstance(estimates[0], Anchor | Surface) and all(
            "style" in signature(draw).parameters for draw in draws
        )
        if can_share and same_units and len(features) <= 1 and len(draws) <= 7:
            return overlaid(ax, names, draws, options)
        return panels(ax, names, draws, options, share_y=same_units and bool(features))


def _kind(result: Result) -> str:
    of = f" of {_kind(result.estimate)}" if hasattr(result, "estimate") else ""
    return type(result).__name__ + of


def _plot_of(result: Result) -> Any:
    several_rows = isinstance(result, ShapleyValues) and len(result.predictions) > 1
    return getattr(result, "plot_bar" if several_rows else "plot")


def _units(result: Result) -> tuple[str, str]:
    """The scale, and the label of the values without the class, which names a loss too."""
    return result.scale, getattr(result, "value_label", "").replace(result.quantity, "")
