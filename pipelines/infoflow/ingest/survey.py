"""Says what a run would load from a folder of dumps and what looks wrong, from a quick look that stores nothing."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import groupby, islice

import polars as pl

from infoflow.config import Config
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.ingest.archives import members
from infoflow.ingest.dumps import YEARLY, DumpFile, Kind, files_by_year, files_of_no_year
from infoflow.ingest.listings import metadata_rows, read_listing, read_metadata
from infoflow.ingest.load_rna import read_news
from infoflow.ingest.rows import IS_USABLE
from infoflow.ingest.side_tables import READERS
from infoflow.ingest.source import MB, Source, opened

NEWS_FILES = 12  # of a year, evenly spread
NEWS_BLOCKS = 3  # of half a megabyte, from the start of each
METADATA_FILES = 500
ARCHIVE_SECONDS = 3
_YEAR_MARGIN = timedelta(days=7)


@dataclass
class Group:
    """One source's year, or one kind of table."""

    name: str
    config: Config
    files: int = 0
    rows: int = 0
    rejected: int = 0
    is_sampled: bool = False
    errors: list[str] = field(default_factory=list)  # each would stop a run
    warnings: list[str] = field(default_factory=list)
    documents: set[str] = field(default_factory=set)
    _named: list[pl.DataFrame] = field(default_factory=list)
    _metadata: dict[str, dict[str, str]] = field(default_factory=dict)
    _with_ticker: int = 0

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.errors.append(str(error))

    def look_at(self, files: Sequence[DumpFile]) -> None:
        news = [file for file in files if file.kind is Kind.NEWS]
        unread = set(news) - {news[n * len(news) // NEWS_FILES] for n in range(NEWS_FILES) if news}
        unread |= set([file for file in files if file.kind is Kind.METADATA][METADATA_FILES:])
        self.files += len(unread)
        self.is_sampled |= bool(unread)
        for file in (file for file in files if file not in unread):
            with self._noting_errors():
                if file.kind is Kind.ARCHIVE:
                    self._archive(file)
                elif file.kind in (Kind.DOCUMENT, Kind.IGNORED):
                    self._note(file)
                else:
                    with opened(file) as source:
                        self._read(file, source)
        if self._metadata:
            with self._noting_errors():
                self._listed(f"{self.name}'s metadata files", metadata_rows(self._metadata, self.config))
        self._compare()

    def _archive(self, archive: DumpFile) -> None:
        deadline = time.monotonic() + ARCHIVE_SECONDS
        with closing(members(archive, self.config)) as found:
            for file, source in found:
                if source is None or file.kind is Kind.DOCUMENT:
                    self._note(file)
                else:
                    self._read(file, source)
                if time.monotonic() > deadline:
                    self.is_sampled = True
                    return

    def _note(self, file: DumpFile) -> None:
        if file.kind is Kind.DOCUMENT:
            self.documents.add(file.name)
        else:
            self.warnings.append(f"{file.name} would not be loaded: {file.why_ignored}.")

    def _read(self, file: DumpFile, source: Source) -> None:
        self.files += 1
        if file.kind is Kind.LISTING:
            self._listed(file.name, read_listing(source, self.config))
        elif file.kind is Kind.METADATA:
            self._metadata[file.name] = read_metadata(source, self.config)
        elif file.kind is Kind.NEWS:
            chunks = source.chunks(MB // 2, self.config.limits)
            blocks = list(islice(read_news(chunks, file.name, self.config), NEWS_BLOCKS))
            self.is_sampled |= len(blocks) == NEWS_BLOCKS
            if blocks:
                rics = self._count(file.name, pl.concat(blocks, how="vertical_relaxed"), "event_at")["rics"]
                suffix = self.config.exchange.suffix.upper()
                self._with_ticker += int(rics.str.to_uppercase().str.contains(suffix, literal=True).sum())
        else:
            self._count(file.name, READERS[file.kind][1](source, self.config))

    def _listed(self, name: str, rows: pl.DataFrame) -> None:
        self._named.append(self._count(name, rows, "released_at").select("document", "other_document"))

    def _count(self, name: str, rows: pl.DataFrame, instant: str | None = None) -> pl.DataFrame:
        """Gives the usable rows."""
        usable, rejected = rows.filter(IS_USABLE), rows.filter(~IS_USABLE).sort("line")
        self.rows += len(rows)
        self.rejected += len(rejected)
        if len(rejected):
            line, reason = rejected.select("line", "reason").row(0)
            self.warnings.append(f"{name}: {len(rejected):,} of {len(rows):,} rows rejected. Line {line}: {reason}.")
        if instant:
            year, at = int(self.name[-4:]), pl.col(instant)
            outside = usable.filter(((at + _YEAR_MARGIN).dt.year() < year) | ((at - _YEAR_MARGIN).dt.year() > year))
            if len(outside):
                first = f"{outside[instant][0]:%Y-%m-%d}"
                self.warnings.append(f"{name}: {len(outside):,} of {len(rows):,} rows are not of {year}, as {first}.")
        return usable

    def _compare(self) -> None:
        if self.name.startswith("rna") and self.rows and not self._with_ticker:
            suffix = self.config.exchange.suffix
            self.warnings.append(f"{self.name}: no event read has a RIC that ends in {suffix} (suffix in [exchange]).")
        if self.is_sampled or self.errors or not (self._named or self.documents):
            return
        found = pl.Series(sorted(self.documents), dtype=pl.String)
        folded = found.str.normalize("NFC").str.to_lowercase()
        named = pl.concat(self._named or [pl.DataFrame({"document": found[:0], "other_document": found[:0]})])
        is_there = pl.any_horizontal(pl.all().str.to_lowercase().is_in(folded.implode()).fill_null(False))
        wanted = named.unpivot()["value"].str.to_lowercase().drop_nulls()
        for paths, fault in (
            (named.filter(~is_there)["document"].unique().sort(), "listed but not there"),
            (found.filter(~folded.is_in(wanted.implode())), "in no listing"),
        ):
            if len(paths):
                self.warnings.append(f"{self.name}: documents {fault}: {len(paths):,}, such as {paths[0]}.")


def survey(context: Context) -> list[Group]:
    found = {f"{source}/{year}": files for source in YEARLY for year, files in files_by_year(context, source).items()}
    others = sorted(files_of_no_year(context), key=lambda file: file.kind)
    found |= {kind: list(files) for kind, files in groupby(others, key=lambda file: str(file.kind))}
    groups = [Group(name, context.config) for name in found]
    for group in groups:
        group.look_at(found[group.name])
    return groups
