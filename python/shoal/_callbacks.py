"""Python functions as callbacks of the component `callback`."""

import ctypes
import re
from collections.abc import Callable, Sequence
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._fields import FieldHead, Grid, GridHead, describe_grid, fitted, frozen
from ._library import Status
from ._session import Session
from .errors import BadInput


@dataclass(frozen=True)
class Step:
    """The step of one grid. `dt` is 0 in set-up, in the group `halo`, and for the initial state."""

    grid: Grid
    group: str
    start: float
    dt: float
    end: float


Function = Callable[[Step, dict[str, Any]], object]


@dataclass(frozen=True, eq=False)
class Callback:
    """A function with the fields that it needs. It stands in a group of a Model's case, as a component's name does."""

    function: Function
    reads: tuple[str, ...]
    writes: tuple[str, ...]


def callback(*, reads: Sequence[str] = (), writes: Sequence[str] = ()) -> Callable[[Function], Callback]:
    """Makes a Callback of `function(step, fields)`, which may change the arrays of the fields that it writes."""
    read, written = ((names,) if isinstance(names, str) else tuple(names) for names in (reads, writes))
    return lambda function: Callback(function, tuple(name for name in read if name not in written), written)


class StepStruct(ctypes.Structure):
    _fields_ = [
        ("index", c_int64),
        ("start", c_double),
        ("dt", c_double),
        ("end", c_double),
        ("final", c_bool),
        ("last", c_bool),
        ("grid", POINTER(GridHead)),
    ]


class Arguments(ctypes.Structure):
    _fields_ = [
        ("instance", c_char_p),
        ("group", c_char_p),
        ("step", POINTER(StepStruct)),
        ("count", c_int),
        ("written", c_int),
        ("fields", POINTER(POINTER(FieldHead))),
        ("values", POINTER(POINTER(c_double))),
    ]


HAS = CFUNCTYPE(c_bool, c_void_p, c_char_p)
CALL = CFUNCTYPE(c_int, c_void_p, POINTER(Arguments))


class Table(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("has", HAS), ("call", CALL)]


class Callbacks:
    """One model's functions, and the service "host_callback" that calls them. Their exceptions go to the session."""

    def __init__(self, session: Session) -> None:
        self.table = Table(ctypes.sizeof(Table), HAS(self._has), CALL(self._call))
        self._session = session
        self._names: dict[Callback, str] = {}
        self._grids: dict[bytes, Grid] = {}

    def enlist(self, value: Any, key: str) -> Any:
        """Turns a Callback among the settings into the name of its instance."""
        if not isinstance(value, Callback):
            return value
        if value not in self._names:
            stem = "py_" + re.sub(r"\W", "", getattr(value.function, "__name__", "function"), flags=re.ASCII)[:50]
            self._names[value] = f"{stem}_{len(self._names)}" if stem in self._names.values() else stem
        return self._names[value]

    def blocks(self) -> dict[str, Any]:
        return {
            name: {"component": "callback", "reads": listed.reads, "writes": listed.writes}
            for listed, name in self._names.items()
        }

    def _has(self, _: int, instance: bytes) -> bool:
        return instance.decode() in self._names.values()

    def _call(self, _: int, arguments: Any) -> int:
        self._session.is_calling = True
        try:
            self._run(arguments.contents)
        except BaseException as error:
            self._session.abandon(error)
            return Status.FAILED
        finally:
            self._session.is_calling = False
        return Status.OK

    def _step(self, arguments: Arguments) -> Step:
        step = arguments.step.contents
        head = step.grid.contents
        if head.name not in self._grids:
            self._grids[head.name] = describe_grid(head)
        return Step(self._grids[head.name], arguments.group.decode(), step.start, step.dt, step.end)

    def _run(self, arguments: Arguments) -> None:
        """The function gets copies, since it may keep them for longer than the model lives."""
        instance = arguments.instance.decode()
        called = next(listed for listed, name in self._names.items() if name == instance)
        step = self._step(arguments)
        stored = {
            arguments.fields[k].contents.name.decode(): np.ctypeslib.as_array(arguments.values[k], step.grid.shape)
            for k in range(arguments.count)
        }
        given = {name: cells.copy() if name in called.writes else frozen(cells) for name, cells in stored.items()}
        fields = dict(given)
        if called.function(step, fields) is not None:
            raise BadInput(f"{instance} returned a value; change the arrays in its second argument instead")
        for name, values in fields.items():
            if name in called.writes:
                stored[name][...] = fitted(values, step.grid.shape, name)
            elif values is not given.get(name):
                raise BadInput(f"{instance} set {name}, which it does not declare; add that to its writes=")
