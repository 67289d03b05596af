"""Grids and fields as libshoal describes them."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
import numpy.typing as npt

from ._arrays import is_xarray
from ._library import Window
from .errors import BadInput

Array = npt.NDArray[np.float64]

EASTWARD = ("x", "lon", "longitude", "easting")


class Axis(ctypes.Structure):
    _fields_ = [("cells", c_int64), ("origin", c_double), ("spacing", c_double)]


class GridHead(ctypes.Structure):
    """The first members of shoal_grid."""

    _fields_ = [
        ("name", c_char_p),
        ("parent", c_void_p),
        ("dimensions", c_int),
        ("spherical", c_bool),
        ("periodic", c_bool * 2),
        ("radius", c_double),
        ("x", Axis),
        ("y", Axis),
        ("area", POINTER(c_double)),
    ]


class FieldHead(ctypes.Structure):
    """The first members of shoal_field."""

    _fields_ = [
        ("name", c_char_p),
        ("unit", c_char_p),
        ("long_name", c_char_p),
        ("standard_name", c_char_p),
        ("kind", c_int),
        ("element_size", c_size_t),
        ("levels", c_int),
    ]


@dataclass(frozen=True, eq=False)
class Grid:
    """The root or a nest. Its fields have the shape (y, x), from the south-west; in one dimension just (x,)."""

    name: str
    parent: Optional[str]
    shape: tuple[int, ...]
    x: Array  # the cells' centres, in metres or degrees
    y: Array  # in two dimensions a column, so that a formula in x and y has the grid's shape
    area: Array  # of a cell in each row, m2, shaped like y

    def __repr__(self) -> str:
        return f"<Grid {self.name}, of shape {self.shape}>"


def frozen(values: Any) -> Array:
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array


def describe_grid(head: GridHead) -> Grid:
    x, y = (axis.origin + (np.arange(axis.cells) + 0.5) * axis.spacing for axis in (head.x, head.y))
    column = (-1, 1) if head.dimensions == 2 else (-1,)
    return Grid(
        head.name.decode(),
        GridHead.from_address(head.parent).name.decode() if head.parent else None,
        (head.y.cells, head.x.cells)[-head.dimensions :],
        frozen(x),
        frozen(y.reshape(column)),
        frozen(np.reshape(head.area[: head.y.cells], column)),
    )


def from_south_west(values: Any) -> Any:
    """A DataArray with its rows along y, and no axis that falls. Anything else stays as it is."""
    if not is_xarray(values) or not hasattr(values, "ndim"):
        return values
    for dimension, index in values.indexes.items():
        if dimension in values.dims and index.is_monotonic_decreasing:
            values = values.isel({dimension: slice(None, None, -1)})
    if values.ndim == 2 and str(values.dims[0]).lower() in EASTWARD:
        return values.transpose()
    return values


def check_places(values: Any, grid: Grid, window: Window, name: str) -> None:
    """Refuses a DataArray whose coordinates are not the centres of the window's cells, to a tenth of a cell."""
    values = from_south_west(values)
    axes = (grid.x, window.i, window.nx), (grid.y.ravel(), window.j, window.ny)
    for dimension, (centres, first, count) in zip(reversed(values.dims), axes):
        if dimension in values.indexes and len(centres) > 1:
            given, wanted = values[dimension].values, centres[first : first + count]
            slack = (centres[1] - centres[0]) / 10
            if given.dtype.kind not in "iuf" or not np.allclose(given, wanted, rtol=0, atol=slack):
                raise BadInput(
                    f"the values for {name} lie at {dimension} = {given[0]} to {given[-1]}, and the cells at "
                    f"{wanted[0]:g} to {wanted[-1]:g}; interpolate them to the cells, or give their `.values`"
                )


def fitted(values: npt.ArrayLike, shape: tuple[int, ...], name: str) -> Array:
    """The values as doubles of a shape. Masked ones become NaN."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        holes = values.mask if isinstance(values, np.ma.MaskedArray) else False
        doubles = np.where(holes, np.nan, np.asarray(from_south_west(values), dtype=np.float64))
    except (TypeError, ValueError) as error:
        raise BadInput(f"the values for {name} are no real numbers: {error}") from None
    try:
        return np.ascontiguousarray(np.broadcast_to(doubles, shape))
    except ValueError:
        raise BadInput(f"the values for {name} have the shape {doubles.shape}; give {shape}, rows first") from None
