"""Reads netCDF files into xarray without keeping them open.

HDF5 lets no run write a file that its process holds open, and xarray's own reader would go on showing a file that has
been replaced, or mix it with its successor.
"""
# mypy: allow-untyped-calls

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Optional

import netCDF4
import numpy
import xarray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing

from ._library import LOCK
from .errors import NoResults

MOST_BYTES_AT_ONCE = 2**28  # a larger dataset is read as it is used

Stamp = Optional[tuple[int, int, int]]


def stamp(path: Path) -> Stamp:
    """Tells one version of a file from another."""
    try:
        about = path.stat()
    except FileNotFoundError:
        return None
    return about.st_ino, about.st_size, about.st_mtime_ns


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Any]:
    with LOCK, netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        file.set_auto_chartostring(False)
        yield file


class Values(BackendArray):
    """A variable that opens its file for each read."""

    def __init__(self, path: Path, version: Stamp, variable: Any) -> None:
        self.path, self.version, self.name = path, version, variable.name
        self.shape, self.dtype = variable.shape, numpy.dtype(variable.dtype)

    def __getitem__(self, key: Any) -> Any:
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.OUTER, self.read)

    def read(self, key: Any) -> Any:
        with contextlib.suppress(FileNotFoundError), opened(self.path) as file:
            if stamp(self.path) == self.version:
                return numpy.asarray(file[self.name][key])
        raise NoResults(f"{self.path} has changed since this dataset was made; take it from the results again")


def decode(raw: xarray.Dataset) -> xarray.Dataset:
    """Times with a date become dates, beside the seconds as `elapsed`. Durations stay seconds."""
    if "time" in raw.coords and " since " in raw["time"].attrs.get("units", ""):
        raw = raw.assign_coords(elapsed=("time", raw["time"].values, {"units": "s", "long_name": "time of the run"}))
    options: dict[str, Any] = {"decode_coords": "all", "decode_timedelta": False}
    with numpy.errstate(invalid="ignore"):  # a missing date
        dataset = xarray.decode_cf(raw, **options)
        for variable in dataset.variables.values():
            if variable.ndim < 2 or dataset.nbytes <= MOST_BYTES_AT_ONCE:
                variable.load()
    return dataset


class Reader(BackendEntrypoint):
    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Any = None) -> xarray.Dataset:  # type: ignore
        path = Path(filename_or_obj)
        version = stamp(path)
        with opened(path) as file:
            wanted = file.variables.values()
            is_small = sum(numpy.dtype(each.dtype).itemsize * each.size for each in wanted) <= MOST_BYTES_AT_ONCE
            variables = {}
            for each in wanted:
                at_once = is_small or each.ndim < 2 or each.dtype is str
                values = each[...] if at_once else indexing.LazilyIndexedArray(Values(path, version, each))
                variables[each.name] = xarray.Variable(each.dimensions, values, each.__dict__)
            return xarray.Dataset(variables, attrs=file.__dict__)


def read_raw(path: Path) -> xarray.Dataset:
    return xarray.open_dataset(path, engine=Reader, cache=False)


def read(path: Path) -> xarray.Dataset:
    dataset = decode(read_raw(path))
    for dimension in ("member", "station"):
        if f"{dimension}_name" in dataset.variables:
            dataset = dataset.assign_coords({dimension: dataset[f"{dimension}_name"].values.astype(str)})
    return dataset


def names_along(path: Path, dimension: str) -> list[str]:
    with opened(path) as file:
        names = file[f"{dimension}_name"][...]
        return [str(name) for name in (netCDF4.chartostring(names) if names.ndim == 2 else names)]
