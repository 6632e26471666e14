"""Finds the files in a folder of dumps, and says what each is. Every run walks them all, so this must stay cheap."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from infoflow.config import Config
from infoflow.context import Context
from infoflow.errors import InputError


class Kind(StrEnum):
    LISTING = "listing"
    METADATA = "metadata"
    DOCUMENT = "document"
    NEWS = "news"
    ARCHIVE = "archive"
    LABELS = "labels"
    PRICES = "prices"
    UNIVERSE = "universe"
    RENAMES = "renames"
    IGNORED = "ignored"


class DumpFile(NamedTuple):
    name: str  # the path within the dumps, with forward slashes
    kind: Kind
    location: str = ""
    stamp: str = ""  # changes whenever the content may have
    changed_at: float = 0
    why_ignored: str = ""


YEARLY = ("asx", "rna")
_TABLE_FOLDERS = (Kind.LABELS, Kind.PRICES)
_YEAR = re.compile(r"(19|20|21)\d\d(?!\d)")
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
_TABLES = (".csv", ".tsv", ".xlsx", ".csv.gz")
_JSON = (".json", ".jsonl", ".ndjson")
_NEWS = tuple(ending + packed for ending in (".csv", ".json.txt", *_JSON) for packed in ("", ".gz"))
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found"}
_EXPECTED = {
    "asx": "it is no listing (.csv, .tsv, .xlsx, .json), document (.pdf, .txt) or archive (.zip, .tar, .tar.gz)",
    "rna": "it is no news file (.csv, .json, .jsonl, .JSON.txt, each also as .gz) or archive (.zip, .tar, .tar.gz)",
    "table": "it is no table (.csv, .tsv, .xlsx)",
    "top": "the top of the dumps holds only asx/, rna/, labels/, prices/, universe.csv and renames.csv",
}

Classify = Callable[[str], Kind]  # of a file's own name, in lower case


def is_litter(name: str) -> bool:
    """What operating systems, Excel and copying tools leave lying about. The name is in lower case."""
    return name in _LITTER or name.startswith((".", "~$"))


def ignored(name: str, why: str) -> DumpFile:
    return DumpFile(name.encode(errors="replace").decode(), Kind.IGNORED, why_ignored=why)


def classifier(source: str, config: Config) -> tuple[Classify, str]:
    """Tells the kinds of file under one of the dumps' folders, with the reason to give for any other."""
    metadata = config.listing.metadata_suffix.lower()

    def in_asx(name: str) -> Kind:
        if name in ("announcements.txt", "listing.txt"):  # Excel's "Unicode Text"
            return Kind.LISTING
        if name.endswith(metadata):
            return Kind.METADATA
        if name.endswith((".pdf", ".txt")):
            return Kind.DOCUMENT
        return Kind.LISTING if name.endswith(_TABLES + _JSON) else archive(name)

    def in_rna(name: str) -> Kind:
        return Kind.NEWS if name.endswith(_NEWS) else archive(name)

    def archive(name: str) -> Kind:
        return Kind.ARCHIVE if name.endswith(_ARCHIVES) else Kind.IGNORED

    def in_tables(name: str) -> Kind:
        return Kind(source) if name.endswith(_TABLES) or name == f"{source}.txt" else Kind.IGNORED

    return {"asx": in_asx, "rna": in_rna}.get(source, in_tables), _EXPECTED.get(source, _EXPECTED["table"])


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [entry for entry in entries if not is_litter(entry.name.lower())]


def _file(entry: os.DirEntry[str], name: str, kind: Kind, why_ignored: str = "") -> DumpFile:
    if not entry.is_file():
        return ignored(name, "it is a link to nothing, or no ordinary file")
    if not name.isprintable() and name != name.encode(errors="replace").decode():
        return ignored(name, "its name is not UTF-8")
    stat = entry.stat()
    stamp = f"{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}"
    return DumpFile(name, kind, entry.path, stamp, stat.st_ctime, why_ignored if kind is Kind.IGNORED else "")


def _walk(top: str, name: str, source: str, config: Config, inside: Iterable[Path] = ()) -> Iterator[DumpFile]:
    """A symbolic link is followed unless it loops or, where `inside` is given, leads out of those folders."""
    classify, expected = classifier(source, config)
    bounds = [folder.resolve() for folder in inside]
    folders = [(top, name, {Path(top).resolve()})]
    while folders:
        folder, prefix, followed = folders.pop()
        for entry in _entries(folder):
            name, target = prefix + entry.name, os.path.realpath(entry) if entry.is_symlink() else None
            if target and bounds and not any(Path(target).is_relative_to(bound) for bound in bounds):
                yield ignored(name, "it is a link that leads outside the dumps")
            elif not entry.is_dir():
                yield _file(entry, name, classify(entry.name.lower()), expected)
            elif target and (Path(target) in followed or Path(folder).resolve().is_relative_to(target)):
                yield ignored(name, "it is a link to a folder above it")
            else:
                folders.append((entry.path, f"{name}/", followed | {Path(target)} if target else followed))


def _year_of(entry: os.DirEntry[str]) -> str | None:
    """Of a year's folder, `2005`, or of an archive whose name starts with its year."""
    if entry.is_dir():
        found = _YEAR.fullmatch(entry.name)
    else:
        found = _YEAR.match(entry.name) if entry.name.lower().endswith(_ARCHIVES) else None
    return found[0] if found else None


def _folders(dumps: Path, source: str) -> list[os.DirEntry[str]]:
    return [entry for entry in _entries(dumps) if entry.name.lower() == source and entry.is_dir()]


def is_settled(context: Context, file: DumpFile) -> bool:
    return not context.settle_seconds or time.time() - file.changed_at >= context.settle_seconds


def files_by_year(context: Context, source: str) -> dict[str, list[DumpFile]]:
    """A year in which any file is still being copied waits as a whole."""
    if context.dumps is None:
        return {}
    years: dict[str, list[DumpFile]] = {}
    for entry in (entry for folder in _folders(context.dumps, source) for entry in _entries(folder.path)):
        year, name = _year_of(entry), f"{source}/{entry.name}"
        if year is None or context.year not in (None, year):
            continue
        # Listings name files in their year's folder, so a link there would be a way out of the dump.
        inside = (context.dumps, Path(entry.path)) if source == "asx" else ()
        found = _walk(entry.path, f"{name}/", source, context.config, inside) if entry.is_dir() else None
        years.setdefault(year, []).extend(found or [_file(entry, name, Kind.ARCHIVE)])
    return {
        year: sorted(files)
        for year, files in sorted(years.items())
        if files and is_settled(context, max(files, key=lambda file: file.changed_at))
    }


def files_of_no_year(context: Context) -> list[DumpFile]:
    """Labels, prices, the universe and renames, and whatever lies where nothing is looked for."""
    if context.dumps is None:
        return []
    found: list[DumpFile] = []
    for entry in _entries(context.dumps):
        name = entry.name.lower()
        stem = name.split(".")[0]
        if entry.is_dir() and name in YEARLY:
            why = f"it is in no year's dump, which is a folder such as {name}/2025/ or an archive such as 2025.zip"
            found += [ignored(f"{name}/{each.name}", why) for each in _entries(entry.path) if not _year_of(each)]
        elif entry.is_dir() and name in _TABLE_FOLDERS:
            found += _walk(entry.path, f"{name}/", name, context.config)
        elif stem in (Kind.UNIVERSE, Kind.RENAMES):
            classify, expected = classifier(stem, context.config)
            found.append(_file(entry, entry.name, classify(name), expected))
        elif not _is_ours(context, entry):
            found.append(ignored(entry.name, _EXPECTED["top"]))
    return sorted(found)


def _is_ours(context: Context, entry: os.DirEntry[str]) -> bool:
    """People keep the warehouse, its settings and a note about the dumps beside them."""
    name = entry.name.lower()
    is_note = name.startswith(("readme", "licen")) or name.endswith((".toml", ".md"))
    return is_note or context.warehouse.root.is_relative_to(Path(entry.path).resolve())


def check_folder(context: Context) -> None:
    if context.dumps is None or any(_folders(context.dumps, source) for source in YEARLY):
        return
    if all(file.kind is Kind.IGNORED for file in files_of_no_year(context)):
        raise InputError(f"{context.dumps} holds no asx/ or rna/ folder. Is it the right folder, and is it mounted?")
