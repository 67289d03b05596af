"""A model that the program steps."""

import contextlib
import ctypes
import os
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np
import numpy.typing as npt

from ._arrays import Inputs, is_xarray, replaced
from ._callbacks import Callbacks
from ._case import Case, Layer, PathName, Settings, encode, name_of
from ._fields import Array, FieldHead, Grid, GridHead, check_places, describe_grid, fitted
from ._folders import refuse_plain_run, work_in, work_in_named
from ._library import LOCK, Window
from ._session import Session
from .errors import BadInput, Error
from .results import Run

Cells = Union[slice, tuple[slice, ...], None]

# A notebook's cell that is run again makes its new model before it drops the old one, which still holds the folder.
OPEN: "weakref.WeakValueDictionary[str, Model]" = weakref.WeakValueDictionary()


def window_of(grid: Grid, cells: Cells) -> tuple[Window, tuple[int, ...]]:
    """The window, and the shape of its values."""
    parts = () if cells is None else cells if isinstance(cells, tuple) else (cells,)
    if len(parts) > len(grid.shape) or not all(isinstance(part, slice) and part.step in (None, 1) for part in parts):
        raise BadInput(f"{cells!r} is no window of {grid.name}; give a slice for each axis, as numpy.s_[2:5, 10:20]")
    parts += (slice(None),) * (len(grid.shape) - len(parts))
    spans = [range(count)[part] for count, part in zip(grid.shape, parts)]
    rows, columns = [range(1), *spans][-2:]
    return Window(columns.start, rows.start, len(columns), len(rows)), tuple(map(len, spans))


class Model:
    """Sets a case up, to be stepped. The arguments are as for `run`.

    It always starts anew, and replaces an earlier Model's results in its folder. Use it in a `with` statement, or call
    `close`. Under mpi4py, all ranks make the same calls, unless it is `alone`.
    """

    def __init__(
        self,
        case: Case,
        out: Optional[PathName] = None,
        set: Optional[Settings] = None,
        *,
        fresh: bool = False,
        threads: Optional[int] = None,
        device: Optional[str] = None,
        components: Sequence[PathName] = (),
        alone: bool = False,
    ) -> None:
        def work(folder: Path, replaces: bool) -> None:
            if earlier := OPEN.get(os.path.realpath(folder)):
                earlier.close()
            with Inputs(folder) as inputs, contextlib.ExitStack() as on_failure:
                self._session = on_failure.enter_context(Session(components=components))
                self._session.advice = "a new Model starts over"
                if not alone:
                    self._session.join()
                if not replaces:
                    refuse_plain_run(folder)
                self._session.compute_on(threads, device)
                self._give(inputs.case(case), inputs.settings(set))
                self._open(folder)
                inputs.remove_unused()
                on_failure.pop_all()

        out = f"out/{name_of(case)}_stepped" if out is None else out
        folder = work_in_named(Path(out), fresh, work) if alone and out else work_in(out, "", fresh, work)
        self.folder = folder.absolute()
        self._result = Run._pinned(self.folder)
        OPEN[os.path.realpath(folder)] = self
        library = self._session.library
        handle = library.shoal_model_handle(self._session.pointer)
        grids = (library.shoal_grid_at(handle, k) for k in range(library.shoal_grid_count(handle)))
        fields = (library.shoal_field_at(handle, k) for k in range(library.shoal_field_count(handle)))
        self.grids = {grid.name: grid for grid in map(describe_grid, map(GridHead.from_address, grids))}
        self.units = {field.name.decode(): field.unit.decode() for field in map(FieldHead.from_address, fields)}

    def _give(self, listed: list[Layer], settings: Settings) -> None:
        self._callbacks = Callbacks(self._session)
        enlist = self._callbacks.enlist
        listed, settings = replaced(listed, enlist), replaced(settings, enlist)
        self._session.lend("host_callback", self._callbacks.table)
        self._session.give([*listed, self._callbacks.blocks()], settings)

    def _open(self, folder: Path) -> None:
        library = self._session.library
        library.shoal_summary_put(library.shoal_model_handle(self._session.pointer), b"host", b"stepped", 1)
        self._call("open", encode(folder), True)
        self._call("barrier")

    @property
    def result(self) -> Run:
        """What has been written, which is complete after the last step or `close`."""
        return self._result

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return float(self._session.progress.time)

    @property
    def end(self) -> float:
        return float(self._session.progress.end)

    @property
    def steps(self) -> int:
        return int(self._session.progress.steps)

    @property
    def running(self) -> bool:
        """Whether another step is due."""
        return self._session.is_open and bool(self._session.progress.running)

    def step(self) -> None:
        """Takes one step of the root grid. The last one completes the output."""
        self._go("step")

    def advance(self, time: Optional[float] = None) -> None:
        """Steps to exactly this time, in seconds, or else to the end."""
        self._go("advance", self.end if time is None else float(time))

    def read(self, name: str, grid: str = "root", *, cells: Cells = None, level: int = 0) -> Array:
        """A copy of a field, or of some of its cells. On dry land `eta` is at or below `bed`, and `h` is 0."""
        index = self._index(grid)
        window, shape = window_of(self.grids[grid], cells)
        values = np.empty(shape)
        self._call("read_grid", index, encode(name), level, window, values.ctypes.data)
        return values

    def write(
        self, name: str, values: npt.ArrayLike, grid: str = "root", *, cells: Cells = None, level: int = 0
    ) -> None:
        """Sets a field, or some of its cells. The grids within and around this one follow."""
        index = self._index(grid)
        window, shape = window_of(self.grids[grid], cells)
        doubles = fitted(values, shape, name)
        if is_xarray(values):
            check_places(values, self.grids[grid], window, name)
            doubles = self._converted(doubles, getattr(values, "attrs", {}).get("units"), name)
        self._call("write_grid", index, encode(name), level, window, doubles.ctypes.data)

    def close(self) -> None:
        """Completes the output where the model stands, and frees it."""
        with self:
            pass

    def __enter__(self) -> "Model":
        self._check_is_between_steps()
        return self

    def __exit__(self, kind: Optional[type[BaseException]], *_: object) -> None:
        try:
            if kind is None and self.running:
                self._go("finish")
        finally:
            self._session.close(failed=kind is not None)

    def __del__(self) -> None:
        if hasattr(self, "_session") and self._session.is_open and self._session.progress.ranks == 1:
            self._session.close()  # among ranks it waits for the exit, which they reach together

    def __repr__(self) -> str:
        state = f"at {self.time:g} s of {self.end:g} s" if self._session.is_open else "closed"
        return f"<shoal.Model in {self.folder}, {state}>"

    def _index(self, grid: str) -> int:
        if grid not in self.grids:
            raise BadInput(f"there is no grid {grid!r}; name one of {', '.join(self.grids)}")
        return list(self.grids).index(grid)

    def _converted(self, values: Array, unit: Optional[str], name: str) -> Array:
        wanted = self.units.get(name, unit)
        if unit is None or wanted is None or unit == wanted:
            return values
        library = self._session.library
        zero, one = ctypes.c_double(0), ctypes.c_double(1)
        with LOCK:
            handle = library.shoal_model_handle(self._session.pointer)
            if not all(library.shoal_unit_convert(handle, encode(unit), encode(wanted), each) for each in (zero, one)):
                raise BadInput(f"{name} is in {wanted}, and these values are in {unit}; mend their attribute `units`")
        return zero.value + (one.value - zero.value) * values

    def _check_is_between_steps(self) -> None:
        with LOCK:  # another thread's step ends first
            if self._session.is_calling:
                raise Error("a callback cannot use its model; declare the fields that it needs in reads= or writes=")

    def _call(self, name: str, *arguments: Any) -> None:
        self._check_is_between_steps()
        self._session.call(name, *arguments)

    def _go(self, name: str, *arguments: Any) -> None:
        """No rank returns while another needs its cells, or waits for one that has failed."""
        was_running = self.running
        try:
            with self._session.holding_signals():
                self._call(name, *arguments)
                self._call("barrier")
        except BaseException:
            if was_running and not self.running and self._session.progress.ranks > 1:
                self._session.close(failed=True)
            raise
