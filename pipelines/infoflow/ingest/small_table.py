"""The one reader of the tables that people save: listings, labels, universe, renames and prices."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

import polars as pl

from infoflow.config.ingest import Limits
from infoflow.errors import InputError
from infoflow.ingest.csv_records import Record, records, wrong_width
from infoflow.ingest.source import MB, Source

ENCODINGS = ("utf_8", "utf_16", "cp1252")  # the first that fits is right: text in the last is seldom valid UTF-8
DELIMITERS = ",;\t|"
HEADER_WITHIN_ROWS = 30
_HEADER_WITHIN_CHARACTERS = 65_536


def plain_name(name: str) -> str:
    """The same for `Released At`, `released_at` and `releasedAt`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Sheet:
    """A table as it was saved, from its header down."""

    name: str
    header: list[str]
    rows: Sequence[Record]

    def has(self, column: str) -> bool:
        return plain_name(column) in map(plain_name, self.header)

    def columns_found(self) -> str:
        return ", ".join(repr(name.strip()[:40]) for name in self.header[:40] if name.strip()) or "none"

    def select(self, columns: Mapping[str, str]) -> pl.DataFrame:
        """Each field from its column, as trimmed text or null, with `line` and `reason`."""
        names = [plain_name(name) for name in self.header]
        cells: dict[str, list[str | None]] = {}
        for field, column in columns.items():
            places = [place for place, name in enumerate(names) if name and name == plain_name(column)]
            if len(places) > 1:
                raise InputError(f"{self.name} has {len(places)} columns named {column!r}. Keep one.")
            cells[field] = [
                row.cells[places[0]] if places and places[0] < len(row.cells) else None for row in self.rows
            ]
        width = len(names)
        problems = [
            row.problem or (wrong_width(len(row.cells), width) if "".join(row.cells[width:]).strip() else None)
            for row in self.rows
        ]
        tidy = pl.all().str.normalize("NFC").str.replace_many({"\0": "", "\xa0": " ", "\u200b": "", "\ufeff": ""})
        return (
            pl.DataFrame(cells, schema=dict.fromkeys(columns, pl.String))
            .select(tidy.str.strip_chars().replace("", None))
            .with_columns(
                line=pl.Series([row.line for row in self.rows], dtype=pl.Int64),
                reason=pl.Series(problems, dtype=pl.String),
            )
        )


def decode(data: bytes, name: str) -> str:
    """With every line ending in `\\n`."""
    from charset_normalizer import from_bytes

    fitting = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=float("inf"), preemptive_behaviour=False)
    if not fitting:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    text = str(min(fitting, key=lambda match: ENCODINGS.index(match.encoding)))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_sheet(source: Source, expected: Collection[str], limits: Limits) -> Sheet:
    """The header is the row near the top that holds most of the expected names, whichever the separator."""
    data, wanted = source.whole(limits), set(map(plain_name, expected)) - {""}

    def likeness(row: Record) -> tuple[int, int]:
        names = {plain_name(cell[:100]) for cell in row.cells[:1000]} - {""}
        known = len(names & wanted)
        return known, len(names) if known else sum(not re.search(r"\d", name) for name in names)

    def header_of(rows: Iterable[Record]) -> Record:
        return max(islice(rows, HEADER_WITHIN_ROWS), key=likeness, default=Record(0, []))

    rows: Iterable[Record]
    if data.startswith(b"PK\x03\x04"):
        sheets = sorted(_workbook(data, source.name, limits), key=lambda rows: likeness(header_of(rows)), reverse=True)
        rows, header = sheets[0], header_of(sheets[0])
        if likeness(header)[0] and any(header_of(other).cells == header.cells for other in sheets[1:]):
            raise InputError(f"{source.name} has this table on several sheets. Save each as a file of its own.")
    else:
        text = decode(data, source.name)
        headers = {each: header_of(records(text[:_HEADER_WITHIN_CHARACTERS], each, limits)) for each in DELIMITERS}
        delimiter, header = max(headers.items(), key=lambda item: likeness(item[1]))
        rows = records(text, delimiter, limits)
    if not "".join(header.cells).strip():
        raise InputError(f"{source.name} is empty, or has no header. Replace it, or take it out of the dumps.")
    # Exports that were joined end to end repeat their header.
    body = [row for row in rows if row.line > header.line and row.cells != header.cells and not _is_blank(row)]
    return Sheet(source.name, header.cells, body)


def read_table(source: Source, columns: Mapping[str, Sequence[str]], required: int, limits: Limits) -> pl.DataFrame:
    """`columns` gives each field the other names that it goes by. The first `required` fields must be there."""
    names = {field: (field, *others) for field, others in columns.items()}
    sheet = read_sheet(source, [name for each in names.values() for name in each], limits)
    found = {field: next(filter(sheet.has, each), "") for field, each in names.items()}
    if missing := [field for field in list(columns)[:required] if not found[field]]:
        raise InputError(
            f"{source.name} lacks the column {', '.join(missing)}. Columns found: {sheet.columns_found()}. "
            f"It needs a header with {', '.join(list(columns)[:required])}."
        )
    return sheet.select(found)


def _is_blank(row: Record) -> bool:
    return not row.problem and not "".join(row.cells).strip()


def _workbook(data: bytes, name: str, limits: Limits) -> list[list[Record]]:
    import openpyxl

    def rows(sheet: Any) -> Iterator[Record]:
        sheet.reset_dimensions()  # some writers state them wrongly
        for line, cells in enumerate(sheet.iter_rows(), 1):
            texts = [_cell_text(cell) for cell in cells]
            while texts and not texts[-1]:
                texts.pop()
            if texts:
                yield Record(line, texts)

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as parts:
            if sum(part.file_size for part in parts.infolist()) > limits.table_mb * MB:
                raise InputError(f"{name} unpacks to over {limits.table_mb} MB. Save it as CSV.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return [list(rows(sheet)) for sheet in book.worksheets] or [[]]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{name} cannot be read as an Excel workbook: {error}") from None


def _cell_text(cell: Any) -> str:
    """What Excel shows, as far as it matters: no time where the format has none, and the zeros that it adds."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == datetime.min.time() and "h" not in cell.number_format.lower():
        return str(value.date())
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        if abs(value) >= 1e15:  # Excel keeps 15 digits
            return f"{value:E}"
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else str(value)
