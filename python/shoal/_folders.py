"""Chooses a call's folder, so that a changed case runs and no results are lost."""

import contextlib
import fcntl
import fnmatch
import functools
import itertools
import json
import os
import re
from pathlib import Path
from typing import Optional

from ._arrays import holds_only_arrays
from ._case import PathName
from ._ranks import Work, as_the_lead_chooses
from ._session import warn
from .errors import BadInput, FolderTaken

DERIVED = ["report.html", "export", "*.part"]
OF_AN_ENSEMBLE = ["ensemble.json", "ensemble*.nc", "hazard_curves.csv", "members"]


def refuse_plain_run(folder: Path) -> None:
    """A Model starts over, but only over another Model's run."""
    with contextlib.suppress(OSError, json.JSONDecodeError, UnicodeError, TypeError):
        if "host" not in json.loads((folder / "run.json").read_bytes()):
            raise FolderTaken(
                f"{folder} holds a plain run; choose another folder with out=, or replace it with fresh=True"
            )


def strangers(folder: Path) -> list[str]:
    """What the folder holds besides Shoal's own files."""
    summary = folder / "run.json"
    claims = json.loads(summary.read_bytes()).get("files", []) if summary.exists() else OF_AN_ENSEMBLE
    own = [claim.split("/")[0] for claim in claims] + DERIVED
    names = (entry.name for entry in folder.iterdir() if not holds_only_arrays(entry))
    return sorted(name for name in names if not any(fnmatch.fnmatchcase(name, pattern) for pattern in own))


def is_being_written(folder: Path) -> bool:
    """Whoever writes there has locked the folder itself."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    finally:
        os.close(descriptor)
    return False


def set_aside(folder: Path, refusal: FolderTaken) -> None:
    if is_being_written(folder):
        raise refusal
    if others := strangers(folder):
        raise FolderTaken(f"{refusal}. It is not moved aside, since it also holds {others[0]}") from None
    if folder.is_symlink() or folder.resolve() in (Path.cwd(), *Path.cwd().parents):
        raise refusal
    names = (folder.with_name(f"{folder.name}.old{number}") for number in itertools.count(1))
    aside = folder.rename(next(name for name in names if not name.exists()))
    warn(f"{folder} held the results of another case, which are now in {aside}; fresh=True would replace them")


def work_in_named(folder: Path, fresh: bool, work: Work) -> Path:
    existed = folder.exists()
    try:
        work(folder, fresh)
        return folder
    except FolderTaken as refusal:
        if fresh or not existed:
            raise
        set_aside(folder, refusal)
    work(folder, False)
    return folder


def work_in_numbered(name: str, fresh: bool, work: Work) -> Path:
    """Tries out/NAME, out/NAME.2 and so on: those that exist from the latest back, and then new ones."""
    numbered = (re.fullmatch(re.escape(name) + r"(?:\.([1-9]\d*))?", path.name) for path in Path("out").glob("*"))
    taken = sorted((int(match[1] or 1) for match in numbered if match), reverse=True)
    numbers = itertools.chain([] if fresh else taken, itertools.count(max(taken, default=0) + 1))
    while True:
        number = next(numbers)
        folder = Path("out", name if number == 1 else f"{name}.{number}")
        with contextlib.suppress(FolderTaken):
            work(folder, False)
            return folder


def work_in(out: Optional[PathName], name: str, fresh: bool, work: Work) -> Path:
    """Does the work, and returns the folder that it took."""
    if out == "":
        raise BadInput("out is empty; name a folder, or leave it out")
    if out is None:
        return as_the_lead_chooses(functools.partial(work_in_numbered, name, fresh), work)
    return as_the_lead_chooses(functools.partial(work_in_named, Path(out), fresh), work)
