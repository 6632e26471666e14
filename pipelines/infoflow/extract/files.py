"""Gets a document's bytes from the dumps, and tells a file that was deleted from a disk that is not there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from infoflow.errors import InputError


class Deleted(Exception):
    """Its folder is there without it. If it comes back it has a new stamp, so this can be recorded."""


class Unreachable(InputError):
    """An unmounted disk or an I/O error says nothing about the document, so it stops the stage and is not recorded."""


@contextmanager
def _reaching(location: str) -> Iterator[Path]:
    path = Path(location)
    try:
        yield path
    except OSError as error:
        if isinstance(error, FileNotFoundError) and any(path.parent.glob("*")):
            raise Deleted from None
        raise Unreachable(
            f"Cannot read {location}: {error.strerror or error}. Check that the dumps are mounted and readable, and "
            "run again. If they are gone for good, unload them with `infoflow forget`."
        ) from None


def size_of(location: str) -> int:
    with _reaching(location) as path:
        return path.stat().st_size


def content_of(location: str) -> bytes:
    with _reaching(location) as path:
        return path.read_bytes()
