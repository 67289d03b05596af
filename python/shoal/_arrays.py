"""Arrays in a case. They become files beside the results, so that the command can repeat and resume the run."""

import contextlib
import hashlib
import os
import re
import sys
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Optional

from ._case import Case, Layer, PathName, Settings, layers
from ._library import LOCK
from .errors import BadInput, Error

if TYPE_CHECKING:
    import numpy.typing as npt
    import xarray

FOLDER = "inputs"
DIGITS = 16
OWN_NAME = re.compile(rf"array_[0-9a-f]{{{DIGITS}}}\.(nc|csv)")
PACKED_ATTRIBUTES = ("valid_min", "valid_max", "valid_range")


def raster(
    values: "npt.ArrayLike", x: "npt.ArrayLike", y: "Optional[npt.ArrayLike]" = None, *, units: str = "m"
) -> "xarray.DataArray":
    """Values of the shape (y, x) at points in the grid's coordinates, to stand for a file. Without y, a profile."""
    import numpy as np
    import xarray

    axes = {"x": np.ravel(x)} if y is None else {"y": np.ravel(y), "x": np.ravel(x)}
    shape = tuple(len(axis) for axis in axes.values())
    if np.shape(values) != shape:
        raise BadInput(f"the values have the shape {np.shape(values)}, and their coordinates ask for {shape}; mend one")
    return xarray.DataArray(values, coords=axes, dims=tuple(axes), name="z", attrs={"units": units})


def replaced(value: Any, replace: Callable[[Any, str], Any], key: str = "") -> Any:
    """A copy of nested settings, with `replace(value, key)` in place of each that is no dictionary or list."""
    if isinstance(value, Mapping) and not is_xarray(value):
        return {name: replaced(item, replace, f"{key}.{name}" if key else str(name)) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [replaced(item, replace, f"{key}.[{index}]") for index, item in enumerate(value)]
    return replace(value, key)


def is_xarray(value: Any) -> bool:
    module = sys.modules.get("xarray")
    return module is not None and isinstance(value, (module.DataArray, module.Dataset))


class Inputs:
    """The arrays of one attempt at a run in a folder. If that is refused, it leaves no files behind."""

    def __init__(self, folder: PathName) -> None:
        self._folder = Path(folder).absolute()
        self._is_new = not self._folder.exists()
        self._made: list[Path] = []

    def case(self, case: Case) -> list[Layer]:
        return [self.settings(layer) if isinstance(layer, Mapping) else layer for layer in layers(case)]

    def settings(self, settings: Optional[Settings]) -> Settings:
        """With paths in place of arrays."""
        stored: Settings = replaced(settings or {}, self._store)
        return stored

    def remove_unused(self) -> None:
        """Once a run has opened: removes the arrays of those that it has replaced."""
        self._remove([path for path in (self._folder / FOLDER).glob("*") if OWN_NAME.fullmatch(path.name)])

    def __enter__(self) -> "Inputs":
        return self

    def __exit__(self, _: object, error: Optional[BaseException], *rest: object) -> None:
        if isinstance(error, BadInput) and self._made:
            self._remove(self._made)
            if self._is_new:
                with contextlib.suppress(OSError):
                    self._folder.rmdir()

    def _remove(self, paths: list[Path]) -> None:
        """Those that the folder's case names stay."""
        case = self._folder / "case.cfg"
        with contextlib.suppress(OSError):
            text = case.read_text(errors="replace") if paths and case.exists() else ""
            for path in paths:
                if path.name not in text:
                    path.unlink(missing_ok=True)
                    with contextlib.suppress(OSError):
                        path.parent.rmdir()

    def _store(self, value: Any, key: str) -> Any:
        names_file = re.search(r"\bfiles?(\.?\[\d+\])?$", key) is not None
        if not is_xarray(value):
            if names_file and getattr(value, "ndim", 0) > 0 and value.dtype.kind in "biuf":
                raise BadInput(f"{key}: this array has no coordinates; give shoal.raster(values, x, y) or a DataArray")
            return value
        if getattr(value, "ndim", 2) < (1 if names_file else 2):
            return value.values
        with LOCK:
            data = cleaned(value, key)
            is_profile = len(data.dims) == 1
            path = self._folder / FOLDER / f"array_{digest(data)}.{'csv' if is_profile else 'nc'}"
            if not path.exists():
                self._made.append(path)
                publish(path, lambda to: write_profile(data, to, key) if is_profile else data.to_netcdf(to), key)
        return path


def holds_only_arrays(path: Path) -> bool:
    return path.name == FOLDER and path.is_dir() and all(OWN_NAME.fullmatch(entry.name) for entry in path.iterdir())


def cleaned(value: Any, key: str) -> "xarray.Dataset":
    """A dataset without the packing of the file that it came from, which would round what has been changed since."""
    if hasattr(value, "to_dataset"):
        is_plain = isinstance(value.name, str) and value.name.isidentifier() and value.name not in value.coords
        value = value.to_dataset(name=value.name if is_plain else "z")
    data: xarray.Dataset = value.copy()
    for array in data.data_vars.values():
        placed = {dimension for coordinate in array.coords.values() for dimension in coordinate.dims}
        for dimension in set(array.dims[-2:]) - placed:
            raise BadInput(f"{key}: the dimension {dimension} has no coordinates; give them, as shoal.raster does")
    for name, variable in data.variables.items():
        if name in data.data_vars and variable.dtype.kind == "b":
            variable.values = variable.values.astype("i1")
        if variable.dtype.kind == "c":
            raise BadInput(f"{key}: {name} is complex; give real numbers")
        if {"scale_factor", "add_offset"} & set(variable.encoding):
            variable.attrs = {word: text for word, text in variable.attrs.items() if word not in PACKED_ATTRIBUTES}
        variable.encoding = {word: text for word, text in variable.encoding.items() if word == "grid_mapping"}
    data.encoding = {}
    return data


def digest(data: "xarray.Dataset") -> str:
    import numpy as np

    found = hashlib.sha256()
    parts: dict[Any, Any] = {"": data, **data.variables}
    for name, variable in parts.items():
        attributes = {word: np.asarray(text).tolist() for word, text in variable.attrs.items()}
        found.update(repr((name, attributes, variable.encoding)).encode())
    for variable in data.variables.values():
        values = np.ascontiguousarray(variable.values)
        found.update(repr((variable.dims, values.shape, values.dtype.str)).encode())
        found.update(repr(values.tolist()).encode() if values.dtype.kind == "O" else values.view("u1").data)
    return found.hexdigest()[:DIGITS]


def write_profile(data: "xarray.Dataset", path: Path, key: str) -> None:
    array, *others = data.data_vars.values()
    distance = array[array.dims[0]]
    may_be_depths = "positive" in array.attrs or "depth" in str(array.name).lower()
    if others or distance.dtype.kind not in "iuf" or array.dims[0] not in array.coords or may_be_depths:
        raise BadInput(f"{key}: this is no profile of elevations along a distance; give shoal.raster(values, x)")
    units = [f" [{column.attrs['units']}]" if "units" in column.attrs else "" for column in (distance, array)]
    rows = (f"{x!r},{z!r}\n" for x, z in zip(distance.values.tolist(), array.values.tolist()))
    path.write_text(f"x{units[0]},z{units[1]}\n" + "".join(rows))


def publish(path: Path, write: Callable[[Path], object], key: str) -> None:
    """Several ranks may store the same array at once. The first one's file stays, since it may be open already."""
    draft = path.with_name(f"{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(draft)
        with open(draft, "rb") as written:
            os.fsync(written.fileno())
        with contextlib.suppress(OSError):  # not every file system has links
            os.link(draft, path)
        if not path.exists():
            draft.replace(path)
    except BadInput:
        raise
    except (TypeError, ValueError) as error:
        raise BadInput(f"{key}: netCDF cannot hold this array: {error}") from None
    except (OSError, RuntimeError) as error:
        raise Error(f"{key}: cannot store this array in {path.parent}: {error}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
