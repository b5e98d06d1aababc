"""Marginal removal: a feature that is absent takes its value from a background row.

Each pair of a row and a background row is a game, in which only the players on which the two
differ can matter. This file forms those games, counts their cost, and averages their values.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from xaikit.core.run import Run
from xaikit.core.table import Table
from xaikit.core.types import Array, Floats, Positions

# Beyond this, the table of all coalitions no longer fits comfortably in memory.
MAX_EXACT_PLAYERS = 22
# Games are solved in batches of this size. It decides which random numbers each game gets.
_CELLS = 4_000_000
# Each part is one more pass through the trees. With fewer, the standard errors are too rough.
_PARTS = 10

# How many coalitions are evaluated in a game of so many players.
Cost = Callable[[int], int]


@dataclass(frozen=True)
class Games:
    """Games of `m` players each, with the payoffs of no players and of all already known.

    `v` takes coalitions as flags (games × coalitions × players), and returns their payoffs.
    """

    m: int
    v: Callable[[Array], Floats]
    empty: Floats
    full: Floats

    def all_payoffs(self) -> Floats:
        between = all_coalitions(self.m)[1:-1]
        payoffs = self.v(np.broadcast_to(between, (len(self.empty), *between.shape)))
        return np.column_stack([self.empty, payoffs, self.full])

    def along_orders(self, U: Array) -> Floats:
        """The payoffs after 0 to m arrivals. `U` (games × orders × m - 1 × m) lacks both ends."""
        n, n_orders, n_steps, m = U.shape
        between = self.v(U.reshape(n, n_orders * n_steps, m)).reshape(n, n_orders, n_steps)
        ends = np.broadcast_to([self.empty, self.full], (n_orders, 2, n)).transpose(2, 0, 1)
        return np.concatenate([ends[..., :1], between, ends[..., 1:]], axis=2)

    def over_complements(self, U: Array) -> Floats:
        """By how much each coalition's payoff exceeds that of its complement."""
        ours, others = np.split(self.v(np.concatenate([U, ~U], axis=1)), 2, axis=1)
        return np.asarray(ours - others)


def all_coalitions(m: int) -> Array:
    """Every coalition, as flags; number k holds the players whose bits are set in k."""
    numbers = np.arange(2**m)
    return np.column_stack([(numbers >> j & 1).astype(bool) for j in range(m)])


@dataclass(frozen=True)
class Pairs:
    """Rows and background rows that differ in `m` players. `player_of` is pairs × columns."""

    m: int
    rows: Positions
    backgrounds: Positions
    player_of: Positions


class MarginalRemoval:
    """Rows to explain against a background. `table` holds the `n` background rows, then those."""

    def __init__(
        self,
        run: Run,
        X: Table,
        rows: Any,
        groups: Mapping[Hashable, Any] | None,
        max_rows: int | None,
        random_state: int | None,
    ) -> None:
        background = run.sample(X, max_rows, random_state)
        self.run, self.n, self.share = run, len(background), len(background) / len(X)
        self.weights = background.row_weights / background.row_weights.mean()
        self.n_parts = 1 if self.share == 1 else min(self.n, _PARTS)
        self.table, self.index = background.extended(rows)
        self.n_games, self._unpredicted = len(self.index) * self.n, len(self.table)
        self.players = self.table.grouped(groups)
        self.player_of = np.empty(len(self.table.columns), dtype=np.intp)
        for player, columns in enumerate(self.players.values()):
            self.player_of[[column.position for column in columns]] = player

    @cached_property
    def predictions(self) -> Floats:
        """Of the background, and then of the rows to explain."""
        self._unpredicted = 0
        return self.run.predict(self.table)

    @property
    def base(self) -> float:
        return float(np.average(self.predictions[: self.n], weights=self.weights))

    def by_player(self, values: Floats) -> Floats:
        """Add up the columns of each group."""
        if len(self.players) == len(self.player_of):
            return values
        return np.asarray(values @ (self.player_of[:, None] == np.arange(len(self.players))))

    def average(
        self, solve: Callable[[Pairs], tuple[Floats, Floats]], cost: Cost, order: int = 1
    ) -> tuple[Floats, Floats]:
        """The mean of the games' values, and its standard error: rows × players, `order` times."""
        totals = np.zeros((4, len(self.index), *[len(self.players)] * order))
        for pairs, players in self._batches(cost):
            cells = [players] if order == 1 else [players[:, None], players[None]]
            values, variances = (np.moveaxis(found, 0, -1) for found in solve(pairs))
            w = self.weights[pairs.backgrounds]
            terms = w * values, w**2 * values, (w * values) ** 2, w**2 * variances
            for total, term in zip(totals, terms, strict=True):
                np.add.at(total, (pairs.rows - self.n, *cells), term)
        means = totals[0] / self.n
        scatter = totals[2] - 2 * means * totals[1] + means**2 * (self.weights**2).sum()
        # The spread between background rows already holds the rest of the solver's variance.
        of_solver = self.share * totals[3] / self.n**2
        return means, np.sqrt(of_solver + self._sampling_variance(scatter, self.n))

    def mean(self, values: Floats) -> tuple[Floats, Floats]:
        """The mean of `values`, which has a line for each background row, and its error."""
        return self._combined(values, self.weights, np.ones(self.n))

    def in_parts(
        self, mean_over: Callable[[Positions], Floats], random_state: int | None
    ) -> tuple[Floats, Floats]:
        """The same, given a function that takes the weighted mean over some background rows."""
        order = np.random.default_rng(random_state).permutation(self.n)
        parts = np.array_split(order, self.n_parts) if self.share < 1 else [np.arange(self.n)]
        weights, sizes = np.transpose([(self.weights[part].sum(), len(part)) for part in parts])
        return self._combined(np.array([mean_over(part) for part in parts]), weights, sizes)

    def _combined(self, means: Floats, weights: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """The mean and its standard error, from the means of random parts of the background."""
        mean = np.tensordot(weights, means, 1) / self.n
        if self.share == 1:
            return mean, np.zeros_like(mean)
        scatter = np.tensordot(weights**2 / sizes, (means - mean) ** 2, 1)
        return mean, np.sqrt(self._sampling_variance(scatter, len(sizes)))

    def _sampling_variance(self, scatter: Floats, n_parts: int) -> Floats:
        """The variance of a mean over the background that comes from drawing it as a sample."""
        if n_parts == 1:
            return np.full_like(scatter, 0 if self.share == 1 else np.nan)
        return (1 - self.share) * np.maximum(scatter, 0) / (n_parts - 1) / self.n

    @cached_property
    def sizes(self) -> Counter[int]:
        """How many games there are of each number of players; of very many, by a sample."""
        most = max(1, _CELLS // len(self.players))
        if self.n_games > 25 * most:
            games = np.random.default_rng(0).integers(self.n_games, size=most)
            counts = np.bincount(self._differs(games).sum(axis=1)) * (self.n_games / most)
        else:
            sizes = (differs.sum(axis=1) for _, differs in self._differences())
            counts = np.sum([np.bincount(m, minlength=len(self.players) + 1) for m in sizes], 0)
        return +Counter(dict(enumerate(counts.round().astype(int).tolist())))

    def cost(self, cost: Cost) -> int:
        return sum(cost(m) * count for m, count in self.sizes.items() if m)

    @property
    def room(self) -> float:
        """How many coalitions may be evaluated, beside the table's own `predictions`."""
        return self.run.room - self._unpredicted

    def afford(self, cost: Cost, way_out: str) -> None:
        self.run.afford(self.cost(cost) + self._unpredicted, f"max_rows=, {way_out}")

    def afford_exact(self, way_out: str) -> None:
        self.afford(lambda m: 2**m - 2, way_out)
        if max(self.sizes) > MAX_EXACT_PLAYERS:
            raise ValueError(
                f"The rows differ in {max(self.sizes)} features, whose 2^{max(self.sizes)} "
                f"coalitions are too many to hold. Try {way_out}."
            )

    def _differences(self) -> Iterator[tuple[Positions, Array]]:
        """Games, by number, and the players on which the two rows of each differ."""
        step = max(1, _CELLS // len(self.players))
        for start in range(0, self.n_games, step):
            games = np.arange(start, min(start + step, self.n_games))
            yield games, self._differs(games)

    def _differs(self, games: Positions) -> Array:
        row, background = np.divmod(games, self.n)
        differs = np.zeros((len(self.players), len(games)), dtype=bool)
        for player, column in zip(self.player_of, self.table.columns, strict=True):
            differs[player] |= column.identities[self.n + row] != column.identities[background]
        return differs.T

    def _batches(self, cost: Cost) -> Iterator[tuple[Pairs, Positions]]:
        """Pairs with equally many players, and which of all players these are (m × pairs)."""
        for games, differs in self._differences():
            sizes = differs.sum(axis=1)
            for m in np.unique(sizes[sizes > 0]).tolist():
                same, step = np.flatnonzero(sizes == m), max(1, _CELLS // ((cost(m) + m) * m))
                for part in np.split(same, range(step, len(same), step)):
                    row, background = np.divmod(games[part], self.n)
                    # A column in which the two rows agree may go with any player.
                    player_of = (differs[part].cumsum(axis=1) - 1).clip(0)[:, self.player_of]
                    players = differs[part].nonzero()[1].reshape(-1, m).T
                    yield Pairs(m, self.n + row, background, player_of), players
