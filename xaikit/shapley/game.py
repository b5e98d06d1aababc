"""The Shapley values of any cooperative game, from the payoff of every coalition."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from xaikit.core.ledger import Ledger
from xaikit.core.result import Result
from xaikit.core.types import Axes
from xaikit.core.validation import listing
from xaikit.shapley.removal import MAX_EXACT_PLAYERS, all_coalitions
from xaikit.shapley.values import shapley


def shapley_game(
    players: Iterable[Hashable], payoff: Callable[[frozenset[Any]], float]
) -> GameValues:
    r"""Divide a game's payoff by each player's mean marginal contribution.

    Parameters
    ----------
    players : sequence of names
        At most 22, all different.
    payoff : function
        From a frozenset of players to a number. It is called once for each coalition.

    Returns
    -------
    GameValues
        `values`, a series that adds up to the payoff of all players less `base`, that of none.

    Notes
    -----
    With :math:`m` players and the payoff :math:`v`, player :math:`j` gets

    .. math:: \phi_j = \sum_{S \not\ni j} \frac{|S|!\,(m - |S| - 1)!}{m!}
        \bigl(v(S \cup \{j\}) - v(S)\bigr).

    References
    ----------
    Shapley (1953), "A value for n-person games", *Contributions to the Theory of Games II*.

    Examples
    --------
    >>> import xaikit as xk
    >>> gloves = xk.shapley_game(["left", "right"], lambda S: 10 * (len(S) == 2))
    >>> gloves.values.to_dict()
    {'left': 5.0, 'right': 5.0}
    """
    names = list(players)
    if not names or len(set(names)) < len(names):
        raise ValueError(f"A game needs players with different names, not [{listing(names)}].")
    if len(names) > MAX_EXACT_PLAYERS:
        raise ValueError(
            f"{len(names)} players form 2^{len(names)} coalitions, and the limit is "
            f"{MAX_EXACT_PLAYERS} players. Merge some into teams."
        )
    coalitions = (frozenset(compress(names, flags)) for flags in all_coalitions(len(names)))
    payoffs = np.array([_number(payoff(coalition), coalition) for coalition in coalitions])
    return GameValues(
        values=pd.Series(shapley(payoffs[None])[0], pd.Index(names, tupleize_cols=False)),
        base=float(payoffs[0]),
        **Ledger().report(),
    )


def _number(value: Any, coalition: frozenset[Any]) -> float:
    array = np.asarray(value)
    if array.size != 1 or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise ValueError(
            f"The payoff of {{{listing(coalition)}}} is {value!r}, not a finite number."
        )
    return float(array.item())


class GameValues(Result):
    """Each player's share of what all of them gain over `base`, the payoff of none."""

    values: pd.Series[float]
    base: float

    @property
    def title(self) -> str:
        return f"Shapley values of {len(self.values)} players"

    def _summary(self) -> str:
        total = self.base + self.values.sum()
        return f"They lead from {self.base:.6g}, with no players, to {total:.6g}."

    def to_frame(self) -> pd.DataFrame:
        return self.values.to_frame("value")

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        from xaikit.plots.bars import bars

        return bars(ax, self.values, "Shapley value", most=len(self.values), **style)
