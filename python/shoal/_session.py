"""Owns one shoal_model: its case, its messages, and the signals that stop it."""

import atexit
import contextlib
import ctypes
import functools
import inspect
import os
import re
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FrameType
from typing import Any, Optional, TypeVar

from ._case import Case, PathName, Settings, assignment, encode, layers, members
from ._library import INTERRUPTED, LOCK, MESSAGE, Host, Progress, Severity, Status, library
from ._ranks import mpi_is_running, shared_world
from .errors import BadInput, Error, FolderTaken, Interrupted, RunWarning, Stopped

DICTIONARY = "<dictionary>"
MOST_THREADS = 1024
# What the library's messages call things, and what a user of Python does.
WORDING = {DICTIONARY + ":1": "dictionary", "--fresh": "fresh=True", "--out": "out=", "same command": "same call"}

Self = TypeVar("Self", bound="Session")


def warn(text: str) -> None:
    """The warning points at the user's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, RunWarning, stacklevel=level)


class Session:
    """`tell` gets the run's notes. Warnings go to Python's `warnings`, and errors are raised."""

    def __init__(self, tell: Optional[Callable[[str], None]] = None, components: Sequence[PathName] = ()) -> None:
        self._pointer: Optional[int] = None
        self._process = os.getpid()
        self._tell = tell
        self.is_calling = False  # a function of the user's, as a callback
        self._pending: Optional[BaseException] = None
        self._holding = False
        self._joined = False
        self._loans: list[ctypes.Structure] = []
        self._status: int = Status.OK
        self._errors: list[str] = []
        self.wording = dict(WORDING)
        self.advice = "the same call goes on"  # after a stop
        self.library = library()
        self._host = Host(ctypes.sizeof(Host), None, MESSAGE(self._hear), INTERRUPTED(self._is_interrupted))
        self._pointer = self.library.shoal_model_new(self._host)
        for folder in [components] if isinstance(components, (str, os.PathLike)) else components:
            self.call("add_components", encode(folder))

    @property
    def pointer(self) -> int:
        if self._pointer is None or not self.is_open:
            raise Error("this model is closed, or belongs to the parent process; make another")
        return self._pointer

    @property
    def is_open(self) -> bool:
        return self._pointer is not None and self._process == os.getpid()

    @property
    def progress(self) -> Progress:
        """A copy, whose strings last until the model is closed."""
        with LOCK:
            return Progress.from_buffer_copy(self.library.shoal_model_progress(self.pointer).contents)

    def join(self) -> None:
        """Before the case is given: makes one run of all ranks, if mpi4py has started several."""
        if shared_world() is not None:
            self.call("join", None)
            self._joined = True
            atexit.register(self._close_at_exit)

    def lend(self, service: str, table: ctypes.Structure) -> None:
        self._loans.append(table)  # it must outlive the model
        self.library.shoal_model_lend(self.pointer, encode(service), ctypes.addressof(table))

    def give(self, case: Case, settings: Optional[Settings] = None) -> None:
        """Adds the case's layers, and then the overrides. None unsets a key."""
        for layer in layers(case):
            if isinstance(layer, Mapping):
                self.call("add_text", encode(DICTIONARY), encode(members(layer) + "\n"))
            else:
                self.call("add_file", encode(layer))
        for key, value in (settings or {}).items():
            if value is None:
                self.call("unset", encode(key))
            else:
                self.call("set", encode(assignment(key, value)))

    def compute_on(self, threads: Optional[int], device: Optional[str]) -> None:
        if threads is not None:
            if threads not in range(1, MOST_THREADS + 1):
                raise BadInput(f"threads takes a whole number from 1 to {MOST_THREADS}, not {threads}")
            self.library.shoal_model_set_threads(self.pointer, int(threads))
        if device is not None:
            self.library.shoal_model_set_device(self.pointer, encode(device))

    def call(self, name: str, *arguments: Any) -> None:
        """Calls shoal_model_NAME, and raises unless that succeeds."""
        with LOCK:  # so that no other thread closes the model meanwhile
            self.attempt(getattr(self.library, f"shoal_model_{name}"), self.pointer, *arguments)

    def attempt(self, function: Callable[..., int], *arguments: Any) -> None:
        """The same for any function of the library that returns a status."""
        self._errors.clear()
        with LOCK, self.holding_signals():
            status = self._status = function(*arguments)
            if self._pending and status == Status.STOPPED:
                self._raise_pending()
            if status == Status.STOPPED:
                raise Stopped(self._describe_stop())
            if status != Status.OK:
                text = "\n".join(self._errors) or self._reword(self.library.shoal_model_error(self.pointer))
                text = text or "another rank has failed; see its message"
                refusal = FolderTaken if self.library.shoal_model_folder_is_taken(self.pointer) else BadInput
                raise refusal(text) if status == Status.BAD_INPUT else Error(text)

    def abandon(self, reason: BaseException) -> None:
        """For callbacks, which cannot raise through C. The run stops cleanly, and its call then raises the reason."""
        self._pending = self._pending or reason

    @contextlib.contextmanager
    def holding_signals(self) -> Iterator[None]:
        """Within this, a signal that would raise or kill asks the run to stop. Its exception comes when that has."""
        if self._holding:
            yield
            return
        is_main = threading.current_thread() is threading.main_thread()
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM)}
        earlier = {
            number: signal.signal(number, functools.partial(self._catch, handler))
            for number, handler in handlers.items()
            if is_main and (callable(handler) or (number, handler) == (signal.SIGTERM, signal.SIG_DFL))
        }
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
            for number, handler in earlier.items():
                signal.signal(number, handler)
            self._raise_pending()

    def close(self, failed: bool = False) -> None:
        """Completes the output of a model that is still running, and frees it. A rank that has failed ends the run."""
        with LOCK:
            if self.is_open:
                with self.holding_signals():
                    if not self._joined or self._leave(failed):
                        self.library.shoal_model_close(self._pointer)
                    self._pointer = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, kind: Optional[type[BaseException]], *_: object) -> None:
        self.close(failed=kind is not None)

    def __del__(self) -> None:
        self.close()

    def _leave(self, failed: bool) -> bool:
        """Tells the other ranks how this one has fared. False if MPI has ended, without which no model can be freed."""
        atexit.unregister(self._close_at_exit)
        if not mpi_is_running():
            return False
        status = (Status.OK if self.progress.running else self._status) or (Status.FAILED if failed else Status.OK)
        if self.library.shoal_model_leave(self.pointer, status) != Status.OK and status == Status.OK:
            self.abandon(Error(self._errors[-1] if self._errors else "another rank has failed; see its message"))
        return True

    def _close_at_exit(self) -> None:
        """A rank that exits in mid-run cannot know that the others will help it complete the output."""
        self.close(failed=self.progress.running)

    def _raise_pending(self) -> None:
        reason, self._pending = self._pending, None
        if isinstance(reason, Interrupted) and self._pointer is not None:
            reason.args = (self._describe_stop(),)
        if reason:
            raise reason from None

    def _describe_stop(self) -> str:
        progress = self.progress
        if not progress.steps:
            return f"stopped; {self.advice}"
        advice = self.advice if progress.resumable else "this run takes no checkpoints to go on from"
        return f"stopped at {progress.time:.10g} s of {progress.end:.10g} s; {advice}"

    def _catch(self, handler: Any, number: int, frame: Optional[FrameType]) -> None:
        """A second signal breaks into a callback, which may never return."""
        if self._pending and self.is_calling:
            raise self._pending
        if handler is signal.default_int_handler:
            self.abandon(Interrupted())
        elif handler == signal.SIG_DFL:
            self.abandon(SystemExit(int(Status.STOPPED)))
        else:
            try:
                handler(number, frame)
            except BaseException as error:
                self.abandon(error)

    def _is_interrupted(self, _: int) -> bool:
        return self._pending is not None

    def _reword(self, message: bytes) -> str:
        text = message.decode(errors="replace")
        for old, new in self.wording.items():
            text = re.sub(rf"(?<![\w/.-]){re.escape(old)}(?![\w/-]|\.\w)", new, text)
        return text

    def _hear(self, _: int, severity: int, message: bytes) -> None:
        try:
            text = self._reword(message)
            if severity == Severity.ERROR:
                self._errors.append(text)
            elif severity == Severity.WARNING:
                warn(re.sub(r"(^|(?<=: ))warning: ", "", text, count=1))
            elif self._tell:
                self._tell(text)
        except BaseException as error:
            self.abandon(error)
