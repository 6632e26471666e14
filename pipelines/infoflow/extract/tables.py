"""What the extract and ocr stages store."""

import polars as pl

from infoflow.ingest.tables import LISTED
from infoflow.warehouse.tables import Table

_OUTCOME = {
    "text_status": pl.String,
    "pages": pl.Int32,
    "pages_unread": pl.Int32,
    "engine": pl.String,
    "detail": pl.String,
    "sha256": pl.String,
}
# ocr_status is null where OCR is not needed; otherwise waiting, off, or the status of its reading.
ANNOUNCEMENTS = Table(
    "announcements", LISTED.columns | _OUTCOME | {"ocr_status": pl.String, "ocr_confidence": pl.Float64}
)
ANNOUNCEMENT_TEXTS = Table("announcement_texts", {"announcement_id": pl.String, "text": pl.String})

_SOURCE = dict.fromkeys(("announcement_id", "document", "location", "stamp"), pl.String)
# What each document gave before OCR, and under which rules, so that a later build need not parse it again.
# `text` is kept only where OCR may replace it; the others' is in ANNOUNCEMENT_TEXTS.
READINGS = Table("readings", _SOURCE | _OUTCOME | {"needs_ocr": pl.Boolean, "rules": pl.String, "text": pl.String})
# The documents for OCR to read. What OCR finds never changes this table, so the two stages settle.
SCANS = Table("scans", _SOURCE | {"sha256": pl.String})
# ocr_status: read, no_text or failed.
OCR_READINGS = Table(
    "ocr_readings",
    dict.fromkeys(("announcement_id", "sha256", "ocr_status", "detail", "text"), pl.String)
    | {"pages_read": pl.Int32, "pages_unread": pl.Int32, "confidence": pl.Float64},
)
