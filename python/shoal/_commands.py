"""The commands run, check and ensemble."""

import contextlib
import ctypes
import json
import os
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional

from ._arrays import Inputs
from ._case import Case, PathName, Settings, assignment, encode, layers, members, name_of
from ._console import Console
from ._folders import work_in
from ._library import CommandService, Service
from ._members import Members, table_text
from ._ranks import leads
from ._session import Session
from .errors import BadInput, Error, FolderTaken
from .results import Ensemble, Run

RESUMING_FRESH = "the same call goes on without fresh=True"


def step_to_end(session: Session, console: Console) -> None:
    try:
        while (progress := session.progress).running:
            console.show(progress)
            session.call("step")
    finally:
        console.clear()


def refuse_longer_run(folder: Path, end: float) -> None:
    """The command takes it for done, but its maxima are of the longer time."""
    reached = Run(folder).summary["time"]
    if reached > end * (1 + 1e-12):
        raise FolderTaken(f"{folder} has run up to {reached:.10g} s, past time.end; replace it with fresh=True")


def run(
    case: Case,
    out: Optional[PathName] = None,
    set: Optional[Settings] = None,
    *,
    fresh: bool = False,
    threads: Optional[int] = None,
    device: Optional[str] = None,
    components: Sequence[PathName] = (),
    quiet: bool = False,
) -> Run:
    """Runs a case, goes on with it if it was stopped, or returns it at once if it has finished.

    case: a run file's path, a dictionary of its blocks, or a list of those, where later ones override earlier ones.
    out: the folder. Results of another case there are moved aside. Without it, each case gets a folder under out/.
    set: overrides, as in {"time.end": "40 min"}. None unsets a key.
    fresh: start over, replacing the results in `out`.
    quiet: print no notes and no progress. Warnings are still given.
    """
    console = Console(quiet or not leads())

    def tell(note: str) -> None:
        if " already holds this run " not in note:
            console.tell(note)

    def work(folder: Path, replaces: bool) -> None:
        began = time.monotonic()
        with Inputs(folder) as inputs, Session(tell, components) as session, session.holding_signals():
            session.advice = RESUMING_FRESH if fresh else session.advice
            session.join()
            session.compute_on(threads, device)
            session.give(inputs.case(case), inputs.settings(set))
            session.call("open", encode(folder), replaces)
            if not session.progress.already_done and not session.progress.resumed_from:
                inputs.remove_unused()
            step_to_end(session, console)
            reached = session.progress
        if reached.already_done:
            refuse_longer_run(folder, reached.end)
            console.tell(f"{folder} already holds this run")
        else:
            console.tell(f"finished at {reached.time:.10g} s, in {time.monotonic() - began:.2f} s; results: {folder}")

    return Run._pinned(work_in(out, name_of(case), fresh, work))


def check(
    case: Case,
    set: Optional[Settings] = None,
    *,
    threads: Optional[int] = None,
    device: Optional[str] = None,
    components: Sequence[PathName] = (),
) -> dict[str, Any]:
    """Sets a case up and times a few steps, but writes nothing. Returns what `shoal check --json` prints."""
    findings = ctypes.c_char_p()
    with tempfile.TemporaryDirectory(prefix="shoal") as scratch, Session(None, components) as session:
        inputs = Inputs(scratch)
        session.advice = "nothing was written"
        session.compute_on(threads, device)
        session.give(inputs.case(case), inputs.settings(set))
        session.call("check", ctypes.byref(findings))
        return dict(json.loads(findings.value or b"{}"))


@contextlib.contextmanager
def as_file(session: Session, text: str, name: str) -> Iterator[str]:
    """Paths in a file are relative to its folder, so this one lies in the current folder."""
    if not os.access(".", os.W_OK):
        raise BadInput(f"the current folder is read-only, and cannot hold the {name}; give a file, or work elsewhere")
    with tempfile.NamedTemporaryFile(prefix=".shoal-", dir=".") as file:
        file.write(encode(text))
        file.flush()
        path = os.path.basename(file.name)
        session.wording.update({f"{path}:1:": f"{name}:", path: name})
        yield path


def call_command(session: Session, name: str, words: Sequence[PathName]) -> None:
    service = Service()
    session.call("serve", encode(f"command_{name}"), ctypes.byref(service))
    if not service.table:
        raise Error(f"this Shoal has no command {name}; install all of its components")
    arguments = (ctypes.c_char_p * (len(words) + 1))(*map(encode, words))
    session.attempt(CommandService.from_address(service.table).run, service.provider, len(words), arguments)


def case_words(session: Session, case: Case, settings: Settings, files: contextlib.ExitStack) -> list[PathName]:
    words: list[PathName] = [
        f"--unset={key}" if value is None else f"--set={assignment(key, value)}" for key, value in settings.items()
    ]
    words.append("--")
    for layer in layers(case):
        if isinstance(layer, Mapping):
            layer = files.enter_context(as_file(session, members(layer) + "\n", "dictionary"))
        words.append(layer)
    return words


def table_path(session: Session, table: Members, files: contextlib.ExitStack) -> PathName:
    if isinstance(table, (str, os.PathLike)):
        return table
    return files.enter_context(as_file(session, table_text(table), "members"))


def ensemble(
    case: Case,
    members: Members,
    out: Optional[PathName] = None,
    set: Optional[Settings] = None,
    *,
    fresh: bool = False,
    threads: Optional[int] = None,
    device: Optional[str] = None,
    components: Sequence[PathName] = (),
    quiet: bool = False,
) -> Ensemble:
    """Runs the case for each member that has not finished, and maps the hazard.

    members: a table's path, a DataFrame, or a dictionary for each row. The other arguments are as for `run`.
    """
    table = list(members) if isinstance(members, Iterator) else members
    flags = [f"--{flag}={value}" for flag, value in (("threads", threads), ("device", device)) if value is not None]

    def work(folder: Path, replaces: bool) -> None:
        with Session(Console(quiet).tell, components) as session, session.holding_signals():
            session.advice = RESUMING_FRESH if fresh else session.advice
            with Inputs(folder) as inputs, contextlib.ExitStack() as files:
                words = ["--members", table_path(session, table, files), "--out", folder, *flags]
                words += ["--fresh"] if replaces else []
                words += case_words(session, inputs.case(case), inputs.settings(set), files)
                call_command(session, "ensemble", words)

    return Ensemble._pinned(work_in(out, f"{name_of(case)}_ensemble", fresh, work))
