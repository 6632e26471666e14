"""An input file being read, loose or in an archive. It is read once, from the start, and hashed on the way."""

import gzip
import hashlib
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from infoflow.config.ingest import Limits
from infoflow.errors import InputError
from infoflow.ingest.dumps import DumpFile

MB = 2**20
ANY_FILE_MAY_UNPACK_TO = 256 * MB
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Names the file in whatever error its reading raises."""
    try:
        yield
    except _DAMAGE as error:
        advice = "" if getattr(error, "errno", None) else " It is truncated or damaged: fetch it again."
        raise InputError(f"{name} cannot be read: {error}.{advice}") from None


def allowance(packed_bytes: int, limits: Limits) -> int:
    """The bytes that a packed file of this size may unpack to."""
    return int(min(limits.archive_gb * 1024 * MB, max(ANY_FILE_MAY_UNPACK_TO, packed_bytes * limits.archive_ratio)))


def past_allowance(allowed_bytes: int) -> str:
    return f"unpacks to more than its limit of {allowed_bytes / MB:,.0f} MB (archive_gb and archive_ratio in [limits])"


class Source:
    def __init__(self, name: str, stream: IO[bytes], size_bytes: int) -> None:
        self.name = name
        self.size_bytes = size_bytes
        self.digest = hashlib.sha256()
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        with reading(self.name):
            data = self._stream.read(size)
        self.digest.update(data)
        return data

    def chunks(self, size: int, limits: Limits) -> Iterator[bytes]:
        """Unpacked, if it is a gzip file."""
        if not self.name.lower().endswith(".gz"):
            yield from iter(lambda: self.read(size), b"")
            return
        allowed, unpacked = allowance(self.size_bytes, limits), 0
        with reading(self.name), gzip.GzipFile(fileobj=self) as stream:  # type: ignore[call-overload]
            while chunk := stream.read(size):
                unpacked += len(chunk)
                if unpacked > allowed:
                    raise InputError(f"{self.name} {past_allowance(allowed)}.")
                yield chunk

    def whole(self, limits: Limits) -> bytes:
        """For the small tables, which are read into memory."""
        data = bytearray()
        for chunk in self.chunks(MB, limits):
            data += chunk
            if len(data) > limits.table_mb * MB:
                raise InputError(f"{self.name} is over {limits.table_mb} MB. Split it, or raise table_mb in [limits].")
        return bytes(data)


@contextmanager
def opened(file: DumpFile) -> Iterator[Source]:
    with reading(file.name):
        stream = Path(file.location).open("rb")  # noqa: SIM115
    with stream:
        yield Source(file.name, stream, os.fstat(stream.fileno()).st_size)
