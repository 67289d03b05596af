"""The results in a folder. Each is read whenever it is asked for."""

from __future__ import annotations

import itertools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ._case import PathName
from .errors import NoResults

if TYPE_CHECKING:
    import pandas
    import xarray

__all__ = ["Ensemble", "Run", "open"]

Kind = TypeVar("Kind", bound="Folder")

ROOT = "root"


class Folder:
    """xarray is imported at the first read, which saves a program that only runs cases half a second."""

    _summary_file: str

    def __init__(self, folder: PathName) -> None:
        self._folder = Path(folder).absolute()
        self._inode: int | None = None
        self._case: object = None

    @classmethod
    def _pinned(cls: type[Kind], folder: PathName) -> Kind:
        """Those that the folder holds now. They follow it if it is set aside, and never show another case's."""
        results = cls(folder)
        results._case = results.summary.get("case")
        results._inode = results._folder.stat().st_ino
        return results

    @property
    def folder(self) -> Path:
        if self._inode is not None:
            places = itertools.chain([self._folder], self._folder.parent.glob("*.old*"))
            same = (place for place in places if place.exists() and place.stat().st_ino == self._inode)
            self._folder = next(same, self._folder)
        return self._folder

    @property
    def summary(self) -> dict[str, Any]:
        """run.json, or ensemble.json."""
        path = self._file(self._summary_file)
        try:
            summary = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise NoResults(f"{path} is damaged, or not Shoal's; run the case again") from None
        if self._case not in (None, summary.get("case")):
            raise NoResults(f"another case has replaced these results in {self.folder}; shoal.open shows it")
        return summary

    @property
    def status(self) -> str:
        """running, stopped, finished or failed."""
        return str(self.summary["status"])

    @property
    def warnings(self) -> list[str]:
        return [warning["text"] for warning in self.summary.get("warnings", [])]

    def table(self, name: str) -> pandas.DataFrame:
        """NAME.csv, such as forecast, marks or hazard_curves."""
        import pandas

        names = dict.fromkeys(["name", "station"], str)
        return pandas.read_csv(self._existing(f"{name.removesuffix('.csv')}.csv"), converters=names)

    def __repr__(self) -> str:
        return f"<shoal.{type(self).__name__} in {self.folder}: {', '.join(self._contents()) or 'nothing yet'}>"

    def _contents(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*") if path.is_dir() or path.suffix in (".nc", ".csv"))

    def _existing(self, name: str, advice: str = "") -> Path:
        if self._case is not None:
            _ = self.summary
        return self._file(name, advice)

    def _file(self, name: str, advice: str = "") -> Path:
        if not (self.folder / name).is_file():
            advice = advice or f"it has {', '.join(self._contents()) or 'no results'}"
            raise NoResults(f"{self.folder} has no {name}; {advice}")
        return self.folder / name

    def _nest_names(self) -> list[str]:
        return [nest["name"] for nest in self.summary.get("nests", [])]


class GridFiles:
    """The files of one grid."""

    def __init__(self, results: Folder, name: str) -> None:
        self._results = results
        self.name = name

    def dataset(self, name: str) -> xarray.Dataset:
        """This grid's file of any writer, such as harmonics, travel_times, or a further netcdf_out."""
        stem = name.removesuffix(".nc")
        return self._read(f"{stem}.nc" if self.name == ROOT else f"{stem}_{self.name}.nc")

    def __repr__(self) -> str:
        return f"<the grid {self.name} in {self._results.folder}>"

    def _on_pixels(self, stem: str) -> xarray.Dataset:
        is_short = self.name == ROOT and "fine" not in self._results._nest_names()
        return self._read(f"{stem}_fine.nc" if is_short else f"{stem}_{self.name}.fine.nc")

    def _read(self, file: str) -> xarray.Dataset:
        from ._netcdf import read

        return read(self._results._existing(file))


class RunFiles(GridFiles):
    @property
    def maxima(self) -> xarray.Dataset:
        return self.dataset("maxima")

    @property
    def fine_maxima(self) -> xarray.Dataset:
        """With subgrid, on the relief's pixels."""
        return self._on_pixels("maxima")

    @property
    def fields(self) -> xarray.Dataset:
        """The frames of netcdf_out."""
        return self.dataset("fields")


class EnsembleFiles(GridFiles):
    @property
    def hazard(self) -> xarray.Dataset:
        return self.dataset("ensemble")

    @property
    def fine_hazard(self) -> xarray.Dataset:
        """With subgrid, on the relief's pixels."""
        return self._on_pixels("ensemble")


class Run(Folder, RunFiles):
    """The results of a run. Its maps are those of the root grid."""

    _summary_file = "run.json"

    def __init__(self, folder: PathName) -> None:
        Folder.__init__(self, folder)
        RunFiles.__init__(self, self, ROOT)

    @property
    def nests(self) -> dict[str, RunFiles]:
        return {name: RunFiles(self, name) for name in self._nest_names()}

    @property
    def stations(self) -> xarray.Dataset:
        """Each column by `time` and `station`, and each station's peak and arrival."""
        return self._series("station")

    @property
    def sections(self) -> xarray.Dataset:
        """The discharge and the volume by `time` and `section`."""
        return self._series("section")

    @property
    def observed(self) -> dict[str, xarray.Dataset]:
        """The stations' records, by name."""
        from ._series import record

        summary = self.summary
        stations = (entry for entry in summary.get("stations", []) if entry.get("observed"))
        return {entry["name"]: record(self.folder, entry, summary) for entry in stations}

    def _series(self, dimension: str) -> xarray.Dataset:
        from ._series import gather

        summary = self.summary
        entries = summary.get(f"{dimension}s", [])
        if not entries:
            raise NoResults(f"the run in {self.folder} has no {dimension}s; list `{dimension}s` in a group")
        if summary["status"] == "finished" and "kept" not in summary:
            for name in dict.fromkeys(entry["file"] for entry in entries):
                self._file(name, "run the case again with fresh=True")
        return gather(self.folder, entries, summary, dimension)


class Ensemble(Folder, EnsembleFiles):
    """The results of an ensemble. Its maps are those of the root grid."""

    _summary_file = "ensemble.json"

    def __init__(self, folder: PathName) -> None:
        Folder.__init__(self, folder)
        EnsembleFiles.__init__(self, self, ROOT)

    @property
    def nests(self) -> dict[str, EnsembleFiles]:
        return {name: EnsembleFiles(self, name) for name in self._nest_names()}

    @property
    def members(self) -> dict[str, Run]:
        """Those that have begun to run, by name. Once there are maps, only those that the maps count."""
        home = self.folder / "members"
        if (self.folder / "ensemble.nc").exists():
            from ._netcdf import names_along

            names = names_along(self.folder / "ensemble.nc", "member")
        else:
            names = sorted(path.name for path in home.glob("*"))
        return {name: Run(home / name) for name in names if (home / name / "run.json").exists()}

    def _nest_names(self) -> list[str]:
        return next((member._nest_names() for member in self.members.values()), [])


def open(folder: PathName) -> Run | Ensemble:
    """The results of a run or an ensemble, which may be stopped or still going."""
    if Path(folder, Run._summary_file).is_file():
        return Run._pinned(folder)
    if Path(folder, Ensemble._summary_file).is_file():
        return Ensemble._pinned(folder)
    raise NoResults(f"{folder} has neither run.json nor ensemble.json; name a folder that Shoal has written")
