"""Effects of two features, as coloured maps."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from xaikit.core.result import Axis
from xaikit.core.types import Array
from xaikit.plots.base import literal, place, room
from xaikit.plots.layers import sole_axes

Features = tuple[Axis, Axis]
Grids = tuple[Array, Array]
_NO_ROWS = "#BDBDBD"


def surface(
    ax: Axes | None, features: Features, grids: Grids, values: Array, value_label: str
) -> Axes:
    """Draw a tile for each pair of grid values, the first feature across and the second up."""
    ax = _axes(ax, features, grids)
    x, i = np.unique(place(ax, features[0], grids[0], "x", "white"), return_index=True)
    y, j = np.unique(place(ax, features[1], grids[1], "y", "white"), return_index=True)
    mesh = ax.pcolormesh(_borders(x), _borders(y), values[np.ix_(i, j)].T, cmap="viridis")
    ax.figure.colorbar(mesh, ax=ax, label=literal(value_label, 36))
    return ax


def signed_surface(
    ax: Axes | None,
    features: Features,
    grids: Grids,
    corners: Array,
    value_label: str,
    hidden: Array,
) -> Axes:
    """Shade between values at the corners of cells, white at zero, and cover `hidden` cells."""
    ax = _axes(ax, features, grids)
    x, y = place(ax, features[0], grids[0], "x"), place(ax, features[1], grids[1], "y")
    in_view = np.zeros(corners.shape, dtype=bool)
    for di, dj in np.ndindex(2, 2):
        in_view[di : di + hidden.shape[0], dj : dj + hidden.shape[1]] |= ~hidden
    reach = float(np.abs(corners[in_view]).max()) or 1.0
    mesh = ax.pcolormesh(x, y, corners.T, cmap="RdBu_r", vmin=-reach, vmax=reach, shading="gouraud")
    ax.figure.colorbar(mesh, ax=ax, label=literal(value_label, 36))
    if hidden.any():
        cover = np.where(hidden, 1, np.nan).T
        ax.pcolormesh(x, y, cover, cmap=ListedColormap([_NO_ROWS]))
        key = Patch(color=_NO_ROWS, label="no rows")
        ax.legend(handles=[key], loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    return ax


def _axes(ax: Axes | None, features: Features, grids: Grids) -> Axes:
    size = room(features[0], grids[0], "x"), room(features[1], grids[1], "y")
    ax = sole_axes(ax, "surface", size)
    ax.grid(False)
    return ax


def _borders(centres: Array) -> Array:
    """Tile borders halfway between the centres."""
    if len(centres) == 1:
        return np.asarray(centres[0] + np.array([-0.5, 0.5]) * (abs(centres[0]) or 1))
    middles = (centres[:-1] + centres[1:]) / 2
    margin = np.diff(centres).min() / 2
    return np.hstack([centres[0] - margin, middles, centres[-1] + margin])
