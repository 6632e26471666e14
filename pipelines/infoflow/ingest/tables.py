"""What the load stages store. Every reader of a layout gives these rows."""

import polars as pl

from infoflow.warehouse.tables import INSTANT, Table

_ORIGIN = {"file": pl.String, "line": pl.Int64}  # the path within the dumps, and the line on which the row starts

INPUT_FILES = Table(
    "input_files",
    {
        "file": pl.String,
        "source": pl.String,
        "year": pl.Int32,
        "sha256": pl.String,
        "size_bytes": pl.Int64,
        "rows_read": pl.Int64,
    },
)
REJECTS = Table("rejects", _ORIGIN | {"reason": pl.String})
# What became of the rows that were not rejected: kept, duplicate, or the name of the rule that filtered them.
ROW_OUTCOMES = Table("row_outcomes", {"file": pl.String, "outcome": pl.String, "row_count": pl.Int64})
IGNORED_FILES = Table("ignored_files", {"file": pl.String, "reason": pl.String})

_LISTING = {
    "announcement_id": pl.String,
    "tickers": pl.List(pl.String),
    "released_at": INSTANT,
    "title": pl.String,
    "price_sensitive": pl.Boolean,
    "document": pl.String,
} | _ORIGIN
# `other_document` is looked for if `document` is not there.
LISTING_ROWS = Table("listing_rows", _LISTING | {"year": pl.Int32, "other_document": pl.String})
# `location` is a path that can be opened, and `stamp` changes whenever its content may have.
DOCUMENT_FILES = Table("document_files", {"document": pl.String, "location": pl.String, "stamp": pl.String})
LISTED = Table("listed", _LISTING | {"year": pl.Int32})
# Apart from LISTED, so that copying the dumps changes nothing that is published.
LISTED_DOCUMENTS = Table("listed_documents", {"announcement_id": pl.String, "location": pl.String, "stamp": pl.String})

_EVENT = {"story_id": pl.String, "event_at": INSTANT, "event_type": pl.String, "headline": pl.String, "take": pl.String}
EVENTS = Table(
    "events",
    _EVENT
    | dict.fromkeys(("pnac", "products", "topics", "rics", "language", "provider"), pl.String)
    | {"sets_title": pl.Boolean}
    | _ORIGIN
    | {"year": pl.Int32},
)
STORY_EVENTS = Table("story_events", _EVENT | _ORIGIN)
STORIES = Table(
    "stories",
    {
        "story_id": pl.String,
        "tickers": pl.List(pl.String),
        "published_at": INSTANT,
        "title": pl.String,
        "body": pl.String,
        "alerts": pl.List(pl.String),
        "topics": pl.List(pl.String),
        "deleted": pl.Boolean,
        "pnac": pl.String,
        "company_count": pl.Int32,
        "year": pl.Int32,
    }
    | _ORIGIN,
)

UNIVERSE = Table("universe", {"ticker": pl.String, "from_date": pl.Date, "to_date": pl.Date} | _ORIGIN)
# From `from_date` until the day before `changed_on`, `code` meant the company whose code is now `ticker`.
RENAMES = Table(
    "renames", {"code": pl.String, "ticker": pl.String, "from_date": pl.Date, "changed_on": pl.Date} | _ORIGIN
)
PRICES = Table("prices", {"ticker": pl.String, "date": pl.Date, "close": pl.Float64} | _ORIGIN)
LABEL_ROWS = Table(
    "label_rows",
    dict.fromkeys(("announcement_id", "story_id", "annotator"), pl.String)
    | dict.fromkeys(("is_link", "is_first", "is_back", "is_anly", "is_digest"), pl.Boolean)
    # purpose: sample (trains and evaluates), held_out (only evaluates) or queue (only trains)
    | {"judged_at": INSTANT, "screen": pl.String, "purpose": pl.String}
    | _ORIGIN,
)
