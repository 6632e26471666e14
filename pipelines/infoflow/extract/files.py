"""Gets a document's bytes from the dumps."""

from pathlib import Path

from infoflow.errors import InputError


class Unreachable(InputError):
    """Stops the stage: an unmounted disk or an I/O error says nothing about the document, so it is not recorded."""

    def __init__(self, location: str, error: OSError) -> None:
        super().__init__(
            f"Cannot read {location}: {error.strerror or error}. Check that the dumps are mounted and readable, "
            "and run again."
        )


def size_of(location: str) -> int:
    try:
        return Path(location).stat().st_size
    except OSError as error:
        raise Unreachable(location, error) from None


def content_of(location: str) -> bytes:
    try:
        return Path(location).read_bytes()
    except OSError as error:
        raise Unreachable(location, error) from None
