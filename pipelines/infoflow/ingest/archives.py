"""Reads the members of a .zip, .tar or .tar.gz in one pass. A member's name is never used as a path on disk."""

import gzip
import posixpath
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from infoflow.config import Config
from infoflow.errors import InputError
from infoflow.ingest.dumps import DumpFile, Kind, classifier, ignored, is_litter
from infoflow.ingest.source import MB, Source, allowance, past_allowance, reading

_ENCRYPTED = 0x1


class _Member(NamedTuple):
    name: str
    size_bytes: int
    is_file: bool
    open: Callable[[], Any]


def resolve(folder: str, path: str, root: str) -> str | None:
    """Where a relative path leads from `folder`; None if it is absolute, or leads out of `root`."""
    path = path.replace("\\", "/")
    joined = posixpath.normpath(f"{folder}/{path}")
    return joined if joined.startswith(f"{root}/") and not re.match(r"/|[A-Za-z]+:/|[A-Za-z]:", path) else None


def _zip_members(file: DumpFile, allowed: int) -> Generator[_Member]:
    with zipfile.ZipFile(file.location) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise InputError(f"{file.name} is locked with a password. Unpack it into its year's folder.")
        if sum(entry.file_size for entry in entries if entry.file_size <= allowed) > allowed:
            raise InputError(f"{file.name} {past_allowance(allowed)}.")
        for entry in entries:
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            yield _Member(entry.filename, entry.file_size, not is_link, partial(archive.open, entry))


def _tar_members(file: DumpFile, allowed: int) -> Generator[_Member]:
    unpack: Callable[..., Any] = open if file.name.lower().endswith(".tar") else gzip.open
    too_large = InputError(f"{file.name} {past_allowance(allowed)}.")
    with unpack(file.location, "rb") as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        total = 0
        for entry in archive:
            total += tarfile.BLOCKSIZE + (entry.size if entry.size <= allowed else 0)
            if total > allowed:
                raise too_large
            if not entry.isdir():
                yield _Member(entry.name, entry.size, entry.isfile(), partial(archive.extractfile, entry))
        # tarfile takes a missing or damaged header for the end. A true end is whole blocks of zeros.
        is_cut = stream.tell() - archive.offset < tarfile.BLOCKSIZE
        if is_cut or stream.read(16 * MB).strip(b"\0"):
            raise EOFError("it ends before its end marker")


def members(file: DumpFile, config: Config) -> Generator[tuple[DumpFile, Source | None]]:
    """Each member, named as if the archive were a folder. One that is ignored comes with no source."""
    classify, expected = classifier(file.name.split("/")[0], config)
    allowed = allowance(Path(file.location).stat().st_size, config.limits)
    read = _zip_members if file.name.lower().endswith(".zip") else _tar_members
    seen = set()
    with closing(read(file, allowed)) as found:
        while True:
            with reading(file.name):
                member = next(found, None)
            if member is None:
                return
            name = resolve(file.name, member.name.encode(errors="replace").decode(), file.name)
            if name is None:
                yield ignored(f"{file.name}/{member.name}", "its path leads outside the archive"), None
                continue
            parts = name.lower().split("/")
            if any(map(is_litter, parts)):
                continue
            kind = classify(parts[-1])
            if member.size_bytes > allowed and kind not in (Kind.DOCUMENT, Kind.IGNORED):
                raise InputError(f"{name} {past_allowance(allowed)}.")
            refusals = {
                "it is a link or a device, and those are not followed in an archive": not member.is_file,
                "it is an archive within an archive: put it in the year's folder": kind is Kind.ARCHIVE,
                expected: kind is Kind.IGNORED,
                f"it {past_allowance(allowed)}": member.size_bytes > allowed,
                "the archive holds an earlier file of this name": name in seen,
            }
            seen.add(name)
            if why := next((why for why, applies in refusals.items() if applies), None):
                yield ignored(name, why), None
                continue
            with reading(name):
                stream: IO[bytes] = member.open()
            with stream:
                yield DumpFile(name, kind), Source(name, stream, member.size_bytes)
