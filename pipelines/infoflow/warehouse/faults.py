"""Recognises the faults of the machine, which DuckDB, Polars and SQLite each report in their own way."""

import errno
import os
import re
import signal
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from infoflow.errors import InputError

_NO_ROOM = re.compile(
    "|".join([*map(os.strerror, (errno.ENOSPC, errno.EDQUOT)), "disk is full", "not enough space on the disk"])
)
_LOST_VIEW = re.compile(r"No files found that match the pattern .*[0-9a-f]{8}\.parquet")

CONNECTIONS: weakref.WeakSet[Any] = weakref.WeakSet()  # of DuckDB, which `--help` need not import


@contextmanager
def ctrl_c_stops_queries() -> Iterator[None]:
    """Left to itself, DuckDB lets its threads finish their part of a query before it gives way to Ctrl-C."""

    def stop(*_: Any) -> None:
        for connection in list(CONNECTIONS):
            with suppress(Exception):  # it is closed
                connection.interrupt()
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """A fault is often found behind another error, raised while it was being handled."""
    while error is not None:
        yield error
        error = error.__context__


def is_interruption(error: BaseException) -> bool:
    """DuckDB swallows Ctrl-C and raises a RuntimeError."""
    kinds = ("KeyboardInterrupt", "InterruptException")
    return any(type(each).__name__ in kinds or each.args == ("Query interrupted",) for each in _chain(error))


def is_full_disk(error: BaseException) -> bool:
    return any(_NO_ROOM.search(str(each)) for each in _chain(error))


def explanation(error: BaseException) -> str | None:
    """What to tell the user. None for a fault in infoflow itself, whose traceback is wanted."""
    kind, first_line = type(error), str(error).partition("\n")[0]
    if is_full_disk(error):
        return (
            "The disk is full. What was published and every label are intact, and finished work is kept. "
            "Free some space (`infoflow clean --days 1` may help) and run the command again."
        )
    if _LOST_VIEW.search(str(error)):
        return (
            "A published view cannot find its files: the warehouse was moved, or files were deleted from it. "
            "`infoflow run DUMPS` mends it."
        )
    if "Could not set lock on file" in first_line:
        return f"Another program has the database open for writing. Open it there read-only instead. {first_line}"
    if isinstance(error, InputError | OSError):
        return str(error)
    if kind.__name__ in ("IOException", "OutOfMemoryException"):
        return first_line
    if kind.__module__ == "sqlite3" and kind.__name__ in ("OperationalError", "DatabaseError"):
        return f"The warehouse's ledger.sqlite or labels.sqlite cannot be used: {first_line}."
    if re.search(r"parquet: File out of specification|No magic bytes found|too small to be a Parquet file", str(error)):
        return f"A stored file is damaged; `infoflow audit verify` names it. {first_line}"
    return None
