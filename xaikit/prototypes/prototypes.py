"""MMD-critic: a few real rows that represent all, and the rows that they represent worst."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from xaikit.core.batches import chunks
from xaikit.core.column import Column
from xaikit.core.ledger import Ledger
from xaikit.core.result import Result
from xaikit.core.table import Table
from xaikit.core.types import Array, Axes, Data, Floats, Positions
from xaikit.core.validation import listing, whole_number

# One line of numbers for each row: an array, or a sparse matrix if there are very many levels.
Points: TypeAlias = Any
# From some of the rows to the similarity of each with every row.
Kernel: TypeAlias = Callable[[Any], Floats]
_TINY = 1e-12


def prototypes(
    X: Data,
    n: int,
    *,
    n_criticisms: int = 0,
    gamma: float | None = None,
    two_sided: bool = False,
    sample_weight: Any = None,
    max_rows: int | None = 20_000,
    random_state: int | None = 0,
) -> Prototypes:
    r"""Choose rows that are distributed as the data is, and the rows that they represent worst.

    Each prototype is the row that then gives the least squared maximum mean discrepancy (MMD²)
    between prototypes and data. To see the data as a network does, pass its embedding.

    Parameters
    ----------
    X : DataFrame, or array of shape (rows, ...)
        An array, such as a stack of images, is taken as it is. In a frame, numbers are
        standardised, and text and blanks are levels that match or not; `notes` says how.
    n, n_criticisms : int
        How many prototypes and criticisms to choose.
    gamma : float, optional
        The similarity of two rows is exp(-gamma × squared distance). By default, gamma is 10
        over the median squared distance between unequal rows, among at most 1,000.
    two_sided : bool
        Criticisms are rows where prototypes are too few. If True, as in the paper, they are also
        rows where prototypes are too many; on images these tend to be the prototypes' twins.
    sample_weight : array of shape (rows,), optional
        How much each row counts in the data. No row is chosen twice, whatever its weight.
    max_rows : int or None
        Use a random sample of a longer X. Time grows with its square; memory does not.
    random_state : int
        Seeds the samples.

    Returns
    -------
    Prototypes
        `prototypes` and `criticisms`, as positions in the order chosen; `mmd2` after each
        prototype; `shares` of the rows that are nearest to each; and the `witness` at each
        criticism, which is positive where prototypes are too few and negative where too many.

    Notes
    -----
    Let :math:`\bar\kappa(A, B)` be the mean similarity between the rows of two sets. For the
    prototypes :math:`P`,

    .. math:: \mathrm{MMD}^2 = \bar\kappa(P, P) - 2\,\bar\kappa(P, X) + \bar\kappa(X, X), \qquad
        \mathrm{witness}(x) = \bar\kappa(x, X) - \bar\kappa(x, P).

    References
    ----------
    Kim, Khanna and Koyejo (2016), "Examples are not enough, learn to criticize! Criticism for
    interpretability", *NeurIPS*.

    Examples
    --------
    >>> import numpy as np, xaikit as xk
    >>> X = np.array([[0.0], [1], [2], [10], [11], [12], [30]])
    >>> summary = xk.prototypes(X, 2, n_criticisms=1, gamma=0.05)
    >>> sorted(summary.prototypes.tolist()), summary.criticisms.tolist()
    ([1, 4], [6])
    """
    from sklearn.metrics import pairwise_distances_argmin

    n, n_criticisms = whole_number(n, "n"), whole_number(n_criticisms, "n_criticisms", 0)
    if gamma is not None and not (isinstance(gamma, Real) and 0 < float(gamma) < np.inf):
        raise ValueError(f"gamma must be a positive number, not {gamma!r}.")
    stacked, ledger = isinstance(X, np.ndarray) and X.ndim > 2, Ledger()
    flat = np.reshape(X, (len(X), np.prod(X.shape[1:]))) if stacked else X
    table = ledger.sample(Table(flat, sample_weight), max_rows, random_state)
    if n + n_criticisms > len(table):
        advice = "Ask for fewer" + ", or raise max_rows" * ledger.is_sample
        raise ValueError(f"Cannot choose {n + n_criticisms:,} of {len(table):,} rows. {advice}.")
    points, weights = as_points(table, ledger.notes), table.weights
    sample = np.random.default_rng(random_state).permutation(len(table))
    distances = squared_distances(points)
    gamma = _default_gamma(points, weights, sample[:1000]) if gamma is None else float(gamma)

    def kernel(rows: Any) -> Floats:
        return np.exp(-gamma * distances(rows))

    # Each row's mean similarity to the data. All pairs at once would not fit in memory.
    density = np.concatenate([table.mean(kernel(k).T) for k in chunks(len(table), len(table))])
    chosen, mmd2, witness = choose_prototypes(kernel, density, table.mean(density), n)
    criticisms = choose_criticisms(
        kernel, abs(witness) if two_sided else witness, chosen, n_criticisms
    )

    shares = np.bincount(pairwise_distances_argmin(points, points[chosen]), weights, n)
    both = np.append(chosen, criticisms)
    return Prototypes(
        prototypes=table.origin[chosen],
        criticisms=table.origin[criticisms],
        examples=(X if stacked else Table(X).data).take(table.origin[both], axis=0),
        shares=shares / shares.sum(),
        witness=witness[criticisms],
        mmd2=mmd2,
        gamma=gamma,
        n_rows=len(X),
        _drawn=None if are_images(X) else points[np.append(both, sample[:500])],
        **ledger.report(),
    )


def choose_prototypes(
    kernel: Kernel, density: Floats, within_data: float, n: int
) -> tuple[Positions, Floats, Floats]:
    """The prototypes, MMD² after each of them, and at the end the witness at every row."""
    chosen, mmd2 = np.empty(n, dtype=np.intp), np.empty(n)
    covered = np.zeros(len(density))  # each row's summed similarity to the prototypes so far
    for k in range(n):
        # MMD² = mean K[P, P] - 2 mean K[P, :] + mean K, with each row in turn added to the set P.
        within = (covered[chosen[:k]].sum() + 2 * covered + 1) / (k + 1) ** 2
        between = (density[chosen[:k]].sum() + density) / (k + 1)
        after = within - 2 * between + within_data
        after[chosen[:k]] = np.inf
        chosen[k], mmd2[k] = after.argmin(), max(after.min(), 0)
        covered += kernel([chosen[k]])[0]
    return chosen, mmd2, density - covered / n


def choose_criticisms(kernel: Kernel, misfit: Floats, prototypes: Positions, n: int) -> Positions:
    """Maximise the sum of `misfit` plus the log-determinant of the criticisms' similarities.

    The determinant keeps them apart. A new row multiplies it by that row's `novelty`, which
    growing a Cholesky factor keeps up to date.
    """
    chosen, factor = np.empty(n, dtype=np.intp), np.empty((n, len(misfit)))
    novelty = np.ones(len(misfit))
    for k in range(n):
        gain = misfit + np.log(novelty)
        gain[prototypes] = gain[chosen[:k]] = -np.inf
        chosen[k] = best = gain.argmax()
        factor[k] = (kernel([best])[0] - factor[:k, best] @ factor[:k]) / np.sqrt(novelty[best])
        factor[k] *= novelty[best] > _TINY  # a copy of earlier ones adds only rounding
        novelty = np.maximum(novelty - factor[k] ** 2, _TINY)
    return chosen


def squared_distances(points: Points) -> Kernel:
    """A function from some of the points to the squared distance of each from every point."""
    from sklearn.utils.extmath import row_norms, safe_sparse_dot

    norms = row_norms(points, squared=True)

    def distances(rows: Any) -> Floats:
        lengths = norms[rows, None] + norms
        squares = lengths - safe_sparse_dot(2 * points[rows], points.T, dense_output=True)
        squares[squares < 1e-13 * lengths] = 0  # between equal rows, only rounding is left
        return np.asarray(squares)

    return distances


def _default_gamma(points: Points, weights: Floats | None, sample: Positions) -> float:
    """So sharp that a typical pair is not alike at all, and only near neighbours count."""
    squares = squared_distances(points[sample])(slice(None))
    unequal = squares[squares > 0]
    if weights is None or len(unequal) == 0:
        return 10 / float(np.median(unequal)) if len(unequal) else 1.0
    pairs = np.outer(weights[sample], weights[sample])[squares > 0]
    low, high = (
        np.quantile(x, 0.5, weights=pairs, method="inverted_cdf") for x in (unequal, -unequal)
    )
    return 10 / float((low - high) / 2)


def as_points(table: Table, notes: list[str]) -> Points:
    """An array's numbers as they are. A frame's columns, with their many units, on one scale."""
    if isinstance(table.data, pd.DataFrame):
        return _standardised(table, notes)
    if table.data.dtype.kind not in "biuf":
        raise TypeError(
            f"An array must hold numbers, not {table.data.dtype}. For text, pass a data frame."
        )
    if not np.isfinite(table.data).all():
        raise ValueError(
            "X holds missing or infinite values. Fill them in, or for blanks pass a data frame."
        )
    return table.data - table.data.mean(axis=0, dtype=float)  # far from 0, rounding hides distances


def _standardised(table: Table, notes: list[str]) -> Points:
    """One-hot levels add 2 to a squared distance, as a standardised number does on average."""
    from scipy.sparse import csr_array, hstack

    numeric = [c for c in table.columns if c.continuous and not c.missing.all()]
    levelled = [c for c in table.columns if not c.continuous]
    gappy = [c for c in numeric if c.missing.any()]
    if infinite := [c.name for c in numeric if np.isinf(c.floats).any()]:
        raise ValueError(f"X has infinite values in {listing(infinite)}. Clip or blank them.")
    if numeric:
        notes.append("Numeric columns were standardised. To keep their scales, pass an array.")
    if levelled:
        notes.append(
            f"Another level of {listing(c.name for c in levelled)} is as far away as "
            "1.4 standard deviations of a number. A blank is a level."
        )
    if gappy:
        notes.append(
            f"A blank in {listing(c.name for c in gappy)} counts as the mean, and as another "
            "level than a number."
        )
    parts = [csr_array(_standard_scores(c)[:, None]) for c in numeric]
    for codes in [c.codes + 1 for c in levelled] + [c.missing * 1 for c in gappy]:
        parts.append(csr_array((np.ones(len(table)), (np.arange(len(table)), codes))))
    points = hstack([csr_array((len(table), 1)), *parts], format="csr")  # parts may be empty
    return points.toarray() if points.shape[1] < 20 * len(table.columns) else points


def _standard_scores(column: Column) -> Floats:
    x, weights = column.floats[~column.missing], column.present_weights
    mean = np.average(x, weights=weights)
    spread = np.sqrt(np.average((x - mean) ** 2, weights=weights))
    return np.nan_to_num((column.floats - mean) / (spread or 1))


def are_images(X: Any) -> bool:
    """Whether X is a stack of grey, RGB or RGBA pictures."""
    return isinstance(X, np.ndarray) and X.ndim > 2 and X.shape[3:] in [(), (1,), (3,), (4,)]


class Prototypes(Result):
    """`prototypes` and `criticisms` are positions in X; `examples` holds those rows, in turn."""

    prototypes: Positions
    criticisms: Positions
    examples: Data
    shares: Floats
    witness: Floats
    mmd2: Floats
    gamma: float
    n_rows: int
    _drawn: Points  # the examples and then a sample of all rows, or None for images

    @property
    def title(self) -> str:
        return f"{len(self.prototypes)} prototype(s) and {len(self.criticisms)} criticism(s)"

    def _summary(self) -> str:
        return f"Of {self.n_rows:,} rows; MMD² is {self.mmd2[-1]:.3g} at gamma {self.gamma:.3g}."

    def to_frame(self) -> pd.DataFrame:
        """By position: a prototype's share of the rows, and the witness at a criticism."""
        parts = {
            "prototype": pd.DataFrame({"share": self.shares}, pd.Index(self.prototypes)),
            "criticism": pd.DataFrame({"witness": self.witness}, pd.Index(self.criticisms)),
        }
        return pd.concat(parts, names=["role", "position"]).reset_index("role")

    def _shown(self) -> pd.DataFrame:
        table, rows = self.to_frame(), self.examples
        if isinstance(rows, pd.DataFrame):
            return pd.concat([table, rows.set_axis(table.index)], axis=1)
        return table

    def plot(self, ax: Axes | None = None, *, images: Any = None, names: Any = None) -> Axes:
        """Draw the chosen images, or for a table a map of the rows.

        If X was an embedding, pass the `images` behind it. `names` are captions, one for each
        row of X.
        """
        from sklearn.decomposition import KernelPCA

        from xaikit.plots.exemplars import gallery, landmarks

        chosen, n = np.append(self.prototypes, self.criticisms), len(self.prototypes)
        captions = chosen if names is None else self._pick(names, "names", chosen)
        if images is None and self._drawn is not None:
            places = KernelPCA(2, eigen_solver="dense").fit_transform(self._drawn)
            return landmarks(ax, places, captions, n)
        shown = (
            np.asarray(self.examples) if images is None else self._pick(images, "images", chosen)
        )
        if not are_images(shown):
            raise ValueError(f"images must be (n, height, width), not {np.shape(images)}.")
        groups = {"prototypes": (shown[:n], captions[:n]), "criticisms": (shown[n:], captions[n:])}
        return gallery(ax, groups)

    def _pick(self, values: Any, name: str, chosen: Positions) -> Array:
        if len(values) != self.n_rows:
            raise ValueError(f"X had {self.n_rows:,} rows, but there are {len(values):,} {name}.")
        return np.asarray(values)[chosen]
