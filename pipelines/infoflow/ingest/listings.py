"""Reads announcement listings of any layout into the same rows. A layout is a mapping of field names."""

import hashlib
import json
import posixpath
import re

import polars as pl

from infoflow.config import Config
from infoflow.config.ingest import Listing
from infoflow.errors import InputError
from infoflow.ingest import cells, times
from infoflow.ingest.archives import resolve
from infoflow.ingest.json_sheet import named_rows, read_json_sheet
from infoflow.ingest.rows import reject, require
from infoflow.ingest.small_table import Sheet, decode, plain_name, read_sheet
from infoflow.ingest.source import Source

# A layout fits a listing that has its id, tickers and time, and every other field that it names.
WEB_TABLE = Listing(id="", tickers="ASX Code", released_at="Date", title="Headline")
LEGACY_JSON = Listing(tickers="", released_at="document_release_date", title="header")
RESEARCH_JSON = Listing(id="documentKey", tickers="symbol", released_at="date", title="headline")
LAYOUTS = (Listing(), WEB_TABLE, LEGACY_JSON, RESEARCH_JSON)
_FLAG_NAMES = ("price_sensitive", "Price sens.", "market_sensitive", "isPriceSensitive")

# What the names of each field tend to look like, for the mapping that an error suggests.
_HINTS = {
    "id": r"id$|key$|ref|number|^no$",
    "tickers": r"tick|code|symbol|ric|secur|stock",
    "released_at": r"releas|date|time|when|publish|lodge",
    "title": r"title|head|subject|desc",
    "file": r"file|path|pdf|doc|attach",
    "price_sensitive": r"sens",
}
_FIELDS = (*_HINTS, "time")
_PAGES_AND_SIZE = r"\s+\d+\s+pages?\s+[\d.,]+\s*[KMG]?B$"


def _needed(layout: Listing) -> list[str]:
    fields = {"id", "tickers", "released_at"} | layout.model_fields_set
    return [getattr(layout, field) for field in _FIELDS if field in fields and getattr(layout, field)]


def _unknown_layout(sheet: Sheet, config: Config) -> InputError:
    unused, mapping = [name.strip() for name in sheet.header], []
    for field, hint in _HINTS.items():
        name = next((name for name in unused if re.search(hint, plain_name(name))), None)
        if name:
            unused.remove(name)
            mapping.append(f"{field} = {json.dumps(name, ensure_ascii=False)}")
        else:
            mapping.append(f'{field} = ""  # the name of its column, if it has one')
    missing = ", ".join(repr(name) for name in _needed(config.listing) if not sheet.has(name))
    return InputError(
        f"{sheet.name} is in no known layout: it lacks the column {missing}. Columns found: {sheet.columns_found()}.\n"
        "If it is a listing, name its columns in infoflow.toml. This mapping is a guess, so check it:\n\n[listing]\n"
        + "\n".join(mapping)
    )


def _select(sheet: Sheet, config: Config) -> tuple[Listing, pl.DataFrame]:
    layout = next((each for each in (config.listing, *LAYOUTS) if all(map(sheet.has, _needed(each)))), None)
    if layout is None and sheet.header:
        raise _unknown_layout(sheet, config)
    layout = layout or Listing()
    columns = {field: getattr(layout, field) for field in _FIELDS}
    if "price_sensitive" not in layout.model_fields_set:
        columns["price_sensitive"] = next(filter(sheet.has, _FLAG_NAMES), "")
    return layout, sheet.select(columns).rename({"file": "path"})


def read_listing(source: Source, config: Config) -> pl.DataFrame:
    if re.search(r"\.(json|jsonl|ndjson)$", source.name.lower()):
        sheet = read_json_sheet(source, config.limits)
    else:
        names = [getattr(layout, field) for layout in (config.listing, *LAYOUTS) for field in _FIELDS]
        sheet = read_sheet(source, names, config.limits)
    layout, rows = _select(sheet, config)
    if not layout.tickers:
        named = re.match(r"([A-Za-z0-9]{1,6})[^A-Za-z0-9]", posixpath.basename(source.name))
        if not named:
            raise InputError(f"{source.name} names no ticker, so its own name must be one, as in BHP.json.")
        rows = rows.with_columns(tickers=pl.lit(named[1]))
    return _typed(rows.with_columns(file=pl.lit(source.name)), layout, source.name, config)


def read_metadata(source: Source, config: Config) -> dict[str, str]:
    """The `name: value` lines of the file beside a document. An indented line continues the one above."""
    data = source.whole(config.limits)
    text = re.sub(r"\r?\n[ \t]+(?![^:\n]*:)", " ", decode(data, source.name))
    return {name.strip(): value for name, value in re.findall(r"^([^:\n]{1,80}):(.*)$", text, re.MULTILINE)}


def metadata_rows(files: dict[str, dict[str, str]], config: Config) -> pl.DataFrame:
    """One row for each metadata file. Where it gives no id or document, its own name does."""
    spelling: dict[str, str] = {}
    named = [
        {spelling.setdefault(plain_name(name), name): value for name, value in fields.items()}
        for fields in files.values()
    ]
    names = config.listing
    for file, fields in zip(files, named, strict=True):
        own = posixpath.basename(file)[: -len(names.metadata_suffix)]
        stem = re.sub(r"\.(pdf|txt)$", "", own, flags=re.IGNORECASE)
        fields.setdefault(spelling.setdefault(plain_name(names.id or "id"), names.id or "id"), stem)
    layout, rows = _select(named_rows(next(iter(files)), [(1, fields) for fields in named]), config)
    own_name = pl.col("file").str.extract(r"[^/]*$", 0).str.head(-len(names.metadata_suffix))
    rows = rows.with_columns(file=pl.Series(list(files))).with_columns(
        path=pl.coalesce("path", pl.when(own_name.str.contains(r"(?i)\.(pdf|txt)$")).then(own_name)),
        stem=own_name,
    )
    if not layout.id:
        rows = rows.with_columns(id=own_name.str.replace(r"(?i)\.(pdf|txt)$", ""))
    return _typed(rows, layout, f"{posixpath.dirname(next(iter(files)))}/*{names.metadata_suffix}", config)


def _typed(rows: pl.DataFrame, layout: Listing, name: str, config: Config) -> pl.DataFrame:
    exchange = config.exchange
    written = pl.concat_str("released_at", "time", separator=" ", ignore_nulls=True).replace("", None)
    rows = rows.with_columns(
        pl.col("title").str.replace_all(r"\s+", " "), released_at=written, price_sensitive=cells.flag("price_sensitive")
    )
    if layout.id:
        rows = cells.check_id(require(rows, "id"), "id")
    rows = require(cells.parse_tickers(rows, "tickers", exchange), "released_at")
    if layout.time_format:
        rows = times.rewrite(rows, "released_at", layout.time_format)
    rows = times.parse_instant(rows, "released_at", name, exchange.zone, exchange.day_first)
    if not layout.id:
        rows = rows.with_columns(id=pl.coalesce("id", _made_up_ids(rows)))
    if layout is WEB_TABLE:
        rows = rows.with_columns(pl.col("title").str.replace(_PAGES_AND_SIZE, ""))
    return _with_documents(rows).rename({"id": "announcement_id"})


def _made_up_ids(rows: pl.DataFrame) -> pl.Expr:
    """The same in every listing that holds the announcement, so that overlapping ones duplicate nothing."""
    digests = [hashlib.sha256((title or "").encode()).hexdigest()[:8] for title in rows["title"]]
    moment = pl.col("released_at").dt.to_string("%Y%m%dT%H%M%SZ")
    return pl.concat_str(
        pl.col("tickers").list.join("-"), moment, pl.lit(pl.Series(digests, dtype=pl.String)), separator="-"
    )


def _with_documents(rows: pl.DataFrame) -> pl.DataFrame:
    stem = pl.col("stem" if "stem" in rows.columns else "id")
    rows = rows.with_columns(is_named=pl.col("path").is_not_null(), path=pl.coalesce("path", stem + ".pdf"))
    documents = [
        path and resolve(posixpath.dirname(file), path, root="/".join(file.split("/", 2)[:2]))
        for file, path in rows.select("file", "path").iter_rows()
    ]
    rows = rows.with_columns(document=pl.Series(documents, dtype=pl.String))
    reason = "the path '{}' leads outside its dump: give one relative to the listing, within its year's folder"
    return reject(rows, pl.col("document").is_null(), reason, "path").with_columns(
        other_document=pl.when(~pl.col("is_named")).then(pl.col("document").str.replace(r"\.pdf$", ".txt"))
    )
