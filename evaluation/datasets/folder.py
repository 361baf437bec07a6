"""A dataset's folder, in which `data` appears only once it is whole."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from turncoat.errors import InputError
from turncoat.evaluation.datasets.storage import DATA, is_recorded
from turncoat.files.locks import held

_DRAFT, _REPLACED, _LOCK = ".unfinished", ".replaced", ".lock"


@contextlib.contextmanager
def draft_in(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Yield a path that becomes `folder/data` if all goes well. Otherwise nothing has changed."""
    made = [place for place in (folder, *folder.parents) if not place.exists()]
    _check(folder, overwrite)
    try:
        with held(folder / _LOCK, f"another evaluation or recording is running in {folder}"):
            try:
                _tidy(folder)
                _check(folder, overwrite)
                yield folder / _DRAFT
                _publish(folder)
            finally:
                _tidy(folder)
    except BaseException:
        with contextlib.suppress(OSError):
            for place in made:
                place.rmdir()
        raise


def _check(folder: Path, overwrite: bool) -> None:
    names = set(os.listdir(folder) if folder.exists() else ()) - {_DRAFT, _REPLACED, _LOCK}
    if is_recorded(folder):
        if not overwrite:
            raise InputError(f"{folder} holds a dataset; name another folder, or add --overwrite")
    elif shown := sorted(name for name in names if not name.startswith(".")):
        raise InputError(
            f"{folder} holds {shown[0]!r} and no recorded dataset; name a new or empty folder"
        )


def _publish(folder: Path) -> None:
    for path in (folder / _DRAFT).iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    if (folder / DATA).exists():
        (folder / DATA).rename(folder / _REPLACED)
    (folder / _DRAFT).rename(folder / DATA)


def _tidy(folder: Path) -> None:
    """Clear up after this recording, or after one that was killed at any moment."""
    if (folder / _REPLACED).exists() and not (folder / DATA).exists():
        (folder / _REPLACED).rename(folder / DATA)
    for name in (_DRAFT, _REPLACED):
        shutil.rmtree(folder / name, ignore_errors=True)
