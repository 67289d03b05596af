"""Finds libshoal, and declares shoal/model.h and the commands of shoal/command.h."""

import ctypes
import enum
import functools
import os
import shutil
import sys
import sysconfig
import threading
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from .errors import Error

SONAME = "libshoal.so.0"
OMP_PAUSE_SOFT = 1

# Models take turns, with each other and with readers of netCDF: the libraries beneath are for one thread at a time.
LOCK = threading.RLock()


class Status(enum.IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    STOPPED = 75


class Severity(enum.IntEnum):
    NOTE = 0
    WARNING = 1
    ERROR = 2


MESSAGE = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
INTERRUPTED = CFUNCTYPE(c_bool, c_void_p)


class Host(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("context", c_void_p), ("message", MESSAGE), ("interrupted", INTERRUPTED)]


class Progress(ctypes.Structure):
    _fields_ = [
        ("time", c_double),
        ("end", c_double),
        ("resumed_from", c_double),
        ("loop_seconds", c_double),
        ("cell_updates", c_int64),
        ("steps", c_int64),
        ("cells", c_int64),
        ("threads", c_int),
        ("isa", c_char_p),
        ("folder", c_char_p),
        ("running", c_bool),
        ("already_done", c_bool),
        ("resumable", c_bool),
        ("shortest_step", c_double),
        ("limiting", c_char_p),
        ("rank", c_int),
        ("ranks", c_int),
        ("device", c_char_p),
    ]


class Window(ctypes.Structure):
    _fields_ = [("i", c_int64), ("j", c_int64), ("nx", c_int64), ("ny", c_int64)]


class Service(ctypes.Structure):
    _fields_ = [("provider", c_void_p), ("table", c_void_p)]


class CommandService(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("run", CFUNCTYPE(c_int, c_void_p, c_int, POINTER(c_char_p)))]


# Each function's result, and then its arguments. Models and instances are c_void_p.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "shoal_version": (c_char_p,),
    "shoal_model_new": (c_void_p, POINTER(Host)),
    "shoal_model_error": (c_char_p, c_void_p),
    "shoal_model_folder_is_taken": (c_bool, c_void_p),
    "shoal_model_add_components": (c_int, c_void_p, c_char_p),
    "shoal_model_add_file": (c_int, c_void_p, c_char_p),
    "shoal_model_add_text": (c_int, c_void_p, c_char_p, c_char_p),
    "shoal_model_set": (c_int, c_void_p, c_char_p),
    "shoal_model_unset": (c_int, c_void_p, c_char_p),
    "shoal_model_set_threads": (None, c_void_p, c_int),
    "shoal_model_set_device": (None, c_void_p, c_char_p),
    "shoal_model_lend": (None, c_void_p, c_char_p, c_void_p),
    "shoal_model_open": (c_int, c_void_p, c_char_p, c_bool),
    "shoal_model_check": (c_int, c_void_p, POINTER(c_char_p)),
    "shoal_model_step": (c_int, c_void_p),
    "shoal_model_advance": (c_int, c_void_p, c_double),
    "shoal_summary_put": (None, c_void_p, c_char_p, c_char_p, c_double),
    "shoal_grid_count": (c_int, c_void_p),
    "shoal_grid_at": (c_void_p, c_void_p, c_int),
    "shoal_field_count": (c_int, c_void_p),
    "shoal_field_at": (c_void_p, c_void_p, c_int),
    "shoal_model_read_grid": (c_int, c_void_p, c_int, c_char_p, c_int, POINTER(Window), c_void_p),
    "shoal_model_write_grid": (c_int, c_void_p, c_int, c_char_p, c_int, POINTER(Window), c_void_p),
    "shoal_model_barrier": (c_int, c_void_p),
    "shoal_model_finish": (c_int, c_void_p),
    "shoal_model_progress": (POINTER(Progress), c_void_p),
    "shoal_unit_convert": (c_bool, c_void_p, c_char_p, c_char_p, POINTER(c_double)),
    "shoal_model_handle": (c_void_p, c_void_p),
    "shoal_model_close": (None, c_void_p),
    "shoal_model_join": (c_int, c_void_p, POINTER(c_char_p)),
    "shoal_model_leave": (c_int, c_void_p, c_int),
    "shoal_model_serve": (c_int, c_void_p, c_char_p, POINTER(Service)),
}


def locate() -> str:
    """The library's path, or just its name for the system's loader to find."""
    if chosen := os.environ.get("SHOAL_LIBRARY"):
        return chosen
    package = Path(__file__).parent
    pointer = package / "libdir.txt"  # written by make, and absent after pip
    if pointer.exists():
        return str(package / pointer.read_text().rstrip("\n") / SONAME)
    names = ["lib", "lib64", f"lib/{sysconfig.get_config_var('MULTIARCH')}"]
    folders = [Path(sys.prefix, name) for name in names]
    if command := shutil.which("shoal"):
        home = Path(command).resolve().parent
        folders = [home / ".libs", *(home.parent / name for name in names), *folders]
    return next((str(folder / SONAME) for folder in folders if (folder / SONAME).exists()), SONAME)


def prepare_for_forks(loaded: ctypes.CDLL) -> None:
    """A child of multiprocessing would wait for ever for OpenMP's threads, or for the lock, which it has lost."""
    if hasattr(loaded, "omp_pause_resource_all"):
        os.register_at_fork(before=lambda: loaded.omp_pause_resource_all(OMP_PAUSE_SOFT))
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)


@functools.cache
def library() -> ctypes.CDLL:
    """Loaded at the first call, so results can be read where there is none."""
    path = locate()
    try:
        loaded = ctypes.CDLL(path)
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(loaded, name)
            function.restype, function.argtypes = result, arguments
    except OSError as error:
        raise Error(f"{error}; put the command `shoal` on PATH, or the library's path in SHOAL_LIBRARY") from None
    except AttributeError as error:
        raise Error(f"{error}; install the same release of Shoal and of this package") from None
    prepare_for_forks(loaded)
    return loaded


def version() -> str:
    """The release of the library in use."""
    return os.fsdecode(library().shoal_version())
