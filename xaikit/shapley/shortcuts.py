"""Shapley values that are read from the model's structure, without playing any coalition."""

from typing import Any

import numpy as np

from xaikit.core.estimators import is_scaler, unwrap
from xaikit.core.links import link
from xaikit.core.progress import part_of
from xaikit.core.types import Floats, Positions
from xaikit.gradients.layers import read_network
from xaikit.shapley.removal import Cost, MarginalRemoval
from xaikit.trees.parse import note_unread, parse
from xaikit.trees.reading import Reading, read_trees
from xaikit.trees.shapley import marginal_values, node_visits, path_values
from xaikit.trees.structure import NotTrees

# The method's name, the values, their standard errors, and the base value.
Found = tuple[str, Floats, Floats, float]

# Reading trees puts every row to every node. Up to here that takes seconds, and is worth it for
# an exact answer; beyond, it must also be cheaper than calling the model.
_MANY_NODE_VISITS = 5e8
# Interaction values go through each leaf twice more for each of its players.
_PASSES = {1: 1, 2: 16}


def from_trees(
    removal: MarginalRemoval, method: str, cost: Cost, random_state: int | None, order: int = 1
) -> Found | None:
    """Tree SHAP, or with `order` 2 its interactions; None to call the model at that `cost`."""
    if method not in ("auto", "tree", "tree_path"):
        return None
    run = removal.run
    try:
        ensemble = parse(run.output, removal.table)
        if method == "auto" and not _worth_reading(ensemble.sizes, removal, cost, order):
            return None
        reading = read_trees(ensemble, run.output, removal.table, removal.predictions)
    except NotTrees as reason:
        if method == "auto":
            note_unread(run, reason)
            return None
        raise ValueError(
            f'method="{method}" cannot read this model: {reason}. method="auto" calls it instead.'
        ) from None
    return _tree_values(reading, removal, method, random_state, order)


def _worth_reading(sizes: Positions, removal: MarginalRemoval, cost: Cost, order: int) -> bool:
    part = removal.n // removal.n_parts
    to_read = removal.n_parts * node_visits(sizes, len(removal.players), len(removal.index), part)
    to_read *= _PASSES[order]
    if to_read < _MANY_NODE_VISITS:
        return True
    calls = removal.cost(cost)
    return bool(calls > removal.room or to_read < calls * 2 * np.log2(sizes).sum())


def _tree_values(
    reading: Reading, removal: MarginalRemoval, method: str, random_state: int | None, order: int
) -> Found:
    # A feature that is constant in every row here earns nothing at the margin, whoever owns it.
    player_of, shape = removal.player_of[reading.sources], (len(removal.players),) * order
    background, rows = np.split(reading.columns, [removal.n], axis=1)
    # Beside reading the trees, the predictions that checked them count for next to nothing.
    advance = removal.run.expect(1000 * len(removal.table))

    def mean_over(part: Positions) -> Floats:
        weights = removal.weights[part] if np.ptp(removal.weights) else None
        tables, step = (rows, background[:, part]), part_of(advance, len(part) / removal.n)
        return marginal_values(reading.trees, player_of, shape, *tables, step, weights)

    if method != "tree_path" and order == 2:  # these have no standard errors
        return "tree", mean_over(np.arange(removal.n)), np.zeros(0), removal.base
    if method != "tree_path":
        return "tree", *removal.in_parts(mean_over, random_state), removal.base
    if (reading.sources < 0).any():
        raise ValueError(
            'method="tree_path" cannot tell which column some of the encoded features come from, '
            "as they never vary in X. Pass the training rows as X."
        )
    removal.run.notes.append(
        "Path-dependent values: absent features follow the training rows down the trees, not X."
    )
    values, base = path_values(reading.trees, player_of, shape, rows, advance)
    return "tree_path", values, np.zeros_like(values), base + reading.offset


def from_linear(removal: MarginalRemoval, method: str) -> Found | None:
    """φ_j = w_j (x_j - the background's mean of feature j), also behind scalers."""
    if method not in ("auto", "linear"):
        return None
    terms = _linear_terms(removal)
    if terms is None and method == "linear":
        raise ValueError(
            'method="linear", which a sparse X needs too, takes one of scikit-learn\'s linear '
            'models, behind scalers at most, on the scale where it is linear: scale="log_odds" for '
            'two classes, or scale="raw" for a log link. With a dense X, method="auto" takes any.'
        )
    if terms is None:
        return None
    mean, error = removal.mean(terms[: removal.n])
    values = terms[removal.n :]
    values -= mean  # in place, since a vocabulary makes this large
    return "linear", values, np.broadcast_to(error, values.shape), removal.base


def _linear_terms(removal: MarginalRemoval) -> Floats | None:
    """w_j x_j for every row and player, if these add up to the predictions less a constant."""
    output = removal.run.output
    parts = unwrap(output.estimator)
    coef = dense(getattr(parts.estimator, "coef_", None))
    linear_scale = "log" if link(output.estimator) == "log" else "raw"
    if output.classes is not None and len(output.classes) == 2:
        linear_scale = "log_odds"
    known = isinstance(coef, np.ndarray) and type(parts.estimator).__module__.startswith("sklearn.")
    if (
        not known
        or not all(map(is_scaler, parts.before))
        or output.scale not in (linear_scale, "score")
        or output.method not in (None, "predict", "decision_function")
        or output.gives_labels
        or parts.after
    ):
        return None
    predictions, coef, x = removal.predictions, np.atleast_2d(coef), removal.table.data
    if len(coef) == 1 and output.classes is not None:
        coef = np.vstack([-coef, coef])  # the log-odds of the first class, and of the second
    for scaler in parts.before:
        x = scaler.transform(x.copy())
    terms = np.asarray(x, dtype=float) * coef[output.column(len(coef))]
    # Loose enough for float32, and for log-odds that come back through a probability.
    adds_up = np.ptp(predictions - terms.sum(axis=1)) <= 1e-5 * np.abs(predictions).max()
    return removal.by_player(terms) if adds_up else None


def dense(matrix: Any) -> Any:
    """A sparse matrix as an array, and anything else as it is."""
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


def from_network(removal: MarginalRemoval, method: str) -> Found | None:
    """Deep SHAP: DeepLIFT's rescale rule, averaged over the background."""
    if method != "deep":
        return None
    run, n = removal.run, removal.n
    network = read_network(run, removal.table)
    if network is None:
        raise ValueError(
            'method="deep" needs one of scikit-learn\'s MLPs or linear models, behind scalers at '
            'most, and a table of numbers. method="auto" takes any model.'
        )
    run.afford(removal.n_games, "max_rows=, fewer rows to explain")
    run.notes.append(
        "Deep SHAP approximates Shapley values, and is exact only where the network is linear."
    )
    x, f = np.asarray(removal.table.data, dtype=float), removal.predictions

    def explain(i: int) -> tuple[Floats, Floats]:
        def shares(b: Positions) -> Any:
            return network.multipliers(x[i], x[b], f[i] - f[b]) * (x[i] - x[b])

        return removal.mean(removal.by_player(run.predict_each(np.arange(n), call=shares)))

    values, errors = np.stack([explain(i) for i in range(n, len(x))], axis=1)
    return "deep", values, errors, removal.base
